"""What the index keeps of a song beyond its tags: its sound, and each listener's last play.

A song is named here by its file and its start, so it need not have been scanned yet.
"""

import json
import os
from dataclasses import asdict
from pathlib import Path

from rlradio.audio.measurement import Measurement
from rlradio.library.index import Index

_ITS = "path = ? AND start = ?"


def stored_measurement(index: Index, file: Path, start: float) -> Measurement | None:
    with index.open() as db:
        query = f"SELECT measurement FROM measurements WHERE {_ITS}"
        row = db.execute(query, (os.fsencode(file), start)).fetchone()
    if row is None:
        return None
    values = json.loads(row[0])
    return Measurement(**values | {"features": tuple(values["features"])})


def store_measurement(index: Index, file: Path, start: float, sound: Measurement) -> bool:
    """Answers whether the song leaves the shuffle, as one with no genre does if it is talk."""
    song = os.fsencode(file), start
    with index.open() as db:
        row = (*song, json.dumps(asdict(sound)))
        db.execute("INSERT OR REPLACE INTO measurements VALUES (?, ?, ?)", row)
        leaving = f"UPDATE songs SET spoken = 1 WHERE {_ITS} AND trim(genre_keys) = ''"
        return sound.is_speech and db.execute(leaving, song).rowcount > 0


def note_play(
    index: Index, listener: str, file: Path, start: float, when: float, resume_at: float
) -> None:
    """`resume_at` is seconds into the song, or 0 to begin again next time."""
    with index.open() as db:
        row = (listener, os.fsencode(file), start, when, resume_at)
        db.execute("INSERT OR REPLACE INTO plays VALUES (?, ?, ?, ?, ?)", row)


def resume_point(index: Index, listener: str, file: Path, start: float) -> float:
    with index.open() as db:
        query = f"SELECT resume_at FROM plays WHERE listener = ? AND {_ITS}"
        row = db.execute(query, (listener, os.fsencode(file), start)).fetchone()
    return float(row[0]) if row else 0.0


def erase_plays(index: Index, listener: str) -> None:
    if index.path.exists():
        with index.open() as db:
            db.execute("DELETE FROM plays WHERE listener = ?", (listener,))
            db.commit()
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
