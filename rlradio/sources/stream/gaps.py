"""Where in a stretch of sound one piece gives way to the next."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rlradio.sources.stream.sound import Floats, Sound, decibels

_GAP_DEPTH_DB = 32.0
_GAP_CEILING_DB = -42.0
_GAP_SECONDS = 0.12
_SURE_GAP_SECONDS = 0.4
_ONSET_SECONDS = 0.015
"""Kept before a first note, which a decoder needs the frame before to play in full."""
_HOPS_A_STEP = 10
_SIDE_STEPS = 30
_ABRUPT = 6.0


@dataclass(frozen=True, slots=True)
class Boundary:
    at: float
    """Where to cut: for a gap its end, so that the next piece starts with its first note."""
    since: float
    """Where the gap began."""
    strength: float
    """From 1 up it is clear: a gap, or an abrupt change of sound."""

    @property
    def clear(self) -> bool:
        return self.strength >= 1

    def distance(self, time: float) -> float:
        return max(self.since - time, time - self.at, 0.0)


def gaps(sound: Sound) -> list[Boundary]:
    """Stretches far quieter than the music around them. Longer and deeper ones are stronger."""
    levels = _smooth_levels(sound, 5)
    threshold = min(float(np.percentile(levels, 85)) - _GAP_DEPTH_DB, _GAP_CEILING_DB)
    quiet = np.concatenate(([False], levels < max(threshold, -80.0), [False]))
    found = []
    for first, last in np.flatnonzero(np.diff(quiet)).reshape(-1, 2):
        if (last - first) * sound.hop_seconds < _GAP_SECONDS:
            continue
        # A fade on either side is part of its song. The gap is what lies on the floor between.
        floor = float(levels[first:last].min())
        lowest = first + np.flatnonzero(levels[first:last] <= max(floor + 6, -70.0))
        seconds = len(lowest) * sound.hop_seconds
        depth = min(1.0, (threshold - floor) / 30) if threshold > floor else 1.0
        strength = 0.6 + depth + min(1.0, seconds / (2 * _SURE_GAP_SECONDS)) * (0.5 + depth)
        end = min(lowest[-1] + 3, len(levels))  # Smoothing showed the first note early.
        found.append(Boundary(sound.time(end) - _ONSET_SECONDS, sound.time(lowest[0]), strength))
    return found


def changes(sound: Sound) -> list[Boundary]:
    """Where the sound before is least like the sound after, as in a crossfade or a splice."""
    bands = _bands(sound)
    side = _SIDE_STEPS
    if len(bands) < 2 * side + 1:
        return []
    windows = sliding_window_view(bands, side, axis=0)
    means, variances = windows.mean(axis=2), windows.var(axis=2)
    spread = variances[:-side] + variances[side:] + 8
    unlike = ((means[:-side] - means[side:]) ** 2 / spread).mean(axis=1)
    step = int(unlike.argmax())
    at = sound.time((step + side) * _HOPS_A_STEP)
    return [Boundary(at, at, min(1.2, float(unlike[step]) / _ABRUPT))]


def quietest(sound: Sound) -> tuple[float, float]:
    """The time of the quietest moment, and its level."""
    levels = _smooth_levels(sound, 15)
    hop = int(np.flatnonzero(levels <= levels.min() + 1)[-1])
    return sound.time(hop), float(levels[hop])


def usual_level(sound: Sound) -> float:
    return float(np.percentile(_smooth_levels(sound, 15), 75))


def _smooth_levels(sound: Sound, hops: int) -> Floats:
    power = np.pad(10 ** (sound.levels / 10), hops // 2, mode="edge")
    return decibels(sliding_window_view(power, hops).mean(axis=1))


def _bands(sound: Sound) -> Floats:
    """For each step of a tenth of a second, the level in each of some bands of pitch."""
    count = len(sound.hops) // _HOPS_A_STEP
    steps = sound.hops[: count * _HOPS_A_STEP].reshape(count, _HOPS_A_STEP * sound.hops.shape[1])
    size = 1 << steps.shape[1].bit_length() - 1
    power = np.abs(np.fft.rfft(steps[:, :size] * np.hanning(size).astype(np.float32))) ** 2
    rate = sound.hops.shape[1] / sound.hop_seconds
    edges = np.unique((np.geomspace(50, min(12000, rate * 0.45), 48) * size / rate).astype(int))
    return decibels(np.add.reduceat(power, edges, axis=1, dtype=np.float32)[:, :-1] / size**2)
