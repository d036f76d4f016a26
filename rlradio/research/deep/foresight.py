"""How well the skips of held-out sessions are foretold, and whether sound has any part in that."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit
from scipy.stats import rankdata

from rlradio.research.deep.environment import Environment, logged_choices
from rlradio.research.deep.networks import Weights
from rlradio.research.deep.ranker import rank
from rlradio.research.deep.sessions import WINDOW, Array, Sessions

AT_ONCE = 50
"""Choices. It bounds the memory that their distances to every logged choice take."""
RESAMPLES = 100
LEAST_GAIN = 0.005
"""Of AUC. Two trainings on one log differ by about this much."""


def foresight(world: Environment, sessions: Sessions) -> dict[str, float | None]:
    """How well an environment foretells the skips of sessions that it was not built from."""
    states, actions, heard = logged_choices(world.weights, sessions)
    some = [slice(at, at + AT_ONCE) for at in range(0, len(heard), AT_ONCE)]
    chance = np.concatenate([world.neighbours.chance(states[s], actions[s])[0] for s in some])
    rows, positions = sessions.moments()
    last = sessions.heard[rows, positions - 1]
    return {
        "auc": auc(chance, heard),
        "accuracy": float(((chance > 0.5) == heard).mean()),
        "same_as_last_auc": auc(last, heard),
        "same_as_last_accuracy": float((last == heard).mean()),
    }


def ranker_forecast(ranker: Weights, sessions: Sessions) -> Array:
    odds = [rank(ranker, history, track[:, None]) for history, track, _ in sessions.choices()]
    return np.concatenate(odds)[:, 0]


def baseline_forecast(learning: Sessions, sessions: Sessions) -> Array:
    """A logistic regression on the last five verdicts, fitted by Newton's method."""

    def verdicts(part: Sessions) -> Array:
        rows, positions = part.moments()
        before = part.heard[rows[:, None], positions[:, None] - 1 - np.arange(WINDOW)]
        return np.column_stack([before, np.ones(len(rows))])

    terms, heard = verdicts(learning), learning.heard[learning.moments()]
    weights = np.zeros(WINDOW + 1)
    for _ in range(12):
        chance = expit(terms @ weights)
        curvature = (terms.T * chance * (1 - chance)) @ terms + np.eye(len(weights))
        weights += np.linalg.solve(curvature, terms.T @ (heard - chance) - weights)
    return verdicts(sessions) @ weights


def shuffled(parts: list[Sessions], seed: int) -> list[Sessions]:
    """The placebo: the same sessions, in which every track has another track's features."""
    sounds, which = np.unique(
        np.concatenate([part.features for part in parts]), axis=0, return_inverse=True
    )
    dealt = np.random.default_rng(seed).permutation(sounds)[which.ravel()]
    ends = np.cumsum([len(part.features) for part in parts])
    return [replace(p, features=f) for p, f in zip(parts, np.split(dealt, ends[:-1]), strict=True)]


def worth_of_sound(
    real: Array, placebo: Array, baseline: Array, sessions: Sessions, seed: int
) -> dict[str, Any]:
    """The AUC of three forecasts, and what the real one gains over the better of the other two.
    The standard error comes from resampling whole sessions."""
    rows, positions = sessions.moments()
    heard, rng = sessions.heard[rows, positions], np.random.default_rng(seed)
    names = sessions.names[rows]
    by_session = np.split(np.arange(len(rows)), np.flatnonzero(names[1:] != names[:-1]) + 1)

    def gain(some: Array) -> float:
        ours, *rivals = (auc(each[some], heard[some]) or 0.5 for each in (real, placebo, baseline))
        return ours - max(rivals)

    draws = rng.integers(len(by_session), size=(RESAMPLES, len(by_session)))
    error = np.std([gain(np.concatenate([by_session[n] for n in draw])) for draw in draws])
    found = gain(np.arange(len(rows)))
    return {
        "ranker_auc": auc(real, heard),
        "placebo_auc": auc(placebo, heard),
        "baseline_auc": auc(baseline, heard),
        "gain": found,
        "error": float(error),
        "helped": bool(len(by_session) > 1 and found > max(LEAST_GAIN, 2 * error)),
    }


def auc(scores: Array, heard: Array) -> float | None:
    """The chance that a track heard out scores above a skipped one. None without both kinds."""
    yes = int(heard.sum())
    if yes in (0, len(heard)):
        return None
    ranks = rankdata(scores.astype(float))
    return float((ranks[heard > 0].sum() - yes * (yes + 1) / 2) / yes / (len(heard) - yes))
