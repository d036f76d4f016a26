"""The columns of an exported log, and a play as one row of them. docs/log.md explains each."""

import re
from enum import Enum, auto
from typing import Any

from rlradio.model import Play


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
}

SHARED = "+shared"
"""Ends `agent_version` where all listeners updated one table."""

# A spreadsheet runs a cell that starts with one of these, even after blanks. Apostrophes are
# skipped over too, so that a title that really starts with '= is told from a guarded one.
_FORMULA = re.compile(r"['\s]*[=+\-@\t\r＝＋－＠]")


def guard(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def as_row(play: Play) -> dict[str, Any]:
    """The play by column, as JSON data but for `started_at`."""
    row = {name: getattr(play, name) for name in COLUMNS}
    row["end_reason"] = str(play.end_reason)
    row["state"] = [{"channel": channel, "level": level} for channel, level in play.state]
    row["sliders"] = dict(play.sliders)
    row["alternatives"] = [
        {
            "channel": each.channel,
            "probability": each.probability,
            "artist": each.artist,
            "title": each.title,
            "features": each.features,
        }
        for each in play.alternatives
    ]
    return row
