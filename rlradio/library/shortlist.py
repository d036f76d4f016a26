"""Narrows a whole library to a few dozen songs, among which the agent then chooses.

It takes turns among three draws: songs never played, songs by artists that the listener stays
with, and any song at all. So taste shows, and yet no part of the library is lost to it.
"""

import json
import math
import random
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from rlradio.library.genres import genres_in
from rlradio.library.index import IN_ROOT, SONG_COLUMNS, Index, root_values, song_from
from rlradio.library.songs import Song

EACH_DRAW = 12
"""Songs from each of the three draws."""
POOL = 8 * EACH_DRAW
"""Random songs that a draw weighs."""
LIFT_SCALE = 0.08
"""An artist heard this much more of a track than others is drawn e times as often."""
MAX_LIFT = 0.25
REST_SECONDS = 7 * 86_400
"""A song's weight grows back over this long after a play."""
MAX_FAVOURITES = 500

_SONGS = """
    SELECT id, artist_key, coalesce(played_at, 0) AS played_at FROM songs {indexed}
    LEFT JOIN plays ON (listener, plays.path, plays.start) = (:listener, songs.path, songs.start)
    WHERE present AND spoken <= :spoken AND instr(genre_keys, :genre) AND {in_root}
"""


@dataclass(frozen=True, slots=True)
class Scope:
    """The part of the index that one channel plays."""

    root: Path
    genre: str = ""
    """A `spelling_key`, or empty for all."""
    spoken: bool = False
    """Whether audiobooks and podcasts are in it."""

    def has(self, song: Song) -> bool:
        """Of a song under the root."""
        return song.spoken <= self.spoken and (
            not self.genre or self.genre in genres_in(song.genre)
        )


class _Row(NamedTuple):
    id: int
    artist: str
    played_at: float


def shortlist(
    index: Index, scope: Scope, listener: str, lifts: Mapping[str, float], now: float
) -> list[tuple[Song, float]]:
    """Songs with when each was last played, or 0. A small scope is listed whole.

    `lifts` says by artist key how much more of a track the listener hears than usual.
    """
    values = root_values(scope.root) | {"listener": listener, "spoken": scope.spoken}
    values["genre"] = f" {scope.genre} " if scope.genre else " "
    songs = _SONGS.format(indexed="", in_root=IN_ROOT.format("songs"))

    def taste(row: _Row) -> float:
        lift = max(-MAX_LIFT, min(lifts.get(row.artist, 0.0), MAX_LIFT))
        return math.exp(lift / LIFT_SCALE)

    def rest(row: _Row) -> float:
        return max(0.001, min((now - row.played_at) / REST_SECONDS, 1))

    def fair(row: _Row) -> float:
        # The agent nearly always takes a favourite that it is offered, so they get one draw only.
        return min(taste(row), 1) * rest(row)

    with index.open() as db:
        oldest = _rows(db, f"{songs} ORDER BY played_at, random() LIMIT {POOL}", values)
        unplayed = [row for row in oldest if not row.played_at]
        anything = _rows(db, f"{songs} ORDER BY random() LIMIT {POOL}", values)
        draws = (
            _drawn(unplayed, fair) if unplayed else oldest,
            _drawn(_favourites(db, values, lifts), lambda row: taste(row) * rest(row)),
            _drawn(anything, fair),
        )
        turns = zip_longest(*(draw[:EACH_DRAW] for draw in draws))
        rows = [row for turn in turns for row in turn if row]
        if len(oldest) < POOL:
            rows += oldest
        query = f"SELECT {SONG_COLUMNS} FROM songs WHERE id = ?"
        return [
            (song_from(found), row.played_at)
            for row in dict.fromkeys(rows)
            for found in db.execute(query, (row.id,))
        ]


def _favourites(
    db: sqlite3.Connection, values: dict[str, Any], lifts: Mapping[str, float]
) -> list[_Row]:
    """For each of the best-liked artists in the scope, the song that has waited longest."""
    liked = sorted((key for key in lifts if key and lifts[key] > 0), key=lambda key: -lifts[key])
    songs = _SONGS.format(indexed="INDEXED BY songs_by_artist", in_root=IN_ROOT.format("songs"))
    # With min(), SQLite takes the other columns from the least row. The random part breaks ties.
    query = f"""
        SELECT id, artist_key, played_at, min(played_at + random() / 1e19)
        FROM ({songs} AND artist_key IN (SELECT value FROM json_each(:liked))) GROUP BY artist_key
    """
    return _rows(db, query, values | {"liked": json.dumps(liked[:MAX_FAVOURITES])})


def _rows(db: sqlite3.Connection, query: str, values: dict[str, Any]) -> list[_Row]:
    return [_Row(*row[:3]) for row in db.execute(query, values)]


def _drawn(rows: list[_Row], weight: Callable[[_Row], float]) -> list[_Row]:
    """A weighted shuffle (Efraimidis and Spirakis): each row's turn is an exponential wait."""
    return sorted(rows, key=lambda row: random.expovariate(weight(row)))
