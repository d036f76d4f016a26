"""A model of when people skip. It is invented: it compares agents, and says nothing of people."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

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

PerListener = Any
"""An array with an entry for each listener of a crowd, or a plain number for one alone."""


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
    sound: float = 0.0
    """Spread of the taste in how one artist's tracks sound."""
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
    slider_moves: float = 0.0
    """Chance of setting the sliders afresh, to the day's mood, as a session begins."""
    early: float = 0.74
    """Share of skips that come before 15% of the track."""
    late: float = 0.3
    """Share of the other skips that come after 60%."""
    fidget: float = 0.25
    """Chance of touching the player during a track that is heard out."""

    def __post_init__(self) -> None:
        for each in fields(self):
            share = each.name in ("early", "late", "fidget", "slider_moves")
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
    """Owns the tastes and moods of `size` listeners in step, or of one alone if it is None.

    No draw depends on what was played, so one seed gives every agent the same people, in the same
    moods, with the same luck.
    """

    def __init__(
        self, kind: Population, channels: Sequence[str], size: int | None, rng: np.random.Generator
    ) -> None:
        self.kind, self.rng, self.size = kind, rng, size
        self._everyone = () if size is None else (np.arange(size),)
        self._shape = (*map(len, self._everyone), len(channels))
        self._skip_edges = np.array([0, *kind.skip_shares.cumsum()])
        self.patience = rng.normal(kind.patience, kind.listener_spread, size)
        own_taste = rng.normal(0, kind.taste, self._shape)
        self.taste = kind.popularity * _popularity(channels) + own_taste
        self.artists = rng.normal(0, kind.artist, (*self._shape, ARTISTS))
        self.sliders = self.sliders_for(self.taste, rng)
        self.sit_down()

    def sliders_for(self, liking: Floats, rng: np.random.Generator) -> Floats:
        """In steps of 1%, on the channels believed best: 6 of 9 on average."""
        believed = liking + rng.normal(0, self.kind.misjudgement, self._shape)
        used = 1 + rng.binomial(self._shape[-1] - 1, rng.beta(2.5, 1.5, self.size))
        rank = (-believed).argsort().argsort()
        weights = np.exp((believed - believed.max(axis=-1, keepdims=True)) / 2)
        percent = np.ceil(100 * weights) * (rank < np.expand_dims(used, -1))
        shares: Floats = percent / percent.sum(axis=-1, keepdims=True)
        return shares

    def sit_down(self) -> None:
        today = self.patience + self.rng.normal(0, self.kind.session_spread, self.size)
        mood = self.rng.normal(0, self.kind.mood, self._shape)
        self.appetite = np.expand_dims(today, -1) + self.taste + mood
        self.sated = np.zeros(self._shape)
        self.restless: PerListener = 0.0
        self.impatience: PerListener = self.kind.opening

    def chance(self, channel: PerListener, artist: PerListener, sound: float = 0.0) -> PerListener:
        """Of hearing a track out, for each listener's track."""
        at = (*self._everyone, channel)
        odds = self.appetite[at] + self.artists[(*at, artist)] + sound
        odds -= self.kind.satiety * self.sated[at] + self.impatience
        return (1 + np.tanh(odds / 2)) / 2

    def hear(self, channel: PerListener, artist: PerListener, sound: float = 0.0) -> PerListener:
        """Play each listener a track, and return the fractions heard."""
        luck, patience = self.rng.random(self.size), self.rng.random(self.size)
        skipped = np.float64(luck >= self.chance(channel, artist, sound))
        self.sated *= KEPT
        self.sated[(*self._everyone, channel)] += 1 - KEPT
        self.restless += (1 - KEPT) * (skipped - self.restless)
        self.impatience = self.kind.streak * skipped + self.kind.restlessness * self.restless
        return skipped * np.interp(patience, self._skip_edges, SKIP_BANDS) + (1 - skipped)


def _popularity(channels: Sequence[str]) -> Floats:
    """The same under any seed, in an order that has nothing to do with the channels' own."""
    ranks = np.argsort(np.argsort([zlib.crc32(channel.encode()) for channel in channels]))
    evenly: Floats = (ranks - ranks.mean()) / (ranks.std() or 1)
    return evenly
