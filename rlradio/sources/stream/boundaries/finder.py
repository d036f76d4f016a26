"""Listening to the buffer around a change of title for the change in the audio.

PyAV and numpy are imported inside the methods, since the first piece must not wait for them.
"""

import threading
from typing import TYPE_CHECKING, Any

from rlradio.sources.stream.frame_buffer import FrameBuffer

if TYPE_CHECKING:
    from rlradio.sources.stream.boundaries.gaps import Boundary

REACH_SECONDS = 10.0
"""How early or late a title may be."""
SLACK_SECONDS = 1.5
"""A title waits for the next ICY block, which makes it later still."""

_AROUND_SECONDS = REACH_SECONDS + SLACK_SECONDS + 3
_CROSSFADE_CONTEXT_SECONDS = 20.0
_KEPT_LAGS = 7
_STEADY_SECONDS = 0.75
_STRAY_SECONDS = 3.0

_one_at_a_time = threading.Lock()
"""A look takes megabytes, and all the stations may change their titles at once."""


class BoundaryFinder:
    """In each method the title came at `at`, during a piece that began at `start`."""

    def __init__(self, buffer: FrameBuffer, habits: dict[str, Any]) -> None:
        self._buffer, self._habits = buffer, habits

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
        found = self.boundaries(at, start)
        alone = len(found) == 1 and found[0].since == found[0].at
        return found[0] if alone and found[0].distance(at) <= SLACK_SECONDS else None

    def boundaries(self, at: float, start: float) -> "list[Boundary]":
        """The gaps and splices from a little before the title on."""
        from rlradio.sources.stream.boundaries.gaps import gaps
        from rlradio.sources.stream.boundaries.transitions import splices
        from rlradio.sources.stream.boundaries.waveform import decode_range

        with _one_at_a_time:
            sound = decode_range(self._buffer, at - _AROUND_SECONDS, at + 2 * _AROUND_SECONDS)
            if sound is None:
                return []
            found = gaps(sound)
            found += [s for s in splices(sound) if all(gap.distance(s.at) > 1 for gap in found)]
        return [boundary for boundary in found if boundary.since > start + 1]

    def crossfade(self, at: float, start: float, to_next_title: float) -> float:
        """The best guess where there is neither gap nor splice."""
        from statistics import median

        from rlradio.sources.stream.boundaries.transitions import crossfade
        from rlradio.sources.stream.boundaries.waveform import decode_range

        context, reach = _CROSSFADE_CONTEXT_SECONDS, REACH_SECONDS + SLACK_SECONDS
        with _one_at_a_time:
            sound = decode_range(
                self._buffer, max(start, at - context), at + min(context, to_next_title)
            )
            found = crossfade(sound, max(start + 2, at - reach), at + reach) if sound else None
        lags = self._habits.get("lags", [])
        if found is not None:
            self.note_lag(at - found)
        # Most stations are always late by the same, which is surer than one reading of the sound.
        usual = median(lags or [0.0])
        steady = len(lags) >= 3 and median(abs(lag - usual) for lag in lags) <= _STEADY_SECONDS
        if steady and (found is None or abs(at - found - usual) > _STRAY_SECONDS):
            return float(at - usual)
        return at if found is None else found

    def note_lag(self, seconds: float) -> None:
        self._habits["lags"] = [*self._habits.get("lags", []), round(seconds, 2)][-_KEPT_LAGS:]
