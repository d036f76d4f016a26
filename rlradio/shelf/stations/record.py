"""What has arrived from a station, and what that says of it. All of it is pure."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import lru_cache

from rlradio.model import HIGHEST_KBPS

MEMORY_SECONDS = 4 * 3600
"""Older audio fades from a record, so that a station is judged by what it sends now."""
TRIAL_SECONDS = 900
"""A station that has sent less is still new."""
LEAST_USEFUL = 1 / 3
GRACE_SECONDS = 3600
"""For how long a station that has passed its trial may be down."""
LONG_SONG_SECONDS = 1200
"""Titles that change less often than this name shows, not songs."""


class Content(Enum):
    """What a piece of a broadcast turned out to be. Each is a field of `StationRecord`."""

    SONG = "song_seconds"
    """Whole, named and not heard lately."""
    REPEAT = "repeat_seconds"
    JUNK = "junk_seconds"
    UNNAMED = "unnamed_seconds"
    BROKEN = "broken_seconds"
    """The station failed before its end."""


class Fault(Enum):
    DEAD = "does not answer"
    REPEATS = "repeats its songs"
    JUNK = "mostly ads and talk"
    UNNAMED = "does not name its songs"
    BROKEN = "keeps breaking off"


@dataclass(frozen=True, slots=True)
class StationRecord:
    """What has arrived from one station. The piece under way on connecting is not counted."""

    songs: float = 0.0
    song_seconds: float = 0.0
    repeat_seconds: float = 0.0
    junk_seconds: float = 0.0
    unnamed_seconds: float = 0.0
    broken_seconds: float = 0.0
    kbps: float = 0.0
    """As measured, or until then as the station states it."""
    failures: int = 0
    """One after another, each while other stations were being received."""
    failing_since: float = 0.0
    failed_at: float = 0.0
    gave_up: bool = False
    """Its receiver has tried every address several times."""
    turn: int = 0
    """When it was last opened or sent a track, in a count of those events over its channel."""
    dropped_at: float = 0.0

    @classmethod
    def from_data(cls, data: Mapping[str, object]) -> "StationRecord":
        names = {each.name for each in fields(cls)}
        numbers = {k: v for k, v in data.items() if k in names and isinstance(v, int | float)}
        return cls(**numbers)  # type: ignore[arg-type]

    @property
    def seconds(self) -> float:
        return sum(map(self.seconds_of, Content))

    @property
    def is_new(self) -> bool:
        return self.seconds < TRIAL_SECONDS

    @property
    def is_down(self) -> bool:
        """One failure may be left over from an outage of our own network."""
        return self.gave_up and self.failures >= 2

    def seconds_of(self, content: Content) -> float:
        seconds: float = getattr(self, content.value)
        return seconds

    def share_of(self, content: Content) -> float:
        return self.seconds_of(content) / (self.seconds or 1)

    def with_piece(self, content: Content, seconds: float, size: int) -> "StationRecord":
        kept = min(1.0, MEMORY_SECONDS / (self.seconds + seconds or 1))
        sums = {e.value: kept * (self.seconds_of(e) + seconds * (e is content)) for e in Content}
        sums["songs"] = kept * (self.songs + (content is Content.SONG))
        sums["kbps"] = size / 125 / seconds if size and seconds > 30 else self.kbps
        return replace(self, **sums)  # type: ignore[arg-type]

    def with_failure(self, now: float, *, gave_up: bool) -> "StationRecord":
        return replace(
            self,
            failures=self.failures + 1,
            failing_since=self.failing_since if self.failures else now,
            failed_at=now,
            gave_up=gave_up,
        )

    def with_answer(self, stated_kbps: int) -> "StationRecord":
        return replace(self, failures=0, gave_up=False, kbps=self.kbps or stated_kbps)


def fault_of(record: StationRecord, *, talk: bool) -> Fault | None:
    """Why it should be replaced. Where speech is wanted, only failures count."""
    overdue = record.is_new or record.failed_at - record.failing_since >= GRACE_SECONDS
    if record.is_down and overdue:
        return Fault.DEAD
    useful = _useful_seconds(record, talk)
    # A quarter of an hour is enough to judge a station that has sent nothing of use.
    if record.seconds < TRIAL_SECONDS * (2 if useful else 1):
        return None
    if useful >= LEAST_USEFUL * record.seconds:
        return None
    wasted = {
        Fault.BROKEN: record.broken_seconds,
        Fault.REPEATS: record.repeat_seconds * (not talk),
        Fault.JUNK: record.junk_seconds * (not talk),
        Fault.UNNAMED: (record.unnamed_seconds + record.song_seconds - useful) * (not talk),
    }
    return max(wasted, key=wasted.__getitem__)


@lru_cache(256)  # A long list's stations nearly all have the same, empty record.
def quality_of(record: StationRecord, kbps: float, *, talk: bool) -> float:
    """From 0 to 1, whatever the listener thinks of its songs.

    Waste costs data but no listening, so it counts by a root. A record starts as if it held a
    trial's worth of good songs, so that one ad break does not sink a new station.
    """
    useful = (_useful_seconds(record, talk) + TRIAL_SECONDS) / (record.seconds + TRIAL_SECONDS)
    thrift = min(1.0, HIGHEST_KBPS / kbps)
    return float((useful * thrift) ** (1 / 3) / (1 + record.failures))


def _useful_seconds(record: StationRecord, talk: bool) -> float:
    if talk:
        return record.seconds - record.broken_seconds
    return min(record.song_seconds, record.songs * LONG_SONG_SECONDS)
