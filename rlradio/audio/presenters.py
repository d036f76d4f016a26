"""Finding a presenter's bare speech at the start or the end of a song.

Speech with music under it is not bare, so talk over a song's opening is never counted.
"""

from collections.abc import Iterator

import numpy as np

from rlradio.audio.decode import EXCERPT_RATE, Floats
from rlradio.audio.levels import SILENCE
from rlradio.audio.spectra import Spectra, spectra_of
from rlradio.audio.speech import bare_speech_odds, speech_odds

WINDOW_SECONDS = 2

_WINDOW = WINDOW_SECONDS * EXCERPT_RATE
_FINE_STEP = _WINDOW // 8
_FRAME = EXCERPT_RATE // 50
_EXCERPT = 3 * _WINDOW
# The next five are log odds.
_LEANING = 0.75
"""The network was fitted to favour music, but a doubtful window amid speech is mostly speech."""
_SURE = 0.5
"""The innermost window, beside the song, gets no benefit of the doubt."""
_LEAST_EVIDENCE = 4.0
"""Summed over the windows. One window alone never has enough."""
_GIVE_UP = 10.0
_SUNG = -1.5
_OUTER_WINDOWS = 2
"""These may hold the rest of a crossfade, so music in them does not count."""


def talk_seconds(samples: Floats, *, at_end: bool) -> float:
    """How much of this end of the samples, which are at EXCERPT_RATE, is bare speech.

    Windows are scored from the edge inwards. The speech ends where their running sum is highest.
    """
    edge = _Edge(samples, at_end)
    total = best = 0.0
    length = 0
    for index, end in enumerate(range(_WINDOW, len(samples) + 1, _WINDOW)):
        odds = edge.odds(end)
        leaning = odds + _LEANING if odds else 0.0
        total += leaning if index >= _OUTER_WINDOWS or best else max(leaning, 0.0)
        if total > best and odds > _SURE:
            best, length = total, end
        elif total < best - _GIVE_UP or (not best and total < -_LEAST_EVIDENCE):
            break
    if best < _LEAST_EVIDENCE:
        return 0.0
    # The longer view tells singing from speech better.
    if speech_odds([each for part in edge.excerpts(length) if (each := _if_heard(part))]) < _SUNG:
        return 0.0
    while length + _FINE_STEP <= len(samples) and edge.odds(length + _FINE_STEP) > _SURE:
        length += _FINE_STEP
    return edge.pause_near(length) / EXCERPT_RATE


def _if_heard(samples: Floats) -> Spectra | None:
    """Spectra ignore the level, so the faint hiss of a pause would pass for music."""
    return spectra_of(samples) if samples.std() > SILENCE else None


class _Edge:
    """Samples counted inwards from one end. They are still analysed in the order of time."""

    def __init__(self, samples: Floats, at_end: bool) -> None:
        self._samples, self._at_end = samples, at_end

    def odds(self, end: int) -> float:
        """That the window which ends here is bare speech. Silence says nothing either way."""
        spectra = _if_heard(self._part(end - _WINDOW, end))
        return bare_speech_odds(spectra) if spectra else 0.0

    def excerpts(self, end: int) -> Iterator[Floats]:
        """The three longer excerpts just before `end`, which is where a mistake would cost."""
        for last in range(end, max(0, end - 3 * _EXCERPT), -_EXCERPT):
            yield self._part(max(0, last - _EXCERPT), last)

    def pause_near(self, end: int) -> int:
        """The innermost quiet moment in the last second, since a window may hold a first note."""
        start = end - _WINDOW // 2
        part = self._part(start, end)[:: -1 if self._at_end else 1]
        powers = np.square(part.reshape(-1, _FRAME)).mean(axis=1)
        return start + _FRAME * int(np.flatnonzero(powers <= 4 * powers.min())[-1])

    def _part(self, start: int, end: int) -> Floats:
        if self._at_end:
            start, end = len(self._samples) - end, len(self._samples) - start
        return self._samples[start:end].astype(np.float32)
