"""Last.fm history as CSV. Other people write its exporters, and each has its own columns."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from rlradio.dates import find_order, parse_time
from rlradio.errors import RadioError
from rlradio.sources.history.records import Record, scrobble
from rlradio.tables import (
    HEAD_LINES,
    SEPARATORS,
    bounded_lines,
    column_name,
    split_line,
    split_rows,
)

# The headings of each column, the most exact first.
_ARTIST = ("artist", "artist_name", "artist_text")
_TITLE = ("track", "track_name", "title", "track_title", "song", "song_name", "name")
_TIME = ("uts", "date_uts", "timestamp", "unix_timestamp", "unixtime", "utc_time", "datetime")
_TIME_OR_PART = ("date_time", "played_at", "scrobbled_at", "listened_at", "date", "time")
_CLOCK = re.compile(r"\d{1,2}:\d\d(:\d\d)?( ?[AaPp][Mm])?")

Columns = tuple[int, int, list[int]]
"""Of the artist, of the title, and of the time or its date and its clock."""


def parse_scrobbles(name: str, text: str, dates: str | None) -> Iterator[Record | None]:
    """Nothing, if the table is no history. `dates` says whether the day or the month is first."""

    def lines() -> Iterator[str]:
        return bounded_lines(io.StringIO(text, newline=""))

    if (layout := _layout(list(islice(lines(), HEAD_LINES)))) is None:
        return
    first, separator, (artist, title, when) = layout

    def rows() -> Iterator[tuple[int, str, str, str]]:
        for number, cells in split_rows(islice(lines(), first, None), separator, first + 1):
            cells += [""] * (max(artist, title, *when) + 1 - len(cells))
            if _by_heading(cells) is None if column_name(cells[artist]) in _ARTIST else True:
                yield number, cells[artist], cells[title], " ".join(cells[i] for i in when).strip()

    @cache
    def order() -> str:
        return dates or find_order(name, (row[3] for row in rows()), decimal_comma=False)

    for number, *names, time in rows():
        try:
            # The song that was playing during the export has no time.
            yield scrobble("lastfm", parse_time(time, order).timestamp(), *names) if time else None
        except RadioError as error:
            raise RadioError(f"Line {number}: {error}") from None


def _layout(head: list[str]) -> tuple[int, str, Columns] | None:
    """The index of the first line of data, the separator and the columns."""
    for index, line in enumerate(head):
        for separator in SEPARATORS:
            if columns := _by_heading(split_line(line, separator)):
                return index + 1, separator, columns
    for index, line in enumerate(head):
        for separator in SEPARATORS:
            if columns := _by_shape(split_line(line, separator)):
                return index, separator, columns
    return None


def _by_heading(cells: list[str]) -> Columns | None:
    # One exporter heads its time "Date#" and the user's name.
    names = [column_name(re.sub(r"(?<=^Date)#.*", "", cell[:200])) for cell in cells]
    artist, title, time = (
        next((names.index(name) for name in wanted if name in names), None)
        for wanted in (_ARTIST, _TITLE, _TIME + _TIME_OR_PART)
    )
    if artist is None or title is None or time is None:
        return None
    is_split = names[time] == "date" and "time" in names
    return artist, title, [time, names.index("time")] if is_split else [time]


def _by_shape(cells: list[str]) -> Columns | None:
    """Without headings, it is artist, album, title, time; or date, clock, artist, title."""
    if len(cells) == 4 and _CLOCK.fullmatch(cells[1]) and _is_time(f"{cells[0]} {cells[1]}"):
        return 2, 3, [0, 1]
    return (0, 2, [3]) if len(cells) == 4 and _is_time(cells[3]) else None


def _is_time(text: str) -> bool:
    for order in ("dmy", "mdy"):
        with suppress(RadioError):
            return parse_time(text, lambda: order).year > 2000  # noqa: B023
    return False
