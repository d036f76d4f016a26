"""What a station's receiver hands to the shelf."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

SWAPPED, CORRECTION = "swapped", "correction"
"""Keys of a station's habits: whether its artists and titles are known to be the other way round,
and what the listener has said of that. A receiver takes up a change of either at once."""


class Outcome(Enum):
    WHOLE = auto()
    """It ran to its end, and may be a track if it also has its start."""
    BROKEN = auto()
    """The connection ended first."""
    JUNK = auto()
    """An ad, a jingle or silence."""


@dataclass(eq=False)
class Recording:
    """One piece of a broadcast in a file of its own, which is playable while it grows.

    The receiver's thread writes the fields, under `grown`; other threads only read them.
    """

    path: Path
    artist: str = ""
    title: str = ""
    text: str = ""
    """The title as the station sent it, to be read again when more is known of its wording."""
    album: str = ""
    art_url: str = ""
    """An HTTP address that the station gave for the cover. Unchecked: it may not be a picture."""
    art_data: bytes = field(default=b"", repr=False)
    """A cover that came in the stream's own tags. Unchecked, and at most 4 MB."""
    has_start: bool = True
    """False for the piece that was under way when the connection opened."""
    follows: str | None = None
    """The id of the piece just before it on the same connection."""
    runs_on: bool = False
    """It was cut from `follows` at a quiet point, not at a change of song."""
    seconds: float = 0.0
    """Audio so far. It may shrink once, when the cut at its end is placed."""
    size: int = 0
    """Bytes that can be read from `path`. It shrinks with `seconds`."""
    outcome: Outcome | None = None
    """None while it is arriving."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    grown: threading.Condition = field(default_factory=threading.Condition)
    """Notified whenever `size` or `outcome` changes."""


class Condition(Enum):
    CONNECTING = auto()
    RECEIVING = auto()
    RETRYING = auto()
    """It failed, and is waiting to try again."""
    DEAD = auto()
    """Every mirror has failed several times running, or in a way that will not pass."""


@dataclass(frozen=True, slots=True)
class Health:
    condition: Condition
    detail: str = ""
    """The cause in plain words, without any password."""
    name: str = ""
    """What the station calls itself. Like the next two, it comes only with RECEIVING."""
    genre: str = ""
    kbps: int = 0
    """The bit rate that the station states, or 0."""
    public_only: bool = True
    """For fetching the covers that it names. False if the station is on the local network."""
    is_file: bool = False
    """The address is one recording, and not a live stream."""
    tried_all: bool = False
    """Every mirror and playlist entry has failed, and not only the latest."""


@dataclass(frozen=True, slots=True)
class Began:
    """Sent once the file holds enough to start playing."""

    recording: Recording


@dataclass(frozen=True, slots=True)
class Ended:
    """Sent once for every `Began`. From here on the file is the shelf's, to keep or delete."""

    recording: Recording


Report = Callable[[Began | Ended | Health], None]
"""Called on the receiver's thread."""


class Receiver(Protocol):
    """Holds one station open, reconnecting as need be, from its making until `close`."""

    @property
    def received_bytes(self) -> int: ...

    def close(self) -> None:
        """Hang up without blocking. The piece under way ends as broken."""
