"""The columns of an exported log, and how their cells are spelled. See docs/reference/log.md."""

import json
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import msgspec


class Kind(Enum):
    TEXT = auto()
    TIME = auto()
    NUMBER = auto()
    WHOLE = auto()
    FLAG = auto()
    NESTED = auto()


COLUMNS = {
    "listener": Kind.TEXT,
    "session": Kind.TEXT,
    "started_at": Kind.TIME,
    "agent": Kind.TEXT,
    "channel": Kind.TEXT,
    "artist": Kind.TEXT,
    "title": Kind.TEXT,
    "length_s": Kind.NUMBER,
    "listened_s": Kind.NUMBER,
    "fraction": Kind.NUMBER,
    "end_reason": Kind.TEXT,
    "reward": Kind.WHOLE,
    "probability": Kind.NUMBER,
    "state": Kind.NESTED,
    "sliders": Kind.NESTED,
    "alternatives": Kind.NESTED,
    "chosen": Kind.WHOLE,
    "agent_version": Kind.TEXT,
    "freedom": Kind.NUMBER,
    "utc_offset": Kind.WHOLE,
    "play_id": Kind.TEXT,
    "channel_id": Kind.TEXT,
    "track_id": Kind.TEXT,
    "features": Kind.NESTED,
    "interacted": Kind.FLAG,
    "joined_midway": Kind.FLAG,
    "length_estimated": Kind.FLAG,
    "phase": Kind.TEXT,
    "station_id": Kind.TEXT,
    "liked": Kind.FLAG,
    "pauses": Kind.WHOLE,
    "seeks": Kind.WHOLE,
}
REQUIRED = (
    *("listener", "session", "started_at", "agent", "channel"),
    *("listened_s", "fraction", "end_reason", "reward"),
)
BATCH_CHARACTERS = 1 << 20
"""About how much of a file is read at a time."""

Columns = dict[str, list[Any]]
"""Some rows of a log, by column. On the way to a file, `started_at` holds times in UTC, and
`alternatives` holds lists of `AlternativeCell`."""


class AlternativeCell(msgspec.Struct, gc=False):
    """An `Alternative` on its way to a file: many times quicker to make, and it can be renamed."""

    channel: str
    probability: float
    artist: str
    title: str
    features: Any


class Cells(NamedTuple):
    """Some rows as a file has them, with the line of each."""

    lines: Sequence[int]
    columns: Columns


SHARED = "+shared"
"""Ends `agent_version` where all listeners updated one table."""


def state_cell(state: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    return [{"channel": channel, "level": level} for channel, level in state]


_ENCODER = msgspec.json.Encoder(enc_hook=float)  # The hook takes numpy's numbers.
to_json, to_json_lines = _ENCODER.encode, _ENCODER.encode_lines


def from_json(text: str | bytes, decode: Any = msgspec.json.decode) -> Any:
    try:
        return decode(text)
    except (msgspec.MsgspecError, UnicodeError):
        # Python writes NaN and halves of characters, which are not JSON.
        return json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))
