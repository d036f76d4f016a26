"""Whether a recording is talk or music: a small network weighs the cues of each excerpt."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rlradio.audio.cues import cues_of
from rlradio.audio.decode import Floats
from rlradio.audio.spectra import Spectra

WEIGHTS = Path(__file__).with_name("speech_weights.json")
"""Written by `python -m tools.speech.fit`."""
CUE_LIMIT = 4
"""In standard deviations, so that no one cue of an outlandish sound can decide."""
_VOTE_LIMIT = 3
"""In log odds, so that a spoken introduction cannot outvote its song."""


class Network(NamedTuple):
    centre: Floats
    spread: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def score(self, cues: Floats) -> float:
        """Above 0 for talk, given one row of cues for each excerpt."""
        inputs = np.clip((cues - self.centre) / self.spread, -CUE_LIMIT, CUE_LIMIT)
        # einsum, because a matrix product may wake BLAS's threads, which then spin.
        units = np.tanh(np.einsum("ec,ch->eh", inputs, self.hidden) + self.hidden_bias)
        odds = (units * self.output).sum(axis=1) + self.output_bias
        return float(np.clip(odds, -_VOTE_LIMIT, _VOTE_LIMIT).mean())


def is_speech(excerpts: Sequence[Spectra]) -> bool:
    """Whether most of it is talk. With nothing to hear, it is not."""
    return bool(excerpts) and _network().score(np.array([cues_of(e) for e in excerpts])) > 0


@cache
def _network() -> Network:
    weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return Network(**{name: np.array(values, np.float32) for name, values in weights.items()})
