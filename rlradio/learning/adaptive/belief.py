"""What is believed of a listener's channels.

    log-odds of hearing a track = weights . situation + taste[channel] + mood[channel]

The posterior is Gaussian, updated by moment matching. A verdict touches one channel, so channels
are independent given the weights. Each therefore keeps its taste and mood as a linear function of
the weights (`links`) and a 2 x 2 covariance, which is the full joint posterior at a cost that is
linear in the number of channels.

Three such filters run side by side, one for each `Temper`, and are believed as far as they have
lately predicted the listener.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from rlradio.learning.adaptive.packing import pack, unpack
from rlradio.learning.agent import Appeal
from rlradio.learning.drawing import Floats


class Term(NamedTuple):
    """A column of the situation, the part of the model it belongs to, and its weight's prior."""

    name: str
    part: str
    mean: float
    spread: float


TERMS = (
    Term("known", "", 1.0, 0.0),  # what needs no learning; in `links`, the constant
    Term("patience", "", 0.5, 1.1),
    Term("slider", "slider prior", 0.7, 0.4),
    Term("just heard", "boredom", -1.0, 2.0),
    Term("lately heard", "boredom", -1.0, 1.2),
    Term("stay after hearing", "staying", 0.55, 0.75),
    Term("stay after skipping", "staying", -0.9, 0.55),
    Term("go back", "staying", 0.0, 0.2),
    Term("one skip", "streaks", -0.6, 0.4),
    Term("two skips", "streaks", -0.3, 0.4),
    Term("form", "streaks", 0.3, 0.6),
)


@dataclass(frozen=True, slots=True)
class Temper:
    """One guess at how a listener changes. Spreads are in log-odds and lives in verdicts."""

    chance: float
    taste_spread: float
    taste_life: float
    mood_spread: float
    mood_life: float
    mood_overnight: float
    learns_weights: bool = True


STEADY = Temper(0.55, 0.9, 2000, 0.4, 100, 0.1)
MOODY = Temper(0.35, 0.8, 500, 1.35, 55, 0.05)
STRANGER = Temper(0.1, 0.1, 500, 1.8, 10, 0.5, learns_weights=False)
"""Someone else is in the room, or a taste has turned: only the last few tracks count."""
SWITCHING = 0.015
"""The chance at each verdict that the temper is drawn anew."""
SWITCHING_OVERNIGHT = 0.05
DRIFT_OVERNIGHT = 0.005
LOGISTIC = math.pi / 8
"""Averaging a logistic over a Gaussian of variance v divides its log-odds by sqrt(1 + this v)."""
Z90 = 1.645


@dataclass(frozen=True, slots=True)
class Outlook:
    """For each of some channels. The last three are in log-odds."""

    hopeful: Floats
    """The amount expected to be heard, with the benefit of the doubt."""
    taste: Floats
    mood: Floats
    doubt: Floats


class Belief:
    def __init__(self, means: Sequence[float] = (), without: Collection[str] = ()) -> None:
        tempers = [STEADY, MOODY] if "change" in without else [STEADY, MOODY, STRANGER]
        if "taste" in without:
            tempers = [replace(temper, taste_spread=0) for temper in tempers]
        if "mood" in without:
            tempers = [replace(temper, mood_spread=0) for temper in tempers]
        total = sum(temper.chance for temper in tempers)
        self.chances = [temper.chance / total for temper in tempers]
        self.trust = list(self.chances)

        used = np.array([term.part not in without for term in TERMS])
        self.weights = np.tile(used * (means or [t.mean for t in TERMS]), (len(tempers), 1))
        prior = np.diag(used * [term.spread**2 for term in TERMS])
        self.prior = np.array([prior * temper.learns_weights for temper in tempers])
        self.covariance = self.prior.copy()

        # Channels lie along the last axis. Column 0 stands for every channel not yet heard.
        self.links = np.zeros((len(tempers), 2, len(TERMS), 1))
        self.settled = np.zeros((len(tempers), 2, 2, 1))
        """How far the covariance of taste and mood has shrunk from its prior."""
        self.variances = [(t.taste_spread**2, t.mood_spread**2) for t in tempers]
        self.fading = np.array([[-1 / t.taste_life, -1 / t.mood_life] for t in tempers])
        self.each_verdict = _decay(np.exp(self.fading))
        self.overnight = _decay(np.array([[1, t.mood_overnight] for t in tempers]))

    def add_channel(self) -> None:
        self.links = np.concatenate([self.links, self.links[..., :1]], axis=-1)
        self.settled = np.concatenate([self.settled, self.settled[..., :1]], axis=-1)

    def learn(self, column: int, situation: Floats, heard: float, weight: float) -> float:
        """Take in a verdict, and return the amount that had been expected."""
        links, settled = self.links[..., column], self.settled[..., column]
        loading = links[:, 0] + links[:, 1] + situation
        direction = (self.covariance @ loading[:, :, None])[:, :, 0]
        means = np.vecdot(loading, self.weights).tolist()
        shared = np.vecdot(loading, direction).tolist()

        expected, steps = 0.0, []
        for index, ((tt, tm), (_, mm)) in enumerate(settled.tolist()):
            taste_variance, mood_variance = self.variances[index]
            taste, mood = taste_variance - tt - tm, mood_variance - mm - tm
            scale = math.sqrt(1 + LOGISTIC * (shared[index] + taste + mood))
            chance = 0.5 + 0.4999 * math.tanh(means[index] / scale / 2)
            slope = weight * (heard - chance) / scale
            curve = weight * chance * (1 - chance) / scale**2
            # The same evidence as seen by the channel alone, with the weights held fixed.
            alone = 1 / (1 - curve * shared[index])
            pull = alone * (slope + curve * means[index])
            steps.append((slope, curve, alone * curve, pull, taste, mood))
            expected += self.trust[index] * chance
            self.trust[index] *= (chance**heard * (1 - chance) ** (1 - heard)) ** weight
        self._redraw_temper(weight * SWITCHING)

        step = np.array(steps)
        own, own_curve = step[:, 4:, None], step[:, 2:3]
        self.weights += direction * step[:, :1]
        self.covariance -= direction[:, :, None] * direction[:, None] * step[:, 1:2, None]
        loading *= own_curve
        loading[:, 0] -= step[:, 3]
        links -= own * loading[:, None]
        settled += own * (step[:, 4:] * own_curve)[:, None]
        self._fade(self.each_verdict if weight == 1 else _decay(np.exp(weight * self.fading)))
        return expected

    def sleep(self) -> None:
        """A session has ended, and most of its mood with it."""
        self._fade(self.overnight)
        self._redraw_temper(SWITCHING_OVERNIGHT)
        self.covariance += DRIFT_OVERNIGHT * (self.prior - self.covariance)
        for array in (self.links, self.settled):
            array[np.abs(array) < 1e-30] = 0  # subnormal numbers are slow to multiply

    def _fade(self, decay: tuple[Floats, Floats]) -> None:
        self.links *= decay[0]
        self.settled *= decay[1]

    def _redraw_temper(self, chance: float) -> None:
        kept = (1 - chance) / sum(self.trust)
        self.trust = [kept * t + chance * c for t, c in zip(self.trust, self.chances, strict=True)]

    def outlook(self, columns: Sequence[int], situations: Floats, optimism: float) -> Outlook:
        """`situations` goes by term, then channel. Optimism is in standard deviations."""
        own = (self.weights[:, None, None] @ self.links)[:, :, 0].take(columns, axis=-1)
        settled = self.settled.sum(axis=(1, 2)).take(columns, axis=-1)
        variance = np.maximum(np.sum(self.variances, axis=1)[:, None] - settled, 0)
        doubt = optimism * np.sqrt(variance)
        odds = self.weights @ situations + own[:, 0] + own[:, 1] + doubt
        trust = np.array(self.trust)
        hopeful = _logistic(odds / np.sqrt(1 + LOGISTIC * variance))
        return Outlook(trust @ hopeful, trust @ own[:, 0], trust @ own[:, 1], trust @ doubt)

    def mean_weights(self) -> Floats:
        return np.asarray(np.dot(self.trust, self.weights))

    def lasting(self, column: int, situation: Floats) -> tuple[float, float]:
        """Mean and variance of the log-odds with mood left out, by the steady temper."""
        loading = self.links[0, 0, :, column] + situation
        own = self.variances[0][0] - self.settled[0, 0, 0, column]
        return float(loading @ self.weights[0]), float(loading @ self.covariance[0] @ loading + own)

    def appeal(self, column: int, situation: Floats) -> Appeal:
        mean, variance = self.lasting(column, situation)
        reach = Z90 * math.sqrt(max(variance, 0))
        return Appeal(*_logistic(mean + np.array([0, -reach, reach])).tolist())

    def snapshot(self) -> dict[str, Any]:
        arrays = (self.weights, self.covariance, self.links, self.settled)
        return {"trust": list(self.trust), "arrays": [pack(array) for array in arrays]}

    def restore(self, snapshot: dict[str, Any]) -> None:
        weights, covariance, links, settled = snapshot["arrays"]
        self.trust = [float(trust) for trust in snapshot["trust"]]
        self.weights = unpack(weights, self.weights)
        self.covariance = unpack(covariance, self.covariance)
        self.links = unpack(links, self.links, (*self.links.shape[:-1], -1))
        self.settled = unpack(settled, self.settled, (*self.settled.shape[:-1], -1))


def _decay(kept: Floats) -> tuple[Floats, Floats]:
    """Factors for `links` and `settled`, from the share of taste and of mood that is kept."""
    return kept[:, :, None, None], (kept[:, :, None] * kept[:, None])[..., None]


def _logistic(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)
