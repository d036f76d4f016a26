"""Pools log files of any format into one stream of plays, each play once."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rlradio.errors import RadioError, require_extra
from rlradio.model import Play
from rlradio.research.logs.bundle import PLAYS, is_bundle, open_part
from rlradio.research.logs.columns import unguard
from rlradio.research.logs.dates import find_order
from rlradio.research.logs.parsing import REQUIRED, parse_play
from rlradio.tables import MAX_LINE, column_name, read_table
from rlradio.text import open_text

SUFFIXES = (".csv", ".tsv", ".csv.gz", ".jsonl", ".parquet", ".zip")
"""What counts as a log in a folder."""

Rows = Iterator[tuple[int, dict[str, Any]]]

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


def read_logs(paths: Iterable[Path], *, dates: str | None = None) -> Iterator[Play]:
    """The plays of all the files, in the files' order. A row without an id is given one.

    `dates` is `dmy`, `mdy` or `ymd`, for files whose dates can be read in more than one way.
    """
    files = log_files(paths)
    seen: set[str] = set()
    # A copy that lost its ids may have lost its seconds too. It is known by its likeness, of which
    # one file may rightly hold several: so count them, in rows without an id and with one.
    earlier: Counter[tuple[int, bool]] = Counter()
    for file in files:
        here: Counter[tuple[int, bool]] = Counter()
        own: set[str] = set()
        for play in _plays(file, dates):
            if not (has_id := bool(play.play_id)):
                play = replace(play, play_id=_made_up_id(play))
            if play.play_id in own:
                continue
            own.add(play.play_id)
            if len(files) > 1:
                likeness = _likeness(play)
                here[likeness, has_id] += 1
                given = max(earlier[likeness, False], 0 if has_id else earlier[likeness, True])
                if play.play_id in seen or here[likeness, has_id] <= given:
                    continue
            yield play
        seen |= own
        for kind, count in here.items():
            earlier[kind] = max(earlier[kind], count)


def _likeness(play: Play) -> int:
    minute = int(play.started_at.timestamp() // 60)
    heard = round(play.listened_s)
    return hash((play.listener, play.session, minute, play.agent, play.channel, heard))


def _made_up_id(play: Play) -> str:
    what = play.agent, play.channel, play.artist, play.title, play.listened_s, play.fraction
    whole = repr((play.listener, play.session, play.started_at, play.end_reason, *what))
    return hashlib.blake2b(whole.encode(errors="replace"), digest_size=16).hexdigest()


def _plays(path: Path, dates: str | None) -> Iterator[Play]:
    @cache
    def order() -> str:
        if dates:
            return dates
        comma = any("," in str(row["fraction"]) for _, row in islice(_rows(path), 1000))
        times = (str(row.get("started_at")) for _, row in _rows(path))
        return find_order(path.name, times, decimal_comma=comma)

    for number, row in _rows(path):
        try:
            yield parse_play(row, order)
        except RadioError as error:
            raise RadioError(f"{path.name}, line {number}: {error}") from error


def _rows(path: Path) -> Rows:
    """By what the file holds, whatever it is called."""
    if not path.is_file():
        raise RadioError(f"{path} is not a plain file. Save the log to one first.")
    with path.open("rb") as file:
        start = file.read(256)
    if is_bundle(path):
        with open_part(path, PLAYS) as part:
            yield from _json_rows(path, part)
    elif start.startswith(b"PAR1"):
        require_extra("research", "pyarrow")
        from rlradio.research.logs.parquet import read_rows

        yield from enumerate(read_rows(path), 1)
    elif path.suffix.lower() == ".jsonl" or start.lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"'):
        with path.open("rb") as file:
            yield from _json_rows(path, file)
    else:
        for number, row in read_table(path, REQUIRED):
            yield number, {name: unguard(cell) for name, cell in row.items()}


def _json_rows(path: Path, file: IO[bytes]) -> Rows:
    with open_text(file) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
            if not (line := line.strip("\ufeff\x1a \t\r\n")):
                continue
            try:
                yield number, {_column_name(k): v for k, v in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError) as error:
                raise RadioError(
                    f"{path.name}, line {number}: this is not one JSON object of at most "
                    f"{MAX_LINE:,} characters."
                ) from error
