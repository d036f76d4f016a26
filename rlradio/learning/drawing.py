"""From the chances of channels to one drawn candidate."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from rlradio.errors import RadioError
from rlradio.learning.agent import Candidate

Floats = NDArray[np.float64]


def playable(
    candidates: Sequence[Candidate], sliders: Collection[str], *, unmute: bool = False
) -> dict[str, list[int]]:
    """The indices of the candidates of each channel above zero, or of all with `unmute`."""
    offers: dict[str, list[int]] = {}
    for index, candidate in enumerate(candidates):
        if unmute or candidate.channel in sliders:
            offers.setdefault(candidate.channel, []).append(index)
    if not any(channel in sliders for channel in offers):
        raise RadioError("No channel with its slider above zero has a track to play.")
    return offers


def draw(rng: np.random.Generator, chances: Floats) -> int:
    """An index, by its chance. One with no chance is never drawn."""
    edges = chances.cumsum()
    return int(edges.searchsorted(rng.random() * edges[-1], side="right"))


def with_exploration(
    count: int, offers: Mapping[str, list[int]], weights: Mapping[str, float], epsilon: float
) -> Floats:
    """Chances for the first track of each channel: by weight, but evenly with chance epsilon."""
    chances = np.zeros(count)
    total = sum(weights.get(channel, 0.0) for channel in offers)
    for channel, indices in offers.items():
        wanted = weights.get(channel, 0.0) / total
        chances[indices[0]] = (1 - epsilon) * wanted + epsilon / len(offers)
    return chances
