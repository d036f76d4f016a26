"""All that the radio knows of sound output."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from rlradio.sources.reception import Recording


@dataclass(frozen=True, slots=True)
class Cue:
    """A stretch of one file to play. Times are seconds into the file."""

    path: Path
    recording: Recording | None = None
    """Given while the file is still growing."""
    start: float = 0.0
    end: float | None = None
    fade_out: float = 0.0
    """Seconds before `end` over which it dies away."""
    gain_db: float = 0.0


class Flow(Enum):
    STARTING = auto()
    """It has yet to sound, or is waiting for the sound server."""
    PLAYING = auto()
    STARVED = auto()
    """It has played all that has arrived."""
    ENDED = auto()
    FAILED = auto()


@dataclass(frozen=True, slots=True)
class Progress:
    flow: Flow
    position: float
    """Seconds into the file. It moves only while the sound really plays."""


@dataclass(frozen=True, slots=True)
class Output:
    """What the system has done to our sound."""

    lost: bool = False
    """The sound has nowhere to go: there is no device, or the sound server is dead or hung."""
    unplugged: bool = False
    """It was lost to a missing device, so playing on would sound through some other."""
    muted: bool = False
    """Our stream or its device is muted, or at 0%."""
    volume: int | None = None
    """Given once, when the system's mixer has changed it."""


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    name: str


class Player(Protocol):
    """Pausing is stopping, and resuming is playing from the same place.

    No method waits on the sound server or on a drive.
    """

    def play(self, cue: Cue) -> None:
        """Start at once. What was playing goes on to its end unless stopped first."""

    def adjust(self, cue: Cue) -> None:
        """Take up the end and the gain of what is playing, now that they are better known."""

    def stop(self, fade: float | None) -> None:
        """Fade out over so many seconds or, with None, let it play to its end."""

    def progress(self) -> Progress: ...

    def set_volume(self, percent: int) -> None:
        """The listener's volume, which the system's mixer shows and the sound server remembers."""

    def set_level(self, level: float) -> None:
        """Scale the samples by 0 to 1, unseen by the sound server: for muting and for fading."""

    def output(self) -> Output:
        """As last known. A missing device is reported until the next `stop` or `play`."""

    def output_is_back(self) -> bool:
        """Whether a sound server that died or hung answers again, and has a device."""

    def set_device(self, device: str) -> bool:
        """For cues from now on. True if that is a change."""

    def devices(self) -> list[Device]: ...

    def close(self) -> None: ...
