"""Invented sound features for simulated tracks, alike within a channel and within an artist."""

import zlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rlradio.learning.drawing import Floats
from rlradio.model import FEATURE_COUNT
from rlradio.research.simulation.population import ARTISTS

TRAITS = 3
"""Hidden numbers, each standard normal, by which the tracks of one artist differ."""

_LEVELS = np.arange(1001) / 1000
"""Features are added up in thousandths, and looked up here."""
_BY_TRAIT = np.random.default_rng(0).normal(0, 50, (TRAITS, FEATURE_COUNT))


def variations(rng: np.random.Generator, ear: Floats) -> Iterator[tuple[NDArray[np.int64], float]]:
    """For each new track, how it differs from its artist's usual sound, and what that is worth to
    a listener whose taste in each trait is `ear`."""
    while True:
        traits = rng.standard_normal((64, TRAITS))
        yield from zip(
            np.rint(traits @ _BY_TRAIT).astype(int), (traits @ ear).tolist(), strict=True
        )


def features(channel: str, artist: int, variation: NDArray[np.int64]) -> tuple[float, ...]:
    return tuple(_LEVELS.take(_artists(channel)[artist] + variation, mode="clip").tolist())


@lru_cache(maxsize=1024)
def _artists(channel: str) -> NDArray[np.int64]:
    """The same under any seed, so that what is learned in one run holds in another."""
    rng = np.random.default_rng(zlib.crc32(channel.encode()))
    usual = rng.normal(500, 120, FEATURE_COUNT) + rng.normal(0, 40, (ARTISTS, FEATURE_COUNT))
    return np.rint(usual).astype(int)
