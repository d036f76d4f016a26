"""Makes the same agent for many listeners, and checks what a plug-in answers."""

from dataclasses import dataclass
from typing import Any

from rlradio.errors import RadioError
from rlradio.learning import Agent, Choice, make_agent
from rlradio.learning.adaptive.agent import Adaptive
from rlradio.learning.rlearning import QTable, RLearning


@dataclass(eq=False)
class Setup:
    """An agent and its options, from which each listener's own is made."""

    agent: str
    policy: dict[str, Any] | None = None
    explore: float = 0.0
    explore_all: bool = False
    track_choice: bool = True
    shared: bool = False
    """All listeners update one table. Only `rlearning` has one."""
    label: str = ""
    """What the log calls the agent, if not by its name."""

    def __post_init__(self) -> None:
        # A wrong name or policy fails here, and not after minutes of work.
        self._first = self._from_scratch(0)

    def make(self, seed: int = 0) -> Agent:
        """Reading a policy takes longer than a listener's whole run, so what the first agent
        made of it is used again."""
        first = self._first
        if isinstance(first, RLearning) and self.agent == RLearning.name:
            if self.shared:
                return first.sharing(seed)
            table = QTable(first.table.starts.values(), first.table.overall_reward)
            table.learned = {state: dict(row) for state, row in first.table.learned.items()}
            return RLearning(seed, table=table, explore_all=self.explore_all)
        if isinstance(first, Adaptive) and self.agent == Adaptive.name:
            return Adaptive(seed, community=first.community)
        return self._from_scratch(seed)

    def _from_scratch(self, seed: int) -> Agent:
        return make_agent(
            self.agent, seed, policy=self.policy, explore=self.explore, explore_all=self.explore_all
        )


def checked(choice: Choice, offered: int, agent: str) -> Choice:
    """A plug-in's wrong probabilities would spoil every estimate made from its log."""
    chances = choice.probabilities
    if len(chances) != offered or min(chances) < 0 or not abs(sum(chances) - 1) < 1e-6:
        raise RadioError(f"The agent {agent} must give each candidate a probability, summing to 1.")
    if not 0 <= choice.index < offered or not chances[choice.index]:
        raise RadioError(f"The agent {agent} chose a candidate to which it gave no chance.")
    return choice
