"""The gaps and quiet points in a stretch of sound."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rlradio.audio.spectra import decibels
from rlradio.sources.stream.boundaries.waveform import FLOOR_DB, Floats, Waveform

_GAP_DEPTH_DB = 32.0
_GAP_CEILING_DB = -42.0
_DIGITAL_DB = -80.0
"""No rest within a recording is as quiet as this."""
_GAP_SECONDS = 0.12
_LONG_GAP_SECONDS = 0.8
_SURE, _BREATH = 2.3, 2.0
"""The least strength of a gap that is sure, and of one that may be a pause in speech."""
_MANY_GAPS = 5
_ONSET_SECONDS = 0.015
"""Kept before a first note, which a decoder needs the frame before to play in full."""


@dataclass(frozen=True, slots=True)
class Boundary:
    at: float
    """Where to cut: for a gap its end, so that the next piece starts with its first note."""
    since: float
    """Where the gap began."""
    strength: float
    """From 1 for a splice to about 4 for a long and silent gap."""
    sure: bool = True
    """False for what may as well be a rest in the music."""
    like_a_breath: bool = False
    """It is one of several short gaps, as between a presenter's sentences."""

    def distance(self, time: float) -> float:
        return max(self.since - time, time - self.at, 0.0)


def gaps(sound: Waveform) -> list[Boundary]:
    """Stretches far quieter than the music around them. Longer and deeper ones are stronger."""
    levels = _smooth_levels(sound, 5)
    threshold = min(float(np.percentile(levels, 85)) - _GAP_DEPTH_DB, _GAP_CEILING_DB)
    quiet = np.concatenate(([False], levels < max(threshold, _DIGITAL_DB), [False]))
    found = []
    for first, last in np.flatnonzero(np.diff(quiet)).reshape(-1, 2):
        if (last - first) * sound.hop_seconds < _GAP_SECONDS:
            continue
        # A fade on either side is part of its song. The gap is what lies on the floor between.
        floor = float(levels[first:last].min())
        lowest = first + np.flatnonzero(levels[first:last] <= max(floor + 6, -70.0))
        seconds = len(lowest) * sound.hop_seconds
        depth = min(1.0, (threshold - floor) / 30) if floor > _DIGITAL_DB else 1.4
        strength = 0.6 + depth + min(1.0, seconds / _LONG_GAP_SECONDS) * (0.5 + depth)
        end = min(int(lowest[-1]) + 3, len(levels))  # Smoothing showed the first note early.
        if strength >= 1:
            at = sound.time(end) - _ONSET_SECONDS
            found.append(Boundary(at, sound.time(int(lowest[0])), strength, strength >= _SURE))
    short = [g for g in found if g.at - g.since < _LONG_GAP_SECONDS and g.strength > _BREATH]
    if len(short) > 1:
        found = [replace(gap, like_a_breath=gap in short) for gap in found]
    if len(found) < _MANY_GAPS:
        return found
    rest = 1.5 * float(np.median([gap.at - gap.since for gap in found]))
    return [replace(gap, sure=gap.sure and gap.at - gap.since > rest) for gap in found]


def quietest(sound: Waveform) -> tuple[float, float]:
    """The time of the quietest moment, and its level."""
    levels = _smooth_levels(sound, 15)
    hop = int(np.flatnonzero(levels <= levels.min() + 1)[-1])
    return sound.time(hop), float(levels[hop])


def usual_level(sound: Waveform) -> float:
    return float(np.percentile(_smooth_levels(sound, 15), 75))


def _smooth_levels(sound: Waveform, hops: int) -> Floats:
    power = np.pad(10 ** (sound.levels / 10), hops // 2, mode="edge")
    return decibels(sliding_window_view(power, hops).mean(axis=1), FLOOR_DB)
