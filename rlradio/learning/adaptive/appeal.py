"""How much of a track the listener hears on each channel or station, with a 90% interval.

The forecast is built for choosing, and its priors suit an ordinary listener. This estimate is
shown to people, so it is made from the fractions heard alone, by a hierarchical model:

    logit(p) ~ Normal(mu + offset, tau^2)    for each member of a group
    likelihood of p = (p^h (1 - p)^(n - h))^(1 / phi)

n is a member's effective number of plays, h the sum of their fractions, and phi the dispersion of
a fraction relative to a coin's (quasi-binomial). The group's mu and tau are unknown too, and the
posterior is summed on a grid.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from rlradio.learning.agent import Appeal
from rlradio.learning.drawing import Floats

CORRELATION = 0.08
"""Between plays in one block, which share a mood. m of them count as m / (1 + this (m - 1))."""
BLOCK, LONG_BLOCK = 20, 80
"""A block ends with its session, or at the first touch after BLOCK plays. One that passes
LONG_BLOCK has probably played to an empty room, and counts the less the longer it is."""
LIFE = 300
"""The effective plays of a member over which its older ones fade by a factor of e."""
USUAL_DISPERSION, DISPERSION_WEIGHT = 0.8, 0.25
"""The prior of phi, and its weight. A play that has an even chance of being heard weighs 0.25."""
MU_MEAN, MU_SD = 0.5, 2.0
TAUS = np.array([0.15, 0.35, 0.7, 1.1, 1.7])
MUS, LOG_ODDS = np.linspace(-7, 7, 71), np.linspace(-8, 8, 321)

Sums = Sequence[float]
"""Of a member's plays: their number, their fractions, and the squares of their fractions."""


class Tally:
    """Owns the sums of the fractions heard, for each channel or for each station."""

    def __init__(self) -> None:
        self._closed: dict[str, Sums] = {}
        self._block: dict[str, Sums] = {}
        self._block_plays = 0

    def add(self, member: str, heard: float, touched: bool) -> None:
        plays, total, squares = self._block.get(member, (0, 0, 0))
        self._block[member] = plays + 1, total + heard, squares + heard * heard
        self._block_plays += 1
        if touched and self._block_plays >= BLOCK:
            self.end_block()

    def end_block(self) -> None:
        self._closed.update({member: self.sums(member) for member in self._block})
        self._block, self._block_plays = {}, 0

    def sums(self, member: str) -> Sums:
        plays, total, squares = self._closed.get(member, (0, 0, 0))
        more_plays, more_total, more_squares = self._block.get(member, (0, 0, 0))
        weight = 1 / (1 + CORRELATION * (more_plays - 1))
        weight *= LONG_BLOCK / max(LONG_BLOCK, self._block_plays)
        kept = math.exp(-weight * more_plays / LIFE)
        return (
            kept * plays + weight * more_plays,
            kept * total + weight * more_total,
            kept * squares + weight * more_squares,
        )

    def snapshot(self) -> list[Any]:
        tables = ({k: list(sums) for k, sums in t.items()} for t in (self._closed, self._block))
        return [*tables, self._block_plays]

    def restore(self, snapshot: Sequence[Any]) -> None:
        closed, block, self._block_plays = snapshot
        self._closed, self._block = dict(closed), dict(block)


def estimate(
    tally: Tally, group: Sequence[str], offsets: Mapping[str, float] | None = None
) -> dict[str, Appeal]:
    """`offsets` say how each member is expected to differ from the rest, in log-odds."""
    if not group:
        return {}
    n, h, squares = np.array([tally.sums(member) for member in group], dtype=float).T
    shifts = np.array([(offsets or {}).get(member, 0.0) for member in group])
    odds = (LOG_ODDS + shifts[:, None]).clip(-20, 20)
    p = 1 / (1 + np.exp(-odds))
    log_likelihood = (h[:, None] * odds + n[:, None] * np.log1p(-p)) / _dispersion(n, h, squares)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))

    given_group, log_prior = _priors()
    log_evidence = np.log(likelihood @ given_group.T + 1e-300)
    others = log_prior + log_evidence.sum(axis=0) - log_evidence
    posterior = likelihood * (np.exp(others - others.max(axis=1, keepdims=True)) @ given_group)
    posterior /= posterior.sum(axis=1, keepdims=True)
    return {member: _summary(p[row], posterior[row]) for row, member in enumerate(group)}


def _dispersion(n: Floats, h: Floats, squares: Floats) -> float:
    """The variance of the fractions within members, over what coin tosses would have."""
    means = h / np.maximum(n, 1e-9)
    seen, coins = (squares - h * means).sum(), (h * (1 - means)).sum()
    return max(
        0.02, float((seen + DISPERSION_WEIGHT * USUAL_DISPERSION) / (coins + DISPERSION_WEIGHT))
    )


@cache
def _priors() -> tuple[Floats, Floats]:
    """For each pair of tau and mu: the chance of each of `LOG_ODDS`, and the pair's log prior."""
    taus, mus = np.repeat(TAUS, len(MUS)), np.tile(MUS, len(TAUS))
    # Clipping keeps out subnormal numbers, which are slow to multiply.
    density = np.exp(-np.square((LOG_ODDS - mus[:, None]) / taus[:, None]).clip(max=200) / 2)
    return density / density.sum(axis=1, keepdims=True), -np.square((mus - MU_MEAN) / MU_SD) / 2


def _summary(p: Floats, posterior: Floats) -> Appeal:
    low, high = np.interp((0.05, 0.95), posterior.cumsum() - posterior / 2, p).tolist()
    # Log-odds never reach 0 or 1, but someone who never skips does.
    return Appeal(float(p @ posterior), low * (low > 0.005), high if high < 0.995 else 1.0)
