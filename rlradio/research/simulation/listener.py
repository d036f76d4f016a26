"""One simulated listener, with a shelf that always holds a few tracks of every channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from rlradio.learning import Candidate
from rlradio.learning.drawing import Floats
from rlradio.model import Channel
from rlradio.research.simulation.population import ARTISTS, Crowd, Population
from rlradio.research.simulation.sound import TRAITS, features, variations

SHELF_DEPTH = 3


@dataclass(slots=True, eq=False)
class SimulatedTrack:
    candidate: Candidate
    channel: int
    artist: int
    seconds: float
    appeal: float
    """What its sound adds to this listener's log-odds of hearing it out."""


class Listener:
    """Owns the listener's sliders and shelf."""

    def __init__(
        self, kind: Population, channels: Sequence[Channel], rng: np.random.Generator
    ) -> None:
        self.kind, self.channels, self._rng, self._titles = kind, channels, rng, count(1)
        # Streams of their own, so that turning either trait on leaves all other luck as it was.
        sounds, self._whims = rng.spawn(2)
        self._mind = Crowd(kind, [channel.id for channel in channels], None, rng)
        # Half of the taste in sound is everyone's, and half is their own.
        ear = kind.sound * (1 + sounds.normal(size=TRAITS)) / (2 * TRAITS) ** 0.5
        self._variations = variations(sounds, ear)
        self._set_sliders(self._mind.sliders)
        self.shelf = [
            [self._new_track(channel) for _ in range(SHELF_DEPTH)]
            for channel in range(len(channels))
        ]

    def _set_sliders(self, shares: Floats) -> None:
        self.shares: list[float] = shares.tolist()
        """The sliders, in the channels' order."""
        self.sliders = {c.id: s for c, s in zip(self.channels, self.shares, strict=True) if s}

    def _new_track(self, index: int) -> SimulatedTrack:
        channel, (who, length) = self.channels[index], self._rng.random(2).tolist()
        artist, (variation, appeal) = int(who * ARTISTS), next(self._variations)
        name, title = f"{channel.name} artist {artist + 1}", f"Track {next(self._titles)}"
        sound = features(channel.id, artist, variation)
        candidate = Candidate(channel.id, name, title, sound, channel.name)
        return SimulatedTrack(candidate, index, artist, round(150 + 200 * length, 1), appeal)

    def sit_down(self) -> None:
        self._mind.sit_down()
        if self._whims.random() < self.kind.slider_moves:
            self._set_sliders(self._mind.sliders_for(self._mind.appetite, self._whims))

    def offers(self, *, whole_shelf: bool, muted_too: bool = False) -> list[SimulatedTrack]:
        return [
            track
            for tracks, share in zip(self.shelf, self.shares, strict=True)
            if share or muted_too
            for track in tracks[: SHELF_DEPTH if whole_shelf else 1]
        ]

    def expected_reward(self, track: SimulatedTrack) -> float:
        """The truth, which no agent sees: for checking estimates."""
        chance = self._mind.chance(track.channel, track.artist, track.appeal)
        return float(2 * chance + (1 - chance) * (self.kind.skip_shares @ np.arange(3)))

    def hear(self, track: SimulatedTrack) -> tuple[float, bool]:
        """The fraction heard, and whether the player was touched meanwhile."""
        heard = self._mind.hear(track.channel, track.artist, track.appeal)
        self.shelf[track.channel].remove(track)
        self.shelf[track.channel].append(self._new_track(track.channel))
        fraction, fidgets = round(float(heard), 4), self._rng.random() < self.kind.fidget
        return fraction, fraction < 1 or fidgets
