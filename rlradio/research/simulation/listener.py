"""One simulated listener, with a shelf that always holds a few tracks of every channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from rlradio.learning import Candidate
from rlradio.model import Channel
from rlradio.research.simulation.population import ARTISTS, Crowd, Population

SHELF_DEPTH = 3


@dataclass(frozen=True, slots=True)
class Track:
    candidate: Candidate
    channel: int
    artist: int
    seconds: float


class Listener:
    def __init__(
        self, kind: Population, channels: Sequence[Channel], rng: np.random.Generator
    ) -> None:
        self.kind, self.channels, self._rng, self._titles = kind, channels, rng, count(1)
        self._mind = Crowd(kind, [channel.id for channel in channels], 1, rng)
        self.shares = self._mind.sliders[0]
        """The sliders, in the channels' order."""
        self.sliders = {c.id: float(s) for c, s in zip(channels, self.shares, strict=True) if s}
        self.shelf = [
            [self._new_track(channel) for _ in range(SHELF_DEPTH)]
            for channel in range(len(channels))
        ]

    def _new_track(self, index: int) -> Track:
        channel, (who, length) = self.channels[index], self._rng.random(2).tolist()
        artist = int(who * ARTISTS)
        name, title = f"{channel.name} artist {artist + 1}", f"Track {next(self._titles)}"
        candidate = Candidate(channel.id, name, title, channel_name=channel.name)
        return Track(candidate, index, artist, round(150 + 200 * length, 1))

    def sit_down(self) -> None:
        self._mind.sit_down()

    def offers(self, *, whole_shelf: bool, muted_too: bool = False) -> list[Track]:
        return [
            track
            for tracks, share in zip(self.shelf, self.shares, strict=True)
            if share or muted_too
            for track in tracks[: SHELF_DEPTH if whole_shelf else 1]
        ]

    def expected_reward(self, track: Track) -> float:
        """The truth, which no agent sees: for checking estimates."""
        chance = self._mind.chance(np.array([track.channel]), np.array([track.artist]))[0]
        return float(2 * chance + (1 - chance) * (self.kind.skip_shares @ np.arange(3)))

    def hear(self, track: Track) -> tuple[float, bool]:
        """The fraction heard, and whether the player was touched meanwhile."""
        heard = self._mind.hear(np.array([track.channel]), np.array([track.artist]))
        self.shelf[track.channel].remove(track)
        self.shelf[track.channel].append(self._new_track(track.channel))
        fraction, fidgets = round(float(heard[0]), 4), self._rng.random() < self.kind.fidget
        return fraction, fraction < 1 or fidgets
