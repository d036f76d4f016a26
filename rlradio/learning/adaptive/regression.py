"""Bayesian linear regression with forgetting, fitted to a batch of observations at a time.

    A = k A + X'X,   b = k b + X'y,   k = 1 - rows / memory
    w = (A + P)^-1 (b + P w0)

w0 is the prior mean, and P is the noise variance over the prior variances. A batch costs little
more than one row would, which keeps the replay of a long log fast.
"""

from collections.abc import Sequence

import numpy as np

from rlradio.learning.adaptive.packing import pack, unpack
from rlradio.learning.drawing import Floats

NOISE = 0.13
"""The variance of the fraction heard around a good forecast."""


class Regression:
    """Owns the posterior of the weights: `weights` are its means, `variances` its diagonal."""

    def __init__(self, means: Sequence[float], sds: Sequence[float], memory: float) -> None:
        self._memory = memory
        self._precision = np.diag(NOISE / np.square(sds))
        self._pull = self._precision @ np.array(means)
        self._a, self._b = np.zeros_like(self._precision), np.zeros(len(means))
        self._solve()

    def learn(self, x: Floats, y: Floats, importance: Floats) -> None:
        kept, weighted = 1 - importance.sum() / self._memory, x.T * importance
        self._a = kept * self._a + weighted @ x
        self._b = kept * self._b + weighted @ y
        self._solve()

    def _solve(self) -> None:
        inverse = np.linalg.inv(self._a + self._precision)
        self.weights: Floats = inverse @ (self._b + self._pull)
        self.variances: Floats = NOISE * inverse.diagonal()

    def snapshot(self) -> list[str]:
        return [pack(self._a), pack(self._b)]

    def restore(self, snapshot: Sequence[str]) -> None:
        self._a, self._b = unpack(snapshot[0], self._a), unpack(snapshot[1], self._b)
        self._solve()
