"""A piece of audio on the shelf."""

import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rlradio.artists import song_key
from rlradio.audio.measurement import Measurement
from rlradio.library.loudness import Level
from rlradio.sources.reception import Recording

ALBUM_PAUSE_SECONDS = 3.0
"""So much of the silence after a song of an album is kept."""

_STORED = (
    *("id", "channel", "station", "station_name", "artist", "title", "seconds", "size"),
    *("arrived_at", "follows", "runs_on"),
)
_OPTIONAL = ("text", "album", "origin", "offset", "ends_early", "resume_at")


@dataclass(frozen=True, slots=True)
class Traits:
    """What a source declares about its tracks, so that nothing need ask what kind it is."""

    drive: str = "cache"
    """Names where the files are. Each drive is read by a thread of its own, as one may hang."""
    cached: bool = True
    """The file is the shelf's own, to count toward its size and to delete."""
    screened: bool = True
    """It may be a jingle or talk, so it is not ready until it has been measured."""
    exact_length: bool = True
    """If not, `seconds` came from a file's header, and only decoding settles it."""
    in_order: bool = False
    """Only the first unheard track of its station is offered."""
    live: bool = False
    """It is heard as it arrives, and is never offered or judged."""
    requested: bool = False
    """The listener asked for it by name, so it waits its turn and is never offered."""
    talk: bool = False
    """It is what a talk station is sending now: it is joined near its end, and never kept."""
    repeat_seconds: float = 12 * 3600
    """For how long a song that was heard counts as a repeat."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Track:
    """Only `Shelf` changes a track. To everything else it is frozen."""

    channel: str
    station: int
    station_name: str
    path: Path
    traits: Traits = Traits()
    artist: str = ""
    title: str = ""
    text: str = ""
    """The title as its station sent it."""
    album: str = ""
    origin: str = ""
    """As for `Mark`."""
    art: Path | None = None
    offset: float = 0.0
    """Where it starts in its file. Every other time is counted from there."""
    ends_early: bool = False
    """Its file goes on with another song."""
    album_level: Level | None = None
    """Set if it plays in order with its album: at one gain, with no fade between songs."""
    resume_at: float | None = None
    """Where it was left, or 0. None unless it is a long piece."""
    seconds: float = 0.0
    size: int = 0
    arrived_at: float = 0.0
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    recording: Recording | None = None
    """Set while it is arriving."""
    has_start: bool = True
    has_end: bool = True
    follows: str | None = None
    """The id of the track that the station sent just before it."""
    runs_on: bool = False
    """It was cut from that track at a quiet point, not at a change of song."""
    measurement: Measurement | None = None
    not_music: bool = False
    sounds_spoken: bool = False
    """Its opening sounds like speech; only the whole track can settle it."""
    reached: float | None = None
    """Where its last play ended. None if it is unheard."""
    played_at: float = 0.0
    passed_over: int = 0
    """How often a newer track of its channel was chosen instead."""
    key: str = field(init=False)
    """The same for a song, whichever source has it. Empty if it has no title."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", song_key(self.artist, self.title, self.origin))

    def __str__(self) -> str:
        return f"{self.id[:8]} ({self.artist} - {self.title})"

    @property
    def is_whole(self) -> bool:
        return self.has_start and self.has_end

    @property
    def is_ready(self) -> bool:
        """Whole, unheard and known to be music."""
        checked = self.measurement is not None or not self.traits.screened
        return self.is_whole and checked and self.reached is None and not self.not_music

    @property
    def is_speech(self) -> bool:
        return self.measurement is not None and self.measurement.is_speech

    @property
    def available(self) -> float:
        """Seconds of it that are here."""
        return self.recording.seconds if self.recording else self.seconds

    @property
    def features(self) -> tuple[float, ...] | None:
        return self.measurement.features if self.measurement else None

    @property
    def first_note(self) -> float:
        sound = self.measurement
        return max(sound.lead_in - 0.005, sound.talk_in) if sound else 0.0

    @property
    def last_note(self) -> float | None:
        if sound := self.measurement:
            pause = ALBUM_PAUSE_SECONDS if self.album_level else 0
            return sound.seconds - max(sound.lead_out - pause, sound.talk_out)
        return None if self.recording else self.seconds

    def as_data(self) -> dict[str, Any]:
        sound = self.measurement and asdict(self.measurement)
        data = {name: getattr(self, name) for name in (*_STORED, *_OPTIONAL, "album_level")}
        return data | {"path": str(self.path), "art": self.art and str(self.art), "sound": sound}

    @classmethod
    def from_data(cls, data: dict[str, Any], traits: Traits) -> "Track":
        sound = data["sound"] and Measurement(
            **data["sound"] | {"features": tuple(data["sound"]["features"])}
        )
        stored = {name: data[name] for name in _STORED}
        stored |= {name: data[name] for name in _OPTIONAL if name in data}
        stored["art"] = Path(art) if (art := data.get("art")) else None
        stored["album_level"] = Level(*level) if (level := data.get("album_level")) else None
        return cls(path=Path(data["path"]), traits=traits, measurement=sound, **stored)
