"""Cells of any format as `Play` objects. Cells are text from CSV, and typed values otherwise."""

import math
from collections import deque
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

import msgspec

from rlradio.dates import parse_time
from rlradio.errors import RadioError
from rlradio.model import Alternative, EndReason, Play, channel_id
from rlradio.research.logs.columns import Cells, from_json
from rlradio.tables import parse_flag, parse_number

ROUNDING = 1.001
"""How far a spreadsheet's rounding may push a share that was 1."""

Parser = Callable[[Any], Any]

_UNPROMPTED = (EndReason.FINISHED, EndReason.STALLED, EndReason.ERROR)
_NOT_OURS = ValueError, TypeError, LookupError, OverflowError, RecursionError, msgspec.MsgspecError
_ALTERNATIVES = msgspec.json.Decoder(tuple[Alternative, ...])
_channel_id = lru_cache(maxsize=1024)(channel_id)


def parse_plays(cells: Cells, order: Callable[[], str]) -> list[Play]:
    """`play_id` is left empty where a row has none. `order` is for `parse_time`."""
    parsers = _PARSERS | {"started_at": partial(_time, order)}
    values = {name: _column(cells, name, parse) for name, parse in parsers.items()}
    _fill_gaps(values, cells)
    # Setting one field of all the plays at a time is three times as fast as Play(...) for each.
    plays = [object.__new__(Play) for _ in cells.lines]
    for name, column in values.items():
        deque(map(getattr(Play, name).__set__, plays, column), maxlen=0)
    return plays


def _column(cells: Cells, name: str, parse: Parser) -> list[Any]:
    if (column := cells.columns.get(name)) is None:
        return [parse(None)] * len(cells.lines)
    try:
        if name not in _REMEMBERING or not isinstance(column[0], str):
            return list(map(parse, column))
        return list(map(_REMEMBERING[name], column))
    except (RadioError, *_NOT_OURS):
        return [_cell(line, name, parse, c) for line, c in zip(cells.lines, column, strict=True)]


def _cell(line: int, name: str, parse: Parser, cell: Any) -> Any:
    try:
        return parse(cell)
    except RadioError as error:
        raise RadioError(f"line {line}: in {name}, {error}") from None
    except _NOT_OURS as error:
        cause = f"{name} is not as RLradio writes it ({error!r:.80})."
        raise RadioError(f"line {line}: {cause}") from error


def _fill_gaps(values: dict[str, list[Any]], cells: Cells) -> None:
    """Works out what a log with fewer columns leaves empty."""

    def gaps(name: str) -> list[int]:
        column = values[name]
        return [row for row, cell in enumerate(column) if cell is None] if None in column else []

    for row in gaps("fraction"):
        if values["reward"][row] is not None:
            raise RadioError(f"line {cells.lines[row]}: it has a reward but no fraction.")
        values["fraction"][row] = 0.0
    for row in gaps("listened_s"):
        values["listened_s"][row] = values["fraction"][row] * values["length_s"][row]
    for row in gaps("interacted"):
        values["interacted"][row] = values["end_reason"][row] not in _UNPROMPTED
    for row in gaps("channel_id"):
        values["channel_id"][row] = _channel_id(values["channel"][row])
    values["chosen"] = [
        None if chosen is None or chosen >= len(offered) else chosen
        for chosen, offered in zip(values["chosen"], values["alternatives"], strict=True)
    ]


def _time(order: Callable[[], str], cell: Any) -> datetime:
    return parse_time(cell.isoformat() if isinstance(cell, datetime) else _name(cell), order)


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def _label(cell: Any) -> str:
    """A data frame takes a column of labels such as phase 1 for numbers, and writes 1.0."""
    text = _text(cell).strip()
    return text[:-2] if text[-2:] in (".0", ",0") and text[:-2].isdecimal() else text


def _name(cell: Any) -> str:
    if not (text := _label(cell)):
        raise RadioError("the cell is empty.")
    return text


def _number(cell: Any, low: float = 0, high: float = 1e9) -> float | None:
    if cell is None or cell == "":
        return None
    number = parse_number(cell) if isinstance(cell, str) else float(cell)
    if number is None or math.isnan(number):
        return None
    if not low <= number <= high:
        raise RadioError(f"{number:g} is not from {low:,.0f} to {high:,.0f}.")
    return number


def _share(cell: Any) -> float | None:
    share = _number(cell, 0, ROUNDING)
    return None if share is None else min(share, 1.0)


def _whole(cell: Any, low: int = 0, high: int = 10**9) -> int | None:
    number = _number(cell, low, high)
    if number is not None and not number.is_integer():
        raise RadioError(f"{number:g} is not a whole number.")
    return None if number is None else int(number)


def _flag(cell: Any) -> bool | None:
    return cell if cell is None or isinstance(cell, bool) else parse_flag(str(cell))


def _nested(cell: Any) -> Any:
    if isinstance(cell, str):
        cell = None if cell.upper() in ("", "NA", "N/A", "NULL") else from_json(cell)
    return cell or ()


def _features(cell: Any) -> tuple[float, ...] | None:
    return tuple(map(float, _nested(cell))) or None


def _state(cell: Any) -> tuple[tuple[str, int], ...]:
    return tuple((str(step["channel"]), int(step["level"])) for step in _nested(cell))


def _sliders(cell: Any) -> dict[str, float]:
    # A data frame gives every row every channel, with nothing in those that it lacked.
    return {str(c): share for c, value in dict(_nested(cell)).items() if (share := _number(value))}


def _alternatives(cell: Any) -> tuple[Alternative, ...]:
    if isinstance(cell, str) and cell.startswith("["):
        cell = from_json(cell, _ALTERNATIVES.decode)
    if not isinstance(cell, tuple):
        cell = msgspec.convert(_nested(cell), tuple[Alternative, ...], strict=False)
    for each in cell:
        if not 0 <= each.probability <= ROUNDING:
            raise RadioError(f"the probability {each.probability:g} is not from 0 to 1.")
    return tuple(cell)


_PARSERS: dict[str, Parser] = {
    "listener": _name,
    "session": _name,
    "agent": _label,
    "channel": _text,
    "artist": _text,
    "title": _text,
    "length_s": lambda cell: _number(cell) or 0.0,
    "listened_s": _number,
    "fraction": _share,
    "end_reason": lambda cell: _text(cell).strip().lower(),
    "reward": lambda cell: _whole(cell, 0, 2),
    "probability": _share,
    "state": _state,
    "sliders": _sliders,
    "alternatives": _alternatives,
    "chosen": _whole,
    "agent_version": _label,
    "freedom": _share,
    "utc_offset": lambda cell: _whole(cell, -1440, 1440) or 0,
    "play_id": _text,
    "channel_id": lambda cell: _text(cell) or None,
    "track_id": _text,
    "features": _features,
    "interacted": _flag,
    "joined_midway": lambda cell: bool(_flag(cell)),
    "length_estimated": lambda cell: bool(_flag(cell)),
    "phase": _label,
    "station_id": _label,
    "liked": _flag,
    "pauses": _whole,
    "seeks": _whole,
}
_SELDOM_ALIKE = ("listened_s", "play_id", "track_id", "artist", "title", "alternatives", "features")
_REMEMBERING = {
    name: lru_cache(maxsize=2048)(parse)
    for name, parse in _PARSERS.items()
    if name not in _SELDOM_ALIKE
}
"""These columns repeat their cells, which are then parsed once and held in memory once."""
