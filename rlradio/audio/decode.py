"""A local audio file as chunks of samples, decoded once and in bounded memory."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from rlradio.audio.frames import decode_from, open_audio
from rlradio.errors import RadioError

Floats = NDArray[np.float32]

CHUNK_SECONDS = 6
EXCERPT_RATE = 16_000
RATES = range(1_000, 1_536_001)  # DSD256 decodes at 1,411,200 Hz.
MAX_CHANNELS = 8
_ABSURD = 1e5
"""Full scale is 1. A sample this large, or one that is no number, is damage."""


@dataclass(frozen=True, slots=True)
class Chunk:
    """A stretch of sound."""

    samples: Floats
    """One row for mono, and two for everything else, mixed down as a stereo output would."""
    rate: int

    @property
    def seconds(self) -> float:
        return float(self.samples.shape[1] / self.rate)

    def excerpt(self) -> Floats:
        """In mono at EXCERPT_RATE."""
        mono = self.samples[0] + self.samples[-1]
        whole = math.ceil(self.seconds)  # An odd length would make the transform slow.
        spectrum = np.fft.rfft(mono, whole * self.rate, norm="forward")
        resampled = np.fft.irfft(spectrum, whole * EXCERPT_RATE) * (whole * EXCERPT_RATE / 2)
        return np.asarray(resampled[: round(self.seconds * EXCERPT_RATE)], np.float32)


def read_chunks(
    path: Path, max_seconds: float | None = None, start: float = 0.0
) -> Generator[Chunk, None, None]:
    """All that can be decoded, from the first frame at or after `start`. The rate may change."""
    left = float("inf") if max_seconds is None else max_seconds
    with open_audio(path) as container:
        timed = decode_from(container, start, seekable=True)
        frames = (frame for at, frame in timed if at >= start)
        for chunk in in_chunks(frames, CHUNK_SECONDS, path.name):
            samples, rate = chunk.samples, chunk.rate
            if left * rate <= samples.shape[1]:
                yield Chunk(samples[:, : max(1, round(left * rate))], rate)
                return
            left -= samples.shape[1] / rate
            yield chunk


def in_chunks(frames: Iterator[av.AudioFrame], seconds: float, name: str) -> Iterator[Chunk]:
    for frame in _joined(frames, seconds):
        rate, channels = frame.sample_rate, frame.layout.nb_channels
        if rate not in RATES or channels > MAX_CHANNELS:
            raise RadioError(
                f"{name} has {channels} channels at {rate} Hz. The limits are "
                f"{MAX_CHANNELS} channels and {RATES[0]} to {RATES[-1]} Hz."
            )
        samples = _samples(frame)
        if not -_ABSURD < samples.min() <= samples.max() < _ABSURD:
            samples[~(np.abs(samples) < _ABSURD)] = 0
        yield Chunk(samples, rate)


def _joined(frames: Iterator[av.AudioFrame], seconds: float) -> Iterator[av.AudioFrame]:
    """Codec frames last some 25 ms. Joining them in C leaves Python one step for each chunk."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        try:
            queue.write(frame)
        except ValueError:  # The rate or the channels changed.
            if rest := queue.read():
                yield rest
            queue = av.AudioFifo()
            queue.write(frame)
        while whole := queue.read(math.ceil(seconds * frame.sample_rate)):
            yield whole
    if rest := queue.read():
        yield rest


def _samples(frame: av.AudioFrame) -> Floats:
    """Not by PyAV's resampler: each one holds megabytes until the cycle collector next runs."""
    channels, stored = frame.layout.nb_channels, frame.to_ndarray()
    rows = stored if frame.format.is_planar else stored.reshape(-1, channels).T
    samples = np.ascontiguousarray(rows, np.float32)
    if stored.dtype.kind != "f":
        full_scale = 2.0 ** (8 * stored.itemsize - 1)
        samples /= full_scale
        if stored.dtype.kind == "u":
            samples -= 1
    if channels <= 2:
        return samples
    names = [channel.name for channel in frame.layout.channels]
    if "FL" not in names:  # The file does not say which is which.
        names = [channel.name for channel in av.AudioLayout(f"{channels}c").channels]
    mixed: Floats = np.einsum("cs,cn->sn", np.array([*map(_shares, names)], np.float32), samples)
    return mixed


def _shares(channel: str) -> tuple[float, float]:
    """What the left and the right speaker play of a surround channel, after ITU-R BS.775."""
    if channel.startswith("LFE"):
        return 0, 0
    share = 1 if channel in ("FL", "FR") else math.sqrt(0.5)
    return 0 if "R" in channel else share, 0 if "L" in channel else share
