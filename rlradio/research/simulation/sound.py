"""Invented sound features for simulated tracks, alike within a channel and within an artist."""

import zlib
from functools import lru_cache

import numpy as np

from rlradio.learning.drawing import Floats
from rlradio.model import FEATURE_COUNT
from rlradio.research.simulation.population import ARTISTS

TRAITS = 3
"""Hidden numbers, each standard normal, by which the tracks of one artist differ."""

_BY_TRAIT = np.random.default_rng(0).normal(0, 0.05, (TRAITS, FEATURE_COUNT))


@lru_cache(maxsize=1024)
def _artists(channel: str) -> Floats:
    """The same under any seed, so that what is learned in one run holds in another."""
    rng = np.random.default_rng(zlib.crc32(channel.encode()))
    return rng.normal(0.5, 0.12, FEATURE_COUNT) + rng.normal(0, 0.04, (ARTISTS, FEATURE_COUNT))


def features(channel: str, artist: int, traits: Floats) -> tuple[float, ...]:
    sound = _artists(channel)[artist] + traits @ _BY_TRAIT
    return tuple((np.rint(1000 * np.minimum(np.maximum(sound, 0), 1)) / 1000).tolist())
