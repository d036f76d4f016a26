"""Brings the index up to date with a folder or playlist. Only changed files are read."""

import hashlib
import os
import random
import sqlite3
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from rlradio.artists import main_artist
from rlradio.errors import RadioError
from rlradio.library.cue_sheets import CueSheet, read_cue_sheet
from rlradio.library.genres import genres_in
from rlradio.library.index import IN_ROOT, SONG_FIELDS, Index, root_values
from rlradio.library.songs import Song, album_folder, read_songs
from rlradio.library.tags import name_text
from rlradio.model import fold
from rlradio.sources.folders import Listing, check_folder

KEEP_MISSING_SECONDS = 180 * 86_400
"""A missing file may be on a drive that is unplugged, so it is hidden long before it is dropped."""
MAX_CUE_SHEETS = 500
"""In one folder."""
_WRITE_SECONDS = 0.5
_UNSEARCHABLE_DIGITS = str.maketrans("0123456789", "ABCDEFGHIJ")

_COLUMNS = [name for name in SONG_FIELDS if name != "id"]
_COLUMNS += ["artist_key", "genre_keys", "words", "present"]
_SAVE_SONG = f"""
    INSERT INTO songs ({", ".join(f'"{name}"' for name in _COLUMNS)})
    VALUES ({", ".join(f":{name}" for name in _COLUMNS)})
    ON CONFLICT (path, start)
    DO UPDATE SET {", ".join(f'"{name}" = :{name}' for name in _COLUMNS)}
"""


class FolderReader:
    """Reads the songs in the files of one folder, and owns that folder's cue sheets."""

    def __init__(self, listing: Listing) -> None:
        self._sheet_files = sorted(map(Path, listing.cue_sheets))[:MAX_CUE_SHEETS]

    @cached_property
    def _sheets(self) -> list[tuple[Path, CueSheet]]:
        return [(file, read_cue_sheet(file)) for file in self._sheet_files]

    @cached_property
    def _sheets_stamp(self) -> str:
        stamps = "".join(_stamp(file) or "" for file in self._sheet_files)
        return stamps and f" {_digest(stamps)}"

    def stamp(self, file: "os.PathLike[str]") -> str | None:
        """Changes whenever its songs may have. None if the file is not there."""
        return (own := _stamp(file)) and own + self._sheets_stamp

    def songs(self, file: Path) -> list[Song]:
        """None at all if it cannot be played."""
        try:
            return read_songs(file, self._sheets) if _stamp(file) else []
        except RadioError:
            return []


Found = tuple["os.PathLike[str]", FolderReader]


def check_root(root: Path) -> None:
    """Raises RadioError, with the cause, unless the folder or playlist is there."""
    if not os.path.isfile(root):  # noqa: PTH113 (never raises)
        check_folder(root)


def find_files(root: Path) -> Iterator[Found]:
    """They come in random order, so that a scan under way has a fair sample of the whole."""
    if os.path.isfile(root):  # noqa: PTH113 (never raises)
        from rlradio.sources.playlists import playlist_files

        return _with_readers(playlist_files(root))
    check_folder(root)
    return _below(Listing(root))


def _with_readers(files: Iterable[Path]) -> Iterator[Found]:
    readers: dict[Path, FolderReader] = {}
    for file in files:
        if file.parent not in readers:
            readers[file.parent] = FolderReader(Listing(file.parent))
        yield file, readers[file.parent]


def _below(listing: Listing) -> Iterator[Found]:
    reader, entries = FolderReader(listing), listing.audio + listing.folders
    while entries:  # A shuffle that costs only as much as is taken of it.
        at = random.randrange(len(entries))
        entries[at], entries[-1] = entries[-1], entries[at]
        if (entry := entries.pop()).is_dir():
            yield from _below(listing.below(entry))
        else:
            yield entry, reader


def sample_songs(root: Path, count: int) -> list[Song]:
    """Songs from all over a folder or playlist, found at once and without the index."""
    if os.path.isfile(root):  # noqa: PTH113
        from rlradio.sources.playlists import playlist_files

        files = playlist_files(root)
        found = list(_with_readers(random.sample(files, min(count, len(files)))))
    else:
        check_folder(root)
        top = Listing(root)
        found = [each for _ in range(count) for each in islice(_below(top), 1)]
    readers = {Path(file): reader for file, reader in found}
    return [song for file, reader in readers.items() for song in reader.songs(file)]


@dataclass(frozen=True, slots=True)
class Changes:
    read: int
    missing: int
    """Files that were there at the scan before."""


def scan(index: Index, root: Path, found: Iterable[Found] | None = None) -> Changes:
    """Raises RadioError, and changes nothing, if the folder or playlist cannot be read."""
    found = find_files(root) if found is None else found
    values = root_values(root)
    with index.open() as db:
        db.execute("INSERT OR IGNORE INTO roots (path) VALUES (:root)", values)
        if os.path.isfile(root):  # noqa: PTH113
            found = list(found)
            _save_playlist(db, values["root"], {os.fsencode(file) for file, _ in found})
        query = f"SELECT path, stamp, missing_since FROM files WHERE {IN_ROOT.format('files')}"
        known = {path: (stamp, since) for path, stamp, since in db.execute(query, values)}

    changed: list[tuple[bytes, str, list[Song]]] = []
    returned, present, read, written_at = [], 0, 0, time.monotonic()
    for file, reader in found:
        if (stamp := reader.stamp(file)) is None:
            continue
        present += 1
        path = os.fsencode(file)
        old_stamp, missing_since = known.pop(path, (None, None))
        if stamp != old_stamp:
            songs = reader.songs(Path(file))
            # A file that a failing drive would not open is tried again at the next scan.
            changed.append((path, stamp if songs or _opens(file) else "", songs))
            read += 1
        elif missing_since is not None:
            returned.append(path)
        if changed and time.monotonic() - written_at > _WRITE_SECONDS:
            with index.open() as db:
                _save_files(db, root, changed)
            changed, written_at = [], time.monotonic()

    # A folder with no music at all is the mount point of a drive that is not there.
    gone = [path for path, (_, since) in known.items() if since is None and present]
    now = time.time()
    with index.open() as db:
        _save_files(db, root, changed)
        _set_missing(db, returned, None)
        _set_missing(db, gone, now)
        expired = (
            p for p, (_, since) in known.items() if now - (since or now) > KEEP_MISSING_SECONDS
        )
        _drop(db, list(expired) if present else [])
        first_scan = "UPDATE roots SET scanned_at = ? WHERE path = ? AND scanned_at IS NULL"
        db.execute(first_scan, (now, values["root"]))
    return Changes(read, len(gone))


def keep_only(index: Index, roots: Iterable[Path]) -> None:
    """Drop the files of every other folder and playlist."""
    wanted = [root_values(root) for root in roots]
    with index.open() as db:
        known = {path for (path,) in db.execute("SELECT path FROM roots")}
        if not (others := [(path,) for path in known - {values["root"] for values in wanted}]):
            return
        db.executemany("DELETE FROM roots WHERE path = ?", others)
        db.executemany("DELETE FROM playlist_files WHERE playlist = ?", others)
        files = set(db.execute("SELECT path FROM files"))
        for values in wanted:
            files -= set(
                db.execute(f"SELECT path FROM files WHERE {IN_ROOT.format('files')}", values)
            )
        _drop(db, [path for (path,) in files])


def album_id(song: Song) -> int:
    """One folder's songs with one album tag, or with none, are an album."""
    return _digest(f"{album_folder(song.path)}\0{fold(song.album)}")


def _save_playlist(db: sqlite3.Connection, playlist: bytes, files: set[bytes]) -> None:
    query = "SELECT path FROM playlist_files WHERE playlist = ?"
    before = {path for (path,) in db.execute(query, (playlist,))}
    removed, added = ([(playlist, p) for p in paths] for paths in (before - files, files - before))
    db.executemany("DELETE FROM playlist_files WHERE playlist = ? AND path = ?", removed)
    db.executemany("INSERT OR IGNORE INTO playlist_files VALUES (?, ?)", added)


def _save_files(
    db: sqlite3.Connection, root: Path, files: list[tuple[bytes, str, list[Song]]]
) -> None:
    if not db.execute("SELECT 1 FROM roots WHERE path = ?", (os.fsencode(root),)).fetchone():
        raise RadioError(f"{root} was taken out of the library while it was being scanned.")
    for path, stamp, songs in files:
        replaced = db.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount
        db.execute("INSERT INTO files VALUES (?, ?, NULL)", (path, stamp))
        if replaced:
            db.execute("DELETE FROM measurements WHERE path = ?", (path,))
            db.execute("UPDATE songs SET present = 0 WHERE path = ?", (path,))
        db.executemany(_SAVE_SONG, (_row(song, path) for song in songs))
        if replaced:
            db.execute("DELETE FROM songs WHERE path = ? AND NOT present", (path,))


def _row(song: Song, path: bytes) -> dict[str, object]:
    album = song.album or name_text(album_folder(song.path).name)
    # Songs are listed in the order of their words. The numbers are spelled so that no search
    # finds them, and songs by nobody come last.
    order = f"{song.disc:04}{song.track:04}".translate(_UNSEARCHABLE_DIGITS)
    words = [song.album_artist or song.artist, album, song.title, song.artist, song.genre]
    first, second, *rest = map(fold, words)
    return {name: getattr(song, name) for name in SONG_FIELDS} | {
        "path": path,
        "album_id": album_id(song),
        "artist_key": main_artist(song.artist),
        "genre_keys": f" {' '.join(genres_in(song.genre))} ",
        "words": f"| {first or '~'} | {second} |{order}| {' | '.join(rest)} |",
        "present": True,
    }


def _set_missing(db: sqlite3.Connection, paths: list[bytes], since: float | None) -> None:
    db.executemany("UPDATE files SET missing_since = ? WHERE path = ?", ((since, p) for p in paths))
    db.executemany("UPDATE songs SET present = ? WHERE path = ?", ((not since, p) for p in paths))


def _drop(db: sqlite3.Connection, paths: list[bytes]) -> None:
    for table in ("files", "songs", "measurements"):
        db.executemany(f"DELETE FROM {table} WHERE path = ?", ((path,) for path in paths))
    if paths:
        db.execute("DELETE FROM plays WHERE path NOT IN (SELECT path FROM files)")


def _stamp(file: "os.PathLike[str]") -> str | None:
    try:
        status = file.stat() if isinstance(file, os.DirEntry) else Path(file).stat()
    except OSError:
        return None
    # Taggers can keep a file's size and modification time, but not the time of its last change.
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return stamp if stat.S_ISREG(status.st_mode) else None


def _opens(file: "os.PathLike[str]") -> bool:
    with suppress(OSError), Path(file).open("rb") as opened:
        opened.read(1)
        return True
    return False


def _digest(text: str) -> int:
    """Six bytes, which JSON carries whole in any language."""
    return int.from_bytes(hashlib.blake2b(os.fsencode(text), digest_size=6).digest())
