"""Whether a recording is talk or music: a small network weighs the cues of each excerpt."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rlradio.audio.cues import background_cues_of, cues_of
from rlradio.audio.decode import Floats
from rlradio.audio.spectra import Spectra

WEIGHTS = Path(__file__).with_name("speech_weights.json")
"""Written by `python -m tools.speech.fit`."""
BARE_WEIGHTS = Path(__file__).with_name("bare_speech_weights.json")
"""For speech with no music at all. Written by `python -m tools.speech.fit_bare`."""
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

    def odds(self, cues: Floats) -> Floats:
        """The log odds of talk for each row of cues."""
        inputs = np.clip((cues - self.centre) / self.spread, -CUE_LIMIT, CUE_LIMIT)
        # einsum, because a matrix product may wake BLAS's threads, which then spin.
        units = np.tanh(np.einsum("ec,ch->eh", inputs, self.hidden) + self.hidden_bias)
        odds = (units * self.output).sum(axis=1) + self.output_bias
        return np.asarray(np.clip(odds, -_VOTE_LIMIT, _VOTE_LIMIT), np.float32)


def is_speech(excerpts: Sequence[Spectra]) -> bool:
    """Whether most of it is talk. With nothing to hear, it is not."""
    return speech_odds(excerpts) > 0


def speech_odds(excerpts: Sequence[Spectra]) -> float:
    """The mean log odds of talk, with or without a quiet bed of music."""
    cues = np.array([cues_of(excerpt) for excerpt in excerpts])
    return float(_network(WEIGHTS).odds(cues).mean()) if excerpts else 0.0


def bare_speech_odds(window: Spectra) -> float:
    """The log odds that a window of two seconds is speech with no music in it."""
    return float(_network(BARE_WEIGHTS).odds(background_cues_of(window)[None])[0])


@cache
def _network(path: Path) -> Network:
    weights = json.loads(path.read_text(encoding="utf-8"))
    return Network(**{name: np.array(values, np.float32) for name, values in weights.items()})
