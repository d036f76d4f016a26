"""A piece being written: its key, tempo and chords, the tunes over them, and the mix."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from rlradio.audio.demo.instruments import RATE, Drum, Samples, Tone

MAJOR = (0, 2, 4, 5, 7, 9, 11)
MINOR = (0, 2, 3, 5, 7, 8, 10)
DORIAN = (0, 2, 3, 5, 7, 9, 10)
PHRYGIAN = (0, 1, 3, 5, 7, 8, 10)
LYDIAN = (0, 2, 4, 6, 7, 9, 11)
MIXOLYDIAN = (0, 2, 4, 5, 7, 9, 10)
PENTATONIC = (0, 3, 5, 7, 10)

_RING = 2.5
"""Seconds for which the last chord sounds."""
_FAR_WALL = 311
"""Samples by which the echo is later in one ear, which makes the room wide."""


class Score:
    """Time is in beats. A chord is the step of the scale that it stands on, 0 being the tonic."""

    def __init__(
        self,
        random: Random,
        *,
        tempo: tuple[int, int],
        scale: Sequence[int],
        progressions: Sequence[Sequence[int]],
        room: float,
        meter: int = 4,
        swing: float = 0,
    ) -> None:
        self.random, self.scale, self.meter = random, scale, meter
        self._room, self._swing = room, swing
        self._beat = 60 / random.uniform(*tempo)
        self.tonic = random.randrange(55, 65)
        progression = random.choice(progressions)
        # Whole phrases of four bars, 24 to 37 s of them.
        phrase = 4 * meter * self._beat
        bars = 4 * random.choice([n for n in range(1, 12) if 24 <= n * phrase <= 37])
        self.chords = [progression[bar % len(progression)] for bar in range(bars)]
        self.end = bars * meter
        self.seconds = self.end * self._beat + _RING
        self._mix = np.zeros((2, int(self.seconds * RATE)), np.float32)
        self._sounds: dict[tuple[Tone | Drum, int, float], Samples] = {}

    def bars(self) -> Iterator[tuple[int, int]]:
        """The first beat and the chord of each bar."""
        return zip(range(0, self.end, self.meter), self.chords, strict=True)

    def pitch(self, step: int, scale: Sequence[int] | None = None) -> int:
        scale = scale or self.scale
        octave, place = divmod(step, len(scale))
        return self.tonic + 12 * octave + scale[place]

    def root(self, chord: int) -> int:
        """In the range of a bass."""
        return 33 + (self.pitch(chord) - 33) % 12

    def voicing(self, chord: int, steps: Sequence[int] = (0, 2, 4)) -> list[int]:
        """Folded into one octave, so that each voice moves little from chord to chord."""
        return sorted(55 + (self.pitch(chord + step) - 55) % 12 for step in steps)

    def play(
        self,
        instrument: Tone | Drum,
        beat: float,
        pitches: Sequence[int],
        beats: float,
        gain: float,
        pan: float = 0,
    ) -> None:
        swung = beat + (self._swing if beat % 1 == 0.5 else 0)
        start = int(swung * self._beat * RATE)
        gain *= self.random.uniform(0.85, 1)
        for pitch in pitches:
            key = (instrument, pitch, beats)
            if key not in self._sounds:
                self._sounds[key] = instrument.sound(pitch, beats * self._beat)
            sound = self._sounds[key][: self._mix.shape[1] - start]
            for side, share in zip(self._mix, (1 - pan, 1 + pan), strict=True):
                side[start : start + len(sound)] += sound * (gain * share)

    def hits(self, pattern: str) -> Iterator[tuple[float, int]]:
        """The beat and chord of each x, in a pattern that fills a bar and repeats in every one."""
        for start, chord in self.bars():
            for place, mark in enumerate(pattern):
                if mark == "x":
                    yield start + place * self.meter / len(pattern), chord

    def drum(self, drum: Drum, pattern: str, gain: float, pan: float = 0) -> None:
        for beat, _ in self.hits(pattern):
            self.play(drum, beat, [0], 0, gain, pan)

    def melody(
        self,
        instrument: Tone,
        rhythms: Sequence[Sequence[float]],
        gain: float,
        *,
        shift: int = 12,
        scale: Sequence[int] | None = None,
        pan: float = 0,
    ) -> None:
        """Phrases of four bars: a motif, its echo on the next chord, a contrast and a long note.

        A rhythm is one bar of note lengths, negative for a rest. The tune moves mostly by step,
        and lands on a note of the chord on strong beats and long notes.
        """
        motif, step = self._figure(rhythms), 2
        half = self.meter // 2
        for bar, (start, chord) in enumerate(self.bars()):
            if bar % 4 == 3:
                figure = [(half / 2, 1), (half / 2, -1), (self.meter - half - 0.5, -1)]
            else:
                figure = motif if bar % 4 < 2 and bar % 16 < 12 else self._figure(rhythms)
            harmony = {self.pitch(chord + third) % 12 for third in (0, 2, 4)}
            beat = 0.0
            for length, move in figure:
                if length > 0:
                    step += move if -2 <= step + move <= 7 else -move
                    if beat % 2 == 0 or length > 1:
                        near = (step + offset for offset in (0, -1, 1, -2, 2))
                        step = next((s for s in near if self.pitch(s, scale) % 12 in harmony), step)
                    pitch = self.pitch(step, scale) + shift
                    self.play(instrument, start + beat, [pitch], length * 0.95, gain, pan)
                beat += abs(length)
        self.play(instrument, self.end, [self.tonic + shift], 1.5 / self._beat, gain, pan)

    def finish(self, instrument: Tone, gain: float, steps: Sequence[int] = (0, 2, 4)) -> None:
        """Come home to the tonic chord."""
        pitches = [self.root(0), self.root(0) + 12, *self.voicing(0, steps)]
        self.play(instrument, self.end, pitches, 1.5 / self._beat, gain)

    def mix(self) -> Samples:
        """Two channels, in a room, at a common level. In place, since memory is short."""
        self._sounds.clear()
        mix, wet = self._mix, self._echo()
        mix[0] += wet
        mix[1, _FAR_WALL:] += wet[:-_FAR_WALL]
        mix[:, -RATE:] *= np.linspace(1, 0, RATE, dtype=np.float32)
        mix *= 0.17 / np.sqrt(np.vdot(mix, mix) / mix.size)
        np.tanh(mix, out=mix)
        mix *= 0.8
        return mix

    def _echo(self) -> Samples:
        time = np.arange(int(self._room * RATE)) / RATE
        noise = np.random.default_rng(0).standard_normal(len(time) + 3)
        echo = np.convolve(noise, np.ones(4), "valid") * np.exp(-6 * time / self._room)
        echo *= (time > 0.02) * 0.12 * self._room**0.7 / np.sqrt(np.square(echo).sum())
        size = 1 << (len(echo) + RATE).bit_length()
        room = np.fft.rfft(echo.astype(np.float32), size, norm="ortho") * size**0.5
        wet, step = np.zeros(self._mix.shape[1], np.float32), size - len(echo)
        for start in range(0, len(wet), step):
            dry = np.fft.rfft(self._mix[:, start : start + step].sum(axis=0), size, norm="ortho")
            wet[start : start + size] += np.fft.irfft(dry * room, norm="ortho")[: len(wet) - start]
        return wet

    def _figure(self, rhythms: Sequence[Sequence[float]]) -> list[tuple[float, int]]:
        direction, figure = self.random.choice((-1, 1)), []
        for length in self.random.choice(rhythms):
            if self.random.random() < 0.3:
                direction = -direction
            figure.append((length, direction * self.random.choice((1, 1, 1, 1, 2, 0))))
        return figure
