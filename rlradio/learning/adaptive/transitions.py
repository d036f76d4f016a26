"""R-Learning over the paper's state, on what the forecast misses.

    r = fraction heard - forecast
    Q(s, a) = moves[the last two listen levels][stay, go back or switch] + steps[last channel][a]

So Q adds to the forecast whatever the order of channels is worth, now and in the states that it
leads to. Many states share each entry, which learns far faster than a table would. The update is
in `average_reward.py`.
"""

from collections.abc import Collection
from typing import Any

from rlradio.learning.average_reward import AverageReward
from rlradio.learning.state import LISTEN_LEVELS, Recent

ALPHA, BETA = 0.02, 0.01
MOVE_SHARE = 0.25
"""The part of each update that goes to `moves`. They are seen far more often than steps."""
STEPS_KEPT = 16
"""From each channel, the latest steps that are remembered."""
STAY, BACK, SWITCH = range(3)


class TransitionValues:
    """Owns the action values Q(s, a), and the average reward."""

    def __init__(self) -> None:
        self.average = AverageReward(0.0, ALPHA, BETA)
        self.moves = [[0.0] * 3 for _ in range(LISTEN_LEVELS**2)]
        self.steps: dict[str, dict[str, float]] = {}
        self.actions: Collection[str] = ()

    def learn(
        self, recent: Recent, channel: str, reward: float, following: Recent, weight: float
    ) -> None:
        self.average.learn(self, recent, channel, reward, following, weight)

    def _moves(self, recent: Recent) -> list[float]:
        return self.moves[recent[0][1] * LISTEN_LEVELS + recent[-1][1]]

    def value(self, recent: Recent, channel: str) -> float:
        if not recent:
            return 0.0
        step = self.steps.get(recent[0][0], {}).get(channel, 0.0)
        return self._moves(recent)[_move(recent, channel)] + step

    def best(self, recent: Recent) -> float:
        if not recent:
            return 0.0
        moves, steps = self._moves(recent), self.steps.get(recent[0][0], {})
        last, before, actions = recent[0][0], recent[-1][0], self.actions
        switch = moves[SWITCH]
        values = [switch + v for c, v in steps.items() if last != c != before and c in actions]
        if last in actions:
            values.append(moves[STAY] + steps.get(last, 0.0))
        if before != last and before in actions:
            values.append(moves[BACK] + steps.get(before, 0.0))
        if len(values) < len(actions):
            values.append(switch)
        return max(values, default=0.0)

    def add(self, recent: Recent, channel: str, amount: float) -> None:
        if not recent:
            return
        self._moves(recent)[_move(recent, channel)] += MOVE_SHARE * amount
        steps = self.steps.setdefault(recent[0][0], {})
        steps[channel] = steps.pop(channel, 0.0) + (1 - MOVE_SHARE) * amount
        if len(steps) > STEPS_KEPT:
            del steps[next(iter(steps))]

    def snapshot(self) -> dict[str, Any]:
        return {
            "rho": self.average.rho,
            "moves": [list(row) for row in self.moves],
            "steps": {last: [list(row), list(row.values())] for last, row in self.steps.items()},
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.average.rho = float(snapshot["rho"])
        self.moves = [list(row) for row in snapshot["moves"]]
        self.steps = {c: dict(zip(*row, strict=True)) for c, row in snapshot["steps"].items()}


def _move(recent: Recent, channel: str) -> int:
    return STAY if channel == recent[0][0] else BACK if channel == recent[-1][0] else SWITCH
