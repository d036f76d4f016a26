"""Pools many listeners into a prior for a newcomer, by empirical Bayes.

Each listener is learned alone. Their posterior has moved from the prior by the part R = I - P/P0
of the way to their own truth, so the community's mean lies at (sum of moves) / (sum of R). One
more listener who agrees with the built-in prior keeps a small community from going far.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rlradio.learning.adaptive.agent import Adaptive, Community
from rlradio.learning.adaptive.belief import STEADY, TERMS
from rlradio.learning.agent import Candidate
from rlradio.learning.verdicts import Verdict

VERDICTS_USED = 1000
"""Of each listener, from their first: it is newcomers that the prior is for."""


def fit_community(verdicts: Iterable[Verdict]) -> Community:
    by_listener: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        by_listener[verdict.listener].append(verdict)
    means = np.array([term.mean for term in TERMS])
    precision = np.array([term.spread**-2 if term.spread else 0 for term in TERMS])
    moved, reach = np.zeros(len(TERMS)), np.eye(len(TERMS))
    tastes: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 1.0])
    for own in by_listener.values():
        agent = _learned(own[:VERDICTS_USED])
        belief = agent.belief
        moved += belief.weights[0] - means
        reach += np.eye(len(TERMS)) - belief.covariance[0] * precision
        for channel, column in agent.columns.items():
            taste, variance = belief.lasting(column, np.zeros(len(TERMS)))
            tastes[channel][0] += taste
            tastes[channel][1] += max(0.0, 1 - variance / STEADY.taste_spread**2)
    weights = means + np.linalg.solve(reach, moved) * (precision > 0)
    return Community(weights.tolist(), {c: total / n for c, (total, n) in sorted(tastes.items())})


def _learned(verdicts: Sequence[Verdict]) -> Adaptive:
    agent, session = Adaptive(0, without=["rlearning"]), None
    for verdict in verdicts:
        if verdict.session != session:
            session = verdict.session
            agent.begin_session(verdict.sliders)
        agent.set_sliders(verdict.sliders)
        agent.observe(
            Candidate(verdict.channel),
            verdict.fraction,
            seconds=verdict.seconds,
            interacted=verdict.interacted,
        )
    return agent
