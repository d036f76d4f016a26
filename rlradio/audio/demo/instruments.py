"""The sound of one note on each instrument."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE = 24_000
_TABLE = 2048

Samples = NDArray[np.float32]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tone:
    """A pitched instrument: a bright waveform that fades into a mellow one."""

    slope: float = 1
    """Harmonic n has the strength n ** -slope."""
    cutoff: float = 3000
    even: float = 1
    """The strength of even harmonics. Reeds have little."""
    resonances: tuple[float, ...] = ()
    attack: float = 0.004
    decay: float = 100
    mellowing: float = 100
    release: float = 0.06
    vibrato: float = 0
    scoop: float = 0
    """Semitones from which the note slides up."""
    voices: tuple[float, ...] = (0,)
    """Semitones: tiny steps make an ensemble, and 7 a power chord."""
    drive: float = 0

    def sound(self, pitch: float, seconds: float) -> Samples:
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        time = _times(min(seconds, 5 * self.decay) + self.release)
        wobble = self.vibrato * np.minimum(time * 4, 1) * np.sin(2 * np.pi * 5.6 * time)
        bend = np.exp2((wobble - self.scoop * _falling(time, 0.05)) / 12)
        cycles = np.cumsum(bend, dtype=np.float64) * (hertz / RATE * _TABLE)
        bright, mellow = (self._waveform(hertz, self.cutoff / n) for n in (1, 4))
        brightness = _falling(time, self.mellowing)
        wave = np.zeros_like(time)
        for voice in self.voices:
            places = (cycles * 2 ** (voice / 12) + voice * 5000).astype(np.intp) & (_TABLE - 1)
            wave += mellow[places] + brightness * (bright - mellow)[places]
        wave /= len(self.voices) ** 0.5
        if self.drive:
            wave = 0.7 * _filtered(np.tanh(self.drive * wave), 80, 1.3 * self.cutoff)
        edges = np.minimum(time / self.attack, (time[-1] - time) / self.release)
        return np.asarray(wave * np.minimum(edges, 1) * _falling(time, self.decay), np.float32)

    def _waveform(self, hertz: float, cutoff: float) -> Samples:
        harmonics = np.arange(1, min(_TABLE // 2, int(0.42 * RATE / hertz)) + 1)
        strengths = harmonics ** -float(self.slope) / (1 + (harmonics * hertz / cutoff) ** 2)
        strengths[1::2] *= self.even
        for centre in self.resonances:
            strengths *= 1 + 5 / (1 + ((harmonics * hertz / centre - 1) * 8) ** 2)
        # Spread phases keep the peaks low.
        wave = np.fft.irfft(np.r_[0, strengths * np.exp(1j * harmonics**2)], _TABLE)
        return np.asarray(0.5 * wave / wave.std(), np.float32)


@dataclass(frozen=True, slots=True, kw_only=True)
class Drum:
    """A skin whose pitch drops, and a band of noise."""

    decay: float
    hertz: float = 0
    noise: float = 1
    band: tuple[float, float] = (6000, 11_000)

    def sound(self, pitch: float, seconds: float) -> Samples:
        time = _times(6 * self.decay)
        skin = np.sin(2 * np.pi * self.hertz * (time + 0.025 * (1 - _falling(time, 0.02))))
        hiss = _filtered(
            np.random.default_rng(0).standard_normal(len(time), np.float32), *self.band
        )
        wave = skin + self.noise * 0.4 * hiss / hiss.std()
        return np.asarray(wave * _falling(time, self.decay), np.float32)


def _times(seconds: float) -> Samples:
    return np.asarray(np.arange(int(seconds * RATE) + 1) / RATE, np.float32)


def _falling(time: Samples, seconds: float) -> Samples:
    return np.asarray(np.exp(-np.minimum(time / seconds, 30)), np.float32)


def _filtered(wave: Samples, low: float, high: float) -> Samples:
    size = 1 << len(wave).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE) + 1
    gains = 1 / (1 + (low / hertz) ** 4) / (1 + (hertz / high) ** 4)
    return np.asarray(np.fft.irfft(np.fft.rfft(wave, size) * gains)[: len(wave)], np.float32)


PIANO = Tone(slope=1.3, cutoff=2500, decay=0.9, mellowing=0.4, release=0.15, voices=(0, 0.03))
ELECTRIC_PIANO = Tone(slope=1.8, even=0.6, decay=1.2, mellowing=0.25, release=0.1)
HARPSICHORD = Tone(slope=0.6, cutoff=6000, attack=0.001, decay=0.6, mellowing=1, voices=(0, 0.04))
ORGAN = Tone(slope=1.4, cutoff=2000, attack=0.01, vibrato=0.06, voices=(0, 12))
BASS = Tone(slope=1.3, cutoff=900, attack=0.006, decay=0.8, mellowing=0.2, release=0.03)
BENT_GUITAR = Tone(cutoff=2200, decay=1.1, mellowing=0.6, vibrato=0.25, scoop=0.9, drive=2)
LEAD_GUITAR = Tone(cutoff=2800, decay=3, vibrato=0.3, scoop=0.4, drive=5)
CRUNCH_GUITAR = Tone(cutoff=2400, decay=1.2, release=0.03, voices=(0, 7.02, 12.05), drive=4)
HEAVY_GUITAR = Tone(cutoff=3400, decay=2, release=0.02, voices=(0, 7.02, 12.08), drive=16)
MUTED_GUITAR = Tone(cutoff=2200, decay=0.11, mellowing=0.05, voices=(0, 7.02), drive=12)
SAXOPHONE = Tone(even=0.6, resonances=(900, 2000), attack=0.025, vibrato=0.15, scoop=0.5)
SYNTH = Tone(even=0.3, cutoff=4500, decay=1.5, vibrato=0.08, voices=(-0.06, 0.06))
PLUCK = Tone(cutoff=5000, decay=0.2, mellowing=0.08)
PAD = Tone(slope=1.4, cutoff=900, attack=1.2, release=2, voices=(-0.07, 0.07))
BELL = Tone(slope=2.5, even=0.2, decay=1.1, mellowing=0.5, release=2, voices=(0, 19.1))
STRINGS = Tone(cutoff=2000, attack=0.08, release=0.25, vibrato=0.06, voices=(-0.09, 0, 0.08))
VIOLIN = Tone(resonances=(500, 2600), cutoff=2500, attack=0.04, release=0.1, vibrato=0.16)
FLUTE = Tone(slope=2.6, attack=0.03, release=0.08, vibrato=0.08)
SINGER = Tone(
    slope=1.5, resonances=(750, 1150, 2900), attack=0.09, release=0.15, vibrato=0.6, scoop=1
)
KICK = Drum(hertz=52, decay=0.08, noise=0.12, band=(100, 2500))
SNARE = Drum(hertz=170, decay=0.06, noise=2, band=(900, 7000))
HAT = Drum(decay=0.02)
RIDE = Drum(decay=0.16, band=(5000, 10_000))
CRASH = Drum(decay=0.5, band=(3000, 10_000))
