"""A bounded table of what is known about each artist, or each title."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from struct import Struct
from typing import Any, Generic, TypeVar

import numpy as np

Key = TypeVar("Key", int, str)
Record = tuple[float, ...]
"""The time of the last play, counted in plays; the number of plays; then any other numbers."""

RECENCY_LIFE = 1500


class Records(Generic[Key]):
    """Owns one record for each key. They are kept as bytes, in a quarter of a tuple's memory."""

    def __init__(self, fields: int, limit: int) -> None:
        self.limit = limit
        self.rows: dict[Key, bytes] = {}
        self._layout = Struct(f"<I{fields - 1}f")

    def get(self, key: Key) -> Record | None:
        row = self.rows.get(key)
        return None if row is None else self._layout.unpack(row)

    def put(self, key: Key, record: Record) -> None:
        self.rows[key] = self._layout.pack(*record)

    def make_room(self, now: int) -> bool:
        """If the table is full, forget the quarter with the fewest and oldest plays."""
        if len(self.rows) < self.limit:
            return False
        table = np.frombuffer(b"".join(self.rows.values()), "<u4").reshape(len(self.rows), -1)
        when, plays = table[:, 0].astype(float), table[:, 1].view("<f4")
        worth = np.log1p(plays) - np.log1p((now - when) / RECENCY_LIFE) / 2
        keys = list(self.rows)
        for index in np.argsort(worth, kind="stable")[: len(keys) // 4].tolist():
            del self.rows[keys[index]]
        return True

    def snapshot(self) -> list[Any]:
        return [list(self.rows), b64encode(b"".join(self.rows.values())).decode()]

    def restore(self, snapshot: Sequence[Any]) -> None:
        data, size = b64decode(snapshot[1]), self._layout.size
        rows = (data[start : start + size] for start in range(0, len(data), size))
        self.rows = dict(zip(snapshot[0], rows, strict=True))
