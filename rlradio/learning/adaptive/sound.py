"""What the sound of a track says of its chances, trusted as far as it has been right."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from rlradio.learning.adaptive.packing import pack, unpack
from rlradio.learning.adaptive.regression import Regression
from rlradio.learning.drawing import Floats
from rlradio.model import FEATURE_COUNT

Features = tuple[float, ...] | None

SPREADS = [0.05] * FEATURE_COUNT + [0.02] * FEATURE_COUNT
"""Of the weights of each feature and of its square, which finds a liking for the middle."""
LIFE = 500
"""In measured plays, of the scales and of the record of being right."""
DOUBTED, BELIEVED = 2.0, 3.0
"""Standard errors by which the predictions must beat chance for any trust, and for full."""


def measured(features: Features) -> bool:
    return features is not None and len(features) == FEATURE_COUNT and math.isfinite(sum(features))


class Sound:
    def __init__(self) -> None:
        self.regression = Regression([0.0] * len(SPREADS), SPREADS, memory=20 * LIFE)
        self.mean, self.variance = np.full(FEATURE_COUNT, 0.5), np.full(FEATURE_COUNT, 0.04)
        self.agreement = self.boldness = self.noise = 0.0
        """Sums over predictions made before the outcome: times it, squared, and both squared."""

    @property
    def trust(self) -> float:
        if self.agreement <= 0 or not self.noise or not self.boldness:
            return 0.0
        belief = (self.agreement / math.sqrt(self.noise) - DOUBTED) / (BELIEVED - DOUBTED)
        return min(1.0, max(0.0, belief)) * min(1.5, self.agreement / self.boldness)

    def _terms(self, features: Floats) -> Floats:
        scaled = (features - self.mean) / np.sqrt(self.variance + 1e-4)
        scaled = np.minimum(np.maximum(scaled, -3.0), 3.0)
        return np.concatenate([scaled, scaled * scaled - 1], axis=-1)

    def _clear_weights(self) -> Floats:
        """A taste rests on a few features, so weights that are lost in their noise are damped."""
        weights = self.regression.weights
        squared = weights * weights
        clear: Floats = weights * squared / (squared + self.regression.covariance.diagonal())
        return clear

    def lifts(self, features: Sequence[Features]) -> Floats:
        lifts = np.zeros(len(features))
        if trust := self.trust:
            rows = [row for row, each in enumerate(features) if measured(each)]
            values = np.fromiter(chain.from_iterable(features[row] or () for row in rows), float)
            terms = self._terms(values.reshape(-1, FEATURE_COUNT))
            lifts[rows] = trust * (terms @ self._clear_weights())
        return lifts

    def predict(self, features: Features) -> tuple[Floats, float]:
        """The terms of one measured track, and its lift before any doubt."""
        terms = self._terms(np.array(features))
        return terms, float(terms.dot(self._clear_weights()))

    def learn(
        self, features: Features, prediction: tuple[Floats, float], surprise: float, weight: float
    ) -> None:
        terms, predicted = prediction
        kept, right = 1 - weight / LIFE, weight * predicted * surprise
        self.agreement = kept * self.agreement + right
        self.boldness = kept * self.boldness + weight * predicted**2
        self.noise = kept**2 * self.noise + right**2
        if self.regression.count:  # the first track only says where the middle is
            self.regression.learn(terms, surprise, weight)
        else:
            self.regression.count = 1
        seen = min(self.regression.count, LIFE)
        offset = np.array(features) - self.mean
        self.mean += offset / seen
        self.variance += (offset * offset * (1 - 1 / seen) - self.variance) / (seen + 2)

    def snapshot(self) -> dict[str, Any]:
        return {
            "regression": self.regression.snapshot(),
            "scales": [pack(self.mean), pack(self.variance)],
            "record": [self.agreement, self.boldness, self.noise],
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.regression.restore(snapshot["regression"])
        self.mean, self.variance = (unpack(text, self.mean) for text in snapshot["scales"])
        self.agreement, self.boldness, self.noise = snapshot["record"]
