"""How much of each track was heard, from exports that never give a track's length."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise, zip_longest
from statistics import median, median_high

from rlradio.sources.history.records import Ending, Record

USUAL_LENGTH_S = 210.0
LEAST_HEARD_S = 0.5
QUICK_SKIP_S = 30.0
SHORTEST_GUESSED_S = 90.0
STOPPED_AFTER_S = 300.0
"""Silence this long after part of a track means that the listener stopped, and did not skip."""
MOST = 0.6
"""So much of a track is a hearing, whether the listener then skipped or stopped."""


@dataclass(frozen=True, slots=True)
class PastPlay:
    ended_at: datetime
    """In UTC."""
    artist: str
    title: str
    seconds: float | None
    """Heard; None where the export does not say."""
    fraction: float
    key: str
    """The same for one play in any export of it, and different for any other play."""

    @property
    def ended(self) -> float:
        return self.ended_at.timestamp()


@dataclass(frozen=True, slots=True)
class History:
    plays: list[PastPlay]
    """The verdicts, in time order."""
    passed_over: int
    """Podcasts, records with nulls, and plays that were no verdict."""
    interrupted: frozenset[str] = frozenset()
    """Keys of plays known to be no verdict, which a basic export of them would take for skips."""


def judge(records: Iterable[Record], not_music: int) -> History:
    ordered = sorted(records, key=lambda record: record.ended)
    lengths = _lengths(ordered)
    plays = [
        PastPlay(
            datetime.fromtimestamp(record.ended, UTC),
            record.artist,
            record.title,
            record.seconds,
            fraction,
            record.key,
        )
        for record, following in zip_longest(ordered, ordered[1:])
        if (fraction := _fraction(record, following, lengths[record.track])) is not None
    ]
    interrupted = (record.key for record in ordered if record.ending is Ending.INTERRUPTED)
    return History(plays, not_music + len(ordered) - len(plays), frozenset(interrupted))


def _fraction(record: Record, following: Record | None, length: float) -> float | None:
    """None where the play was no verdict."""
    if record.seconds is None:
        return 1.0
    if record.ending is Ending.INTERRUPTED or record.seconds < LEAST_HEARD_S:
        return None
    if record.ending is Ending.FINISHED:
        return 1.0
    fraction = min(1.0, record.seconds / length)
    if record.ending is Ending.SKIPPED or record.seconds < QUICK_SKIP_S or fraction >= MOST:
        return fraction
    went_on = (
        following is not None
        and following.ended - (following.seconds or 0) - record.ended < STOPPED_AFTER_S
        and following.track != record.track  # Else it was paused and taken up again.
    )
    return fraction if went_on else None


def _lengths(records: list[Record]) -> dict[str, float]:
    by_track: defaultdict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_track[record.track].append(record)
    known = {track: length for track, plays in by_track.items() if (length := _length(plays))}
    usual = median(known.values()) if len(known) >= 20 else USUAL_LENGTH_S
    return {
        track: known.get(track) or max(usual, *(play.seconds or 0 for play in plays))
        for track, plays in by_track.items()
    }


def _length(plays: list[Record]) -> float | None:
    """A track's length, if its plays show it."""

    def heard(ending: Ending, least: float) -> list[float]:
        return sorted(
            play.seconds
            for play in plays
            if play.ending is ending and play.seconds is not None and play.seconds >= least
        )

    # Seeking makes some finished plays shorter than the track, and some longer.
    if finished := heard(Ending.FINISHED, QUICK_SKIP_S):
        return median_high(finished)
    # Two long plays that stop within a second of each other stopped at the track's end.
    untold = heard(Ending.UNTOLD, SHORTEST_GUESSED_S)[::-1]
    return next((longer for longer, shorter in pairwise(untold) if longer - shorter < 1), None)
