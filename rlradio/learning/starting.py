"""The starting values of `rlearning`: a smoothed model of listening, solved by policy iteration.

The paper's table is never laid out. Taking action a in state (last, before) leads to
((a, level), last), so states that the logs never visited differ at most by `last`, and they can
be solved as one. The values are exactly those of the full table, at a cost that follows the size
of the logs and not the cube of the number of channels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rlradio.errors import RadioError
from rlradio.learning.drawing import Floats
from rlradio.learning.state import LISTEN_LEVELS, Profile, Recent, advance

GAMMA = 0.8
PRIOR_WEIGHT = 3.0
"""Laplace smoothing: the prior counts as one play for each listen level."""
SLIDER_PRIOR = ((0.35, 0.10, 0.55), (0.30, 0.10, 0.60), (0.25, 0.10, 0.65), (0.20, 0.10, 0.70))
"""Chances of each listen level by preference level, assumed where no log says otherwise."""
USUAL_SHARES = (0.08, 0.25, 0.5, 0.8)
"""Of a slider at each preference level."""
LEAST_SHARE = 0.02
"""Stands in for smaller sliders, whose logarithms would outweigh all others."""
OVERALL_REWARD = 1.3
"""Assumed without a log: what the slider prior expects of a channel at a fair level."""
PAIRS_LIMIT = 10_000_000
"""Visited states times channels, under one profile. Solving takes about 150 bytes for each."""

UNVISITED = ("", -1)
"""As the older verdict of a state, it stands for any that the logs do not have."""

Chances = Sequence[float]


def smooth(counts: Sequence[float], prior: Chances) -> list[float]:
    total = sum(counts) + PRIOR_WEIGHT
    return [(n + PRIOR_WEIGHT * p) / total for n, p in zip(counts, prior, strict=True)]


def shifted(chances: Chances, gain: float) -> list[float]:
    """The same chances with `gain` more expected reward, as far as they can give it."""
    skipped, partly, mostly = chances
    moved = max(-mostly, min(skipped, gain / 2))
    return [skipped - moved, partly, mostly + moved]


@dataclass(frozen=True, slots=True)
class ListeningModel:
    """The chances of each listen level, under one preference profile."""

    profile: Profile
    by_level: Sequence[Chances]
    """The preference-only prior, by the channel's preference level."""
    by_channel: Mapping[str, Chances] = field(default_factory=dict)
    """The same prior, for each channel that the logs know."""
    counts: Mapping[Recent, Mapping[str, Sequence[float]]] = field(default_factory=dict)
    repeats: Sequence[float] = (0.0,) * LISTEN_LEVELS
    """What playing the last channel again adds to the expected reward, by its listen level."""

    def prior(self, channel: str) -> Chances:
        return self.by_channel.get(channel) or self.by_level[dict(self.profile).get(channel, 0)]

    def chances(self, recent: Recent, channel: str) -> Chances:
        prior = self.prior(channel)
        if recent and recent[0][0] == channel:
            prior = shifted(prior, self.repeats[recent[0][1]])
        counts = self.counts.get(recent, {}).get(channel)
        return smooth(counts, prior) if counts else prior


@dataclass(frozen=True, slots=True)
class StartingValues:
    model: ListeningModel
    visited: Mapping[Recent, float]
    """The optimal value of each state in the logs."""
    by_last: Mapping[Recent, float]
    """Of the other states, by their latest verdict."""
    elsewhere: float

    def state_value(self, recent: Recent) -> float:
        value = self.visited.get(recent)
        return self.by_last.get(recent[:1], self.elsewhere) if value is None else value

    def value(self, recent: Recent, channel: str) -> float:
        total = 0.0
        for level, chance in enumerate(self.model.chances(recent, channel)):
            total += chance * (level + GAMMA * self.state_value(advance(recent, channel, level)))
        return total


def unvisited(profile: Profile) -> StartingValues:
    """With no log every state is alike, and policy iteration ends at the favourite channel."""
    _, partly, mostly = SLIDER_PRIOR[max((level for _, level in profile), default=0)]
    value = (partly + 2 * mostly) / (1 - GAMMA)
    return StartingValues(ListeningModel(profile, SLIDER_PRIOR), {}, {}, value)


def solve(model: ListeningModel, channels: Sequence[str]) -> StartingValues:
    visited = list(model.counts)
    lasts = [((channel, level),) for channel in channels for level in range(LISTEN_LEVELS)]
    if (len(visited) + len(lasts)) * len(channels) > PAIRS_LIMIT:
        raise RadioError(
            f"The logs visit {len(visited):,} states over {len(channels):,} channels under one "
            f"profile, and at most {PAIRS_LIMIT:,} pairs can be solved. Train on fewer plays."
        )
    column = {channel: index for index, channel in enumerate(channels)}
    own_row = {recent: row for row, recent in enumerate(visited)}
    shared_row = {last: len(visited) + row for row, last in enumerate(lasts)}
    elsewhere = len(visited) + len(lasts)

    # Where each verdict leads, unless the state reached is a visited one.
    plain = np.full((len(channels), LISTEN_LEVELS), elsewhere, dtype=np.int32)
    for ((channel, level),), row in shared_row.items():
        plain[column[channel], level] = row
    leads = {last: plain.copy() for last in [*lasts, ()]}
    for recent, row in own_row.items():
        if recent:
            leads[recent[1:]][column[recent[0][0]], recent[0][1]] = row
    following = np.array([*(leads.get(state[:1], plain) for state in [*visited, *lasts]), plain])

    chances = np.tile([model.prior(channel) for channel in channels], (elsewhere + 1, 1, 1))
    for recent, row in chain(own_row.items(), shared_row.items()):
        counted = model.counts[recent] if row < len(visited) else ()
        for channel in (*counted, *dict(recent[:1])):
            # A shared row stands for unvisited states, so it must not take a visited one's counts.
            state = recent if row < len(visited) else (*recent, UNVISITED)
            chances[row, column[channel]] = model.chances(state, channel)

    values = policy_iteration(chances, following).tolist()
    return StartingValues(
        model,
        {recent: values[row] for recent, row in own_row.items()},
        {last: values[row] for last, row in shared_row.items()},
        values[elsewhere],
    )


def policy_iteration(chances: Floats, following: NDArray[np.int32]) -> Floats:
    """Optimal state values. Both arrays go by state, action and listen level (the reward)."""
    states, rewards = np.arange(len(chances)), chances @ np.arange(LISTEN_LEVELS)
    policy, values = rewards.argmax(axis=1), np.zeros(len(chances))
    while True:
        chosen = states, policy
        gain, odds, ahead = rewards[chosen], chances[chosen], following[chosen]
        low, high = 0.0, 1.0
        while high - low > 1e-12:
            change = gain + GAMMA * np.einsum("sl,sl->s", odds, values[ahead]) - values
            low, high = change.min(), change.max()
            values += change
        # Once all values move in step, the rest of the way is a geometric series (MacQueen, 1966).
        values += low * GAMMA / (1 - GAMMA)
        q = rewards + GAMMA * np.einsum("sal,sal->sa", chances, values[following])
        better = q.max(axis=1) > q[states, policy] + 1e-10
        if not better.any():
            return values
        policy = np.where(better, q.argmax(axis=1), policy)
