"""A cue as an endless WAV file, which is all that libVLC is given.

libVLC's own seeking lands up to four seconds from the mark, depending on the codec, and it takes
60 ms to start AAC. Decoding here gives a start, a gain and a fade that are exact to the sample.
"""

import struct
from collections.abc import Generator
from contextlib import ExitStack
from itertools import chain

import av
import numpy as np
from numpy.typing import NDArray

from rlradio.audio.decode import Chunk, in_chunks
from rlradio.audio.frames import decode_from, open_audio
from rlradio.errors import RadioError
from rlradio.playback.growing import GrowingFile
from rlradio.playback.player import Cue

BLOCK_SECONDS = 0.25
FADE_IN_SECONDS = 0.005
"""Enough to take the click off a start in mid-wave, too short to dull a first note."""
GLIDE_DB = 1.5
"""The most that the gain moves in one block, when a track is measured while it plays."""


class Samples:
    """`read` runs on libVLC's thread; the radio's thread only swaps `cue` and reads the rest."""

    def __init__(self, cue: Cue) -> None:
        self.cue = cue
        self.level = 1.0
        self.delivered = cue.start
        """How far into the file libVLC has been fed."""
        self.finished = False
        self.failed = False
        self._abandoned = False
        self._growing: GrowingFile | None = None
        self._pending = memoryview(b"")
        self._bytes = self._wav()

    def read(self, most: int) -> bytes:
        while not self._pending and not self.finished:
            try:
                self._pending = memoryview(next(self._bytes))
            except StopIteration:
                self.finished = True
            except (RadioError, OSError, ValueError, av.FFmpegError):
                self.failed = self.finished = True
        taken, self._pending = self._pending[:most], self._pending[most:]
        return bytes(taken)

    def abandon(self) -> None:
        """Wake a read that waits for a station: libVLC cannot stop until it returns."""
        self._abandoned = True
        if self._growing:
            self._growing.abandon()

    def close(self) -> None:
        self._bytes.close()

    def _wav(self) -> Generator[bytes, None, None]:
        start, gain_db = self.cue.start, self.cue.gain_db
        with ExitStack() as stack:
            if self.cue.recording:
                self._growing = stack.enter_context(GrowingFile(self.cue.recording))
            if self._abandoned:
                return
            container = stack.enter_context(open_audio(self.cue.path, self._growing))
            frames = decode_from(container, start, seekable=self._growing is None)
            wanted = ((at, f) for at, f in frames if at + f.samples / f.sample_rate > start)
            if (first := next(wanted, None)) is None:
                self.failed = start == 0
                return
            at, frame = first
            rate, channels = frame.sample_rate, min(frame.layout.nb_channels, 2)
            yield _header(rate, channels)
            surplus = max(round((start - at) * rate), 0)
            rest = chain([frame], (later for _, later in wanted))
            for chunk in in_chunks(rest, BLOCK_SECONDS, self.cue.path.name):
                cue, block = self.cue, _conformed(chunk, rate, channels)
                block, surplus = block[surplus:], max(surplus - len(block), 0)
                if cue.end is not None:
                    if (room := round((cue.end - self.delivered) * rate)) <= 0:
                        return
                    block = block[:room]
                new_db = min(max(cue.gain_db, gain_db - GLIDE_DB), gain_db + GLIDE_DB)
                block = block * self._envelope(len(block), rate, start, gain_db, new_db)
                block *= self.level
                gain_db = new_db
                self.delivered += len(block) / rate
                yield np.clip(block, -1, 1, out=block).tobytes()

    def _envelope(
        self, count: int, rate: int, start: float, from_db: float, to_db: float
    ) -> NDArray[np.float32] | float:
        end, fade = self.cue.end, max(self.cue.fade_out, FADE_IN_SECONDS)
        fading = end is not None and self.delivered + count / rate > end - fade
        if from_db == to_db and not fading and self.delivered > start + FADE_IN_SECONDS:
            return float(10 ** (to_db / 20))
        times = self.delivered + np.arange(count) / rate
        gain = np.linspace(10 ** (from_db / 20), 10 ** (to_db / 20), count)
        gain *= np.minimum((times - start) / FADE_IN_SECONDS, 1)
        if end is not None:
            gain *= np.clip((end - times) / fade, 0, 1)
        return gain.astype(np.float32)[:, None]


def _conformed(chunk: Chunk, rate: int, channels: int) -> NDArray[np.float32]:
    """One row a sample, in the format that the file began in, even if it has changed since."""
    rows = chunk.samples
    if len(rows) != channels:
        rows = np.repeat(rows.mean(axis=0, keepdims=True), channels, axis=0)
    if chunk.rate != rate:
        wanted = np.arange(round(chunk.seconds * rate)) * chunk.rate / rate
        rows = np.array([np.interp(wanted, np.arange(len(row)), row) for row in rows], np.float32)
    return rows.T


def _header(rate: int, channels: int) -> bytes:
    """For 32-bit floats. A data size of zero means "to the end"."""
    described = struct.pack("<HHIIHH", 3, channels, rate, 4 * channels * rate, 4 * channels, 32)
    return b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0" + described + b"data\0\0\0\0"
