"""What all listeners together say of a channel, for the states that few of them visited.

Most slider profiles belong to one person, so a prior fitted to each profile would hand a newcomer
one stranger's luck. This is one ridge regression of the reward on the channel, the log of its
slider and its recent repeats. Every column is centred within each listener, so that a
patient listener does not make their channels look good.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlradio.learning.drawing import Floats
from rlradio.learning.starting import (
    LEAST_SHARE,
    SLIDER_PRIOR,
    USUAL_SHARES,
    Chances,
    shifted,
    smooth,
)
from rlradio.learning.state import LISTEN_LEVELS, reward
from rlradio.learning.verdicts import Verdict

RIDGE = 250.0
"""An effect counts by half once it rests on this many plays. It is high because the plays of one
listener are far from independent."""
REPEAT_KEPT = 0.7
"""How much a play still counts as a repeat, one track later."""
SLIDER_EFFECT = 0.2
"""The reward gained for each unit of log slider, where the logs say nothing."""


@dataclass(frozen=True, slots=True)
class PooledPrior:
    by_level: Sequence[Chances]
    """The chances of each listen level on an average channel, by its preference level."""
    channels: Mapping[str, float]
    """What each channel adds to the expected reward."""
    slider_effect: float
    """What each unit of log slider adds."""
    repeats: Sequence[float]
    """What playing the last channel again adds, by the last listen level."""

    def chances(self, channel: str, level: int) -> Chances:
        return shifted(self.by_level[level], self.channels.get(channel, 0.0))


def fit_prior(log: Sequence[Verdict]) -> PooledPrior:
    channels, channel = _numbered([verdict.channel for verdict in log])
    _, listener = _numbered([verdict.listener for verdict in log])
    rewards = np.array([reward(verdict.fraction) for verdict in log])
    shares = np.array([verdict.sliders.get(verdict.channel, 0) for verdict in log])
    log_slider = np.log(np.maximum(shares, LEAST_SHARE))
    last = np.array([v.recent[0][1] - 1 if v.recent else 0 for v in log])
    stayed = np.array([bool(v.recent) and v.recent[0][0] == v.channel for v in log])
    # The last two only keep out of the others that skips follow skips, and that a study may
    # explore channels at zero.
    terms = np.column_stack([log_slider, _repeats(log), stayed * last, last, shares == 0])
    effects, (extra, repeat, by_last, *_) = _ridge(
        listener, channel, terms, rewards - SLIDER_EFFECT * log_slider
    )
    slope = SLIDER_EFFECT + extra
    overall = smooth(np.bincount(rewards, minlength=LISTEN_LEVELS).tolist(), SLIDER_PRIOR[1])
    by_level = [
        shifted(overall, slope * (math.log(share) - float(log_slider.mean())))
        for share in USUAL_SHARES
    ]
    repeats = [repeat + by_last * (level - 1) for level in range(LISTEN_LEVELS)]
    return PooledPrior(by_level, dict(zip(channels, effects, strict=True)), slope, repeats)


def _repeats(log: Sequence[Verdict]) -> list[float]:
    """For each verdict, the session's earlier plays of its channel. The last track counts as 1."""
    latest: dict[tuple[str, str], tuple[int, dict[str, tuple[int, float]]]] = {}
    found = []
    for verdict in log:
        place, seen = latest.get((verdict.listener, verdict.session)) or (0, {})
        then, amount = seen.get(verdict.channel, (0, 0.0))
        found.append(amount := amount * REPEAT_KEPT ** (place - then))
        seen[verdict.channel] = place + 1, amount * REPEAT_KEPT + 1
        latest[verdict.listener, verdict.session] = place + 1, seen
    return found


def _numbered(names: Sequence[str]) -> tuple[list[str], NDArray[np.int64]]:
    numbers = {name: number for number, name in enumerate(sorted(set(names)))}
    return list(numbers), np.array([numbers[name] for name in names])


def _ridge(
    listener: NDArray[np.int64], channel: NDArray[np.int64], terms: Floats, outcome: Floats
) -> tuple[list[float], list[float]]:
    """The effect of each channel, and the weight of each term. The normal equations are summed
    from counts, since a column for each channel would take plays times channels of memory."""
    plays, count = np.bincount(listener), channel.max() + 1
    columns = np.array(
        [each - (np.bincount(listener, each) / plays)[listener] for each in (*terms.T, outcome)]
    )
    among_channels = np.diag(np.bincount(channel).astype(float))
    for own in np.split(channel[listener.argsort()], plays.cumsum()[:-1]):
        heard, times = np.unique(own, return_counts=True)
        among_channels[np.ix_(heard, heard)] -= np.outer(times, times) / len(own)
    across = np.array([np.bincount(channel, each) for each in columns])
    products = np.block([[among_channels, across.T], [across, columns @ columns.T]])[:-1]
    weights = np.linalg.solve(products[:, :-1] + RIDGE * np.eye(len(products)), products[:, -1])
    return weights[:count].tolist(), weights[count:].tolist()
