"""Decodes a cue ahead of the sound.

libVLC could read the files itself, but its seeks land up to four seconds from the mark, and it
takes 60 ms to start AAC. Decoding here gives a start, a gain and fades that are exact.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain, groupby

import av
import numpy as np

from rlradio.audio.decode import Floats, in_chunks
from rlradio.audio.frames import decode_from, open_audio
from rlradio.errors import RadioError
from rlradio.playback.growing import GrowingFile
from rlradio.playback.player import Cue

BLOCK_SECONDS = 0.25
LOW_SECONDS = 1.5
"""With less than this decoded ahead, each new block is announced."""
PLAYABLE_RATES = range(8_000, 192_001)
USUAL_RATE = 48_000

log = logging.getLogger(__name__)


class CueDecoder:
    """Owns a cue's file and the samples decoded from it.

    Only its own thread touches the drive, so a read that hangs holds up nothing else. Frames are
    counted from the cue's start, and all have the rate and the channels of the first.
    """

    def __init__(self, cue: Cue, announce: Callable[[], None]) -> None:
        """`announce` is called on the decoder's thread, when more is decoded or no more will be."""
        self.rate, self.channels = USUAL_RATE, 2
        self.frames = 0
        """How many are decoded so far."""
        self.finished = False
        self.failed = False
        self._cue, self._announce = cue, announce
        self._changed = threading.Condition()
        self._blocks: deque[tuple[int, Floats]] = deque()
        """Each with the number of its first frame."""
        self._kept_from, self._seconds_ahead = 0, 2 * BLOCK_SECONDS
        self._closed = False
        self._growing: GrowingFile | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="decoder", daemon=True).start()

    def keep(self, first: int, seconds: float) -> None:
        """Forget what lies before frame `first`, and decode so many seconds beyond it."""
        with self._changed:
            self._kept_from, self._seconds_ahead = first, seconds
            while len(self._blocks) > 1 and self._blocks[1][0] <= first:
                self._blocks.popleft()
            self._changed.notify()

    def read(self, first: int) -> Floats:
        """From that frame to the end of its block, one row a frame."""
        with self._changed:
            begins, block = next(each for each in reversed(self._blocks) if each[0] <= first)
        return block[first - begins :]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._growing:
            self._growing.abandon()

    @property
    def _seconds_in_hand(self) -> float:
        return (self.frames - self._kept_from) / self.rate

    def _run(self) -> None:
        try:
            with ExitStack() as files:
                for block in self._decode(files):
                    with self._changed:
                        was_low = self._seconds_in_hand < LOW_SECONDS
                        self._blocks.append((self.frames, block))
                        self.frames += len(block)
                        if was_low:
                            self._announce()
                        self._changed.wait_for(
                            lambda: self._closed or self._seconds_in_hand < self._seconds_ahead
                        )
                    if self._closed:
                        return
            self.failed = self.frames == 0 and self._cue.start == 0
        except (RadioError, OSError, ValueError, av.FFmpegError) as error:
            log.debug("Decoding stopped: %s", error)
            self.failed = True
        finally:
            self.finished = True
            self._announce()

    def _decode(self, files: ExitStack) -> Iterator[Floats]:
        cue = self._cue
        if cue.recording:
            self._growing = files.enter_context(GrowingFile(cue.recording))
        if self._closed:
            return
        container = files.enter_context(open_audio(cue.path, self._growing))
        frames = decode_from(container, cue.start, seekable=self._growing is None)
        wanted = ((at, f) for at, f in frames if at + f.samples / f.sample_rate > cue.start)
        if (first := next(wanted, None)) is None:
            return
        at, frame = first
        self.rate = frame.sample_rate if frame.sample_rate in PLAYABLE_RATES else USUAL_RATE
        self.channels = min(frame.layout.nb_channels, 2)
        surplus = max(round((cue.start - at) * self.rate), 0)
        rest = _resampled(chain([frame], (later for _, later in wanted)), self.rate)
        for chunk in in_chunks(rest, BLOCK_SECONDS, cue.path.name):
            rows = chunk.samples
            if len(rows) != self.channels:
                rows = np.repeat(rows.mean(axis=0, keepdims=True), self.channels, axis=0)
            if rows.shape[1] > surplus:
                yield np.stack(list(rows[:, surplus:]), axis=1)
            surplus = max(surplus - rows.shape[1], 0)


def _resampled(frames: Iterator[av.AudioFrame], rate: int) -> Iterator[av.AudioFrame]:
    """A station may change its sample rate in the middle of a file."""

    def form(frame: av.AudioFrame) -> tuple[int, str, str] | None:
        if frame.sample_rate == rate:
            return None
        return frame.sample_rate, frame.format.name, frame.layout.name

    for other_form, run in groupby(frames, form):
        if other_form is None:
            yield from run
            continue
        resampler = av.AudioResampler(rate=rate)
        for frame in chain(run, [None]):
            yield from resampler.resample(frame)
