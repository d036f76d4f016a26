"""The listener's own log, from the database to a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import lru_cache
from itertools import compress, starmap
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from rlradio.errors import RadioError
from rlradio.model import Play
from rlradio.paths import Paths
from rlradio.research.logs.columns import (
    COLUMNS,
    AlternativeCell,
    Columns,
    Kind,
    from_json,
    state_cell,
    to_json,
)
from rlradio.research.logs.privacy import own_pseudonym_key
from rlradio.research.logs.writing import in_batches, write_batches

if TYPE_CHECKING:
    from rlradio.store import Store

# Features are most of a log's bytes, and are passed on without being parsed.
_ALTERNATIVES = msgspec.json.Decoder(list[tuple[str, float, str, str, msgspec.Raw]])
_FLAGS = [name for name, kind in COLUMNS.items() if kind is Kind.FLAG]


def export_log(
    paths: Paths,
    file: Path,
    *,
    listener: str | None = None,
    since: date | None = None,
    until: date | None = None,
    pseudonyms: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Write the plays of one listener (by name or id) or all. Returns the number of rows.

    `since` and `until` are days on the listener's own clock, and both count. `progress` is told
    the rows written, and at most how many there are.
    """
    if since and until and since > until:
        raise RadioError(f"The first day, {since}, is after the last, {until}.")
    key = own_pseudonym_key(paths) if pseudonyms else None

    def batches() -> Iterator[Columns]:
        with _store(paths) as store:
            whose = store.listeners.find(listener).id if listener else None
            held, done, most = store.log.held(whose, since, until), 0, store.log.last_number()
            for columns in store.log.columns(whose, since, until):
                progress(done := done + len(columns["play_id"]), most)
                if held:
                    keep = [play_id not in held for play_id in columns["play_id"]]
                    columns = {name: list(compress(cells, keep)) for name, cells in columns.items()}
                if columns["play_id"]:
                    yield _as_exported(columns)
            yield from in_batches(held.values())

    return write_batches(file, batches(), key)


def _as_exported(stored: Columns) -> Columns:
    flags = {name: list(map({0: False, 1: True}.get, stored[name])) for name in _FLAGS}
    try:
        return (
            stored
            | flags
            | {
                "started_at": [datetime.fromtimestamp(at, UTC) for at in stored["started_at"]],
                "state": list(map(_state, stored["state"])),
                "sliders": list(map(_checked, stored["sliders"])),
                "features": [_checked(each or b"null") for each in stored["features"]],
                "alternatives": [
                    list(starmap(AlternativeCell, from_json(each, _ALTERNATIVES.decode)))
                    for each in stored["alternatives"]
                ],
            }
        )
    except (ValueError, TypeError, msgspec.MsgspecError) as error:
        raise RadioError(
            f"The database is damaged: a play in it cannot be read ({error})."
        ) from error


_checked = msgspec.json.Decoder(msgspec.Raw).decode


@lru_cache(maxsize=4096)
def _state(stored: bytes) -> msgspec.Raw:
    return msgspec.Raw(to_json(state_cell(from_json(stored))))


def stored_plays(paths: Paths, *, alternatives: bool = True) -> Iterator[Play]:
    with _store(paths) as store:
        yield from store.log.plays(alternatives=alternatives)


@contextmanager
def _store(paths: Paths) -> Iterator["Store"]:
    from rlradio.store import Store  # SQLAlchemy is slow to import, and reading logs needs none.

    paths.create()
    with Store(paths.database) as store:
        yield store
