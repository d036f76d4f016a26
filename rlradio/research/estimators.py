"""Off-policy estimates of a mean reward, from importance weights. Needs the research extra."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlradio.learning.drawing import Floats
from rlradio.research.intervals import Estimate, ratio


@dataclass(frozen=True, slots=True)
class Decisions:
    """One entry for each logged decision."""

    reward: Floats
    weight: Floats
    """The new agent's chance of the track that played, over the logged chance."""
    predicted: Floats
    """A model's reward for the track that played."""
    predicted_new: Floats
    """The model's reward, averaged over the new agent's chances."""
    group: NDArray[np.int64]
    """Numbered from 0. Decisions of different groups are taken to be independent."""

    def mean(self, values: Floats, over: Floats | None = None) -> Estimate:
        return ratio(np.bincount(self.group, values), np.bincount(self.group, over))

    @property
    def effective_size(self) -> float:
        """Kish's: the number of evenly weighted decisions that would tell as much."""
        return float(self.weight.sum() ** 2 / ((self.weight**2).sum() or 1))

    def ips(self) -> Estimate:
        """mean(w r)"""
        return self.mean(self.weight * self.reward)

    def self_normalised(self) -> Estimate:
        """sum(w r) / sum(w)"""
        return self.mean(self.weight * self.reward, self.weight)

    def doubly_robust(self, less: Floats | float = 0.0) -> Estimate:
        """mean(q(new) + w (r - q(played)))"""
        return self.mean(self.predicted_new + self.weight * (self.reward - self.predicted) - less)
