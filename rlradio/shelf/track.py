"""A piece of audio on the shelf."""

import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rlradio.audio.measurement import Measurement
from rlradio.model import track_key
from rlradio.sources.reception import Recording

_KEPT = (
    *("id", "channel", "station", "station_name", "artist", "title", "seconds", "size"),
    *("arrived_at", "follows", "runs_on", "in_folder"),
)


@dataclass(eq=False, kw_only=True)
class Track:
    channel: str
    station: int
    station_name: str
    path: Path
    artist: str = ""
    title: str = ""
    seconds: float = 0.0
    size: int = 0
    arrived_at: float = 0.0
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    recording: Recording | None = None
    """Set while it is arriving."""
    has_start: bool = True
    has_end: bool = True
    follows: str | None = None
    runs_on: bool = False
    in_folder: bool = False
    """The file is the listener's own, and is never deleted."""
    measurement: Measurement | None = None
    not_music: bool = False
    sounds_spoken: bool = False
    """Its opening does; only the whole track can settle it."""
    reached: float | None = None
    """Where its last play ended. None if it is unheard."""
    played_at: float = 0.0
    passed_over: int = 0
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = track_key(self.artist, self.title)

    def catch_up(self) -> None:
        """What an arriving piece is called, and whether it has its start, can be settled late."""
        if recording := self.recording:
            self.has_start = recording.has_start
            if (self.artist, self.title) != (recording.artist, recording.title):
                self.artist, self.title = recording.artist, recording.title
                self.key = track_key(self.artist, self.title)

    @property
    def is_whole(self) -> bool:
        return self.has_start and self.has_end

    @property
    def is_ready(self) -> bool:
        """Whole and unheard and, if it came from a station, known to be music."""
        checked = self.in_folder or self.measurement is not None
        return self.is_whole and checked and self.reached is None and not self.not_music

    @property
    def available(self) -> float:
        """Seconds of it that are here."""
        return self.recording.seconds if self.recording else self.seconds

    @property
    def features(self) -> tuple[float, ...] | None:
        return self.measurement.features if self.measurement else None

    @property
    def first_note(self) -> float:
        return max(self.measurement.lead_in - 0.01, 0) if self.measurement else 0.0

    @property
    def last_note(self) -> float | None:
        if self.measurement:
            return self.measurement.seconds - self.measurement.lead_out
        return None if self.recording else self.seconds

    def as_data(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in _KEPT}
        return data | {
            "path": str(self.path),
            "sound": self.measurement and asdict(self.measurement),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Track":
        sound = data["sound"] and Measurement(
            **data["sound"] | {"features": tuple(data["sound"]["features"])}
        )
        return cls(path=Path(data["path"]), measurement=sound, **{n: data[n] for n in _KEPT})
