"""Loudness (ITU-R BS.1770, as EBU R128 uses it), peak and the silence at each end."""

from array import array
from functools import lru_cache

import numpy as np

from rlradio.audio.decode import Chunk, Floats

SILENCE = 10 ** (-60 / 20)
"""No sample of a lead-in or lead-out is above this, but for the first note's pre-echo."""
PRE_ECHO_SECONDS, PRE_ECHO_RATIO = 0.05, 10 ** (-24 / 20)
"""MP3 and AAC smear a note's attack backwards: this long at most, and this much fainter."""
_OFFSET = -0.691
_ABSOLUTE_GATE = 10 ** ((-70 - _OFFSET) / 10)
# The standard's two filters at 48 kHz, numerator and denominator.
_SHELF = (
    (1.53512485958697, -2.69169618940638, 1.19839281085285),
    (1.0, -1.69065929318241, 0.73248077421585),
)
_HIGH_PASS = ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621))


class Levels:
    """Takes a track's chunks in order, and keeps one number for each tenth of a second."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._powers = array("f")
        self._peak = 0.0
        self._sound_starts: float | None = None
        self._sound_ends = 0.0

    def add(self, chunk: Chunk) -> None:
        self._powers.frombytes(_weighted_powers(chunk).tobytes())
        heights = np.maximum(np.abs(chunk.samples[0]), np.abs(chunk.samples[-1]))
        peak = float(heights.max())
        self._peak = max(self._peak, peak)
        if peak > SILENCE:
            sound = heights > SILENCE
            if self._sound_starts is None:
                first = int(sound.argmax())
                attack = heights[first : first + round(PRE_ECHO_SECONDS * chunk.rate)]
                first += int((attack > PRE_ECHO_RATIO * attack.max()).argmax())
                self._sound_starts = self.seconds + first / chunk.rate
            self._sound_ends = self.seconds + (sound.tobytes().rfind(1) + 1) / chunk.rate
        self.seconds += chunk.seconds

    @property
    def loudness(self) -> float | None:
        powers = np.array(self._powers, np.float64)
        span = min(4, len(powers))
        blocks = np.convolve(powers, np.full(span, 1 / span), "valid")
        blocks = blocks[blocks > _ABSOLUTE_GATE]
        if not blocks.size:
            return None
        return float(_OFFSET + 10 * np.log10(blocks[blocks > blocks.mean() / 10].mean()))

    @property
    def peak(self) -> float:
        return float(20 * np.log10(max(self._peak, 1e-6)))

    @property
    def lead_in(self) -> float:
        return self._sound_starts or 0.0

    @property
    def lead_out(self) -> float:
        return 0.0 if self._sound_starts is None else self.seconds - self._sound_ends


def _weighted_powers(chunk: Chunk) -> Floats:
    """K-weighted power of each 100 ms, summed over both speakers.

    Weighting each block's spectrum costs a fraction of running the filters sample by sample.
    """
    channels, length = chunk.samples.shape
    size = round(chunk.rate / 10)
    samples = chunk.samples
    if length % size:
        samples = np.pad(samples, ((0, 0), (0, -length % size)))
    blocks = _levelled(samples.reshape(channels, -1, size))
    parts = np.fft.rfft(blocks, norm="forward").view(np.float32)
    np.square(parts, out=parts)
    powers: Floats = np.einsum("cbf,f->b", parts, _k_weights(chunk.rate, size))
    powers *= np.float32(2 / channels)
    return powers


def _levelled(blocks: Floats) -> Floats:
    """Without the tilt that rumble gives a block, which the transform would take for a click."""
    channels, count, size = blocks.shape
    reach = size // 4
    taper = np.hanning(2 * reach).astype(np.float32) / reach
    joins = np.zeros((channels, count + 1), np.float32)
    joins[:, 1:] += np.einsum("cbn,n->cb", blocks[:, :, -reach:], taper[:reach])
    joins[:, :-1] += np.einsum("cbn,n->cb", blocks[:, :, :reach], taper[reach:])
    joins[:, [0, -1]] *= 2  # These have a block on one side only.
    levelled = np.diff(joins)[:, :, None] * np.linspace(0, -1, size, dtype=np.float32)
    levelled += blocks
    return np.asarray(levelled, np.float32)


@lru_cache(maxsize=4)
def _k_weights(rate: int, size: int) -> Floats:
    """For the real and the imaginary part of each bin, doubled for the spectrum's other half."""
    z = np.exp(2j * np.pi * np.minimum(np.fft.rfftfreq(size, 1 / rate), 24_000) / 48_000)
    gain = np.full(len(z), 2.0)
    for numerator, denominator in (_SHELF, _HIGH_PASS):
        gain *= np.abs(np.polyval(numerator, z) / np.polyval(denominator, z)) ** 2
    return np.repeat(gain, 2).astype(np.float32)
