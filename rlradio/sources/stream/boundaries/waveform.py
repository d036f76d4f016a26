"""Decoding a few seconds of the buffer. Importing this loads PyAV and numpy."""

from dataclasses import dataclass

import av
import numpy as np
from numpy.typing import NDArray

from rlradio.audio.spectra import decibels
from rlradio.sources.stream.events import Format
from rlradio.sources.stream.frame_buffer import FrameBuffer

HOP_SECONDS = 0.01
HOPS_A_STEP = 10
"""A step is one row of a spectrogram."""
FLOOR_DB = -90.0
SILENT_DB = -72.0

Floats = NDArray[np.float32]

_WARM_UP_SECONDS = 0.12
_HIGHEST_HZ = 12_000


@dataclass(frozen=True, slots=True)
class Waveform:
    """One channel of audio, a row for each hop of about 10 ms."""

    hops: Floats
    hop_seconds: float
    start: float
    levels: Floats
    """Of each hop, in dB below full scale."""

    def time(self, hop: float) -> float:
        return float(self.start + hop * self.hop_seconds)

    @property
    def step_seconds(self) -> float:
        return HOPS_A_STEP * self.hop_seconds

    def spectrogram(self) -> tuple[Floats, Floats]:
        """The power at each step and frequency, and the frequencies in Hz."""
        count, hop = len(self.hops) // HOPS_A_STEP, self.hops.shape[1]
        steps = self.hops[: count * HOPS_A_STEP].reshape(count, HOPS_A_STEP * hop)
        size = 1 << (steps.shape[1].bit_length() - 1)
        hertz = np.fft.rfftfreq(size, self.hop_seconds / hop).astype(np.float32)
        hertz = hertz[hertz <= min(_HIGHEST_HZ, 0.9 * hertz[-1])]
        power, window = np.empty((count, len(hertz)), np.float32), np.hanning(size).astype("f4")
        for at in range(0, count, 64):  # In blocks, to keep the transform's memory small.
            spectrum = np.fft.rfft(steps[at : at + 64, :size] * window)
            power[at : at + 64] = np.abs(spectrum[:, : len(hertz)]) ** 2
        return power, hertz

    @staticmethod
    def in_bands(power: Floats, hertz: Floats) -> Floats:
        """A spectrogram summed into some 44 bands of pitch."""
        edges = np.unique(np.searchsorted(hertz, np.geomspace(50, hertz[-2], 48)))
        return np.asarray(np.add.reduceat(power, edges, axis=1)[:, :-1], np.float32)

    def audible(self) -> tuple[float, float] | None:
        """When the first sound begins and the last one ends."""
        loud = np.flatnonzero(self.levels > SILENT_DB)
        return (self.time(int(loud[0])), self.time(int(loud[-1]) + 1)) if len(loud) else None


def decode_range(buffer: FrameBuffer, start: float, end: float) -> Waveform | None:
    """The audio from about `start` to about `end`. None if it cannot be decoded."""
    start, end = buffer.floor(start), buffer.floor(end)
    frames = buffer.between(buffer.floor(start - _WARM_UP_SECONDS), end)
    if not frames:
        return None
    blocks, rate = _decode(frames[0].format, [p for frame in frames for p in frame.packets])
    if not blocks:
        return None
    hop = round(rate * HOP_SECONDS)
    samples = np.concatenate(blocks)
    np.clip(samples, -2, 2, out=samples)  # A damaged frame can decode to anything.
    # A decoder drops or mutes what it is given first, so times are counted back from the end.
    count = min(len(samples), round((end - max(start, buffer.start + 0.06)) * rate)) // hop
    if count <= 0:
        return None
    hops = samples[-count * hop :].reshape(count, hop)
    levels = decibels(np.einsum("ij,ij->i", hops, hops) / hop, FLOOR_DB)
    return Waveform(hops, hop / rate, end - count * hop / rate, levels)


def _decode(format: Format, packets: list[bytes]) -> tuple[list[Floats], int]:
    # PyAV frees a decoder with its last reference. With one thread it has none to leave behind.
    decoder = av.CodecContext.create("mp3float" if format.codec == "mp3" else format.codec, "r")
    assert isinstance(decoder, av.AudioCodecContext)
    decoder.thread_count = 1
    if format.headers:
        decoder.extradata = _extradata(format)
    blocks: list[Floats] = []
    rate = 0
    for packet in packets:
        try:
            decoded = decoder.decode(av.Packet(packet))
        except av.FFmpegError:
            blocks += blocks[-1:]  # Keeps time, and does not look like a gap.
            continue
        for frame in decoded:
            rate = frame.sample_rate  # For HE-AAC it is twice what the headers say.
            blocks.append(_mono(frame))
    return blocks, rate


def _mono(frame: av.AudioFrame) -> Floats:
    raw = frame.to_ndarray()
    channels = raw if frame.format.is_planar else raw.reshape(frame.samples, -1).T
    scale = 1.0 if raw.dtype.kind == "f" else 2.0 ** (1 - 8 * raw.itemsize)
    # Unequal weights, so that channels in opposite phase do not cancel into a false silence.
    mixed = channels[0] * (0.7 * scale) + channels[min(1, len(channels) - 1)] * (0.3 * scale)
    return np.asarray(mixed, np.float32)


def _extradata(format: Format) -> bytes:
    if format.codec == "vorbis":
        first, comments, _ = format.headers
        return bytes((2, len(first) & 255, len(comments))) + b"".join(format.headers)
    return format.headers[0][-34:] if format.codec == "flac" else format.headers[0]
