"""Bayesian linear regression, one observation at a time, with weights that may drift."""

from collections.abc import Sequence

import numpy as np

from rlradio.learning.adaptive.packing import pack, unpack
from rlradio.learning.drawing import Floats

NOISE = 0.15
"""The variance of the amount heard around a good forecast."""
DRIFT_EVERY = 50


class Regression:
    def __init__(self, means: Sequence[float], spreads: Sequence[float], memory: float) -> None:
        """After about `memory` observations, old ones have lost most of their say."""
        self.weights = np.array(means, dtype=float)
        self.prior = np.diag(np.square(spreads))
        self.covariance = self.prior.copy()
        self.memory, self.count = memory, 0

    def learn(self, x: Floats, target: float, weight: float) -> None:
        direction = self.covariance.dot(x)
        gain = weight / (NOISE + weight * float(x.dot(direction)))
        self.weights += direction * (gain * (target - float(x.dot(self.weights))))
        self.covariance -= np.multiply.outer(direction, direction) * gain
        self.count += 1
        if self.count % DRIFT_EVERY == 0:
            self.covariance += (self.prior - self.covariance) * (DRIFT_EVERY / self.memory)

    def snapshot(self) -> list[str]:
        return [pack(self.weights), pack(self.covariance), str(self.count)]

    def restore(self, snapshot: Sequence[str]) -> None:
        self.weights = unpack(snapshot[0], self.weights)
        self.covariance = unpack(snapshot[1], self.covariance)
        self.count = int(snapshot[2])
