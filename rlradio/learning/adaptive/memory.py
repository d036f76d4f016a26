"""A bounded record of how artists, or titles, have done against what was expected of them."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlradio.learning.adaptive.packing import pack, unpack
from rlradio.learning.drawing import Floats
from rlradio.model import fold, track_key

SHORT_KEPT, LONG_KEPT = 1 - 1 / 1500, 1 - 1 / 40_000
"""Of a record, at each named play."""
WHEN, SHORT_SUM, SHORT_COUNT, LONG_SUM, LONG_COUNT, LAST_FRACTION = range(6)


def _digest(text: str) -> int:
    """Names of any length take eight bytes, and no name is 0."""
    data = text.encode(errors="surrogatepass")
    return int.from_bytes(blake2b(data, digest_size=8).digest()) if text else 0


@lru_cache(maxsize=4096)
def artist_key(artist: str) -> int:
    return _digest(fold(artist))


@lru_cache(maxsize=4096)
def title_key(artist: str, title: str) -> int:
    return _digest(track_key(artist, title.strip()))


def faded(record: Sequence[Any] | Floats, now: int) -> tuple[Any, Any, Any, Any]:
    """The sums and counts as they stand now: of one record, or of an array with one a column."""
    age = now - record[WHEN]
    short, long = SHORT_KEPT**age, LONG_KEPT**age
    return (
        record[SHORT_SUM] * short,
        record[SHORT_COUNT] * short,
        record[LONG_SUM] * long,
        record[LONG_COUNT] * long,
    )


class Memory:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.rows: dict[int, int] = {}
        self.records = np.zeros((64, 6), dtype=np.float32)
        """Row 0 stays empty, and stands for every name that is not known."""

    def record(self, key: int) -> list[float]:
        record: list[float] = self.records[self.rows.get(key, 0)].tolist()
        return record

    def gather(self, rows: Sequence[int]) -> Floats:
        return self.records.take(rows, axis=0).T.astype(np.float64)

    def add(self, key: int, now: int, surprise: float, weight: float, fraction: float) -> None:
        if not key:
            return
        short_sum, short_count, long_sum, long_count = faded(self.record(key), now)
        row = self.rows.get(key) or self._make_room(key, now)
        self.records[row] = (
            now,
            short_sum + weight * surprise,
            short_count + weight,
            long_sum + weight * surprise,
            long_count + weight,
            fraction,
        )

    def _make_room(self, key: int, now: int) -> int:
        if len(self.rows) >= self.limit:
            # Forget the quarter that says least: old names heard once, much as expected.
            records = self.records[1 : len(self.rows) + 1]
            _, recent, surprise, plays = faded(records.T.astype(np.float64), now)
            worth = recent + plays + np.abs(surprise)
            kept = np.sort(np.argsort(worth, kind="stable")[self.limit // 4 :])
            self._fill(np.array(list(self.rows), dtype=np.uint64)[kept].tolist(), records[kept])
        row = self.rows[key] = len(self.rows) + 1
        if row == len(self.records):
            self.records = np.concatenate([self.records, np.zeros_like(self.records)])
        return row

    def _fill(self, keys: Sequence[int], records: NDArray[np.float32]) -> None:
        self.rows = dict(zip(keys, range(1, len(records) + 1), strict=True))
        self.records = np.concatenate([self.records[:1], records])

    def snapshot(self) -> list[str]:
        keys = np.fromiter(self.rows, dtype=np.uint64)
        return [pack(keys), pack(self.records[1 : len(keys) + 1])]

    def restore(self, snapshot: Sequence[str]) -> None:
        keys = unpack(snapshot[0], np.zeros(0, dtype=np.uint64), (-1,))
        self._fill(keys.tolist(), unpack(snapshot[1], self.records, (len(keys), 6)))
