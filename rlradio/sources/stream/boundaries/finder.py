"""Listening to the buffer around a change of title for the change in the audio.

PyAV and numpy are imported inside the methods, since the first piece must not wait for them.
"""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rlradio.sources.stream.boundaries.lags import Lags
from rlradio.sources.stream.frame_buffer import FrameBuffer

if TYPE_CHECKING:
    from rlradio.sources.stream.boundaries.gaps import Boundary

REACH_SECONDS = 10.0
"""How early or late a title may be."""
SLACK_SECONDS = 1.5
"""A title waits for the next ICY block, which makes it later still."""

_AROUND_SECONDS = REACH_SECONDS + SLACK_SECONDS + 3
_CONTEXT_SECONDS = 22.0
_WEIGHT_OF_A_GAP = 1.0
_COST_OF_WAITING = 3.0
"""For a start that lies well before its title, which had to wait for a slogan."""
_LEAST_EVIDENCE = 2.0
"""All three are log likelihoods."""
_MOST_EVIDENCE = 5.0
"""The most by which the sound can favour one place, as a log likelihood. A band that comes in
after a bare opening can sound more like a new song than the opening did."""

_one_at_a_time = threading.Lock()
"""A look takes megabytes, and all the stations may change their titles at once."""


class BoundaryFinder:
    """Searches one connection's buffer, and owns what is known of the station's lags.

    In each method the title came at `at`, during a piece that began at `start`.
    """

    def __init__(self, buffer: FrameBuffer, habits: dict[str, Any]) -> None:
        self.lags = Lags(habits)
        self._buffer = buffer

    def sure_gap(self, at: float, start: float) -> "Boundary | None":
        """One silent gap that is over, just where the title is: no more audio could better it."""
        from rlradio.sources.stream.boundaries.gaps import gaps
        from rlradio.sources.stream.boundaries.waveform import decode_range

        with _one_at_a_time:
            sound = decode_range(self._buffer, at - _AROUND_SECONDS, self._buffer.now)
            found = [gap for gap in (gaps(sound) if sound else []) if gap.since > start + 1]
        if len(found) != 1 or (gap := found[0]).at > self._buffer.now - 0.1:
            return None
        return gap if gap.sure and gap.distance(at) <= SLACK_SECONDS else None

    def sure_splice(self, at: float, start: float) -> "Boundary | None":
        """A splice just where the title is, with no gap or other splice to rival it."""
        found = self.boundaries(at, at, start)
        alone = len(found) == 1 and found[0].since == found[0].at
        return found[0] if alone and found[0].distance(at) <= SLACK_SECONDS else None

    def boundaries(self, since: float, at: float, start: float) -> "list[Boundary]":
        """The gaps and splices from a little before `since` on."""
        from rlradio.sources.stream.boundaries.gaps import gaps
        from rlradio.sources.stream.boundaries.splices import splices
        from rlradio.sources.stream.boundaries.waveform import decode_range

        with _one_at_a_time:
            sound = decode_range(self._buffer, since - _AROUND_SECONDS, at + 2 * _AROUND_SECONDS)
            if sound is None:
                return []
            found = gaps(sound)
            found += [s for s in splices(sound) if all(gap.distance(s.at) > 1 for gap in found)]
        return [boundary for boundary in found if boundary.since > start + 1]

    def crossfade(
        self, since: float, at: float, start: float, end: float, hints: "Sequence[Boundary]"
    ) -> float:
        """The likeliest place between `start` and `end`, by the sound and by the station's lags.

        The title may have been due at any time from `since` on. `hints` are gaps and splices
        that may as well be part of the music.
        """
        from rlradio.sources.stream.boundaries.crossfades import log_likelihoods
        from rlradio.sources.stream.boundaries.waveform import decode_range

        with _one_at_a_time:
            first = max(start, since - _CONTEXT_SECONDS)
            sound = decode_range(self._buffer, first, at + _CONTEXT_SECONDS)
            curve = dict(zip(*log_likelihoods(sound), strict=True)) if sound else {}
        reach = REACH_SECONDS + SLACK_SECONDS
        earliest, latest = since - reach, min(at + reach, end)
        scores = {float(t): float(score) for t, score in curve.items() if earliest <= t <= latest}
        if not scores or max(scores.values()) - min(scores.values()) < _LEAST_EVIDENCE:
            return self.lags.song_start(at)
        for gap in hints:
            if gap.like_a_breath:
                continue
            if near := [score for t, score in scores.items() if gap.distance(t) < 1]:
                scores[gap.at] = max(near) + _WEIGHT_OF_A_GAP * gap.strength * (1 + gap.sure)
        waited = self.lags.log_prior(0.0) - _COST_OF_WAITING
        floor = max(scores.values()) - _MOST_EVIDENCE

        def posterior(time: float) -> float:
            prior = self.lags.log_prior(at - time)
            return max(scores[time], floor) + (max(prior, waited) if since < time < at else prior)

        best: float = max(scores, key=posterior)
        if since == at and latest == at + reach:
            self.lags.note({at - time: score for time, score in scores.items()})
        return best
