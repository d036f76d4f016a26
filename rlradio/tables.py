"""Delimited text as people and spreadsheets save it, read a row at a time."""

import csv
import gzip
import math
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from rlradio.errors import RadioError
from rlradio.text import open_text

SEPARATORS = ",;\t|"
MAX_LINE = 4_000_000
"""Characters in a line or a cell."""
HEAD_LINES = 100
"""The header must be among this many lines."""

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_FLAGS = dict.fromkeys(
    ("true", "t", "yes", "y", "1", "1.0", "1,0", "wahr", "vrai", "verdadero"), True
) | dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "0,0", "falsch", "faux", "falso"), False)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' \xa0\u202f’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")

_PLAIN = re.compile(r"[-+]?\d*[,.]\d+(?:[eE][-+]?\d+)?|[-+]?\d+")
# A mark that cannot be a thousands mark: not three digits after it, or 0 or four before it.
_DECIMAL = re.compile(r"([,.])(?:\d{1,2}$|\d{4}|(?<=^0.)|(?<=\d{4}.))")


@dataclass(frozen=True, slots=True)
class Layout:
    """How one file spells its table."""

    separator: str
    names: list[str]
    """Each heading's `column_name`."""
    first_line: int
    """The number of the line under the header."""
    thousands: str
    numeric: list[int]
    """The columns of numbers, in which `thousands` may group the digits."""

    def fitted(self, cells: list[str], number: int) -> list[str]:
        """The cells of line `number`, one for each heading. Those of a comment are all empty."""
        width = len(self.names)
        if len(cells) == 1 < width and cells[0].startswith("#"):
            return [""] * width
        if any(cells[width:]):
            raise RadioError(
                f"Line {number} has {len(cells)} cells under {width} headings. "
                f"Put quotes round any value that holds {self.separator!r}."
            )
        return cells[:width] + [""] * (width - len(cells))

    def ungrouped(self, number: str) -> str:
        if self.thousands in number and _GROUPED.fullmatch(number):
            return number.replace(self.thousands, "")
        return number


def read_table(path: Path, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its line number, keyed by `column_name`. The file may be gzipped."""
    with open_table(path, required) as (layout, begun, text):
        yield from _records(chain(begun, bounded_lines(text)), layout)


@contextmanager
def open_table(
    path: Path, required: Collection[str]
) -> Iterator[tuple[Layout, list[str], IO[str]]]:
    """The layout, the lines under the header that were read to find it, and the rest of the text.
    An error raised meanwhile is given the file's name."""
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            with open_text(gzip.GzipFile(fileobj=file) if zipped else file) as text:
                head = list(islice(bounded_lines(text), HEAD_LINES))
                layout = _layout(head, frozenset(required))
                yield layout, head[layout.first_line - 1 :], text
    except RadioError as error:
        raise RadioError(f"{path.name}: {error}") from None
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RadioError(f"{path} cannot be read: {cause}.") from error


def split_rows(
    lines: Iterable[str], separator: str, first_line: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """The trimmed cells of each row that has any, with the number of the line it begins on."""
    csv.field_size_limit(MAX_LINE)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = first_line
    try:
        for row in reader:
            if any(cells := list(map(str.strip, row))):
                yield number, cells
            number = first_line + reader.line_num
    except csv.Error as error:
        raise RadioError(f"Line {number} has a stray or unclosed quote ({error}).") from error


def split_line(line: str, separator: str) -> list[str]:
    """The trimmed cells of a row that lies on one line. Stray quotes are let pass."""
    csv.field_size_limit(MAX_LINE)
    row = next(csv.reader([line[:MAX_LINE]], delimiter=separator, skipinitialspace=True))
    return list(map(str.strip, row))


def column_name(heading: str) -> str:
    """`Started At`, `startedAt` and `STARTED-AT` are all `started_at`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


def bounded_lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(MAX_LINE):
        if len(line) == MAX_LINE:
            raise RadioError(f"A line is over the limit of {MAX_LINE:,} characters.")
        yield line


def _layout(head: list[str], required: frozenset[str]) -> Layout:
    index, separator = _find_header(head, required)
    header = split_line(head[index], separator)
    names = [column_name(heading) for heading in header]
    if missing := sorted(required.difference(names)):
        raise RadioError(f"These columns are missing: {', '.join(missing)}.")
    if len(set(filter(None, names))) < len(named := list(filter(None, names))):
        twice = next(name for name in named if named.count(name) > 1)
        raise RadioError(f"Two columns are called {twice}. Rename or remove one.")
    numbers = _number_columns(head[index + 1 :], separator, len(names))
    return Layout(separator, names, index + 2, *numbers)


def _records(lines: Iterator[str], layout: Layout) -> Iterator[tuple[int, dict[str, str]]]:
    names = layout.names
    last = max((column for column, name in enumerate(names) if name), default=0)
    hint = names[last][:1]  # Spares nearly every row the full comparison below.
    for number, cells in split_rows(lines, layout.separator, layout.first_line):
        if len(cells) != len(names) and not any(cells := layout.fitted(cells, number)):
            continue
        is_alike = cells[last][:1].lower() == hint and column_name(cells[last]) == names[last]
        if is_alike and list(map(column_name, cells)) == names:
            continue  # Files joined end to end repeat their header.
        for column in layout.numeric:
            cells[column] = layout.ungrouped(cells[column])
        row = dict(zip(names, cells, strict=False))
        row.pop("", None)
        yield number, row


def _number_columns(lines: list[str], separator: str, width: int) -> tuple[str, list[int]]:
    """The thousands mark, and the columns of numbers that may hold it.

    `1,800` alone is ambiguous, but a `0.25` among the first rows shows which mark is decimal.
    """
    rows = [cells for line in lines if len(cells := split_line(line, separator)) == width]
    numeric = [
        column
        for column in range(width)
        if (filled := [row[column] for row in rows if row[column].lower() not in _MISSING])
        and all(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell) for cell in filled)
    ]
    decimals = {
        found[1]
        for row in rows
        for column in numeric
        if (found := _DECIMAL.search(row[column][:40]))
    }
    if decimals == {","}:
        return ".", numeric
    return ",", numeric if decimals == {"."} or (not decimals and separator == ",") else []


def _find_header(head: list[str], required: frozenset[str]) -> tuple[int, str]:
    """The line and separator that give the most required names, then the most names of any kind."""
    if not "".join(head).strip("\ufeff \t\r\n"):
        raise RadioError("The file is empty.")
    declared = re.fullmatch(r'\ufeff?"?sep=([^\w"\r\n])"?[,;\s]*', head[0], re.IGNORECASE)
    best, most = (0, ","), (-1, -1)
    for index, line in enumerate(head):
        for separator in declared[1] if declared else SEPARATORS:
            names = {column_name(cell[:200]) for cell in split_line(line, separator)}
            score = len(required & names), sum(name[:1].isalpha() for name in names)
            if score > most:
                best, most = (index, separator), score
        if required and most[0] == len(required):
            break
    return best


def parse_number(text: str) -> float | None:
    """`0.25`, `0,25`, `25 %` or `1,234.5` as a number; None for an empty cell, `NA` or the like.

    One comma or point by itself is the decimal mark: `read_table` has taken out a thousands mark.
    """
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    if text.strip().lower() in _MISSING:
        return None
    digits = text.strip().removesuffix("%").rstrip().replace("−", "-")
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (grouped[1] not in ",." or len(re.findall("[,.]", digits)) > 1):
        digits = digits.replace(grouped[1], "")
    try:
        number = float(digits.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise RadioError(f"{text[:40]!r} is not a number.")
    return number / 100 if "%" in text else number


def parse_flag(text: str) -> bool | None:
    """`TRUE`, `yes`, `1` and their opposites; None for an empty cell, `NA` or the like."""
    word = text.strip().lower()
    if word in _FLAGS or word in _MISSING:
        return _FLAGS.get(word)
    raise RadioError(f"{text[:40]!r} is neither true nor false.")


# A spreadsheet runs a cell that starts with one of these, even after blanks. Apostrophes are
# skipped over too, so that a title that really starts with '= is told from a guarded one.
_FORMULA = re.compile(r"['\s]*[=+\-@\t\r＝＋－＠]")


def guard(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
