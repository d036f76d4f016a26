"""What is remembered about each station across restarts."""

import json
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from rlradio.files import replacing
from rlradio.model import Station
from rlradio.scheduler import Scheduler
from rlradio.shelf.shelf import DISK_LANE
from rlradio.shelf.stations.record import StationRecord
from rlradio.shelf.track import Track

USUAL_SECONDS = 240.0
USUAL_LOUDNESS = -14.0
_NO_RECORD = StationRecord()


class StationNotes:
    """Owns each station's usual length and loudness. It lends the judge a place for its record,
    and its receiver a place for habits."""

    def __init__(self, file: Path, scheduler: Scheduler) -> None:
        self._file, self._scheduler = file, scheduler
        self._unstored: dict[tuple[str, ...], dict[str, Any]] = {}
        """The habits of stations that are in no channel, by their addresses. Never saved."""
        self._notes: dict[int, dict[str, Any]] = {}
        self._records: dict[int, StationRecord] = {}
        with suppress(OSError, ValueError, TypeError):
            stored = dict(json.loads(file.read_bytes()))
            self._notes = {int(station): dict(notes) for station, notes in stored.items()}
            for station, notes in self._notes.items():
                self._records[station] = StationRecord.from_data(dict(notes.pop("record", {})))

    def habits(self, station: Station) -> dict[str, Any]:
        """Its receiver keeps what it learns in here."""
        if not station.id:
            return self._unstored.setdefault(station.mirrors, {})
        habits: dict[str, Any] = self._notes.setdefault(station.id, {}).setdefault("habits", {})
        return habits

    def sound(self, station: int) -> dict[str, Any]:
        """The talk detector keeps what it has heard in here."""
        sound: dict[str, Any] = self._notes.setdefault(station, {}).setdefault("sound", {})
        return sound

    def record(self, station: int) -> StationRecord:
        return self._records.get(station, _NO_RECORD)

    def set_record(self, station: int, record: StationRecord) -> None:
        self._records[station] = record

    def usual_seconds(self, track: Track) -> float:
        """The length to assume for a track whose end has not arrived."""
        usual = self._notes.get(track.station, {}).get("seconds", USUAL_SECONDS)
        return float(max(usual, 1.1 * track.available))

    def usual_loudness(self, track: Track) -> float:
        return float(self._notes.get(track.station, {}).get("loudness", USUAL_LOUDNESS))

    def note_whole(self, track: Track, seconds: float, loudness: float) -> None:
        notes = self._notes.setdefault(track.station, {})
        for name, figure in (("seconds", seconds), ("loudness", loudness)):
            notes[name] = 0.7 * notes.get(name, figure) + 0.3 * figure

    def note_opening(self, track: Track, loudness: float, peak: float) -> None:
        """Stands in until a whole track has come. A quiet intro must not be boosted much."""
        notes = self._notes.setdefault(track.station, {})
        if "seconds" not in notes:
            notes["loudness"] = max(loudness, peak - 15, -26)

    def save(self) -> None:
        copied = {
            station: notes | {"habits": dict(notes.get("habits", {}))}
            for station, notes in self._notes.items()
        }
        for station, record in self._records.items():
            copied.setdefault(station, {})["record"] = asdict(record)
        self._scheduler.work(DISK_LANE, partial(_write, self._file, json.dumps(copied)))


def _write(file: Path, text: str) -> None:
    with suppress(OSError), replacing(file) as scratch:
        scratch.write_text(text)
