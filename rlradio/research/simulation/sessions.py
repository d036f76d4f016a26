"""Reads what was skipped, session by session, from our logs and from other players'."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.learning.state import reward
from rlradio.model import EndReason
from rlradio.research.logs.reading import BULKY, read_logs
from rlradio.research.progress import counted
from rlradio.tables import parse_flag, parse_number, read_table

HEARD = 3
"""The outcome of a track heard out. Those of an early, a middling and a late skip are 0, 1, 2."""
_MSSD = ("session_id", "session_position", "skip_1", "skip_2", "not_skipped")


def read_sessions(paths: Sequence[Path], dates: str | None = None) -> list[list[int]]:
    """The outcomes of each session, from RLradio's logs, the logs of Spotify's Music Streaming
    Sessions Dataset, or a table of plays in order with `sitting` (or `session`) and `fraction`."""
    sessions: defaultdict[object, dict[object, int]] = defaultdict(dict)
    own = []
    for path in paths:
        if columns := _foreign_columns(path):
            for session, position, outcome in counted(_foreign_rows(path, columns), "Reading"):
                sessions[session][position] = outcome
        else:
            own.append(path)
    for play in counted(read_logs(own, dates=dates, without=BULKY), "Reading"):
        if play.reward is not None:
            outcome = HEARD if play.end_reason == EndReason.FINISHED else play.reward
            session_so_far = sessions[play.listener, play.session]
            session_so_far[play.started_at, len(session_so_far)] = outcome
    return [[outcome for _, outcome in sorted(each.items())] for each in sessions.values()]


def _foreign_columns(path: Path) -> tuple[str, ...]:
    """Empty for a file that is in none of the other tools' formats."""
    for columns in (_MSSD, ("sitting", "fraction"), ("session", "fraction")):
        with suppress(RadioError):
            if all("reward" not in row for _, row in islice(read_table(path, columns), 1)):
                return columns
    return ()


def _foreign_rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[object, float, int]]:
    for line, row in read_table(path, columns):
        try:
            if columns == _MSSD:
                position = parse_number(row["session_position"])
                early, brief, whole = flags = [parse_flag(row[name]) for name in _MSSD[2:]]
                if position is None or None in flags:
                    raise RadioError(f"one of {', '.join(_MSSD[1:])} is empty.")
                yield (
                    row["session_id"],
                    position,
                    HEARD if whole else 0 if early else 2 - bool(brief),
                )
            elif (fraction := parse_number(row["fraction"])) is not None:
                if not 0 <= fraction <= 1:
                    raise RadioError(f"the fraction {fraction:g} is not from 0 to 1.")
                outcome = HEARD if fraction > 0.98 else reward(fraction)
                yield (path.resolve(), row[columns[0]]), line, outcome
        except RadioError as error:
            raise RadioError(f"{path.name}, line {line}: {error}") from error
