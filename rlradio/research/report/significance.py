"""The tests of a report. Each gives None, never NaN, for what the data cannot show."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from rlradio.research.intervals import LEVEL, Estimate, around, mean

ALPHA = 1 - LEVEL
WANTED_POWER = 0.8
MOST_NEEDED = 1_000_000
NO_SPREAD = 1e-12
"""Differences that vary by less than this differ only by rounding."""


@dataclass(frozen=True, slots=True)
class Difference:
    """The second sample less the first, by a two-sided t-test."""

    gain: Estimate
    t: float | None = None
    degrees: float | None = None
    p: float | None = None
    error: float | None = None
    effect_size: Estimate | None = None
    """Cohen's: d_z for pairs, d otherwise."""


def paired(first: ArrayLike, second: ArrayLike) -> Difference:
    """At least one pair."""
    gains = np.asarray(second, float) - np.asarray(first, float)
    count = len(gains)
    if count < 2 or (spread := float(gains.std(ddof=1))) < NO_SPREAD:
        return Difference(Estimate(float(gains.mean())))
    test, size = stats.ttest_rel(second, first), float(gains.mean()) / spread
    effect = around(size, math.sqrt((1 + size**2 / 2) / count), math.inf)
    error = spread / math.sqrt(count)
    return Difference(
        mean(gains), float(test.statistic), count - 1, float(test.pvalue), error, effect
    )


def unpaired(first: ArrayLike, second: ArrayLike) -> Difference:
    """Welch's test, which does not take the spreads to be equal. At least one value in each."""
    samples = [np.asarray(each, float) for each in (second, first)]
    gain, counts = float(samples[0].mean() - samples[1].mean()), np.array([*map(len, samples)])
    if (
        counts.min() < 2
        or (spreads := np.array([s.std(ddof=1) for s in samples])).max() < NO_SPREAD
    ):
        return Difference(Estimate(gain))
    test = stats.ttest_ind_from_stats(gain, spreads[0], counts[0], 0, spreads[1], counts[1], False)
    parts = spreads**2 / counts
    error, degrees = (
        math.sqrt(parts.sum()),
        float(parts.sum() ** 2 / (parts**2 / (counts - 1)).sum()),
    )
    size = gain / math.sqrt(np.average(spreads**2, weights=counts - 1))
    effect = around(size, math.sqrt((1 / counts).sum() + size**2 / 2 / counts.sum()), math.inf)
    return Difference(
        around(gain, error, degrees),
        float(test.statistic),
        degrees,
        float(test.pvalue),
        error,
        effect,
    )


@dataclass(frozen=True, slots=True)
class Power:
    """For a gain named beforehand: the power for the gain that was found only restates p."""

    for_gain: float
    power: float
    detectable: float
    """The gain that would be found 80% of the time."""
    needed: int | None
    """The sample that would find `for_gain` 80% of the time."""


def power(found: Difference, gain: float, count: int) -> Power | None:
    """With the spread that was found in a sample of `count`."""
    if found.error is None or found.degrees is None:
        return None
    error, degrees = found.error, found.degrees

    def chance(gain: float, size: int = count) -> float:
        free = max(degrees + (size - count) * (degrees + 1) / count, 1)
        shift, edge = gain / error * math.sqrt(size / count), stats.t.ppf(1 - ALPHA / 2, free)
        return float(stats.nct.sf(edge, free, [min(shift, 100), -min(shift, 100)]).sum())

    needed = bisect_left(range(MOST_NEEDED), WANTED_POWER, 2, key=lambda size: chance(gain, size))
    step = error / 1000
    detectable = step * bisect_left(range(100_000), WANTED_POWER, key=lambda n: chance(n * step))
    return Power(gain, chance(gain), detectable, needed if needed < MOST_NEEDED else None)


def share(part: int, whole: int) -> Estimate:
    """With Wilson's interval."""
    interval = stats.binomtest(part, whole).proportion_ci(LEVEL, "wilson")
    return Estimate(part / whole, float(interval.low), float(interval.high))


def sign_test(better: int, worse: int) -> float | None:
    return float(stats.binomtest(better, better + worse).pvalue) if better + worse else None


def signed_ranks(gains: Sequence[int]) -> tuple[float | None, float | None]:
    """Wilcoxon's p, with ties at zero dropped, and the rank-biserial correlation."""
    changed = np.array([gain for gain in gains if gain])
    if not len(changed) or len(gains) < 2:
        return None, None
    ranks = stats.rankdata(np.abs(changed))
    return float(stats.wilcoxon(gains).pvalue), float(ranks @ np.sign(changed) / ranks.sum())


def holm(values: Sequence[float | None]) -> list[float | None]:
    """Each p corrected for there being several tests."""
    ordered = sorted(p for p in values if p is not None)
    scaled = np.maximum.accumulate([p * (len(ordered) - n) for n, p in enumerate(ordered)])
    return [None if p is None else min(1.0, float(scaled[ordered.index(p)])) for p in values]
