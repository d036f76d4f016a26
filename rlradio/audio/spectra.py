"""The two views of an excerpt that the features and the speech judgement are read from."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rlradio.audio.decode import EXCERPT_RATE, Floats

FAST_RATE = 100
"""Frames a second in the view that resolves time."""
FINE_RATE = 31.25
"""Frames a second in the view that resolves pitch."""
MIN_SECONDS = 1.5
_FAST_SIZE, _FINE_SIZE = 512, 1024
FINE_HZ = np.fft.rfftfreq(_FINE_SIZE, 1 / EXCERPT_RATE).astype(np.float32)
# Roughly mel-spaced, in bins of 31.25 Hz.
_EDGES = np.array(
    [1, 3, 5, 7, 10, 13, 16, 20, 24, 29, 35, 42, 50, 60, 72, 86, 104, 124, 150, 185, 230]
)
BAND_HZ = ((_EDGES[:-1] + _EDGES[1:] - 1) / 2 * EXCERPT_RATE / _FAST_SIZE).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Spectra:
    """Powers by frame and frequency, scaled so that a frame's mean sum is 1 at any gain."""

    bands: Floats
    """FAST_RATE frames a second, at BAND_HZ."""
    fine: Floats
    """FINE_RATE frames a second, at FINE_HZ."""


def spectra_of(excerpt: Floats) -> Spectra | None:
    """None for an excerpt that is too short or too silent to tell anything."""
    if len(excerpt) < MIN_SECONDS * EXCERPT_RATE or (spread := excerpt.std()) < 3e-5:
        return None
    excerpt = (excerpt - excerpt.mean()) / spread
    fast = _powers(excerpt, _FAST_SIZE, EXCERPT_RATE // FAST_RATE)
    bands = np.add.reduceat(fast, _EDGES, axis=1)[:, :-1]
    return Spectra(bands, _powers(excerpt, _FINE_SIZE, round(EXCERPT_RATE / FINE_RATE)))


def decibels(power: Floats, floor: float) -> Floats:
    """With a soft floor, so that what is too quiet to hear makes no difference."""
    return np.asarray(10 * np.log10(power + 10 ** (floor / 10)), np.float32)


def autocorrelation(series: Floats, lags: int) -> Floats:
    """Along the first axis, summed over any other, and 1 at lag 0. A constant gives zeros."""
    centred = (series - series.mean(axis=0)).reshape(len(series), -1)
    size = 1 << (len(series) + lags).bit_length()
    power = (np.abs(np.fft.rfft(centred, size, axis=0)) ** 2).sum(axis=1)
    sums = np.fft.irfft(power)[:lags]
    return np.asarray(sums / (sums[0] + 1e-3), np.float32)


def unit_rows(rows: Floats) -> Floats:
    """Each row centred and of length 1, so that a dot product is a correlation."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    unit: Floats = centred / (np.sqrt(np.square(centred).sum(axis=-1, keepdims=True)) + 1e-6)
    return unit


def _powers(samples: Floats, size: int, hop: int) -> Floats:
    frames = sliding_window_view(samples, size)[::hop] * np.hanning(size).astype(np.float32)
    spectrum = np.fft.rfft(frames, norm="forward")
    return np.asarray((spectrum.real**2 + spectrum.imag**2) * (16 / 3), np.float32)
