"""How much was heard under each of two arms. A `note` says in words what is missing, and why."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev

from rlradio.research.intervals import Estimate, around, ratio
from rlradio.research.report.pooling import Session
from rlradio.research.report.significance import (
    NO_SPREAD,
    Difference,
    Power,
    paired,
    power,
    share,
    sign_test,
    unpaired,
)

PAPER_POINTS, PAPER_MINUTES = 3.06, 12.9
FEW = 10
"""Fewer listeners or days than this cannot show whether a t-test's assumptions hold."""

Arms = tuple[str, str]
"""The baseline first."""


@dataclass(frozen=True, slots=True)
class Listened:
    """The fraction of a track heard, for the listeners who tried both arms."""

    n: int = 0
    means: dict[str, float] = field(default_factory=dict)
    sds: dict[str, float] = field(default_factory=dict)
    p: float | None = None
    points: Difference | None = None
    relative: Estimate | None = None
    """In percent of the baseline."""
    power: Power | None = None
    pairs: list[tuple[float, float]] = field(default_factory=list)
    note: str = ""


@dataclass(frozen=True, slots=True)
class Daily:
    """Minutes heard, for each day on which any listener used an arm."""

    days: dict[str, int]
    means: dict[str, float]
    sds: dict[str, float]
    p: float | None = None
    minutes: Difference | None = None
    relative: Estimate | None = None
    power: Power | None = None
    by_listener: Difference | None = None
    """Paired, since one listener's days are not independent as the paper's test takes them."""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Better:
    """Listeners by the arm under which they heard more."""

    listeners: dict[str, int]
    shares: dict[str, Estimate]
    ties: int
    p: float | None


@dataclass(frozen=True, slots=True)
class Order:
    first: dict[str, int]
    """Listeners by the arm that they began with."""
    gains: dict[str, float] = field(default_factory=dict)
    """In points, for the same groups."""
    period: Difference | None = None
    """Points gained by coming second, whichever arm does."""
    carry_over: Difference | None = None
    """Points by which those who began with the second arm heard more, over both phases."""
    adjusted: Difference | None = None
    """The gain in points, free of the period effect."""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Findings:
    listened: Listened
    daily: Daily
    better: Better
    order: Order


def findings(sessions: Sequence[Session], arms: Arms) -> Findings:
    fractions: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    began: dict[tuple[str, str], float] = {}
    for session in sessions:
        key, at = (session.listener, session.arm), session.rows[0].at
        fractions[key] += session.fractions
        began[key] = min(at, began.get(key, at))
    both = sorted({who for who, _ in began if all(fractions.get((who, arm)) for arm in arms)})
    pairs = [(fmean(fractions[who, arms[0]]), fmean(fractions[who, arms[1]])) for who in both]
    baseline_first = [began[who, arms[0]] <= began[who, arms[1]] for who in both]
    return Findings(
        _listened(pairs, arms),
        _daily(sessions, arms),
        _better(pairs, arms),
        _order(pairs, baseline_first, arms),
    )


def _listened(pairs: list[tuple[float, float]], arms: Arms) -> Listened:
    if not pairs:
        return Listened(note="No listener has tried two agents, so there is nothing to compare.")
    first, second = zip(*pairs, strict=True)
    points = paired([100 * each for each in first], [100 * each for each in second])
    note = ""
    if len(pairs) == 1:
        note = "Only one listener has tried both agents, which is too few for a test."
    elif points.p is None:
        note = "Every listener shows the very same difference, so a t-test does not apply."
    elif len(pairs) < FEW:
        note = f"Only {len(pairs)} listeners have tried both agents: too few to rely on."
    return Listened(
        n=len(pairs),
        means=dict(zip(arms, map(fmean, (first, second)), strict=True)),
        sds=dict(zip(arms, map(stdev, (first, second)), strict=True)) if len(pairs) > 1 else {},
        p=points.p,
        points=points,
        relative=ratio(second, first).times(100, -100) if any(first) else None,
        power=power(points, PAPER_POINTS, len(pairs)),
        pairs=pairs,
        note=note,
    )


def _daily(sessions: Sequence[Session], arms: Arms) -> Daily:
    diary: dict[str, defaultdict[str, Counter[int]]] = {arm: defaultdict(Counter) for arm in arms}
    for session in (each for each in sessions if each.arm in arms):
        for row in session.rows:
            diary[session.arm][session.listener][row.day] += round(1000 * row.seconds)
    own = {
        arm: {who: [ms / 60_000 for ms in days.values()] for who, days in listeners.items()}
        for arm, listeners in diary.items()
    }
    minutes = {arm: [day for days in own[arm].values() for day in days] for arm in arms if own[arm]}
    days = {arm: len(values) for arm, values in minutes.items()}
    means = {arm: fmean(values) for arm, values in minutes.items()}
    sds = {arm: stdev(values) for arm, values in minutes.items() if len(values) > 1}
    if len(minutes) < 2:
        return Daily(days, means, sds, note="It takes days of listening with each of two agents.")
    found = unpaired(*minutes.values())
    both = sorted(own[arms[0]].keys() & own[arms[1]].keys())
    note = f"One agent has only {min(days.values())} days: too few to rely on." * (
        min(days.values()) < FEW
    )
    if found.p is None:
        note = "There are too few days, or too alike, for a test."
    return Daily(
        days,
        means,
        sds,
        p=found.p,
        minutes=found,
        relative=_relative(found, *((means[arm], sds.get(arm, 0), days[arm]) for arm in arms)),
        power=power(found, PAPER_MINUTES, sum(days.values())),
        by_listener=paired(*([fmean(own[arm][w]) for w in both] for arm in arms)) if both else None,
        note=note,
    )


def _relative(found: Difference, *samples: tuple[float, float, int]) -> Estimate | None:
    """Of two independent means, each with its spread and count, by the delta method."""
    (base, base_sd, base_days), (other, other_sd, other_days) = samples
    if not base or found.degrees is None:
        return Estimate(100 * (other / base - 1)) if base else None
    error = (other_sd**2 / other_days + (other / base * base_sd) ** 2 / base_days) ** 0.5 / base
    return around(other / base - 1, error, found.degrees).times(100)


def _better(pairs: list[tuple[float, float]], arms: Arms) -> Better:
    worse = sum(first > second + NO_SPREAD for first, second in pairs)
    better = sum(second > first + NO_SPREAD for first, second in pairs)
    counts = dict(zip(arms, (worse, better), strict=True)) if pairs else {}
    shares = {arm: share(count, len(pairs)) for arm, count in counts.items()}
    return Better(counts, shares, len(pairs) - better - worse, sign_test(better, worse))


def _order(pairs: list[tuple[float, float]], baseline_first: list[bool], arms: Arms) -> Order:
    """The usual analysis of a two-period crossover, by comparing the two order groups."""
    early = [pair for pair, first in zip(pairs, baseline_first, strict=True) if first]
    late = [pair for pair, first in zip(pairs, baseline_first, strict=True) if not first]
    groups = dict(zip(arms, (early, late), strict=True)) if pairs else {}
    first = {arm: len(group) for arm, group in groups.items()}
    gains = {arm: 100 * fmean(b - a for a, b in group) for arm, group in groups.items() if group}
    if min(len(early), len(late)) < 2:
        note = "It takes two listeners in each order to tell the agents' effect from the order's."
        return Order(first, gains, note=note)
    halves = [[50 * (b - a) for a, b in group] for group in (late, early)]
    return Order(
        first,
        gains,
        period=unpaired(*halves),
        carry_over=unpaired(*([50 * (a + b) for a, b in group] for group in (early, late))),
        adjusted=unpaired([-half for half in halves[0]], halves[1]),
    )
