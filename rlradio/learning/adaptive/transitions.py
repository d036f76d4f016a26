"""R-Learning over the paper's state, on what the forecast misses.

    r = fraction heard - forecast
    Q(s, a) = moves[the last two listen levels][stay, go back or switch] + steps[last channel][a]

So Q adds to the forecast whatever the order of channels is worth, now and in the states that it
leads to. Many states share each entry, which learns far faster than a table would. The update is
in `average_reward.py`.
"""

import math
from collections.abc import Collection, Mapping
from typing import Any

from rlradio.learning.average_reward import AverageReward
from rlradio.learning.state import LISTEN_LEVELS, Recent

ALPHA, BETA = 0.02, 0.01
MOVE_SHARE = 0.25
"""The part of each update that goes to `moves`. They are seen far more often than steps."""
STEPS_KEPT = 16
"""From each channel, the latest steps that are remembered."""
STAY, BACK, SWITCH = range(3)
_NO_STEPS: Mapping[str, float] = {}


class TransitionValues:
    """Owns the action values Q(s, a), and the average reward."""

    def __init__(self) -> None:
        self.average = AverageReward(0.0, ALPHA, BETA)
        self.moves = [[0.0] * 3 for _ in range(LISTEN_LEVELS**2)]
        self.steps: dict[str, dict[str, float]] = {}
        self.actions: Collection[str] = ()

    def value(self, recent: Recent, channel: str) -> float:
        if not recent:
            return 0.0
        (last, level), (before, level_before) = recent[0], recent[-1]
        move = STAY if channel == last else BACK if channel == before else SWITCH
        step = self.steps[last].get(channel, 0.0) if last in self.steps else 0.0
        return self.moves[level * LISTEN_LEVELS + level_before][move] + step

    def best(self, recent: Recent) -> float:
        actions = self.actions
        if not (recent and actions):
            return 0.0
        (last, level), (before, level_before) = recent[0], recent[-1]
        stay, back, switch = self.moves[level * LISTEN_LEVELS + level_before]
        steps = self.steps.get(last, _NO_STEPS)
        best, unseen = -math.inf, len(actions)
        for channel, step in steps.items():
            if channel in actions:
                unseen -= 1
                step += stay if channel == last else back if channel == before else switch
                if step > best:
                    best = step
        # An action with no entry in `steps` is worth its move alone.
        if unseen and last in actions and last not in steps:
            best, unseen = max(best, stay), unseen - 1
        if unseen and before != last and before in actions and before not in steps:
            best, unseen = max(best, back), unseen - 1
        return max(best, switch) if unseen else best

    def add(self, recent: Recent, channel: str, amount: float) -> None:
        if not recent:
            return
        (last, level), (before, level_before) = recent[0], recent[-1]
        move = STAY if channel == last else BACK if channel == before else SWITCH
        self.moves[level * LISTEN_LEVELS + level_before][move] += MOVE_SHARE * amount
        steps = self.steps.setdefault(last, {})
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
