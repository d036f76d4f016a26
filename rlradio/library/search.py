"""Questions that a listener asks of the index: its songs, albums and genres."""

import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from rlradio.library.genres import genres_in
from rlradio.library.index import IN_ROOT, SONG_COLUMNS, Index, root_values, song_from
from rlradio.library.order import by_disc_and_track
from rlradio.library.songs import Song, album_folder
from rlradio.library.tags import name_text
from rlradio.model import fold

MAX_WORDS = 12
MAX_RESULTS = 100_000
FEW_SONGS = 1000


@dataclass(frozen=True, slots=True)
class Album:
    id: int
    title: str
    """Its folder's name, where it has no tag."""
    artist: str
    year: int
    songs: int
    seconds: float
    spoken: bool


@dataclass(frozen=True, slots=True)
class Genre:
    key: str
    name: str
    songs: int
    roots: tuple[Path, ...]
    """The folders and playlists that have any of it."""


@dataclass(frozen=True, slots=True)
class Summary:
    """Of one folder or playlist."""

    root: Path
    songs: int
    seconds: float
    spoken: int
    """How many of the songs are parts of audiobooks and podcasts."""
    unreadable: int
    """Files."""
    scanned_at: float | None
    """When the first scan ended. None until then."""


def search_songs(index: Index, text: str, limit: int = 100) -> list[Song]:
    """Those with every word in their artist, album, title or genre, the closest first."""
    with index.open() as db:
        query = f"SELECT {SONG_COLUMNS} FROM songs WHERE id = ?"
        found = _matches(db, "id", text, limit)
        return [song_from(row) for id in found for row in db.execute(query, (id,))]


def search_albums(index: Index, text: str, limit: int = 100) -> list[Album]:
    """Those with a song that `search_songs` would find. With no text, all, by artist."""
    query = """
        SELECT path, max(album), max(album_artist), min(artist_key) = max(artist_key), min(artist),
            max(year), count(*), total(seconds), min(spoken)
        FROM songs WHERE album_id = ? AND present
    """
    albums = []
    with index.open() as db:
        for id in _matches(db, "album_id", text, limit):
            row = db.execute(query, (id,)).fetchone()
            path, title, album_artist, by_one, artist, year, songs, seconds, spoken = row
            if songs:
                title = title or name_text(album_folder(Path(os.fsdecode(path))).name)
                artist = album_artist or (artist if by_one else "Various artists")
                albums.append(Album(id, title, artist, year, songs, seconds, bool(spoken)))
    return albums


def find_song(index: Index, id: int) -> list[Song]:
    """Empty if there is no such song."""
    with index.open() as db:
        rows = db.execute(f"SELECT {SONG_COLUMNS} FROM songs WHERE id = ?", (id,))
        return list(map(song_from, rows))


def is_in(index: Index, song: Song, root: Path) -> bool:
    with index.open() as db:
        query = f"SELECT 1 FROM songs WHERE id = :id AND {IN_ROOT.format('songs')}"
        return db.execute(query, root_values(root) | {"id": song.id}).fetchone() is not None


def unscanned(index: Index, roots: Iterable[Path]) -> list[Path]:
    with index.open() as db:
        done = {path for (path,) in db.execute("SELECT path FROM roots WHERE scanned_at")}
    return [root for root in roots if os.fsencode(root) not in done]


def album_songs(index: Index, id: int) -> list[Song]:
    """In playing order."""
    with index.open() as db:
        rows = db.execute(f"SELECT {SONG_COLUMNS} FROM songs WHERE album_id = ? AND present", (id,))
        return by_disc_and_track(list(map(song_from, rows)))


def genres(index: Index, roots: Iterable[Path]) -> list[Genre]:
    """The genres of music, the largest first, each under its commonest spelling."""
    query = f"""
        SELECT genre, count(*) FROM songs
        WHERE present AND NOT spoken AND {IN_ROOT.format("songs")} GROUP BY genre
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    places: dict[str, dict[Path, None]] = defaultdict(dict)
    with index.open() as db:
        for root in _outermost(roots):
            for tag, count in db.execute(query, root_values(root)):
                for key, name in genres_in(tag).items():
                    spellings[key][name] += count
                    places[key][root] = None
    found = [
        Genre(key, names.most_common(1)[0][0], names.total(), tuple(places[key]))
        for key, names in spellings.items()
    ]
    return sorted(found, key=lambda genre: (-genre.songs, genre.key))


def summary(index: Index, root: Path) -> Summary:
    query = f"""
        SELECT count(*), total(seconds), count(nullif(spoken, 0)),
            (SELECT count(*) FROM files WHERE missing_since IS NULL AND {IN_ROOT.format("files")})
                - count(DISTINCT path),
            (SELECT scanned_at FROM roots WHERE path = :root)
        FROM songs WHERE present AND {IN_ROOT.format("songs")}
    """
    with index.open() as db:
        return Summary(root, *db.execute(query, root_values(root)).fetchone())


def _outermost(roots: Iterable[Path]) -> list[Path]:
    distinct = dict.fromkeys(roots)
    return [root for root in distinct if not any(above in distinct for above in root.parents)]


def _matches(db: sqlite3.Connection, column: str, text: str, limit: int) -> list[Any]:
    """A whole name matches best, then whole words, their beginnings, and any part of them."""
    words = fold(text.encode(errors="replace").decode()[:300]).split()[:MAX_WORDS]
    whole_name, whole_words = [f"| {' '.join(words)} |"], [f" {word} " for word in words]
    passes = (whole_name, whole_words, [f" {word}" for word in words], words) if words else ([],)

    def select(what: str, songs: str, parts: list[str]) -> Iterator[Any]:
        tests = " AND instr(words, ?)" * len(parts)
        query = f"SELECT DISTINCT {what} FROM {songs} {tests} ORDER BY words"
        return (value for (value,) in db.execute(query, parts))

    # Every pass could read the whole index. If few songs match at all, only the first need to.
    songs = "songs INDEXED BY songs_by_words WHERE present"
    if len(ids := list(islice(select("id", songs, words), FEW_SONGS))) < FEW_SONGS:
        songs = f"songs WHERE id IN ({', '.join(map(str, ids))})"
    found: dict[Any, None] = {}
    for value in (value for parts in passes for value in select(column, songs, parts)):
        if len(found) >= min(limit, MAX_RESULTS):
            break
        found[value] = None
    return list(found)
