"""Tilts the sliders toward the channels that were heard longest."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlradio.learning.agent import Agent, Appeal, Candidate, Choice
from rlradio.learning.drawing import draw, playable, with_exploration
from rlradio.learning.sliders import by_slider
from rlradio.learning.state import checked_fraction


class Adaptive(Agent):
    name = "adaptive"
    version = "0"
    chooses_tracks = True

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        self.lost: dict[str, float] = {}

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        offers = playable(candidates, self.sliders)
        weights = {
            c: self.sliders[c] * math.exp(-8 * self.freedom * self.lost.get(c, 0)) for c in offers
        }
        chances = with_exploration(len(candidates), offers, weights, 0)
        index = draw(self.rng, chances)
        return Choice(index, chances.tolist(), by_slider(candidates[index], self.sliders))

    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        lost = self.lost.get(candidate.channel, 0.0)
        self.lost[candidate.channel] = 0.8 * lost + 0.2 * (1 - checked_fraction(fraction))

    def appeal(self) -> dict[str, Appeal]:
        return {channel: Appeal(1 - lost, 0, 1) for channel, lost in self.lost.items()}

    def snapshot(self) -> dict[str, Any]:
        return {"sliders": dict(self._given), "lost": dict(self.lost)}

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])
        self.lost = dict(snapshot["lost"])
