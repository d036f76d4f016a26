"""Listening sessions as arrays, whichever log they came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlradio.errors import RadioError

Array = Any
"""A numpy or a JAX array."""

WINDOW = 5
"""Tracks that make a state."""
STEPS = 15
"""Choices in an episode."""
LENGTH = WINDOW + STEPS
FEWEST_SESSIONS = 5
HEARD_OUT = 0.9
"""In RLradio's own logs, a track heard to this fraction counts as not skipped."""

# A history is LENGTH slots, the latest first. A slot holds a track's features, then whether it
# was heard out, then whether the slot is in use.
SOUND, HEARD, USED = slice(0, -2), -2, -1


@dataclass(frozen=True, slots=True)
class Sessions:
    """One row a session. A longer session takes several rows, which overlap by a window."""

    feature_names: tuple[str, ...]
    """MSSD and RLradio describe a track by different numbers."""
    features: Array
    """One row a track, from 0 to 1."""
    names: Array
    tracks: Array
    """Rows of `features`, in the order played, padded to LENGTH."""
    heard: Array
    lengths: Array

    @classmethod
    def gather(
        cls,
        feature_names: tuple[str, ...],
        features: Array,
        plays: Mapping[str, Sequence[tuple[int, bool]]],
    ) -> "Sessions":
        """From each session's tracks and verdicts. One that ends within a window is no use."""
        runs = [
            (name, plays[name][start : start + LENGTH])
            for name in sorted(plays)
            for start in range(0, len(plays[name]) - WINDOW, STEPS)
        ]
        if (count := len({name for name, _ in runs})) < FEWEST_SESSIONS:
            raise RadioError(
                f"Training needs at least {FEWEST_SESSIONS} sessions with more than {WINDOW} "
                f"measured tracks that were heard out or skipped; the log has {count}."
            )
        table = np.zeros((len(runs), LENGTH, 2), np.int32)
        for row, (_, run) in enumerate(runs):
            table[row, : len(run)] = run
        whole = cls(
            feature_names,
            np.asarray(features, np.float32),
            np.array([name for name, _ in runs]),
            table[..., 0],
            table[..., 1].astype(np.float32),
            np.array([len(run) for _, run in runs]),
        )
        return whole.select(np.arange(len(runs)))

    def __len__(self) -> int:
        return len(set(self.names))

    def select(self, rows: Array) -> "Sessions":
        """These rows, with only the tracks that they play."""
        used = np.arange(LENGTH) < self.lengths[rows, None]
        kept, renumbered = np.unique(self.tracks[rows][used], return_inverse=True)
        tracks = np.zeros(used.shape, np.int32)
        tracks[used] = renumbered
        return Sessions(
            self.feature_names,
            self.features[kept],
            self.names[rows],
            tracks,
            self.heard[rows],
            self.lengths[rows],
        )

    def split(self, seed: int, share: float = 0.2) -> tuple["Sessions", "Sessions"]:
        """Whole sessions to learn from, and a share held out. Both get some of full length."""
        rng = np.random.default_rng(seed)
        full = np.unique(self.names[self.lengths == LENGTH])
        held = [
            rng.permutation(kind)[: min(len(kind) - 1, max(1, round(share * len(kind))))]
            for kind in (full, np.setdiff1d(self.names, full))
        ]
        out = np.isin(self.names, np.concatenate(held))
        return self.select(~out), self.select(out)

    def at_most(self, choices: int, seed: int) -> "Sessions":
        """Random rows that hold no more than so many tracks after their first window."""
        order = np.random.default_rng(seed).permutation(len(self.lengths))
        fit = np.cumsum(self.lengths[order] - WINDOW) <= max(choices, STEPS)
        return self.select(np.sort(order[fit]))

    def moments(self) -> tuple[Array, Array]:
        """The row and the position of every track that has a whole window before it."""
        positions = np.arange(LENGTH)
        rows, places = np.nonzero((positions >= WINDOW) & (positions < self.lengths[:, None]))
        return rows, places

    def histories(self, rows: Array, positions: Array, slots: int = LENGTH) -> Array:
        """What had been played in each row before each position."""
        back = positions[:, None] - 1 - np.arange(slots)
        at = rows[:, None], np.maximum(back, 0)
        plays = slot(self.features[self.tracks[at]], self.heard[at])
        return plays * (back >= 0)[..., None]

    def choices(self) -> Iterator[tuple[Array, Array, Array]]:
        """The history, the track's features and the verdict at all `moments`, in batches."""
        rows, positions = self.moments()
        for start in range(0, len(rows), 4096):
            at = rows[start : start + 4096], positions[start : start + 4096]
            yield self.histories(*at), self.features[self.tracks[at]], self.heard[at]

    def logged_score(self) -> float | None:
        """Tracks not skipped at positions 6 to 20, in the mean session of full length."""
        full = self.heard[self.lengths == LENGTH, WINDOW:]
        return float(full.sum(1).mean(dtype=float)) if len(full) else None


def slot(features: Array, heard: Array) -> Array:
    xp = features.__array_namespace__()
    verdict = xp.astype(heard, xp.float32)[..., None]
    return xp.concat([features, verdict, xp.ones_like(verdict)], axis=-1)


def remember(history: Array, features: Array, heard: Array) -> Array:
    """Each history of a batch, one track later."""
    xp = history.__array_namespace__()
    return xp.concat([slot(features, heard)[:, None], history[:, :-1]], axis=1)
