"""Pools many listeners into a prior for a newcomer, by empirical Bayes.

Each listener is learned alone. A posterior mean has moved from the prior's by the share
R = 1 - posterior variance / prior variance of the way to that listener's true value, so

    community mean = prior mean + sum of moves / (1 + sum of R)

The 1 is one more listener who agrees with the prior, which keeps a small community near it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from rlradio.learning.adaptive.agent import Adaptive, Community
from rlradio.learning.adaptive.forecast import TASTE_SD, TERMS
from rlradio.learning.agent import Candidate
from rlradio.learning.verdicts import Verdict

VERDICTS_USED = 1000
"""Of each listener, from their first: it is newcomers that the prior is for."""


def fit_community(verdicts: Iterable[Verdict]) -> Community:
    by_listener: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        by_listener[verdict.listener].append(verdict)
    means = np.array([term.mean for term in TERMS])
    prior_variances = np.square([term.sd for term in TERMS])
    moved, reliability = np.zeros(len(TERMS)), np.ones(len(TERMS))
    tastes: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 1.0])
    for own in by_listener.values():
        agent = _learned(own[:VERDICTS_USED])
        moved += agent.forecast.weights - means
        reliability += 1 - agent.forecast.variances / prior_variances
        for channel in agent.counts:
            taste, _, variance, _, _ = agent.forecast.channel(channel)
            tastes[channel][0] += taste
            tastes[channel][1] += max(0.0, 1 - variance / TASTE_SD**2)
    weights = means + moved / reliability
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
