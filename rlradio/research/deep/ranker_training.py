"""Fits the ranker to the logged verdicts themselves, by cross-entropy."""

import numpy as np

from rlradio.research.deep.fitting import Progress, cross_entropy, fit
from rlradio.research.deep.networks import Layers, Weights
from rlradio.research.deep.options import Options
from rlradio.research.deep.ranker import LIKENESSES, likeness, log_odds, new_ranker, new_scale
from rlradio.research.deep.sessions import LENGTH, Array, Sessions

MOST_EXAMPLES, MOST_CHECKS = 60_000, 4_000
DECAY = 1e-3
"""On the networks' weights. A shelf is more varied than any session, so they must generalise."""


def ranker_steps(options: Options) -> int:
    return max(1, options.steps * 2 // 5)


def learn_ranker(sessions: Sessions, options: Options, progress: Progress) -> Weights:
    rng, size = np.random.default_rng(options.seed), sessions.features.shape[1]
    scale = new_scale(sessions.features, sessions.heard[sessions.moments()])
    learning, checking = sessions.split(options.seed, 0.1)

    def loss(own: Weights, rows: Array) -> Array:
        history, track, alike, heard = rows.__array_namespace__().split(
            rows, np.cumsum([LENGTH * (size + 2), size, LIKENESSES]), axis=1
        )
        history = history.reshape(len(rows), LENGTH, -1)
        odds = log_odds(own | {"scale": scale}, history, track[:, None], alike[:, None])
        squares = sum((each**2).sum() for each in own["joint"][::2] + own["summary"][::2])
        return cross_entropy(odds, heard).mean() + DECAY * squares

    learned = fit(
        loss,
        new_ranker(rng, size),
        _examples(scale, learning.at_most(MOST_EXAMPLES, options.seed)),
        _examples(scale, checking.at_most(MOST_CHECKS, options.seed)),
        steps=ranker_steps(options),
        batch=128,
        rate=0.01,
        rng=rng,
        progress=progress,
    )
    return learned | {"scale": scale}


def _examples(scale: Layers, sessions: Sessions) -> Array:
    """One row a logged choice: the history, the track, its likeness and the verdict."""
    parts = []
    for history, track, heard in sessions.choices():
        alike = likeness(scale, history, track[:, None])[:, 0]
        parts.append(np.column_stack([history.reshape(len(track), -1), track, alike, heard]))
    return np.concatenate(parts)
