"""What the supply asks of each kind of source, and what it tells them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

from rlradio.model import Channel
from rlradio.settings import Settings
from rlradio.shelf.track import Track
from rlradio.shelf.track_filter import TrackFilter

SavePlace = Callable[[int, Any], None]
"""Stores JSON data for a station. It comes back in the `places` of `Source.set_channels`."""


class Activity(Enum):
    """What a station is doing. A channel shows the first of these that any of its stations has."""

    RECEIVING = auto()
    CONNECTING = auto()
    SEARCHING = auto()
    """Of a channel that is waiting for the directory."""
    READY = auto()
    CAPPED = auto()
    """Today's data is used up."""
    QUEUED = auto()
    """It waits for its turn to connect."""
    NO_ROOM = auto()
    READING = auto()
    FAILING = auto()
    DEAD = auto()


@dataclass(frozen=True, slots=True)
class StationHealth:
    activity: Activity
    cause: str = ""
    """Of a failure, in plain words."""
    remote: bool = False
    """Its tracks arrive over the network, in real time."""
    note: str = ""
    """Why it yields nothing though it works, in plain words."""

    @property
    def is_busy(self) -> bool:
        """Whether a track is on its way."""
        return self.activity in (Activity.RECEIVING, Activity.CONNECTING, Activity.READING)


@dataclass(frozen=True, slots=True)
class Demand:
    """What is wanted of the sources just now, and what they may spend."""

    shares: Mapping[str, float]
    """For each channel that may play, the share of choices that would want it."""
    filter: TrackFilter
    saver: bool
    capped: bool
    offline: bool
    """No connection may be open."""
    paused: bool
    playing: Track | None
    position: float
    """In the track that is playing."""
    listener: str
    """Empty for a guest, of whom nothing is kept."""
    artist_lifts: Callable[[], Mapping[str, float]]
    """Gives `ArtistAppeal.lift` by artist, as a plain value."""
    model: Track | None = None
    """The listener wants more like this one."""
    pinned: frozenset[Track] = frozenset()
    """These must arrive whole. The supply fills this in, and the next two."""
    free_bytes: int = 0
    """Room on the shelf."""
    presses: int = 0
    """Of Next, in the last minute."""


class Source(Protocol):
    """Keeps tracks on the shelf for all the stations of one kind. It is called on the radio's
    thread, so it leaves drives and the network to other threads."""

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        """Take up those of their stations that are of this kind."""

    def refill(self, demand: Demand) -> float | None:
        """Called after every change. Answers in how many seconds to call again, if that matters."""

    def health(self) -> Mapping[int, StationHealth]:
        """Of each of its stations, by id."""

    def close(self) -> None: ...
