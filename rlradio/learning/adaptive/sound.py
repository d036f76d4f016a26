"""What the sound of a track says of it, trusted only as far as it has been right.

    lift = trust * w . [z, z^2 - 1]

z is the track's features, standardised; the squares find a liking for the middle. Each batch of
plays is predicted before it is learned from. `trust` is the slope of the surprises on those
predictions, and is zero until that slope is two standard errors above zero.
"""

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

PRIOR_SDS = [0.05] * FEATURE_COUNT + [0.02] * FEATURE_COUNT
LIFE = 500
"""The measured plays over which the scales, and the record of being right, are averaged."""
FIRST_BATCH, LARGEST_BATCH = 8, 100
SOME_TRUST, FULL_TRUST = 2.0, 3.0
"""In standard errors."""


def measured(features: Features) -> bool:
    return features is not None and len(features) == FEATURE_COUNT and math.isfinite(sum(features))


class SoundModel:
    """Owns the regression on sound, and the record of its predictions."""

    def __init__(self) -> None:
        self._regression = Regression([0.0] * len(PRIOR_SDS), PRIOR_SDS, memory=20 * LIFE)
        self._mean, self._variance = np.full(FEATURE_COUNT, 0.5), np.full(FEATURE_COUNT, 0.04)
        self._plays = 0
        self._batch: list[float] = []
        """For each play, its features, its surprise and its weight."""
        self._sums = [0.0, 0.0, 0.0]
        """With p a prediction and y its surprise: the sums of p y, p^2 and (p y)^2."""

    @property
    def trust(self) -> float:
        py, pp, py_squared = self._sums
        if py <= 0 or not pp or not py_squared:
            return 0.0
        significance = (py / math.sqrt(py_squared) - SOME_TRUST) / (FULL_TRUST - SOME_TRUST)
        return min(1.0, max(0.0, significance)) * min(1.5, py / pp)

    def lifts(self, features: Sequence[Features]) -> list[float]:
        lifts = [0.0] * len(features)
        if trust := self.trust:
            rows = [row for row, each in enumerate(features) if measured(each)]
            values = np.fromiter(chain.from_iterable(features[row] or () for row in rows), float)
            predictions = self._predict(values.reshape(-1, FEATURE_COUNT)).tolist()
            for row, prediction in zip(rows, predictions, strict=True):
                lifts[row] = trust * prediction
        return lifts

    def _terms(self, features: Floats) -> Floats:
        z = ((features - self._mean) / np.sqrt(self._variance + 1e-4)).clip(-3, 3)
        return np.concatenate([z, z * z - 1], axis=1)

    def _predict(self, features: Floats) -> Floats:
        # A taste rests on a few features, so weights that are lost in their noise are damped.
        w = self._regression.weights
        predictions: Floats = self._terms(features) @ (w**3 / (w * w + self._regression.variances))
        return predictions

    def learn(self, features: Sequence[float], surprise: float, weight: float) -> None:
        self._batch += (*features, surprise, weight)
        # Batches grow with the plays, since each play then changes the weights less.
        size = min(FIRST_BATCH + self._plays // 16, LARGEST_BATCH)
        if len(self._batch) >= size * (FEATURE_COUNT + 2):
            rows, self._batch = np.array(self._batch).reshape(size, -1), []
            self._fit(rows[:, :-2], rows[:, -2], rows[:, -1])

    def _fit(self, features: Floats, surprises: Floats, weights: Floats) -> None:
        p, kept = self._predict(features), math.exp(-weights.sum() / LIFE)
        products = weights * p * surprises
        py, pp, py_squared = self._sums
        self._sums = [
            kept * py + float(products.sum()),
            kept * pp + float(weights @ (p * p)),
            kept * kept * py_squared + float(products @ products),
        ]
        self._plays += len(features)
        step = len(features) / min(self._plays, LIFE)
        self._mean += step * (features.mean(axis=0) - self._mean)
        self._variance += step * (np.square(features - self._mean).mean(axis=0) - self._variance)
        self._regression.learn(self._terms(features), surprises, weights)

    def snapshot(self) -> dict[str, Any]:
        return {
            "regression": self._regression.snapshot(),
            "scales": [pack(self._mean), pack(self._variance)],
            "plays": self._plays,
            "batch": list(self._batch),
            "sums": list(self._sums),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self._regression.restore(snapshot["regression"])
        self._mean, self._variance = (unpack(text, self._mean) for text in snapshot["scales"])
        self._plays = snapshot["plays"]
        self._batch, self._sums = list(snapshot["batch"]), list(snapshot["sums"])
