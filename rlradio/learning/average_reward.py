"""R-Learning's update (Schwartz 1993), as in the paper's Figure 2, for any store of values.

Q(s, a) += alpha * (r - rho + max Q(s') - Q(s, a))
if Q(s, a) = max Q(s):
    rho += beta * (r - rho + max Q(s') - max Q(s))
"""

from dataclasses import dataclass
from typing import Protocol, TypeVar

S_contra = TypeVar("S_contra", contravariant=True)
A_contra = TypeVar("A_contra", contravariant=True)


class ActionValues(Protocol[S_contra, A_contra]):
    def value(self, state: S_contra, action: A_contra, /) -> float: ...

    def best(self, state: S_contra, /) -> float:
        """The highest value among the actions open in a state."""

    def add(self, state: S_contra, action: A_contra, amount: float, /) -> None: ...


@dataclass(slots=True)
class AverageReward:
    rho: float
    alpha: float
    beta: float

    def learn(
        self,
        q: ActionValues[S_contra, A_contra],
        state: S_contra,
        action: A_contra,
        reward: float,
        following: S_contra,
        weight: float = 1.0,
    ) -> None:
        """One step. A `weight` under 1 shortens it, for a verdict that is in doubt."""
        surprise = reward - self.rho + q.best(following) - q.value(state, action)
        q.add(state, action, weight * self.alpha * surprise)
        best = q.best(state)
        if q.value(state, action) >= best:
            self.rho += weight * self.beta * (reward - self.rho + q.best(following) - best)
