"""Where one piece gives way to the next at once, with no gap and no fade."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rlradio.sources.stream.boundaries.gaps import Boundary
from rlradio.sources.stream.boundaries.waveform import HOPS_A_STEP, Waveform

Doubles = NDArray[np.float64]

_RANGE_DB = 45.0
_SPLICE_STEPS = 20
_ABRUPT = 15.0
_MOST_SPLICES = 3


def splices(sound: Waveform) -> list[Boundary]:
    """Where one steady sound turns at once into another."""
    bands, side = _levels(sound), _SPLICE_STEPS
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
        at = sound.time(_exact_hop(sound, (step + side + 1) * HOPS_A_STEP))
        found.append(Boundary(at, at, 1.0))
    return found if len(found) <= _MOST_SPLICES else []  # More are the notes of a slow tune.


def _levels(sound: Waveform) -> Doubles:
    """For each step, the level in each band."""
    bands = sound.in_bands(*sound.spectrogram()).astype(np.float64)
    floor = bands.max(initial=0) * 10 ** (-_RANGE_DB / 10) + 1e-12
    levels: Doubles = 10 * np.log10(np.maximum(bands, floor))
    return levels


def _exact_hop(sound: Waveform, near: int) -> int:
    """The first hop around `near` that is more like those after than those before."""
    around = 3 * HOPS_A_STEP
    hops = sound.hops[near - around : near + around]
    spectra = np.abs(np.fft.rfft(hops * np.hanning(hops.shape[1])))
    before, after = spectra[:HOPS_A_STEP].mean(axis=0), spectra[-HOPS_A_STEP:].mean(axis=0)
    leaning = ((spectra - (before + after) / 2) * (after - before)).sum(axis=1)
    return near - around + int(leaning.cumsum().argmin()) + 1
