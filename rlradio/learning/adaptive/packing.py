"""Arrays as text, so that a snapshot is exact and a large one is read back in a moment."""

from base64 import b64decode, b64encode
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", bound=np.generic)


def pack(array: NDArray[Any]) -> str:
    return b64encode(array.astype(array.dtype.newbyteorder("<")).tobytes()).decode()


def unpack(text: str, like: NDArray[Number], shape: tuple[int, ...] = ()) -> NDArray[Number]:
    """An array of the type of `like`, and of its shape unless another is given."""
    stored = np.frombuffer(b64decode(text), like.dtype.newbyteorder("<"))
    return stored.astype(like.dtype).reshape(shape or like.shape)
