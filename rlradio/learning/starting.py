"""The starting values of `rlearning`: a smoothed model of listening, solved by policy iteration.

The paper's table is never laid out. Taking action a in state (last, before) leads to
((a, level), last), so states that the logs never visited differ at most by `last`, and they can
be solved as one. The values are exactly those of the full table, at a cost that follows the size
of the logs and not the cube of the number of channels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
OVERALL_REWARD = 1.3
"""Assumed without a log: what the slider prior expects of a channel at a fair level."""
PAIRS_LIMIT = 10_000_000
"""Visited states times channels, under one profile. Solving takes about 150 bytes for each."""

Chances = Sequence[float]


def smooth(counts: Sequence[float], prior: Chances) -> list[float]:
    total = sum(counts) + PRIOR_WEIGHT
    return [(n + PRIOR_WEIGHT * p) / total for n, p in zip(counts, prior, strict=True)]


@dataclass(frozen=True, slots=True)
class ListeningModel:
    """The chances of each listen level, under one preference profile."""

    profile: Profile
    by_level: Sequence[Chances]
    """The preference-only prior, by the channel's preference level."""
    by_channel: Mapping[str, Chances] = field(default_factory=dict)
    """The same prior, sharpened for the channels that were heard under this profile."""
    counts: Mapping[Recent, Mapping[str, Sequence[float]]] = field(default_factory=dict)

    def prior(self, channel: str) -> Chances:
        return self.by_channel.get(channel) or self.by_level[dict(self.profile).get(channel, 0)]

    def chances(self, recent: Recent, channel: str) -> Chances:
        counts = self.counts.get(recent, {}).get(channel)
        return smooth(counts, self.prior(channel)) if counts else self.prior(channel)


@dataclass(frozen=True, slots=True)
class StartingValues:
    model: ListeningModel
    visited: Mapping[Recent, float]
    """The optimal value of each state in the logs."""
    by_last: Mapping[Recent, float]
    """Of the other states, by their latest verdict, where a visited state can follow."""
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
    if len(visited) * len(channels) > PAIRS_LIMIT:
        raise RadioError(
            f"The logs visit {len(visited):,} states over {len(channels):,} channels under one "
            f"profile, and at most {PAIRS_LIMIT:,} pairs can be solved. Train on fewer plays."
        )
    lasts = list(dict.fromkeys(recent[1:] for recent in visited if recent[1:]))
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
    for recent, row in own_row.items():
        for channel in model.counts[recent]:
            chances[row, column[channel]] = model.chances(recent, channel)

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
        gain, odds, ahead = (each[states, policy] for each in (rewards, chances, following))
        change = 1.0
        while change > 1e-12:
            evaluated = gain + GAMMA * (odds * values[ahead]).sum(axis=1)
            change, values = np.abs(evaluated - values).max(), evaluated
        q = rewards + GAMMA * np.einsum("sal,sal->sa", chances, values[following])
        better = q.max(axis=1) > q[states, policy] + 1e-10
        if not better.any():
            return values
        policy = np.where(better, q.argmax(axis=1), policy)
