"""Pools log files of any format into one stream of plays, each play once."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import IO, Any

from rlradio.dates import find_order
from rlradio.errors import RadioError, require_extra
from rlradio.model import Play
from rlradio.research.logs.bundle import PLAYS, is_bundle, open_part
from rlradio.research.logs.columns import BATCH_CHARACTERS, COLUMNS, REQUIRED, Cells, from_json
from rlradio.research.logs.parsing import parse_plays
from rlradio.tables import MAX_LINE, column_name
from rlradio.text import open_text

SUFFIXES = (".csv", ".tsv", ".csv.gz", ".jsonl", ".parquet", ".zip")
"""What counts as a log in a folder."""
BULKY = ("alternatives", "chosen", "probability", "features", "track_id")
"""These hold most of a log's bytes, and most uses can do without them."""

_column_name = lru_cache(maxsize=256)(column_name)


def log_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the logs in the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise RadioError(f"There is no file {path}.")
        found = [path]
        if path.is_dir():
            visible = (file for file in path.iterdir() if not file.name.startswith("."))
            if not (found := sorted(f for f in visible if f.name.lower().endswith(SUFFIXES))):
                raise RadioError(f"The folder {path} holds no log ({', '.join(SUFFIXES)}).")
        files |= {file.resolve(): file for file in found}
    return list(files.values())


def read_logs(
    paths: Iterable[Path], *, dates: str | None = None, without: Collection[str] = ()
) -> Iterator[Play]:
    """The plays of all the files, in the files' order. A row without an id is given one.

    `dates` is `dmy`, `mdy` or `ymd`, for files whose dates can be read in more than one way.
    The columns in `without` are read as empty, which saves time.
    """
    from rlradio.research.logs.duplicates import Duplicates  # An export does without numpy.

    files = log_files(paths)
    duplicates = Duplicates(len(files))
    for file in files:
        for plays in _batches(file, dates, COLUMNS.keys() - without):
            yield from duplicates.removed(plays)
        duplicates.end_file()


def _batches(path: Path, dates: str | None, wanted: Collection[str]) -> Iterator[list[Play]]:
    @cache
    def order() -> str:
        if dates:
            return dates
        comma = any("," in str(cell) for cell in next(_cells(path, REQUIRED)).columns["fraction"])
        times = (str(t) for cells in _cells(path, REQUIRED) for t in cells.columns["started_at"])
        return find_order(path.name, times, decimal_comma=comma)

    for cells in _cells(path, wanted):
        try:
            yield parse_plays(cells, order)
        except RadioError as error:
            raise RadioError(f"{path.name}, {error}") from error


def _cells(path: Path, wanted: Collection[str]) -> Iterator[Cells]:
    """By what the file holds, whatever it is called. No batch is empty."""
    if not path.is_file():
        raise RadioError(f"{path} is not a plain file. Save the log to one first.")
    with path.open("rb") as file:
        start = file.read(256)
    if is_bundle(path):
        with open_part(path, PLAYS) as part:
            yield from _json_cells(path, part, wanted)
    elif path.suffix.lower() == ".jsonl" or start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"'):
        with path.open("rb") as file:
            yield from _json_cells(path, file, wanted)
    else:
        require_extra("research", "pyarrow")
        if start.startswith(b"PAR1"):
            from rlradio.research.logs.parquet import read_cells
        else:
            from rlradio.research.logs.delimited import read_cells
        yield from read_cells(path, wanted)


def _json_cells(path: Path, file: IO[bytes], wanted: Collection[str]) -> Iterator[Cells]:
    rows: dict[int, dict[str, Any]] = {}
    size = 0

    def batch() -> Cells:
        columns = {name: [row.get(name) for row in rows.values()] for name in wanted}
        return Cells(list(rows), columns)

    with open_text(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if line := line.strip("\ufeff\x1a \t\r\n"):
                rows[number] = _json_row(line, f"{path.name}, line {number}")
            if (size := size + len(line)) >= BATCH_CHARACTERS // 4:
                yield batch()
                rows, size = {}, 0
    if rows:
        yield batch()


def _json_row(line: str, where: str) -> dict[str, Any]:
    try:
        row: dict[str, Any] = from_json(line)
        if not row.keys() <= COLUMNS.keys():
            row = {_column_name(name): cell for name, cell in row.items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise RadioError(
            f"{where}: this is not one JSON object of at most {MAX_LINE:,} characters."
        ) from error
    if missing := [name for name in REQUIRED if name not in row]:
        raise RadioError(f"{where}: These columns are missing: {', '.join(missing)}.")
    return row
