"""Whether a recording is talk or music."""

from collections.abc import Sequence

import numpy as np

from rlradio.audio.spectra import Spectra, decibels


def is_speech(excerpts: Sequence[Spectra]) -> bool:
    """Talk keeps falling silent between syllables, and holds no pitch for long."""
    votes = []
    for excerpt in excerpts:
        partials = np.diff(decibels(excerpt.fine[:, 8:200], -60), axis=1)
        held = (partials[4:] * partials[:-4]).sum() / (np.square(partials).sum() + 1e-6)
        full = (excerpt.bands > 1e-3).sum(axis=1).mean()
        votes.append(held < 0.12 and full > 4 and (excerpt.bands.sum(axis=1) < 0.1).mean() > 0.2)
    return bool(sum(votes) > 0.6 * len(votes))
