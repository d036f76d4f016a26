"""What every kind of stream is reduced to: frames of audio, and labels between them."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from rlradio.model import track_key


class Format(NamedTuple):
    """Frames can share a file only if their formats are equal."""

    suffix: str
    codec: str
    """As FFmpeg names its decoder."""
    rate: int
    channels: int
    headers: tuple[bytes, ...] = ()
    """The packets that an Ogg file must begin with."""


class Frame(NamedTuple):
    """The least audio that can be cut: an MPEG frame, or the packets that end on an Ogg page."""

    format: Format
    packets: tuple[bytes, ...]
    samples: int
    opens_link: bool = False
    closes_link: bool = False
    out_of_step: bool = False
    """It is not what the MPEG frame before led one to expect: bytes lay between, or it differs."""


class Kind(Enum):
    SONG = auto()
    BLANK = auto()
    """No title, or one that says nothing."""
    SLOGAN = auto()
    """The station speaking of itself."""
    AD = auto()


@dataclass(frozen=True, slots=True)
class Label:
    """What the station says is on from here."""

    kind: Kind = Kind.BLANK
    artist: str = ""
    title: str = ""
    seconds: float | None = None
    """The stated length of an ad."""
    exact: bool = False
    """The audio is known to begin just here, as at the start of an Ogg link."""
    doubtful: bool = False
    """It is taken for a song, but names the station or a web site."""

    @property
    def key(self) -> str:
        return track_key(self.artist, self.title)


Event = Frame | Label
