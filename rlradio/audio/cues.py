"""What tells talk from music in one excerpt.

Talk comes in syllables, some four a second, with gaps between. Its timbre swings between vowels
and hisses, and its pitch slides. Music, sung or played, holds its notes, keeps them on a scale
and repeats itself.
"""

from itertools import pairwise

import numpy as np

from rlradio.audio.decode import EXCERPT_RATE, Floats
from rlradio.audio.spectra import (
    BAND_HZ,
    FAST_RATE,
    FINE_HZ,
    Spectra,
    autocorrelation,
    decibels,
    unit_rows,
)

_VOICE = (BAND_HZ > 200) & (BAND_HZ < 3400)
_RHYTHMS_HZ = (0.3, 1.2, 2.5, 5, 9, 16, 30)
_BACKGROUND_HZ = (0, 160, 600, 2000, 8000)
_PITCH_LAGS = (EXCERPT_RATE // 1000, EXCERPT_RATE // 65)


def cues_of(excerpt: Spectra) -> Floats:
    """The same cues in the same order for every excerpt. Changing one means fitting again."""
    parts = (_syllables, _timbre, _formants, _partials, _pitch)
    return np.array([cue for part in parts for cue in part(excerpt)], np.float32)


def background_cues_of(excerpt: Spectra) -> Floats:
    """The cues of `cues_of`, and what is heard in the pauses: a room's noise, or music."""
    cues = [*cues_of(excerpt)]
    for low, high in pairwise(_BACKGROUND_HZ):
        level = decibels(excerpt.bands[:, (low < BAND_HZ) & (high > BAND_HZ)].sum(axis=1), -65)
        lowest, quiet, usual = np.percentile(level, [3, 20, 50])
        cues += [lowest, quiet - lowest, usual - quiet]
    # Noise has a smooth spectrum, and hum a fixed one. Music has lines that hold and then move.
    fine = excerpt.fine[:, : np.searchsorted(FINE_HZ, 4000)]
    floors = np.array([np.percentile(part, 25, axis=0) for part in np.array_split(fine, 4)])
    floors = decibels(floors, -80)
    lines = 2 * floors[:, 2:-2] - floors[:, :-4] - floors[:, 4:]
    for part in np.split(lines, [18, 75], axis=1):
        cues += [part.std(), part.mean(axis=0).std(), part.max(axis=1).mean()]
    cues += [floors.mean(axis=1).std(), floors[:, :16].mean(axis=1).std()]
    return np.array(cues, np.float32)


def _syllables(excerpt: Spectra) -> list[float]:
    """How the level moves: how deep its gaps are, how fast it swings, and whether it repeats."""
    voice = excerpt.bands[:, _VOICE].sum(axis=1)
    level = decibels(voice / (voice.mean() + 1e-6), -30)
    swings = np.abs(np.fft.rfft(level - level.mean(), norm="forward")) ** 2
    edges = (np.array(_RHYTHMS_HZ) * len(level) / FAST_RATE).astype(int) + 1
    steps = level[4:] - level[:-4]
    levels = decibels(excerpt.bands, -40)
    onsets = np.maximum(levels[3:] - levels[:-3], 0)
    rhythms = onsets, onsets.sum(axis=1), np.maximum(onsets[:, :2].sum(axis=1), 3)
    return [
        *np.percentile(level, [5, 25, 50, 97]),
        *np.percentile(decibels(excerpt.bands.sum(axis=1), -30), [10, 40]),
        *np.log(np.add.reduceat(swings, edges)[:-1] + 0.02),
        *np.log(np.abs(np.percentile(steps, [3, 20, 80, 97])) + 0.2),
        *(float(autocorrelation(each, 2 * FAST_RATE)[20:].max()) for each in rhythms),
    ]


def _timbre(excerpt: Spectra) -> list[float]:
    """How the spectrum's shape moves while there is sound."""
    total = excerpt.bands.sum(axis=1)
    weights = np.minimum(total, 1)
    shares = excerpt.bands / (total[:, None] + 1e-4)
    roots = np.sqrt(shares)
    hiss = shares[:, BAND_HZ > 3000].sum(axis=1)
    shape = decibels(shares[:, _VOICE], -30)
    shape -= shape.mean(axis=1, keepdims=True)
    cues = []
    for lag in (2, 6, 20):
        both = weights[lag:] * weights[:-lag]
        cues.append(np.log(1.01 - _mean((roots[lag:] * roots[:-lag]).sum(axis=1), both)))
        cues.append(np.log(0.3 + _mean(np.abs(shape[lag:] - shape[:-lag]).mean(axis=1), both)))
    return [
        *cues,
        np.sqrt(np.mean((hiss > 0.5) & (total > 0.003))),
        np.log(_mean(roots.sum(axis=1), weights) + 0.1),
        np.log(_mean(shares[:, 0], weights) + 0.01),
        _mean(shares[:, _VOICE].sum(axis=1), weights),
    ]


def _formants(excerpt: Spectra) -> list[float]:
    """A mouth shapes a rich sound in many ways. A tone or a siren is bare, or keeps one shape."""
    fine = excerpt.fine[:, : np.searchsorted(FINE_HZ, 4000)]
    total = fine.sum(axis=1)
    loud = np.minimum(total, 1) ** 2
    levels = decibels(fine.reshape(len(fine), 8, -1).sum(axis=2) / (total[:, None] + 1e-6), -40)
    slopes = np.diff(levels, axis=1)
    usual = (slopes * loud[:, None]).sum(axis=0) / (loud.sum() + 1e-3)
    return [
        _mean(fine.max(axis=1) / (total + 1e-6), loud),
        _mean(levels[:, 2:].mean(axis=1), loud),
        np.log(0.2 + _mean(np.maximum(slopes[:, 1:], 0).sum(axis=1), loud)),
        np.log(0.2 + _mean(np.abs(slopes - usual)[:, :2].mean(axis=1), loud)),
        np.log(0.2 + _mean(np.abs(slopes - usual)[:, 2:].mean(axis=1), loud)),
    ]


def _partials(excerpt: Spectra) -> list[float]:
    """How long the fine lines of the spectrum stay put, in the foreground and behind it."""
    fine = excerpt.fine[:, (FINE_HZ > 120) & (FINE_HZ < 3000)]
    total = fine.sum(axis=1)
    total /= total.mean() + 1e-9
    cues = []
    for view, weights in (
        (np.sqrt(fine), np.minimum(total, 1.5)),
        (decibels(fine, -55), 1 / (1 + 5 * total)),
    ):
        lines = unit_rows(2 * view[:, 2:-2] - view[:, :-4] - view[:, 4:])
        for lag in (1, 2, 4, 8, 16):
            alike = np.einsum("tf,tf->t", lines[lag:], lines[:-lag])
            cues.append(_mean(alike, weights[lag:] * weights[:-lag]))
    return cues


def _pitch(excerpt: Spectra) -> list[float]:
    """Whether the leading voice slides or holds, and whether it keeps to semitones."""
    notes, clarity = _pitch_track(excerpt.fine)
    total = excerpt.fine.sum(axis=1)
    loud = np.minimum(total / (total.mean() + 1e-9), 1)
    voiced = loud * np.clip((clarity - 0.2) * 5, 0, 1)
    cues = [_mean(clarity, loud), _mean(clarity > 0.4, loud), float(voiced.mean())]
    for lag in (1, 3, 6, 11):
        # A slip of the tracker by an octave is no movement.
        moved = np.abs((notes[lag:] - notes[:-lag] + 6) % 12 - 6)
        both = voiced[lag:] * voiced[:-lag]
        cues += [_mean(moved < 0.15, both), _mean(moved < 0.6, both), _mean(moved < 2, both)]
    steps = (np.diff(notes) + 6) % 12 - 6
    gliding = voiced[1:] * voiced[:-1] * (np.abs(steps) < 1.5)
    # Vibrato turns back within a tenth of a second, where a spoken glide goes on, mostly down.
    cues.append(_mean(np.tanh(8 * steps[3:] * steps[:-3]), gliding[3:] * gliding[:-3]))
    cues.append(_mean(np.tanh(3 * steps), gliding))
    turns = 2 * np.pi * notes
    cues.append(float(np.hypot(_mean(np.cos(turns), voiced), _mean(np.sin(turns), voiced))))
    cues.append(_mean(np.clip(notes, 55, 72) - 55, voiced))
    unbroken = np.convolve(voiced > 0.2, np.ones(12), "same") == 12
    return [*cues, _mean(unbroken, voiced)]


def _pitch_track(fine: Floats) -> tuple[Floats, Floats]:
    """Each frame's MIDI note and how clear it is, from the spacing of its harmonics."""
    heights = np.sqrt(np.sqrt(fine[:, : np.searchsorted(FINE_HZ, 3000)]))
    heights *= np.sqrt(heights)
    echoes = np.fft.irfft(heights, 2 * (len(FINE_HZ) - 1))
    shortest, longest = _PITCH_LAGS
    # The formants make a broad hill at short lags. Only what rises again after a dip is pitch.
    rises = echoes[:, :longest] - np.maximum(np.minimum.accumulate(echoes[:, :longest], axis=1), 0)
    lags = shortest + rises[:, shortest:].argmax(axis=1)
    frames = np.arange(len(fine))
    before, peak, after = (echoes[frames, lags + step] for step in (-1, 0, 1))
    shift = np.clip((after - before) / (2 * np.abs(2 * peak - before - after) + 1e-12), -0.5, 0.5)
    notes = 69 + 12 * np.log2(EXCERPT_RATE / (lags + shift) / 440)
    return notes, rises[frames, lags] / (echoes[:, 0] + 1e-9)


def _mean(values: np.ndarray, weights: np.ndarray) -> float:
    return float((values * weights).sum() / (weights.sum() + 1e-3))
