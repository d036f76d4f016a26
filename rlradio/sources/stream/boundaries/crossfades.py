"""How likely each moment is to be where one song fades into another.

Two songs differ in timbre and in their notes, and nothing in one is repeated in the other. The
level is left out of it, since a song that dies away is still the same song.
"""

import numpy as np
from numpy.typing import NDArray

from rlradio.sources.stream.boundaries.waveform import Floats, Waveform

Doubles = NDArray[np.float64]

# In steps of a tenth of a second.
_CONTEXT = 200
_SIDE = 70
_OVERLAP = 10
"""On each side of a moment, this much is taken to be a mix of both songs."""
_LEAST_SIDE = 25
_HELD_NOTE = 15
"""Steps this close together are alike even across a change of song."""
_NOTES_HZ = (50, 3000)
# The weights of a conditional logit, fitted on crossfades of game soundtracks.
_TIMBRE_WEIGHTS, _NOTES_WEIGHTS = (4.5, 3.6), (8.8, 5.0)


def log_likelihoods(sound: Waveform) -> tuple[Doubles, Doubles]:
    """Times, and for each the log likelihood, up to a constant, that the song changes there."""
    power, hertz = sound.spectrogram()
    cuts = np.arange(_LEAST_SIDE, len(power) - _LEAST_SIDE + 1)
    scores = np.zeros(len(cuts))
    if len(cuts):
        scores += _score(_timbre(power, hertz), cuts, *_TIMBRE_WEIGHTS)
        scores += _score(_notes(power, hertz), cuts, *_NOTES_WEIGHTS)
    return sound.start + cuts * sound.step_seconds, scores


def _score(rows: Floats, cuts: NDArray[np.intp], apart: float, repeated: float) -> Doubles:
    """High where the means on the two sides lie apart, and neither side repeats the other."""
    steps = np.arange(len(rows))
    before, after = _means(rows, cuts - _CONTEXT, cuts), _means(rows, cuts, cuts + _CONTEXT)
    # A mean of few steps lies far from any other by chance alone.
    trust = np.sqrt(np.minimum(1, np.minimum(cuts, len(rows) - cuts) / _SIDE))
    distance = trust * np.sqrt(np.square(before - after).sum(axis=1))
    alike = np.einsum("ad,bd->ab", rows, rows)  # A matrix product may wake BLAS's threads.
    for step in steps:
        alike[step, max(0, step - _HELD_NOTE) : step + _HELD_NOTE] = 0
    in_past = np.maximum.accumulate(alike, axis=1)
    in_future = np.maximum.accumulate(alike[:, ::-1], axis=1)[:, ::-1]
    repeats = [
        in_past[cut + _OVERLAP : cut + _SIDE, cut].mean()
        + in_future[max(0, cut - _SIDE) : cut - _OVERLAP, cut].mean()
        for cut in cuts
    ]
    return np.asarray(apart * distance - repeated * np.array(repeats), np.float64)


def _timbre(power: Floats, hertz: Floats) -> Floats:
    bands = Waveform.in_bands(power, hertz)
    shape = 10 * np.log10(bands / (bands.sum(axis=1, keepdims=True) + 1e-9) + 1e-5)
    # The floor keeps a steady tone's tiny changes from being scaled up into large ones.
    return _smoothed(_unit(shape - shape.mean(axis=0), floor=8.0), floor=0.3)


def _notes(power: Floats, hertz: Floats) -> Floats:
    """The spectrum's fine lines, without its overall shape."""
    heights = np.sqrt(np.sqrt(power[:, slice(*np.searchsorted(hertz, _NOTES_HZ))]))
    lines = 2 * heights[:, 2:-2] - heights[:, :-4] - heights[:, 4:]
    return _smoothed(_unit(lines, floor=1e-6), floor=0.3)


def _smoothed(rows: Floats, floor: float) -> Floats:
    steps = np.arange(len(rows))
    return _unit(_means(rows, steps - 1, steps + 2), floor)


def _unit(rows: Floats, floor: float) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.square(centred).sum(axis=1, keepdims=True))
    return np.asarray(centred / np.maximum(lengths, floor), np.float32)


def _means(rows: Floats, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Floats:
    sums = np.concatenate([np.zeros_like(rows[:1]), rows.cumsum(axis=0)])
    starts, ends = np.maximum(starts, 0), np.minimum(ends, len(rows))
    return np.asarray((sums[ends] - sums[starts]) / (ends - starts)[:, None], np.float32)
