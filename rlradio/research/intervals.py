"""Means and ratios with 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

LEVEL = 0.95


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    """The ends are None where there is too little data for an interval."""

    def times(self, factor: float, plus: float = 0.0) -> "Estimate":
        if self.low is None or self.high is None:
            return Estimate(self.value * factor + plus)
        return Estimate(*(each * factor + plus for each in (self.value, self.low, self.high)))

    def __format__(self, style: str) -> str:
        if self.low is None:
            return f"{self.value:{style}}"
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


def around(value: float, error: float, degrees: float) -> Estimate:
    """Student's interval, from a standard error and its degrees of freedom."""
    from scipy.special import stdtrit  # A simulation's workers need not load it.

    reach = float(error * stdtrit(degrees, (1 + LEVEL) / 2))
    return Estimate(float(value), float(value - reach), float(value + reach))


def ratio(above: ArrayLike, below: ArrayLike) -> Estimate:
    """Sum over sum, for pairs that are independent of each other, by the delta method."""
    top, bottom = np.asarray(above, float), np.asarray(below, float)
    value, count = float(top.sum() / bottom.sum()), len(top)
    if count < 2:
        return Estimate(value)
    error = (top - value * bottom).std(ddof=1) / math.sqrt(count) / bottom.mean()
    return around(value, error, count - 1)


def mean(values: ArrayLike) -> Estimate:
    return ratio(values, np.ones_like(values))
