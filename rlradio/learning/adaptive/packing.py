"""Arrays as text, so that a snapshot is exact and short."""

from base64 import b64decode, b64encode

import numpy as np

from rlradio.learning.drawing import Floats


def pack(array: Floats) -> str:
    return b64encode(array.astype("<f8").tobytes()).decode()


def unpack(text: str, like: Floats) -> Floats:
    """An array of the shape of `like`."""
    return np.frombuffer(b64decode(text), "<f8").astype(np.float64).reshape(like.shape)
