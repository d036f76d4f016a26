"""Splits a CSV log into columns of text with Arrow, however a spreadsheet has saved it."""

from collections.abc import Collection, Iterator
from itertools import compress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from rlradio.errors import RadioError
from rlradio.research.logs.columns import BATCH_CHARACTERS, REQUIRED, Cells
from rlradio.tables import (
    MAX_LINE,
    Layout,
    bounded_lines,
    column_name,
    open_table,
    split_line,
    split_rows,
    unguard,
)


def read_cells(path: Path, wanted: Collection[str]) -> Iterator[Cells]:
    with open_table(path, REQUIRED) as (layout, begun, text):
        places = {name: place for place, name in enumerate(layout.names) if name in wanted}
        line = layout.first_line
        for block in _blocks("".join(begun), text):
            columns = _split(block, layout, places, line)
            lines = range(line, line := line + len(columns["listener"]))
            if (cells := _plays_only(Cells(lines, columns))).lines:
                yield cells


def _blocks(block: str, text: IO[str]) -> Iterator[bytes]:
    """Runs of whole rows. A line that leaves a quote open goes on in the next."""
    lines = bounded_lines(text)
    while block := block + text.read(BATCH_CHARACTERS) + next(lines, ""):
        parts = [block.encode()]
        quotes, added = np.count_nonzero(np.frombuffer(parts[0], np.uint8) == ord('"')), 0
        while quotes % 2 and added < MAX_LINE and (line := next(lines, "")):
            parts.append(line.encode())
            quotes, added = quotes + line.count('"'), added + len(line)
        yield b"".join(parts)
        block = ""


def _split(
    block: bytes, layout: Layout, places: dict[str, int], first_line: int
) -> dict[str, list[Any]]:
    """Arrow takes only rows that are as wide as the header. The others are put back afterwards."""
    ragged: list[Any] = []

    def set_aside(row: Any) -> str:
        ragged.append(row)
        return "skip"

    names, wanted = list(map(str, range(len(layout.names)))), list(map(str, places.values()))
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=layout.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
            ),
        )
    except pa.ArrowInvalid as error:
        raise RadioError(f"The rows from line {first_line} are not CSV ({error}).") from error
    columns = {
        name: _trimmed(column.to_pylist())
        for name, column in zip(places, table.columns, strict=True)
    }
    for row in ragged:
        line = first_line + row.number - 1
        _, cells = next(split_rows([row.text], layout.separator, line), (line, []))
        cells = _trimmed(layout.fitted(cells, line))
        for name, place in places.items():
            columns[name].insert(row.number - 1, cells[place])
    for name, place in places.items():
        if place in layout.numeric and layout.thousands in "".join(columns[name]):
            columns[name] = list(map(layout.ungrouped, columns[name]))
    return columns


def _trimmed(cells: list[str]) -> list[str]:
    if (trimmed := list(map(str.strip, cells))) != cells:
        # Arrow leaves the quotes on a cell that has a space before them.
        trimmed = [split_line(c, "\0")[0] if _is_quoted(c) else c.strip() for c in cells]
    return list(map(unguard, trimmed)) if "'" in "".join(trimmed) else trimmed


def _is_quoted(cell: str) -> bool:
    return cell.startswith(" ") and cell.lstrip().startswith('"') and "\n" not in cell


def _plays_only(cells: Cells) -> Cells:
    """Without empty rows, and the headers that files joined end to end repeat."""
    ends = cells.columns["end_reason"]
    if not (odd := {end for end in set(ends) if not end or column_name(end) == "end_reason"}):
        return cells
    keep = [
        end not in odd or (not end and any(column[row] for column in cells.columns.values()))
        for row, end in enumerate(ends)
    ]
    columns = {name: list(compress(column, keep)) for name, column in cells.columns.items()}
    return Cells(list(compress(cells.lines, keep)), columns)
