"""Fit the weights that tell two seconds of bare speech from anything with music in it.

    python -m tools.speech.fit_bare ROOT

ROOT is as for tools.speech.corpus, and only the sources of the training half are used.
"""

import argparse
from pathlib import Path

import numpy as np

from rlradio.audio import speech
from rlradio.audio.cues import background_cues_of
from rlradio.audio.decode import EXCERPT_RATE, Chunk
from rlradio.audio.presenters import WINDOW_SECONDS
from rlradio.audio.spectra import spectra_of
from tools.speech import sounds
from tools.speech.corpus import ESPEAK, SPEAKERS, Half
from tools.speech.fit import fit, save
from tools.speech.sounds import RATE, cut, gain, load, unit

SECONDS = 4 * WINDOW_SECONDS
DECAY = 4e-3
"""Strong, or the network is far too sure of itself on a microphone that it has not heard."""


class Windows(Half):
    """Keeps the cues of each window, where `Half` would write a file."""

    def __init__(self, root):
        super().__init__(root, Path(), "train")
        self.cues, self.bare = [], []

    def seconds(self):
        return SECONDS

    def times(self, training, test):
        return range(max(1, training // 3))

    def write(self, label, kind, source, samples):
        samples = Chunk(sounds.on_air(samples, self.rng)[None], RATE).excerpt()
        size = WINDOW_SECONDS * EXCERPT_RATE
        for start in range(0, len(samples) - size + 1, size):
            if spectra := spectra_of(samples[start : start + size]):
                self.cues.append(background_cues_of(spectra))
                self.bare.append(label == "speech")

    def spoken(self, said, source, number):
        """The voice bare, over music, next to music, and now and then made to sing."""
        rng = self.rng

        def voice():
            return sounds.as_recorded(said(), rng)

        self.write("speech", "voice", source, voice())
        self.write("speech", "voice", source, voice())
        self.write("music", "over-bed", source, self.over_music(voice(), -22, 3))
        meeting = voice()
        for window in meeting.reshape(-1, WINDOW_SECONDS * RATE):
            part = window[:: rng.choice([1, -1])][: int(rng.uniform(0.6, 1.6) * RATE)]
            track = load(self.tracks[rng.integers(len(self.tracks))][1])
            music = unit(track[: len(part)]) if rng.random() < 0.3 else cut(track, 2, rng)
            part[:] = gain(rng.uniform(-18, 3)) * np.resize(music, len(part))
        self.write("music", "meeting", source, meeting[: len(meeting) // 2])
        if number % 5 == 0:
            sung = sounds.resung(said(), SECONDS, rng, rng.uniform(1.3, 4))
            self.write("music", "made-song", source, self.in_hall(sung) if number % 2 else sung)

    def voices(self):
        for source, (pattern, count) in SPEAKERS["train"].items():
            files = self.files(pattern)
            for number in range(count):
                self.spoken(lambda files=files: self.phrases(files, SECONDS), source, number)
        for name in ESPEAK["train"]:
            for number in range(25):
                said = sounds.espeak(name, self.rng)
                self.spoken(lambda said=said: cut(said, SECONDS, self.rng), name, number)

    def music(self):
        for source, file in self.tracks:
            track = load(file)
            parts = [cut(track, SECONDS, self.rng) for _ in range(1 + len(track) // (25 * RATE))]
            for part in (track[: SECONDS * RATE], track[-SECONDS * RATE :], *parts):
                if len(part) >= WINDOW_SECONDS * RATE:
                    self.write("music", "real-music", source, unit(part))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    windows = Windows(parser.parse_args().root)
    for step in (windows.made_music, windows.music, windows.voices):
        step()
        print(step.__name__, len(windows.cues), flush=True)
    save(fit(np.array(windows.cues), np.array(windows.bare), DECAY), speech.BARE_WEIGHTS)


if __name__ == "__main__":
    main()
