"""The index's SQLite file: its tables, and how it is opened."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.library.songs import Song

# Paths are bytes, because a file's name need not be text.
_SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS roots (path BLOB PRIMARY KEY, scanned_at REAL);
CREATE TABLE IF NOT EXISTS playlist_files (playlist BLOB, path BLOB, PRIMARY KEY (playlist, path))
    WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT, missing_since REAL)
    WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS songs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB, start REAL, "end" REAL, seconds REAL,
    artist TEXT, title TEXT, album TEXT, album_artist TEXT, genre TEXT,
    year INTEGER, disc INTEGER, track INTEGER, spoken INTEGER, album_id INTEGER,
    artist_key TEXT, genre_keys TEXT, words TEXT, present INTEGER,
    UNIQUE (path, start)
);
CREATE INDEX IF NOT EXISTS songs_by_words ON songs (words, album_id, present) WHERE present;
CREATE INDEX IF NOT EXISTS songs_by_album ON songs (album_id);
CREATE INDEX IF NOT EXISTS songs_by_artist ON songs (artist_key);
CREATE TABLE IF NOT EXISTS measurements (
    path BLOB, start REAL, measurement TEXT, PRIMARY KEY (path, start)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS plays (
    listener TEXT, path BLOB, start REAL, played_at REAL, resume_at REAL,
    PRIMARY KEY (listener, path, start)
) WITHOUT ROWID;
PRAGMA user_version = 1;
COMMIT;
"""
SONG_FIELDS = tuple(field.name for field in fields(Song))
SONG_COLUMNS = ", ".join(f'songs."{name}"' for name in SONG_FIELDS)
IN_ROOT = """(
    {0}.path > :low AND {0}.path < :high
    OR {0}.path IN (SELECT path FROM playlist_files WHERE playlist = :root)
)"""
"""Whether a row of table {0} is in a folder or playlist. `root_values` has the parameters."""

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Index:
    """Owns the file. Each use has a connection of its own, so any thread or process may use it."""

    def __init__(self, path: Path) -> None:
        self.path, self._is_closed = path, False

    @contextmanager
    def open(self) -> Iterator[sqlite3.Connection]:
        """What the block writes is one transaction."""
        if self._is_closed:
            raise RadioError("The library has closed.")
        try:
            with closing(sqlite3.connect(self.path, timeout=10)) as db:
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA secure_delete = ON")
                if db.execute("PRAGMA user_version").fetchone()[0] == 0:
                    db.executescript(_SCHEMA)
                with db:
                    yield db
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                self._discard()
            raise RadioError(f"The index {self.path} cannot be used: {error}.") from error

    def close(self) -> None:
        """Its folder may be deleted next, so no job that is still queued may make it again."""
        self._is_closed = True

    def _discard(self) -> None:
        """The next scan builds a new one."""
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                Path(f"{self.path}{suffix}").unlink()


def root_values(root: Path) -> dict[str, Any]:
    folder = os.fsencode(root).rstrip(os.sep.encode())
    low, high = (folder + bytes([ord(os.sep) + step]) for step in (0, 1))
    return {"root": os.fsencode(root), "low": low, "high": high}


def song_from(row: tuple[Any, ...]) -> Song:
    """Of a row that begins with SONG_COLUMNS."""
    values = dict(zip(SONG_FIELDS, row, strict=False))
    values.update(path=Path(os.fsdecode(values["path"])), spoken=bool(values["spoken"]))
    return Song(**values)
