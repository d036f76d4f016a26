"""The gain of a cue over time. Times are seconds into the file."""

from dataclasses import dataclass

import numpy as np

from rlradio.audio.decode import Floats
from rlradio.playback.player import Cue

EDGE_SECONDS = 0.005
"""A fade that takes the click off a start or an end in mid-wave, too short to dull a first note."""
RAMP_SECONDS = 0.03
"""The quickest change of level that makes no thump."""
GLIDE_DB_PER_SECOND = 6.0
"""How fast the gain moves when a track is measured while it plays."""


@dataclass(frozen=True, slots=True)
class Ramp:
    """An amplitude that holds `first`, moves evenly between two times, and then holds `last`."""

    first: float
    last: float
    begins: float = -2.0
    ends: float = -1.0

    def towards(self, last: float, begins: float, seconds: float) -> "Ramp":
        return Ramp(self.at(begins), last, begins, begins + seconds)

    def at(self, time: float) -> float:
        return float(np.interp(time, (self.begins, self.ends), (self.first, self.last)))

    def over(self, begins: float, frames: int, rate: int) -> Floats | float:
        """For each of so many frames, or one number if it is the same for all."""
        if begins >= self.ends:
            return self.last
        if begins + frames / rate <= self.begins:
            return self.first
        times = begins + np.arange(frames) / rate
        ramp = np.interp(times, (self.begins, self.ends), (self.first, self.last))
        return ramp.astype(np.float32)[:, None]


class Envelope:
    """Owns the ramps that multiply a cue's samples: its two ends, its gain, and the level."""

    def __init__(self, cue: Cue, level: float, start: float) -> None:
        self._cue = cue
        self._fade_in = Ramp(0, 1, start, start + EDGE_SECONDS)
        self._fade_out = _fade_out(cue)
        self._gain = Ramp(1, 10 ** (cue.gain_db / 20))
        self._level = Ramp(1, level)

    def follows(self, cue: Cue, level: float) -> bool:
        return (cue, level) == (self._cue, self._level.last)

    def follow(self, cue: Cue, level: float, at: float) -> None:
        """Take up new values from that time on, without a jump."""
        if change := abs(cue.gain_db - self._cue.gain_db):
            gain = 10 ** (cue.gain_db / 20)
            self._gain = self._gain.towards(gain, at, change / GLIDE_DB_PER_SECOND)
        if level != self._level.last:
            self._level = self._level.towards(level, at, RAMP_SECONDS)
        if (fade := _fade_out(cue)) != _fade_out(self._cue):
            begins = max(fade.begins, at)
            ends = max(fade.ends, begins + EDGE_SECONDS)
            self._fade_out = Ramp(self._fade_out.at(at), fade.last, begins, ends)
        self._cue = cue

    def apply(self, samples: Floats, at: float, rate: int) -> Floats:
        """To samples that begin at that time, one row a frame."""
        gain: Floats | float = 1.0
        for ramp in (self._fade_in, self._fade_out, self._gain, self._level):
            gain = gain * ramp.over(at, len(samples), rate)
        scaled = samples * gain
        return np.clip(scaled, -1, 1, out=scaled)


def _fade_out(cue: Cue) -> Ramp:
    if cue.end is None:
        return Ramp(1, 1)
    return Ramp(1, 0, cue.end - max(cue.fade_out, EDGE_SECONDS), cue.end)
