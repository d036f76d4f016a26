"""The sliders as a promise: how far, and when, what was learned may depart from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from rlradio.learning.agent import DEFAULT_FREEDOM
from rlradio.learning.drawing import Floats

TEMPERATURE, CALM_TEMPERATURE = 0.006, 0.08
"""A channel expected to be heard this much longer has e times the odds."""
CALM_FROM, CALM_AT = 12, 40
"""Over these tracks in a row without a complaint, choosing eases back toward the sliders."""
BY_SLIDERS = 0.1
"""The share of choices that follow the sliders whatever was learned."""
CONTENT = 0.9
"""Hearing this much of a track is no complaint."""
COMPLAINT_LIFE, COMPLAINT_HALF = 50, 0.3
MIX_LIFE, MIX_PULL, CALM_MIX_PULL = 80, 0.05, 0.3
FULL_MOVE = math.log(1.5)
"""A share that grows or shrinks by this factor is honoured in full."""
MOVE_HELD, MOVE_KEPT = 1.5, 0.85


@dataclass(slots=True)
class Promise:
    complaint: float = 0.0
    """The music skipped lately, in tracks. With none there is nothing to improve on."""
    content_for: int = 0
    verdicts: int = 0
    played: dict[str, tuple[int, float]] = field(default_factory=dict)
    """By channel: the verdict at which it last played, and its share of the plays then."""
    sliders: dict[str, float] = field(default_factory=dict)
    """At the last verdict. Moves are found from these, since the log holds no others."""
    moved: dict[str, float] = field(default_factory=dict)
    """What `moves` gave at verdict `moved_at`."""
    moved_at: int = 0

    def record(self, channel: str, heard: float, weight: float, sliders: dict[str, float]) -> None:
        if sliders != self.sliders:
            self.moved = dict(
                zip(sliders, self.moves(list(sliders), sliders).tolist(), strict=True)
            )
            self.sliders, self.moved_at = sliders, self.verdicts
        self.complaint *= 1 - weight / COMPLAINT_LIFE
        self.complaint += max(0.0, 1 - heard / CONTENT)
        self.content_for = self.content_for + 1 if heard >= CONTENT else 0
        share = self._share(channel)
        self.verdicts += 1
        self.played[channel] = self.verdicts, share + (1 - share) / MIX_LIFE

    def _share(self, channel: str) -> float:
        when, share = self.played.get(channel, (0, 0.0))
        return share * (1 - 1 / MIX_LIFE) ** (self.verdicts - when)

    def owed(self, channels: Sequence[str], shares: Floats, freedom: float) -> Floats:
        """A bonus for channels that have played less than their sliders ask, and the reverse."""
        ratio = np.array([self._share(channel) for channel in channels]) / shares
        ratio += (1 - 1 / MIX_LIFE) ** self.verdicts  # before the first play the mix was kept
        pull = self._eased(MIX_PULL, CALM_MIX_PULL)
        pull *= min(1.0, max(0.0, 1 - freedom) / (1 - DEFAULT_FREEDOM))
        bonus: Floats = -pull * np.log((1 + ratio) / 2)
        return bonus

    def sharpness(self) -> float:
        need = self.complaint / (self.complaint + COMPLAINT_HALF)
        return need / self._eased(TEMPERATURE, CALM_TEMPERATURE)

    def _eased(self, usual: float, calm: float) -> float:
        return float(np.interp(self.content_for, (CALM_FROM, CALM_AT), (usual, calm)))

    def moves(self, channels: Sequence[str], sliders: Mapping[str, float]) -> Floats:
        """From -1, just turned well down, to 1, just turned well up."""
        held = min(1.0, MOVE_HELD * MOVE_KEPT ** (self.verdicts - self.moved_at))
        moves: Floats = held * np.array([self.moved.get(channel, 0.0) for channel in channels])
        if self.sliders and sliders != self.sliders:
            changes = np.log([sliders[c] / self.sliders.get(c, sliders[c] / 2) for c in channels])
            moves = np.clip(moves + changes / FULL_MOVE, -1, 1)
        return moves

    def snapshot(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, snapshot: dict[str, Any]) -> "Promise":
        promise = cls(**snapshot)
        promise.played = {c: tuple(entry) for c, entry in snapshot["played"].items()}
        return promise


def tilted(shares: Floats, tilt: Floats, moves: Floats, freedom: float) -> Floats:
    """The chance of each channel: its share times exp(tilt), within what was promised."""
    shares = shares / shares.sum()
    chances = shares * np.exp(tilt - tilt.max())
    chances /= chances.sum()
    # What was learned may not work against a slider that has just been moved.
    against = (shares - chances) * moves > 0
    if against.any():
        chances += against * np.abs(moves) * (shares - chances)
        chances /= chances.sum()
    learned = (1 - BY_SLIDERS) * min(1.0, max(0.0, freedom) / DEFAULT_FREEDOM)
    mixed: Floats = shares + learned * (chances - shares)
    return mixed
