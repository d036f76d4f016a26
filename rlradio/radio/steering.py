"""What the listener has asked for in place of the agent's draw."""

import math
from collections.abc import Sequence

from rlradio.artists import artist_keys
from rlradio.shelf.track import Track

TRACKS = 3
"""For how many tracks "more like this" lasts."""
WAIT_SECONDS = 20
"""How long to wait for a song of a channel that has none ready."""
UNKNOWN_DISTANCE = 0.25
"""For a track that is not measured: about that between two songs of different genres."""
SAME_ARTIST, SAME_CHANNEL = 1.0, 0.05
"""What each takes off the distance. An artist outweighs any likeness of sound."""


class Steering:
    """Owns the channel that the listener is waiting for, and the track they want more like."""

    def __init__(self) -> None:
        self.channel, self.deadline = "", 0.0
        self.model: Track | None = None
        self._left = 0

    def wait_for(self, channel: str, now: float) -> None:
        self.channel, self.deadline = channel, now + WAIT_SECONDS

    def follow(self, model: Track | None) -> None:
        self.model, self._left = model, TRACKS

    def take_closest(self, tracks: Sequence[Track]) -> Track | None:
        """The one most like the model, which counts toward the end of the steering."""
        if (model := self.model) is None or not tracks:
            return None
        self._left -= 1
        self.model = model if self._left else None
        return min(tracks, key=lambda track: distance(model, track))


def distance(one: Track, other: Track) -> float:
    """The root mean square of the differences in their sound features, less what they share."""
    apart = UNKNOWN_DISTANCE
    if one.features and other.features:
        apart = math.dist(one.features, other.features) / math.sqrt(len(one.features))
    shared = artist_keys(one.artist, one.title) & artist_keys(other.artist, other.title)
    return apart - SAME_ARTIST * bool(shared) - SAME_CHANNEL * (one.channel == other.channel)
