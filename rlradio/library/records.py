"""What the index keeps of a song beyond its tags: its sound, and each listener's last play."""

import json
import os
from dataclasses import asdict

from rlradio.audio.measurement import Measurement
from rlradio.library.index import Index
from rlradio.library.songs import Song

_ITS = "path = ? AND start = ?"


def stored_measurement(index: Index, song: Song) -> Measurement | None:
    with index.open() as db:
        row = db.execute(
            f"SELECT measurement FROM measurements WHERE {_ITS}", _key(song)
        ).fetchone()
    if row is None:
        return None
    values = json.loads(row[0])
    return Measurement(**values | {"features": tuple(values["features"])})


def store_measurement(index: Index, song: Song, measurement: Measurement) -> None:
    """A song with no genre that proves to be talk leaves the shuffle."""
    with index.open() as db:
        row = (*_key(song), json.dumps(asdict(measurement)))
        db.execute("INSERT OR REPLACE INTO measurements VALUES (?, ?, ?)", row)
        if measurement.is_speech and not song.genre:
            db.execute(f"UPDATE songs SET spoken = 1 WHERE {_ITS}", _key(song))


def note_play(index: Index, listener: str, song: Song, when: float, resume_at: float) -> None:
    """`resume_at` is seconds into the file, or 0 to begin again next time."""
    with index.open() as db:
        row = (listener, *_key(song), when, resume_at)
        db.execute("INSERT OR REPLACE INTO plays VALUES (?, ?, ?, ?, ?)", row)


def resume_point(index: Index, listener: str, song: Song) -> float:
    with index.open() as db:
        query = f"SELECT resume_at FROM plays WHERE listener = ? AND {_ITS}"
        row = db.execute(query, (listener, *_key(song))).fetchone()
    return float(row[0]) if row else 0.0


def _key(song: Song) -> tuple[bytes, float]:
    return os.fsencode(song.path), song.start
