"""One row of any format as a `Play`. Cells are text from CSV, and typed values from the others."""

import json
import math
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from rlradio.errors import RadioError
from rlradio.model import Alternative, EndReason, Play, channel_id
from rlradio.research.logs.dates import parse_time
from rlradio.tables import parse_flag, parse_number

REQUIRED = (
    *("listener", "session", "started_at", "agent", "channel"),
    *("listened_s", "fraction", "end_reason", "reward"),
)
ROUNDING = 1.001
"""How far a spreadsheet's rounding may push a share that was 1."""

_UNPROMPTED = (EndReason.FINISHED, EndReason.STALLED, EndReason.ERROR)


def parse_play(row: Mapping[str, Any], order: Callable[[], str]) -> Play:
    """`play_id` is left empty where the row has none. `order` is for `parse_time`."""
    if missing := [name for name in REQUIRED if name not in row]:
        raise RadioError(f"These columns are missing: {', '.join(missing)}.")
    values: dict[str, Any] = {}
    name = "started_at"
    try:
        values[name] = _time(row[name], order)
        for name, parse in _PARSERS.items():
            values[name] = parse(row.get(name))
    except RadioError as error:
        raise RadioError(f"in {name}, {error}") from None
    except (ValueError, TypeError, KeyError, IndexError, OverflowError, RecursionError) as error:
        raise RadioError(f"{name} is not as RLradio writes it ({error!r:.80}).") from error
    if values["fraction"] is None:
        if values["reward"] is not None:
            raise RadioError("it has a reward but no fraction.")
        values["fraction"] = 0.0
    if values["listened_s"] is None:
        values["listened_s"] = values["fraction"] * values["length_s"]
    if values["interacted"] is None:
        values["interacted"] = values["end_reason"] not in _UNPROMPTED
    if values["chosen"] is not None and not 0 <= values["chosen"] < len(values["alternatives"]):
        values["chosen"] = None  # The alternatives' column was cut.
    values["channel_id"] = values["channel_id"] or channel_id(values["channel"])
    return Play(**values)


def _time(cell: Any, order: Callable[[], str]) -> datetime:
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
        cell = None if cell.upper() in ("", "NA", "N/A", "NULL") else json.loads(cell)
    return cell or ()


def _features(cell: Any) -> tuple[float, ...] | None:
    return tuple(map(float, _nested(cell))) or None


def _state(cell: Any) -> tuple[tuple[str, int], ...]:
    return tuple((str(step["channel"]), int(step["level"])) for step in _nested(cell))


def _sliders(cell: Any) -> dict[str, float]:
    # A data frame gives every row every channel, with nothing in those that it lacked.
    return {str(c): share for c, value in dict(_nested(cell)).items() if (share := _number(value))}


def _alternatives(cell: Any) -> tuple[Alternative, ...]:
    return tuple(
        Alternative(
            str(each["channel"]),
            _share(each["probability"]) or 0.0,
            _text(each.get("artist")),
            _text(each.get("title")),
            _features(each.get("features")),
        )
        for each in _nested(cell)
    )


_PARSERS: dict[str, Callable[[Any], object]] = {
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
    "channel_id": _text,
    "track_id": _text,
    "features": _features,
    "interacted": _flag,
    "joined_midway": lambda cell: bool(_flag(cell)),
    "length_estimated": lambda cell: bool(_flag(cell)),
    "phase": _label,
}
