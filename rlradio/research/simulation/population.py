"""A model of when people skip. It is invented: it compares agents, and says nothing of people."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from rlradio.errors import RadioError
from rlradio.learning.drawing import Floats
from rlradio.tables import parse_number

ARTISTS = 25
"""On each channel."""
KEPT = 0.75
"""How much satiety, and how much restlessness, is left one track later."""
SKIP_BANDS = np.array([0.005, 0.15, 0.6, 0.98])
"""The fractions heard that bound an early, a middling and a late skip."""
_SIGNED = ("patience", "satiety", "streak", "restlessness", "opening")

Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Population:
    """Terms of the log-odds of hearing a track out. A spread is a standard deviation.

    The defaults put the slider baseline near the paper's: 64% heard, 0.21 between listeners.
    """

    patience: float = 0.42
    listener_spread: float = 1.25
    session_spread: float = 0.35
    popularity: float = 0.5
    """Spread of the taste in channels that everyone shares: what one can learn from others."""
    taste: float = 0.8
    """Spread of each listener's own lasting taste in channels."""
    mood: float = 0.45
    """Spread of the taste in channels that lasts one session."""
    artist: float = 0.5
    """Spread of each listener's taste in artists."""
    satiety: float = 0.9
    """Cost of a channel that has been the only one for a long while."""
    streak: float = 0.6
    """Cost of having skipped the last track."""
    restlessness: float = 0.4
    """Further cost of having skipped every track for a long while."""
    opening: float = 0.3
    """Cost of being a session's first track."""
    misjudgement: float = 0.9
    """Spread of the error in the taste by which sliders are set."""
    early: float = 0.74
    """Share of skips that come before 15% of the track."""
    late: float = 0.3
    """Share of the other skips that come after 60%."""
    fidget: float = 0.25
    """Chance of touching the player during a track that is heard out."""

    def __post_init__(self) -> None:
        for each in fields(self):
            share = each.name in ("early", "late", "fidget")
            low = -50 if each.name in _SIGNED else 0
            if not low <= getattr(self, each.name) <= (high := 1 if share else 50):
                raise RadioError(f"{each.name} must be from {low} to {high}.")

    @property
    def skip_shares(self) -> Floats:
        """Of early, middling and late skips, whose rewards are 0, 1 and 2."""
        rest = 1 - self.early
        return np.array([self.early, rest * (1 - self.late), rest * self.late])

    def changed(self, settings: Sequence[str]) -> "Population":
        """With each NAME=VALUE applied."""
        names, changes = [each.name for each in fields(self)], {}
        for setting in settings:
            name, _, text = setting.partition("=")
            if name not in names or (value := parse_number(text)) is None:
                raise RadioError(f"{setting!r} is not NAME=NUMBER with one of: {', '.join(names)}.")
            changes[name] = value
        return replace(self, **changes)


class Crowd:
    """Any number of listeners in step; the first axis of every array is the listener.

    No draw depends on what was played, so one seed gives every agent the same people, in the same
    moods, with the same luck.
    """

    def __init__(
        self, kind: Population, channels: Sequence[str], size: int, rng: np.random.Generator
    ) -> None:
        self.kind, self.rng, self.everyone = kind, rng, np.arange(size)
        self.shape = size, len(channels)
        self.patience = rng.normal(kind.patience, kind.listener_spread, size)
        self.taste = kind.popularity * _popularity(channels) + rng.normal(0, kind.taste, self.shape)
        self.artists = rng.normal(0, kind.artist, (*self.shape, ARTISTS))
        self.sliders = self._set_sliders()
        self.sit_down()

    def _set_sliders(self) -> Floats:
        """In steps of 1%, on the channels believed best: 6 of 9 on average."""
        size, count = self.shape
        believed = self.taste + self.rng.normal(0, self.kind.misjudgement, self.shape)
        used = 1 + self.rng.binomial(count - 1, self.rng.beta(2.5, 1.5, size))
        rank = (-believed).argsort(axis=1).argsort(axis=1)
        weights = np.exp((believed - believed.max(axis=1, keepdims=True)) / 2)
        percent = np.ceil(100 * weights) * (rank < used[:, None])
        shares: Floats = percent / percent.sum(axis=1, keepdims=True)
        return shares

    def sit_down(self) -> None:
        today = self.patience + self.rng.normal(0, self.kind.session_spread, len(self.everyone))
        self.appetite = today[:, None] + self.taste + self.rng.normal(0, self.kind.mood, self.shape)
        self.sated = np.zeros(self.shape)
        self.restless = np.zeros(len(self.everyone))
        self.impatience = np.full(len(self.everyone), self.kind.opening, float)

    def chance(self, channel: Indices, artist: Indices) -> Floats:
        """Of hearing a track out, for each listener's track."""
        who = self.everyone
        odds = self.appetite[who, channel] + self.artists[who, channel, artist]
        odds -= self.kind.satiety * self.sated[who, channel] + self.impatience
        chance: Floats = (1 + np.tanh(odds / 2)) / 2
        return chance

    def hear(self, channel: Indices, artist: Indices) -> Floats:
        """Play each listener a track, and return the fractions heard."""
        luck, patience = self.rng.random((2, len(self.everyone)))
        skipped = luck >= self.chance(channel, artist)
        self.sated *= KEPT
        self.sated[self.everyone, channel] += 1 - KEPT
        self.restless += (1 - KEPT) * (skipped - self.restless)
        self.impatience = self.kind.streak * skipped + self.kind.restlessness * self.restless
        cut = np.interp(patience, [0, *self.kind.skip_shares.cumsum()], SKIP_BANDS)
        return np.where(skipped, cut, 1.0)


def _popularity(channels: Sequence[str]) -> Floats:
    """The same under any seed, in an order that has nothing to do with the channels' own."""
    ranks = np.argsort(np.argsort([zlib.crc32(channel.encode()) for channel in channels]))
    evenly: Floats = (ranks - ranks.mean()) / (ranks.std() or 1)
    return evenly
