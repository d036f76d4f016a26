"""The paper's baseline, RLradio P: draw a channel in proportion to its slider."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlradio.learning.agent import Agent, Candidate, Choice
from rlradio.learning.drawing import draw, playable, with_exploration


class Sliders(Agent):
    name = "sliders"

    def __init__(
        self, seed: int | None = None, *, explore: float = 0.0, explore_all: bool = False
    ) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        self.explore, self.explore_all = explore, explore_all

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        offers = playable(candidates, self.sliders, unmute=self.explore_all)
        chances = with_exploration(len(candidates), offers, self.sliders, self.explore)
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
        """The baseline learns nothing."""

    def snapshot(self) -> dict[str, Any]:
        return {"sliders": dict(self._given)}

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])


def by_slider(candidate: Candidate, sliders: dict[str, float]) -> str:
    """The reason for a choice that nothing learned has decided."""
    if (share := sliders.get(candidate.channel)) is None:
        return f"Trying {candidate.label} at random."
    amount = f"{share:.0%}" if share >= 0.01 else "under 1%"
    return f"{candidate.label} is {amount} of your mix."
