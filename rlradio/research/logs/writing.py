"""Writes a log a batch of rows at a time, so that memory does not grow with it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC
from itertools import islice, starmap
from operator import attrgetter
from pathlib import Path
from typing import IO, Any

import msgspec

from rlradio.errors import RadioError, require_extra
from rlradio.files import replacing
from rlradio.model import Play
from rlradio.research.logs.columns import (
    COLUMNS,
    AlternativeCell,
    Columns,
    Kind,
    state_cell,
    to_json,
    to_json_lines,
)
from rlradio.research.logs.privacy import conceal
from rlradio.tables import guard

BATCH_ROWS = 100

_ALTERNATIVE = attrgetter(*AlternativeCell.__struct_fields__)
_NEEDS_QUOTES = re.compile('[",\r\n]')
_Row: Any = msgspec.defstruct("_Row", list(COLUMNS))


def write_log(path: Path, plays: Iterable[Play], *, pseudonym_key: bytes | None = None) -> int:
    """Write the format that the suffix names, whole or not at all. Returns the number of rows."""
    return write_batches(path, in_batches(plays), pseudonym_key)


def write_batches(path: Path, batches: Iterable[Columns], key: bytes | None = None) -> int:
    check_log_target(path)
    with replacing(path) as scratch, scratch.open("wb") as file:
        return write_rows(file, path.suffix.lower(), batches, key)


def in_batches(plays: Iterable[Play]) -> Iterator[Columns]:
    plays = iter(plays)
    while some := list(islice(plays, BATCH_ROWS)):
        yield as_columns(some)


def as_columns(plays: Sequence[Play]) -> Columns:
    columns: Columns = {name: list(map(attrgetter(name), plays)) for name in COLUMNS}
    return columns | {
        "started_at": [play.started_at.astimezone(UTC) for play in plays],
        "state": [state_cell(play.state) for play in plays],
        "sliders": [dict(play.sliders) for play in plays],
        "alternatives": [
            list(starmap(AlternativeCell, map(_ALTERNATIVE, play.alternatives))) for play in plays
        ],
    }


def check_log_target(path: Path) -> None:
    """Refuse a file that `write_log` could not write, before any long work is done."""
    if path.suffix.lower() not in _WRITERS:
        raise RadioError(f"The name {path.name} must end in .csv, .jsonl or .parquet.")
    if path.suffix.lower() == ".parquet":
        require_extra("research", "pyarrow")
    check_target(path)


def check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise RadioError(f"There is no folder {path.parent} to write {path.name} in.")
    if path.is_dir():
        raise RadioError(f"{path} is a folder; give the name of a file.")


def write_rows(file: IO[bytes], suffix: str, batches: Iterable[Columns], key: bytes | None) -> int:
    count = 0

    def concealed() -> Iterator[Columns]:
        nonlocal count
        for columns in batches:
            count += len(columns["listener"])
            yield conceal(columns, key)

    _WRITERS[suffix](file, concealed())
    return count


def _write_csv(file: IO[bytes], batches: Iterable[Columns]) -> None:
    """A column at a time: `csv.writer` takes longer over the JSON cells than all else together."""
    file.write(f"{','.join(COLUMNS)}\r\n".encode())
    for columns in batches:
        cells = [_CSV_CELLS[kind](columns[name]) for name, kind in COLUMNS.items()]
        file.write(b"\r\n".join([*map(b",".join, zip(*cells, strict=True)), b""]))


def _texts(column: list[str]) -> Iterable[bytes]:
    spelled = {text: guard(text).encode(errors="replace") for text in set(column)}
    for text in filter(_NEEDS_QUOTES.search, spelled):
        spelled[text] = b'"%b"' % spelled[text].replace(b'"', b'""')
    return map(spelled.__getitem__, column)


def _times(column: list[Any]) -> list[bytes]:
    return to_json(column)[2:-2].replace(b"Z", b"+00:00").split(b'","')


def _scalars(column: list[Any]) -> list[bytes]:
    return to_json(column)[1:-1].replace(b"null", b"").split(b",")


def _nested(column: list[Any]) -> list[bytes]:
    lines = to_json_lines(column).replace(b'"', b'""').split(b"\n")[:-1]
    return [b"" if cell in _NOTHING else b'"%b"' % cell for cell in lines]


def _write_jsonl(file: IO[bytes], batches: Iterable[Columns]) -> None:
    for columns in batches:
        columns["started_at"] = list(map(bytes.decode, _times(columns["started_at"])))
        rows = map(_Row, *(columns[name] for name in COLUMNS))
        file.write(to_json_lines(rows))


def _write_parquet(file: IO[bytes], batches: Iterable[Columns]) -> None:
    from rlradio.research.logs.parquet import write_parquet

    write_parquet(file, batches)


_NOTHING = (b"[]", b"{}", b"null")
_CSV_CELLS: dict[Kind, Callable[[list[Any]], Iterable[bytes]]] = {
    Kind.TEXT: _texts,
    Kind.TIME: _times,
    Kind.NUMBER: _scalars,
    Kind.WHOLE: _scalars,
    Kind.FLAG: _scalars,
    Kind.NESTED: _nested,
}
_WRITERS = {".csv": _write_csv, ".jsonl": _write_jsonl, ".parquet": _write_parquet}
