"""The figures behind the Taste tab, from the log's weekly totals. No widgets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from rlradio.gui.catalogue import RECENT_WEEKS, played_mix
from rlradio.model import shares
from rlradio.store.history import Total

WEEKS = 12


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    plays: int
    heard: float
    """The mean fraction."""


@dataclass(frozen=True, slots=True)
class Portrait:
    played: Mapping[str, float]
    """Each channel's share of the recent plays. Empty if they are too few to tell."""
    follows: Mapping[str, Mapping[str, float]]
    """For each channel, the share of what came next that each channel had."""
    weeks: Sequence[Week]
    """Oldest first, those without listening included."""


def portray(totals: Sequence[Total], today: date) -> Portrait:
    follows: dict[str, Counter[str]] = {}
    plays, heard = Counter[date](), dict[date, float]()
    for total in totals:
        plays[total.week] += total.plays
        heard[total.week] = heard.get(total.week, 0) + total.heard
        if total.after:
            follows.setdefault(total.after, Counter())[total.channel] += total.plays
    monday = today - timedelta(days=today.weekday())
    mondays = [monday - timedelta(weeks=back) for back in reversed(range(WEEKS))]
    since = today - timedelta(weeks=RECENT_WEEKS)
    return Portrait(
        played_mix(total for total in totals if total.week >= since),
        {first: shares(then) for first, then in follows.items()},
        [Week(day, plays[day], heard.get(day, 0) / max(plays[day], 1)) for day in mondays],
    )
