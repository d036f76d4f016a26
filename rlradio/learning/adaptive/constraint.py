"""How far, and when, what was learned may depart from the sliders.

With s the sliders' shares, Q each channel's value and b its bonus for an unusually good track:

    learned ~ s exp(b + sharpness (Q - penalty))
    untilted ~ s exp(b)
    chances = FLOOR s + (1 - FLOOR) (caution untilted + (1 - caution) learned)

Skips are the evidence. `caution` falls, and the penalties for overplaying a channel weaken, as
skips add up. `sharpness` also needs recent skips, so the mix returns when the listener is content.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from rlradio.learning.agent import DEFAULT_FREEDOM
from rlradio.learning.drawing import Floats

FLOOR = 0.05
"""The share of choices that follow the sliders whatever was learned, so that a log can be used to
judge other agents, and a channel can always win its place back."""
CONTENT = 0.9
"""Hearing this much of a track is no skip. Hearing less is part of one."""
SKIPS_LIFE, RATE_LIFE, MIX_LIFE = 200, 6, 100
"""The verdicts over which skips are summed, their recent rate is taken, and the mix is measured."""
SHARPNESS, HALF_SKIPS, HALF_RATE = 700.0, 2.0, 0.065
"""The greatest sharpness, and the skips and the skip rate at which their factors are a half."""
CAUTION = 0.475
"""What is left of the caution after each skip."""
MIX_PENALTY, EARLY_MIX_PENALTY = 0.04, 0.3
"""In fractions heard, for a channel that has played twice its share of an even mix."""
RUN_PENALTY, EARLY_RUN_PENALTY = 0.06, 1.5
FREE_RUN, LONG_RUN = 3, 9
"""The penalty for a run grows as a square: from 0 at the first length to the above at the other."""
FULL_MOVE = math.log(1.5)
"""A share that grows or shrinks by this factor is honoured in full."""
MOVE_HELD, MOVE_DECAY = 1.5, 0.85


@dataclass(slots=True)
class SliderConstraint:
    """Owns the record of skips, of the mix that was played, and of the sliders' moves."""

    skips: float = 0.0
    skip_rate: float = 0.0
    attended_skip_rate: float = 0.0
    """The same over twice as long, but hardly counting what may have played to an empty room."""
    verdicts: int = 0
    played: dict[str, tuple[int, float]] = field(default_factory=dict)
    """By channel: `verdicts` when it last played, and its share of the recent plays then."""
    sliders: dict[str, float] = field(default_factory=dict)
    """At the last verdict. Moves are found from these, since the log holds no others."""
    moved: dict[str, float] = field(default_factory=dict)
    """What `moves` gave at verdict `moved_at`."""
    moved_at: int = 0

    def record(self, channel: str, heard: float, weight: float, sliders: dict[str, float]) -> None:
        if sliders is not self.sliders and sliders != self.sliders:
            moves = self.moves(list(sliders), sliders).tolist()
            self.moved, self.moved_at = dict(zip(sliders, moves, strict=True)), self.verdicts
        self.sliders = sliders
        skipped = 1 - heard / CONTENT if heard < CONTENT else 0.0
        self.skips += skipped - self.skips * weight / SKIPS_LIFE
        self.skip_rate += (skipped - self.skip_rate) / RATE_LIFE
        self.attended_skip_rate += weight * (skipped - self.attended_skip_rate) / (2 * RATE_LIFE)
        share = self._played(channel)
        self.verdicts += 1
        self.played[channel] = self.verdicts, share + (1 - share) / MIX_LIFE

    def end_session(self) -> None:
        """A night of playing to nobody must not pass for contentment in the morning."""
        self.skip_rate = max(self.skip_rate, self.attended_skip_rate)

    def _played(self, channel: str) -> float:
        when, share = self.played.get(channel, (0, 0.0))
        return share * (1 - 1 / MIX_LIFE) ** (self.verdicts - when)

    def mix_penalties(self, channels: Sequence[str], shares: Floats, freedom: float) -> Floats:
        """Positive for channels that have played more than their sliders ask, else negative."""
        played = np.array([self._played(channel) for channel in channels])
        asked = shares * (1 - (1 - 1 / MIX_LIFE) ** self.verdicts)
        typical_share = shares @ shares / shares.sum()
        strength = MIX_PENALTY * _restraint(freedom) + EARLY_MIX_PENALTY * self._early()
        penalties: Floats = strength * (played - asked) / typical_share
        return penalties

    def run_penalty(self, run: int, freedom: float) -> float:
        """For one more track on a channel that has just played `run` in a row."""
        length = (max(0, run - FREE_RUN) / (LONG_RUN - FREE_RUN)) ** 2
        return length * (RUN_PENALTY * _restraint(freedom) + EARLY_RUN_PENALTY * self._early())

    def _early(self) -> float:
        """1 with no evidence, and falling toward 0 as skips add up."""
        return math.pow(0.5, self.skips / HALF_SKIPS)

    def moves(self, channels: Sequence[str], sliders: Mapping[str, float]) -> Floats:
        """For each channel: from -1, just turned well down, to 1, just turned well up."""
        held = min(1.0, MOVE_HELD * MOVE_DECAY ** (self.verdicts - self.moved_at))
        moves: Floats = held * np.array([self.moved.get(channel, 0.0) for channel in channels])
        if self.sliders and sliders != self.sliders:
            changes = np.log([sliders[c] / self.sliders.get(c, sliders[c] / 2) for c in channels])
            moves = np.clip(moves + changes / FULL_MOVE, -1, 1)
        return moves

    def chances(
        self, shares: Floats, values: Floats, bonuses: Floats, moves: Floats, freedom: float
    ) -> Floats:
        shares = shares / shares.sum()
        evidence = self.skips / (self.skips + HALF_SKIPS)
        discontent = self.skip_rate**2 / (self.skip_rate**2 + HALF_RATE**2)
        learned = _tilted(shares, bonuses + SHARPNESS * evidence**2 * discontent * values)
        caution = CAUTION**self.skips
        chances = caution * _tilted(shares, bonuses) + (1 - caution) * learned

        # What was learned may not work against a slider that has just been moved.
        against = (shares - chances) * moves > 0
        if against.any():
            chances += against * np.abs(moves) * (shares - chances)
            chances /= chances.sum()
        departure = (1 - FLOOR) * min(1.0, max(0.0, freedom) / DEFAULT_FREEDOM)
        mixed: Floats = shares + departure * (chances - shares)
        return mixed

    def snapshot(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, snapshot: dict[str, Any]) -> "SliderConstraint":
        constraint = cls(**snapshot)
        constraint.played = {c: tuple(entry) for c, entry in snapshot["played"].items()}
        return constraint


def _restraint(freedom: float) -> float:
    """1 up to the default freedom, then falling to 0 at full freedom."""
    return min(1.0, max(0.0, 1 - freedom) / (1 - DEFAULT_FREEDOM))


def _tilted(shares: Floats, exponents: Floats) -> Floats:
    weights = shares * np.exp(exponents - exponents.max())
    chances: Floats = weights / weights.sum()
    return chances
