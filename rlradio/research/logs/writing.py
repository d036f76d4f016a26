"""Writes plays to a file one at a time, so that memory does not grow with the log."""

import csv
import io
import json
from collections.abc import Callable, Iterable
from datetime import UTC
from pathlib import Path
from typing import IO, Any

from rlradio.errors import RadioError, require_extra
from rlradio.files import replacing
from rlradio.model import Play
from rlradio.research.logs.columns import COLUMNS, Kind, as_row, guard
from rlradio.research.logs.privacy import conceal

Rows = Iterable[dict[str, Any]]

_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def write_log(path: Path, plays: Iterable[Play], *, pseudonym_key: bytes | None = None) -> int:
    """Write the format that the suffix names, whole or not at all. Returns the number of rows."""
    check_log_target(path)
    with replacing(path) as scratch, scratch.open("wb") as file:
        return write_plays(file, path.suffix.lower(), plays, pseudonym_key)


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


def write_plays(file: IO[bytes], suffix: str, plays: Iterable[Play], key: bytes | None) -> int:
    count = 0

    def rows() -> Rows:
        nonlocal count
        for play in plays:
            count += 1
            yield conceal(as_row(play), key)

    _WRITERS[suffix](file, rows())
    return count


def _iso(moment: Any) -> str:
    return str(moment.astimezone(UTC).isoformat())


def _write_csv(file: IO[bytes], rows: Rows) -> None:
    spell: dict[Kind, Callable[[Any], object]] = {
        Kind.TEXT: guard,
        Kind.TIME: _iso,
        Kind.FLAG: lambda value: "true" if value else "false",
        Kind.NESTED: lambda value: _json(value) if value else "",
    }
    spelled = [(name, spell[kind]) for name, kind in COLUMNS.items() if kind in spell]
    text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for row in rows:
        for name, spelling in spelled:
            row[name] = spelling(row[name])
        writer.writerow(row.values())
    text.detach()


def _write_jsonl(file: IO[bytes], rows: Rows) -> None:
    for row in rows:
        row["started_at"] = _iso(row["started_at"])
        file.write(f"{_json(row)}\n".encode(errors="replace"))


def _write_parquet(file: IO[bytes], rows: Rows) -> None:
    from rlradio.research.logs.parquet import write_rows

    write_rows(file, rows)


_WRITERS = {".csv": _write_csv, ".jsonl": _write_jsonl, ".parquet": _write_parquet}
