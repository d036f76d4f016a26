"""What the radio tells whoever subscribes. An event never changes, so any thread may keep it."""

from dataclasses import dataclass

from rlradio.model import Play
from rlradio.radio.status import NowPlaying, Status


@dataclass(frozen=True, slots=True)
class TrackStarted:
    playing: NowPlaying


@dataclass(frozen=True, slots=True)
class TrackEnded:
    play: Play
    logged: bool
    """False for a guest."""


@dataclass(frozen=True, slots=True)
class PlayRetracted:
    """A play that has ended turns out to have been no verdict. `play` is the corrected row."""

    play: Play


@dataclass(frozen=True, slots=True)
class StatusChanged:
    status: Status


Event = TrackStarted | TrackEnded | PlayRetracted | StatusChanged
