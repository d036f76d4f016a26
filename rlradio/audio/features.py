"""Twenty numbers that say how a track sounds, whatever its gain."""

from collections.abc import Sequence

import numpy as np

from rlradio.audio.decode import Chunk, Floats
from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.audio.spectra import (
    BAND_HZ,
    FAST_RATE,
    FINE_HZ,
    Spectra,
    autocorrelation,
    decibels,
    unit_rows,
)

# The raw value that maps to 0.5, and the step from there to 0.73. They are those of real music:
# `python -m benchmarks.audio.analysis --scales` prints them.
SCALES = {
    "tempo": (7.03, 0.24),
    "beat_strength": (0.584, 0.13),
    "busyness": (2.45, 0.26),
    "percussiveness": (0.256, 0.41),
    "energy": (-24.6, 2.6),
    "dynamics": (1.51, 0.32),
    "punch": (1.91, 0.19),
    "brightness": (8.71, 0.4),
    "bass": (-3.93, 2.4),
    "warmth": (-4.63, 1.6),
    "presence": (-13.1, 3.2),
    "air": (-22, 4.6),
    "noisiness": (-7.7, 2),
    "timbre_change": (1.67, 0.2),
    "sustain": (0.345, 0.12),
    "key_clarity": (0.771, 0.1),
    "major": (-0.0244, 0.12),
    "harmony_change": (0.293, 0.076),
    "register": (9.4, 0.22),
    "width": (-6.4, 6.3),
}

# Krumhansl and Kessler's ratings of how well each step of the scale fits a key.
_MAJOR = (6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88)
_MINOR = (6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17)


def features_of(excerpts: Sequence[Spectra], side_share: float) -> tuple[float, ...]:
    """In the order of FEATURE_NAMES. With nothing to hear, each is 0.5."""
    if not excerpts:
        return (0.5,) * len(FEATURE_NAMES)
    raw = raw_features(excerpts, side_share)
    steps = [(raw[name] - SCALES[name][0]) / SCALES[name][1] for name in FEATURE_NAMES]
    return tuple(round(0.5 + 0.5 * float(np.tanh(step / 2)), 3) for step in steps)


def raw_features(excerpts: Sequence[Spectra], side_share: float) -> dict[str, float]:
    width = 10 * np.log10(side_share + 0.003)
    raw = _rhythm(excerpts) | _timbre(excerpts) | _harmony(excerpts) | {"width": width}
    return {name: float(value) for name, value in raw.items()}


def side_share_of(chunk: Chunk) -> float:
    """How much of the power differs between the speakers: 0 for mono."""
    left, right = chunk.samples[0, ::17], chunk.samples[-1, ::17]
    return float(np.square(left - right).sum() / (2 * (left**2 + right**2).sum() + 1e-12))


def _rhythm(excerpts: Sequence[Spectra]) -> dict[str, float]:
    onsets = []
    for excerpt in excerpts:
        levels = decibels(excerpt.bands, -45)
        onsets.append(np.maximum(levels[2:] - levels[:-2], 0).mean(axis=1))
    repeats = np.mean([autocorrelation(o, 3 * FAST_RATE) for o in onsets], 0)
    # A beat also repeats at twice its period, and listeners tap near 120 a minute if they can.
    periods = np.arange(0.3 * FAST_RATE, 1.1 * FAST_RATE, 0.25)
    lags = np.arange(len(repeats))
    half, whole, twice = (np.interp(periods * n, lags, repeats) for n in (0.5, 1, 2))
    support = 0.3 * half + whole + twice
    tempos = np.log2(60 * FAST_RATE / periods)
    best = np.argmax(support * np.exp(-0.5 * (tempos - np.log2(120)) ** 2))
    joined = np.concatenate(onsets)
    middle = joined[1:-1]
    attacks = (middle > joined[:-2]) & (middle >= joined[2:]) & (middle > np.median(joined) + 1)
    return {
        "tempo": tempos[best],
        "beat_strength": np.sqrt(max(repeats[FAST_RATE // 4 :].max(), 0)),
        "busyness": np.sqrt(attacks.mean() * FAST_RATE),
        "percussiveness": np.log(joined.std() + 0.05),
    }


def _timbre(excerpts: Sequence[Spectra]) -> dict[str, float]:
    bands = np.concatenate([excerpt.bands for excerpt in excerpts])
    levels = decibels(bands, -50)
    loudness = decibels(bands.sum(axis=1), -30)
    shares = bands.mean(axis=0)
    slow = _pooled(levels, FAST_RATE // 4)

    def share(low: float, high: float) -> float:
        return float(10 * np.log10(shares[(low <= BAND_HZ) & (high > BAND_HZ)].sum() + 1e-5))

    measured = {
        "energy": levels.mean(),
        "dynamics": np.log(_pooled(loudness, FAST_RATE // 2).std() + 0.3),
        "punch": np.log(np.percentile(loudness, 98) - np.median(loudness) + 0.3),
        "brightness": np.average(np.log2(BAND_HZ), weights=np.sqrt(bands).mean(axis=0) + 1e-9),
        "bass": share(0, 150),
        "warmth": share(150, 600),
        "presence": share(1500, 4000),
        "air": share(4000, 8000),
        "timbre_change": np.log((slow - slow.mean(axis=1, keepdims=True)).std(axis=0).mean() + 0.3),
    }
    return {name: float(value) for name, value in measured.items()}


def _harmony(excerpts: Sequence[Spectra]) -> dict[str, float]:
    low, high = np.searchsorted(FINE_HZ, [140, 3000])
    fine = np.concatenate([excerpt.fine[:, low:high] for excerpt in excerpts])
    levels = decibels(fine, -60)
    before, here, after = levels[:, :-2], levels[:, 1:-1], levels[:, 2:]
    frame, place = np.nonzero((here > before) & (here >= after) & (here > -40))
    a, b, c = before[frame, place], here[frame, place], after[frame, place]
    # A parabola through each peak finds its pitch more finely than the bins do.
    octaves = np.log2((low + 1 + place + (a - c) / (2 * (a - 2 * b + c) - 1e-6)) * FINE_HZ[1])
    notes = np.rint(12 * (octaves - np.log2(440))).astype(int) % 12
    weights = np.sqrt(fine[frame, place + 1])
    chroma = np.bincount(frame * 12 + notes, weights, len(fine) * 12).reshape(-1, 12)
    chords = unit_rows(_pooled(chroma.astype(np.float32), 16))
    major, minor = (_key_fit(chords.mean(axis=0), profile) for profile in (_MAJOR, _MINOR))
    groups = _pooled(fine.T, 24)
    flatness = _pooled(levels.T, 24) - decibels(groups, -60)
    partials = unit_rows(np.diff(levels, axis=1))
    return {
        "noisiness": (flatness * groups**0.25).sum() / ((groups**0.25).sum() + 1e-9),
        "sustain": (partials[4:] * partials[:-4]).sum(axis=1).mean(),
        "key_clarity": max(major, minor),
        "major": major - minor,
        "harmony_change": 1 - (chords[1:] * chords[:-1]).sum(axis=1).mean(),
        "register": (octaves * weights).sum() / (weights.sum() + 1e-9),
    }


def _key_fit(chroma: Floats, profile: tuple[float, ...]) -> float:
    keys = np.array([np.roll(profile, step) for step in range(12)], np.float32)
    return float((unit_rows(keys) * unit_rows(chroma)).sum(axis=1).max())


def _pooled(rows: Floats, count: int) -> Floats:
    """The mean of each `count` rows."""
    whole = len(rows) // count
    means: Floats = rows[: whole * count].reshape(whole, count, *rows.shape[1:]).mean(axis=1)
    return means
