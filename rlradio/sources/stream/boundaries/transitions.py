"""Where one piece gives way to the next with no gap: at a splice, or in a crossfade."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rlradio.sources.stream.boundaries.gaps import Boundary
from rlradio.sources.stream.boundaries.waveform import Waveform

Doubles = NDArray[np.float64]

_HOPS_A_STEP = 10
_RANGE_DB = 45.0
_SPLICE_STEPS = 20
_ABRUPT = 15.0
_MOST_SPLICES = 3
_FADE_STEPS = 30
_LEAST_GAIN = 0.1


def splices(sound: Waveform) -> list[Boundary]:
    """Where one steady sound turns at once into another."""
    bands, side = _bands(sound), _SPLICE_STEPS
    apart = side + 2  # The two steps in which it may happen belong to neither side.
    if len(bands) <= side + apart:
        return []
    windows = sliding_window_view(bands, side, axis=0)
    means, variances = windows.mean(axis=2), windows.var(axis=2)
    spread = variances[:-apart] + variances[apart:] + 1
    unlike = ((means[:-apart] - means[apart:]) ** 2 / spread).mean(axis=1)
    found = []
    while unlike.max() >= _ABRUPT:
        step = int(unlike.argmax())
        unlike[max(0, step - side) : step + side] = 0
        at = sound.time(_exact_hop(sound, (step + side + 1) * _HOPS_A_STEP))
        found.append(Boundary(at, at, 1.0))
    return found if len(found) <= _MOST_SPLICES else []  # More are the notes of a slow tune.


def crossfade(sound: Waveform, earliest: float, latest: float) -> float | None:
    """The time that best parts the sound into two unlike ones. None if it is all alike.

    Two models vote: a Gaussian for each band on either side, and a ramp between two means.
    """
    bands = _bands(sound)
    times = sound.start + np.arange(len(bands)) * _HOPS_A_STEP * sound.hop_seconds
    cuts = np.flatnonzero((times >= earliest) & (times <= latest))
    cuts = cuts[(cuts >= 10) & (cuts <= len(bands) - 10)]
    if not len(cuts):
        return None
    # Cube roots of power, since in decibels the louder side of a mix would hide the other.
    x = 26 * 10 ** ((bands - bands.mean(axis=0)) / 60)
    x -= x.mean(axis=0)
    count, before = len(x), cuts[:, None]
    sums, squares = x.cumsum(axis=0)[cuts - 1], (x * x).cumsum(axis=0)[cuts - 1]
    total = (x * x).sum(axis=0)
    whole = np.log(total / count + 4)
    first = np.log(squares / before - (sums / before) ** 2 + 4)
    second = np.log((total - squares) / (count - before) - (sums / (count - before)) ** 2 + 4)
    gain = whole - (before * first + (count - before) * second) / count
    ramps = np.clip((np.arange(count) - before) / _FADE_STEPS + 0.5, 0, 1)
    ramps -= ramps.mean(axis=1, keepdims=True)
    explained = np.einsum("ct,tb->cb", ramps, x) ** 2 / (ramps * ramps).sum(axis=1, keepdims=True)
    gain += whole - np.log((total - explained) / count + 4)
    scores = gain.mean(axis=1)
    return float(times[cuts[scores.argmax()]]) if scores.max() >= _LEAST_GAIN else None


def _bands(sound: Waveform) -> Doubles:
    """For each step of a tenth of a second, the level in each of some 44 bands of pitch."""
    count, hop = len(sound.hops) // _HOPS_A_STEP, sound.hops.shape[1]
    if not count:
        return np.zeros((0, 0))
    steps = sound.hops[: count * _HOPS_A_STEP].reshape(count, -1)
    size = 1 << (steps.shape[1].bit_length() - 1)
    power = np.abs(np.fft.rfft(steps[:, :size] * np.hanning(size).astype(np.float32))) ** 2
    rate = hop / sound.hop_seconds
    edges = np.unique((np.geomspace(50, min(12000, rate * 0.45), 48) * size / rate).astype(int))
    bands = np.add.reduceat(power, edges, axis=1)[:, :-1].astype(np.float64)
    floor = bands.max() * 10 ** (-_RANGE_DB / 10) + 1e-12
    levels: Doubles = 10 * np.log10(np.maximum(bands, floor))
    return levels


def _exact_hop(sound: Waveform, near: int) -> int:
    """The first hop around `near` that is more like those after than those before."""
    around = 3 * _HOPS_A_STEP
    hops = sound.hops[near - around : near + around]
    spectra = np.abs(np.fft.rfft(hops * np.hanning(hops.shape[1])))
    before, after = spectra[:_HOPS_A_STEP].mean(axis=0), spectra[-_HOPS_A_STEP:].mean(axis=0)
    leaning = ((spectra - (before + after) / 2) * (after - before)).sum(axis=1)
    return near - around + int(leaning.cumsum().argmin()) + 1
