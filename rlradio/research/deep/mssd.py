"""Spotify's Music Streaming Sessions Dataset, sampled in one pass with flat memory.

DuckDB scans the files as text and keeps the rows wanted; only those are parsed.
"""

import csv
import glob
import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
from tqdm import tqdm

from rlradio.errors import RadioError
from rlradio.research.deep.sessions import LENGTH, Array, Sessions
from rlradio.tables import parse_flag, parse_number, read_table

FEATURES = (
    "acousticness",
    "beat_strength",
    "bounciness",
    "danceability",
    "energy",
    "instrumentalness",
    "liveness",
    "mechanism",
    "organism",
    "speechiness",
    "tempo",
    "valence",
    *(f"acoustic_vector_{number}" for number in range(8)),
)
LOG_COLUMNS = ("session_id", "session_position", "track_id_clean", "not_skipped")
FEATURE_COLUMNS = ("track_id", *FEATURES)

SMALL_FILE = 4_000_000
"""Bytes. Smaller files may have been saved by hand, so they go through the forgiving reader."""
DATABASE = {"memory_limit": "256MB", "threads": "2", "autoinstall_known_extensions": "false"}
"""Past its limit DuckDB works on disk. Each further thread would need more memory."""

Log = dict[str, list[tuple[str, bool]]]
"""Each session's track ids in order, with whether the track was heard out."""


def read_mssd(
    logs: Sequence[Path],
    features: Sequence[Path],
    count: int,
    seed: int,
    warn: Callable[[str], None] | None = None,
) -> Sessions:
    """A uniform sample of `count` whole sessions, with each feature scaled from 0 to 1.

    A track without features is an error or, given `warn`, costs the sessions that play it.
    """
    # The features' columns are checked first: the pass over the logs can take hours.
    with _tables(features, FEATURE_COLUMNS) as catalogue:
        log = sample_log(logs, count, seed)
        wanted = {track for plays in log.values() for track, _ in plays}
        known, gaps = _look_up(*catalogue, wanted)
    if unknown := sorted(wanted - known.keys()):
        more = f" and {len(unknown) - 3:,} more" if len(unknown) > 3 else ""
        problem = f"There are no features for track {', '.join(map(repr, unknown[:3]))}{more}."
        if gaps:
            problem += f" These columns have empty cells: {', '.join(sorted(gaps))}."
        if warn is None:
            raise RadioError(f"{problem} Fill them in, or drop those sessions with --skip-unknown.")
        whole = {name: plays for name, plays in log.items() if all(t in known for t, _ in plays)}
        warn(f"{problem} Sessions left out: {len(log) - len(whole):,}.")
        log = whole
    rows = {track: row for row, track in enumerate(sorted(known))}
    table = np.array([known[track] for track in rows]).reshape(-1, len(FEATURES))
    plays = {name: [(rows[track], heard) for track, heard in log[name]] for name in log}
    return Sessions.gather(FEATURES, unit_scaled(table), plays)


def is_mssd(path: Path) -> bool:
    """Whether this is a session log as published, or a folder that holds one."""
    files = [path, *islice(path.rglob("*.csv*"), 20)]
    return any(set(LOG_COLUMNS) <= set(_header(file)) for file in files)


def unit_scaled(table: Array) -> Array:
    """Each column from 0 at its least to 1 at its most. A constant column is 0."""
    shifted = table - table.min(0, initial=np.inf)
    span = shifted.max(0, initial=0)
    return shifted / np.where(span > 0, span, 1)


def sample_log(paths: Sequence[Path], count: int, seed: int) -> Log:
    """The `count` sessions whose names hash lowest, wherever in the files their rows lie."""
    limit = (count + 1) * LENGTH
    found: dict[str, dict[float, tuple[str, bool]]] = defaultdict(dict)
    with _tables(paths, LOG_COLUMNS) as (database, scans):
        texts = ", ".join(f"{column} VARCHAR" for column in LOG_COLUMNS)
        database.execute(f"CREATE TABLE drawn ({texts}, lot UHUGEINT)")
        for scan in tqdm(scans, "Sampling", unit="file", leave=False, delay=2):
            # Once the sample is full, hardly a row of a later file gets as far as the sort.
            database.execute(
                f"""CREATE OR REPLACE TABLE drawn AS FROM drawn UNION ALL
                SELECT *, md5_number(concat('{seed:d} ', session_id)) AS lot FROM ({scan})
                WHERE coalesce(session_id, track_id_clean) IS NOT NULL
                AND lot <= coalesce((SELECT max(lot) FROM drawn HAVING count(*) = {limit}), lot)
                ORDER BY lot LIMIT {limit}"""
            )
        rows = database.execute("SELECT * EXCLUDE lot FROM drawn ORDER BY lot").fetchall()
    for row in rows:
        name, position, play = _parse_play(row)
        if found[name].setdefault(position, play) != play:
            raise RadioError(f"Session {name!r} has two different rows at position {position:g}.")
    if len(rows) == limit:
        found.popitem()  # The limit may have cut it short.
    return {
        name: [play for _, play in sorted(plays.items())]
        for name, plays in islice(found.items(), count)
    }


def _parse_play(row: Sequence[str | None]) -> tuple[str, float, tuple[str, bool]]:
    name, place, track, verdict = (cell or "" for cell in row)
    try:
        position, heard = parse_number(place), parse_flag(verdict)
        if not name or position is None or not track or heard is None:
            cells = zip(LOG_COLUMNS, (name, position, track, heard), strict=True)
            raise RadioError(f"{next(c for c, value in cells if value in ('', None))} is empty.")
    except RadioError as error:
        raise RadioError(f"Session {name!r}, position {place or '?'}: {error}") from None
    return name, position, (track, heard)


def _look_up(
    database: duckdb.DuckDBPyConnection, scans: list[str], tracks: set[str]
) -> tuple[dict[str, Array], set[str]]:
    """The features of those tracks that have them all, and the columns that others lack."""
    database.execute("CREATE TABLE wanted AS SELECT unnest($1::VARCHAR[]) track_id", [[*tracks]])
    database.execute(f"FROM ({' UNION ALL '.join(scans)}) SEMI JOIN wanted USING (track_id)")
    known: dict[str, Array] = {}
    gaps: set[str] = set()
    while rows := database.fetchmany(10_000):
        for track, *cells in rows:
            values = np.array(
                [_feature(track, *cell) for cell in zip(FEATURES, cells, strict=True)]
            )
            if np.isnan(values).any():
                gaps.update(compress(FEATURES, np.isnan(values)))
            elif not np.array_equal(known.setdefault(track, values), values):
                raise RadioError(f"Track {track!r} has two different rows of features.")
    return known, gaps


def _feature(track: str, column: str, cell: str | None) -> float:
    try:
        number = parse_number(cell or "")
    except RadioError as error:
        raise RadioError(f"The {column} of track {track!r}: {error}") from None
    return np.nan if number is None else number


@contextmanager
def _tables(
    paths: Sequence[Path], columns: Sequence[str]
) -> Iterator[tuple[duckdb.DuckDBPyConnection, list[str]]]:
    """A database, and queries that between them give these columns of all the files, as text."""
    with TemporaryDirectory(prefix="rlradio-") as scratch:
        scans, untidy = [], []
        for file in _files(paths, columns[0]):
            header = _header(file)
            if all(header.count(c) == 1 for c in columns) and file.stat().st_size > SMALL_FILE:
                scans.append(_scan(file, header, columns))
            else:
                untidy.append(file)
        if untidy:
            scans.append(_scan(_tidy(untidy, columns, Path(scratch, "rows.csv")), columns, columns))
        try:
            with duckdb.connect(config={**DATABASE, "temp_directory": scratch}) as database:
                database.execute("SET enable_progress_bar = false")
                yield database, scans
        except duckdb.Error as error:
            file_named = re.search(r"^ *file = (.*)", str(error), re.MULTILINE)
            cause = " ".join(str(error).split("Possible")[0].split())[:400]
            place = file_named[1] if file_named else ", ".join(map(str, paths))
            raise RadioError(f"{place} cannot be read: {cause}") from error


def _scan(file: Path, header: Sequence[str], columns: Sequence[str]) -> str:
    pattern = glob.escape(str(file.absolute())).replace("'", "''")
    types = ", ".join(
        f"{name if name in columns else f'unused{at}'}: 'VARCHAR'" for at, name in enumerate(header)
    )
    return (
        f"SELECT {', '.join(columns)} FROM read_csv('{pattern}', columns = {{{types}}}, "
        "header = true, auto_detect = false, hive_partitioning = false, buffer_size = 4000000) "
        f"WHERE {columns[0]} IS DISTINCT FROM '{columns[0]}'"  # Joined files repeat their header.
    )


def _files(paths: Sequence[Path], key: str) -> list[Path]:
    """The files named, and the tables within the folders named, but for those of the other kind."""
    other = {LOG_COLUMNS[0], FEATURE_COLUMNS[0]} - {key}
    found = []
    for path in paths:
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
            and not file.name.startswith(".")
            and (key in (header := _header(file)) or other.isdisjoint(header))
        ]
        if path.is_dir() and not inside:
            raise RadioError(f"{path} holds no .csv or .csv.gz file with a {key} column.")
        found += inside or [path]
    return list({file.resolve(): file for file in found}.values())


def _header(path: Path) -> tuple[str, ...]:
    """The first line as DuckDB would see it, split at commas."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return tuple(file.readline(100_000).decode(errors="replace").rstrip("\r\n").split(","))
    except (OSError, EOFError, zlib.error):
        return ()  # The forgiving reader will read it, or say what is wrong.


def _tidy(files: Sequence[Path], columns: Sequence[str], target: Path) -> Path:
    with target.open("w", newline="", encoding="utf-8") as out:
        writer = csv.writer(out)
        writer.writerow(columns)
        for file in files:
            writer.writerows(
                [row[name] for name in columns] for _, row in read_table(file, columns)
            )
    return target
