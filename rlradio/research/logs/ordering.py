"""Sorts a log on disk, so that a replay needs only one listener in memory at a time."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing

import msgspec

from rlradio.errors import RadioError
from rlradio.model import Play


def by_listener(plays: Iterable[Play]) -> tuple[int, Iterator[Play]]:
    """The number of plays, and each listener's in time order, one phase after another."""
    pack = msgspec.msgpack.Encoder(enc_hook=float).encode
    rows = ((p.listener, p.phase, p.started_at.timestamp(), pack(p)) for p in plays)
    scratch = sqlite3.connect("")  # Without a name it is a private file, gone once it is closed.
    with ExitStack() as on_failure:
        on_failure.callback(scratch.close)
        try:
            scratch.execute("PRAGMA page_size = 16384")
            scratch.execute("CREATE TABLE plays (listener, phase, started_at, play)")
            count = scratch.executemany("INSERT INTO plays VALUES (?, ?, ?, ?)", rows).rowcount
            scratch.execute("CREATE INDEX in_order ON plays (listener, phase, started_at)")
            scratch.commit()
        except sqlite3.OperationalError as error:
            raise RadioError(
                f"The log could not be sorted in the folder for temporary files: {error}. "
                "It takes about the log's own size. TMPDIR names another folder."
            ) from error
        on_failure.pop_all()
    return count, _in_order(scratch)


def _in_order(scratch: sqlite3.Connection) -> Iterator[Play]:
    unpack = msgspec.msgpack.Decoder(Play).decode
    with closing(scratch):
        query = "SELECT play FROM plays ORDER BY listener, phase, started_at, rowid"
        for (play,) in scratch.execute(query):
            yield unpack(play)
