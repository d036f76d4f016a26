"""The figures behind the Taste page, from the log's weekly totals. No widgets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from rlradio.gui.state.channel_index import RECENT_WEEKS, ChannelEntry, played_mix
from rlradio.gui.words import percent
from rlradio.learning.agent import Appeal
from rlradio.model import shares
from rlradio.store.history import Total

WEEKS = 12
MOST_CHANNELS = 60


@dataclass(frozen=True, slots=True)
class Week:
    monday: date
    plays: int
    heard: float
    """The mean fraction."""


@dataclass(frozen=True, slots=True)
class TasteFigures:
    played: Mapping[str, float]
    """Each channel's share of the recent plays. Empty if they are too few to tell."""
    follows: Mapping[str, Mapping[str, float]]
    """For each channel, the share of what came next that each channel had."""
    weeks: Sequence[Week]
    """Oldest first, those without listening included."""


@dataclass(frozen=True, slots=True)
class ChannelTaste:
    channel: ChannelEntry
    slider: float
    played: float | None
    appeal: Appeal | None
    often_next: str
    """The channel that most often came after it, and how often."""


def channel_tastes(
    figures: TasteFigures,
    appeal: Mapping[str, Appeal],
    sliders: Mapping[str, float],
    entries: Mapping[str, ChannelEntry],
) -> list[ChannelTaste]:
    """Of the channels that are on or were played, the most played first."""
    played = figures.played

    def often_next(channel: str) -> str:
        after = {c: share for c, share in figures.follows.get(channel, {}).items() if c in entries}
        if not (after and played):
            return ""
        usual = max(after, key=after.__getitem__)
        return f"{percent(after[usual])} {entries[usual].name}"

    known = [entries[id_] for id_ in sliders.keys() | played if id_ in entries]
    known.sort(key=lambda each: (-played.get(each.id, 0), -sliders.get(each.id, 0), each.colour))
    return [
        ChannelTaste(
            entry,
            sliders.get(entry.id, 0),
            played.get(entry.id, 0) if played else None,
            appeal.get(entry.id),
            often_next(entry.id),
        )
        for entry in known[:MOST_CHANNELS]
    ]


def taste_figures(totals: Sequence[Total], today: date) -> TasteFigures:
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
    return TasteFigures(
        played_mix(total for total in totals if total.week >= since),
        {first: shares(then) for first, then in follows.items()},
        [Week(day, plays[day], heard.get(day, 0) / max(plays[day], 1)) for day in mondays],
    )
