"""Off-policy estimates of a mean reward, from importance weights. Needs the research extra.

    IPS               mean(w r)
    self-normalised   sum(w r) / sum(w)
    doubly robust     mean(q(new) + w (r - q(played)))

r is the reward, w the new agent's chance of what played over the logged chance, and q a model's
reward: for what played, and averaged over the new agent's chances.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rlradio.research.intervals import Estimate, ratio


@dataclass(slots=True)
class Totals:
    """Sums over the decisions of one group. Groups are taken to be independent."""

    decisions: int = 0
    reward: float = 0.0
    weight: float = 0.0
    squared_weight: float = 0.0
    weighted_reward: float = 0.0
    doubly_robust: float = 0.0

    def add(self, reward: float, weight: float, q_played: float, q_new: float) -> None:
        self.decisions += 1
        self.reward += reward
        self.weight += weight
        self.squared_weight += weight * weight
        self.weighted_reward += weight * reward
        self.doubly_robust += q_new + weight * (reward - q_played)


class Estimates:
    def __init__(self, groups: Sequence[Totals]) -> None:
        count, reward, weight, squared, weighted, robust = (
            np.array([getattr(group, name) for group in groups]) for name in Totals.__slots__
        )
        self.decisions = int(count.sum())
        self.effective_size = float(weight.sum() ** 2 / (squared.sum() or 1))
        """Kish's: the number of evenly weighted decisions that would tell as much."""
        self.mean_weight = ratio(weight, count)
        self.logged = ratio(reward, count)
        self.ips = ratio(weighted, count)
        self.self_normalised = ratio(weighted, weight) if weight.any() else Estimate(0.0)
        self.doubly_robust = ratio(robust, count)
        self.gain = ratio(robust - reward, count)
