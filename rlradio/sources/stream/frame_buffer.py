"""The last stretch of a connection's audio, by the time at which each frame starts."""

from bisect import bisect_left, bisect_right

from rlradio.sources.stream.events import Format, Frame

MOST_SECONDS = 140.0
"""Reached only while a cut is in doubt."""
CONTEXT_SECONDS = 24.0
"""How far before a title the cutter may listen."""


class FrameBuffer:
    """Owns the frames that a cut may still need, and the connection's clock."""

    def __init__(self) -> None:
        self.now = 0.0
        """Seconds of audio since the connection opened."""
        self.format: Format | None = None
        self._frames: list[Frame] = []
        self._starts: list[float] = []

    @property
    def start(self) -> float:
        return self._starts[0] if self._starts else self.now

    def append(self, frame: Frame) -> None:
        """Frames of another format cannot be decoded with this one, and are forgotten."""
        if frame.format != self.format:
            self.format, self._frames, self._starts = frame.format, [], []
        self._frames.append(frame)
        self._starts.append(self.now)
        self.now += frame.samples / frame.format.rate

    def trim(self, undecided: float) -> None:
        """Forget what cannot bear on a cut at `undecided` or later: each minute costs 1.4 MB."""
        old = bisect_left(self._starts, max(undecided - CONTEXT_SECONDS, self.now - MOST_SECONDS))
        del self._frames[:old], self._starts[:old]

    def between(self, start: float, end: float) -> list[Frame]:
        """The frames that start from `start` and before `end`."""
        return self._frames[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def before(self, time: float, count: int) -> list[Frame]:
        end = bisect_left(self._starts, time)
        return self._frames[max(0, end - count) : end]

    def floor(self, time: float) -> float:
        """The nearest place at or before `time` at which a cut can be made."""
        if time >= self.now or not self._starts:
            return self.now
        return self._starts[max(0, bisect_right(self._starts, time) - 1)]
