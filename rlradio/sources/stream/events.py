"""What every kind of stream is reduced to: frames of audio, and metadata between them."""

from dataclasses import dataclass, field
from typing import NamedTuple

TAG_SEPARATOR = "\x1f"
"""A control character, so no cleaned text holds it."""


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


@dataclass(frozen=True, slots=True)
class Metadata:
    """What the station says is on from here, before its wording has been read."""

    text: str = ""
    """Where artist and title came apart, they are joined by TAG_SEPARATOR."""
    album: str = ""
    art_url: str = ""
    art_data: bytes = field(default=b"", repr=False)
    is_ad: bool = False
    """A marker outside the text says so."""
    seconds: float | None = None
    """The stated length of an ad."""
    exact: bool = False
    """It is tied to this very frame, as at the start of an Ogg link, and is not early or late."""


Event = Frame | Metadata
