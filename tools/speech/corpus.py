"""Build the segments on which the speech judgement is fitted and tested.

    python -m tools.speech.corpus ROOT CORPUS

It takes about 20 minutes. Segments are written as
CORPUS/{train,test}/{speech,music}/KIND/SOURCE.N.{mp3,aac}. No speaker, soundtrack or song is in
both halves. A rebuilt corpus has other random draws, so its figures will differ a little.

It needs espeak-ng, fluidsynth, and the Python packages scipy, mido, pyworld, pysinsy and piper-tts.
ROOT holds:

- these Debian packages, unpacked with `dpkg -x`, whose copyright files credit their speakers and
  composers: asterisk-core-sounds-{en,fr,it,ru}-g722, asterisk-moh-opsound-g722,
  asterisk-prompt-{es-co,fr-armelle,it-menardi-wav}, codec2-examples, pocketsphinx-testdata,
  fillets-ng-data{,-cs,-nl}, hedgewars-data, tuxpaint-stamps-default, scratch,
  {asc,drascula,hyperrogue,singularity,warzone2100,wesnoth-1.16}-music,
  fretsonfire-songs-{muldjord,sectoid}, openttd-openmsx and timgm6mb-soundfont;
- in piper/, the Piper voices en_US-ljspeech-medium and en_US-john-medium;
- in recordings/, speech_1.ogg and speech_2.ogg (LibriSpeech, read by Heather Barnett and Anders
  Lankford), music_jazz.ogg (Kevin MacLeod, "Vibe Ace"), music_strings.ogg (US Army Strings,
  Brahms's Hungarian Dance 5) and music_sung.ogg (Karissa Hobbs, "Let's Go Fishin'").
"""

import argparse
import re
import tempfile
import zlib
from pathlib import Path

import numpy as np
from scipy import signal

from rlradio.audio.demo import GENRES, write_piece
from tools.speech import sounds
from tools.speech.sounds import RATE, cut, gain, load, strung, unit

_PHONE, _GAMES = "usr/share/asterisk/sounds", "usr/share/games"
_WORMS = f"{_GAMES}/hedgewars/Data/Sounds/voices"
_FISH, _STAMPS = f"{_GAMES}/fillets-ng/sound/*", "usr/share/tuxpaint/stamps/**/*_desc"
_FRETS = f"{_GAMES}/fretsonfire/data/songs"

# For each source, its files and how many segments to make from them.
SPEAKERS = {
    "train": {
        "asterisk-en": (f"{_PHONE}/en_US_f_Allison/*.g722", 60),
        "asterisk-it": (f"{_PHONE}/it_IT_m_Carlo/*.g722", 60),
        "asterisk-fr": (f"{_PHONE}/fr/*.gsm", 40),
        "fillets-cs-small": (f"{_FISH}/cs/*-m-*.ogg", 60),
        "fillets-cs-big": (f"{_FISH}/cs/*-v-*.ogg", 60),
        "fillets-cs-cast": (f"{_FISH}/cs/*-[!mv]?-*.ogg", 50),
        "codec2-all": ("usr/share/codec2/wav/all.wav", 30),
        **{f"stamps-{x}": (f"{_STAMPS}_{x}.ogg", 20) for x in ("be", "bg", "ca", "el", "ro")},
        **{f"worms-{x}": (f"{_WORMS}/{x}/*.ogg", 10) for x in ("British", "Mobster", "Russian")},
    },
    "test": {
        "asterisk-ca": (f"{_PHONE}/fr_CA_f_June/*.g722", 12),
        "asterisk-ru": (f"{_PHONE}/ru_RU_f_IvrvoiceRU/*.g722", 12),
        "asterisk-es": (f"{_PHONE}/es/*.gsm", 10),
        "asterisk-menardi": (f"{_PHONE}/it_IT_f_Menardi/*.wav", 10),
        "fillets-nl-small": (f"{_FISH}/nl/*-m-*.ogg", 12),
        "fillets-nl-big": (f"{_FISH}/nl/*-v-*.ogg", 12),
        "codec2-ve9qrp": ("usr/share/codec2/wav/ve9qrp.wav", 4),
        "librivox": ("usr/share/pocketsphinx/test/data/librivox/*.wav", 4),
        "librispeech-1": ("recordings/speech_1.ogg", 4),
        "librispeech-2": ("recordings/speech_2.ogg", 4),
        **{f"stamps-{x}": (f"{_STAMPS}_{x}.ogg", 4) for x in ("da", "es", "fr", "ru")},
    },
}
MUSIC = {
    "train": {
        "warzone": f"{_GAMES}/warzone2100/**/*.opus",
        "wesnoth": f"{_GAMES}/wesnoth/**/music/[!s]*.ogg",
        "fillets": f"{_GAMES}/fillets-ng/music/rybky*.ogg",
        "hedgewars": f"{_GAMES}/hedgewars/Data/Music/*.ogg",
        "muldjord": f"{_FRETS}/muldjord/*/*.ogg",
        "loops": "usr/share/scratch/Media/Sounds/Music Loops/*.mp3",
    },
    "test": {
        "singularity": f"{_GAMES}/singularity/**/*.ogg",
        "asc": f"{_GAMES}/asc/music/*.mp3",
        "hyperrogue": "usr/share/hyperrogue/music/hr3-*.ogg",
        "drascula": "usr/share/scummvm/drascula/audio/*.ogg",
        "opsound": "usr/share/asterisk/moh/*.g722",
        "sectoid": f"{_FRETS}/sectoid/*/*.ogg",
        "recordings": "recordings/music_[js]*[zs].ogg",
    },
}
SINGERS = {
    "worms-Singer": (f"{_WORMS}/Singer/*.ogg", 10),
    "scratch": ("usr/share/scratch/Media/Sounds/Vocals/[GHOS]*", 4),
    "hobbs": ("recordings/music_sung.ogg", 8),
}
ESPEAK = {"train": ("en-us", "de", "it", "pl"), "test": ("en-gb", "fr", "es")}


class Half:
    """Writes the training or the test half."""

    def __init__(self, root, corpus, name):
        self.root, self.folder, self.name = root, corpus / name, name
        self.training = name == "train"
        self.rng = np.random.default_rng(zlib.crc32(name.encode()))
        self.tracks = [(s, f) for s, files in MUSIC[name].items() for f in self.files(files)]
        self.written = 0

    def files(self, pattern):
        found = sorted(self.root.glob(pattern))
        if not found:
            raise SystemExit(f"Nothing in {self.root} matches {pattern}.")
        return [file for file in found if not re.search("beep|tone|monkeys", file.name)]

    def seconds(self):
        return 12 if self.training else int(self.rng.choice([15, 30, 30]))

    def times(self, training, test):
        return range(training if self.training else test)

    def phrases(self, files, seconds):
        # Long clips are connected speech, and short ones single words: prefer the long.
        sizes = np.array([file.stat().st_size for file in files], float)
        sizes = np.minimum(sizes, np.percentile(sizes, 97))

        def phrase():
            clip = load(files[self.rng.choice(len(files), p=sizes / sizes.sum())])
            return cut(clip, min(len(clip) / RATE, seconds), self.rng)

        voice = strung(phrase, seconds * 1.25, self.rng)
        if self.training:  # Faster and slower, higher and lower: more speakers than there are.
            voice = signal.resample_poly(voice, self.rng.integers(17, 24), 20)
        return cut(voice, seconds, self.rng)

    def over_music(self, voice, low, high):
        track = load(self.tracks[self.rng.integers(len(self.tracks))][1])
        backing = cut(track, len(voice) / RATE + 1, self.rng)[: len(voice)]
        return unit(voice + gain(self.rng.uniform(low, high)) * backing)

    def write(self, label, kind, source, samples):
        folder = self.folder / label / kind
        folder.mkdir(parents=True, exist_ok=True)
        self.written += 1
        stem = folder / f"{source}.{self.written}"
        sounds.write_coded(sounds.on_air(samples, self.rng), stem, self.rng)

    def talk(self, kind, source, voice):
        if self.rng.random() < 0.35:
            voice = sounds.in_room(voice, self.rng, *self.rng.uniform((0.2, -20), (0.7, -5)))
        self.write("speech", kind, source, voice)

    def in_hall(self, samples):
        return sounds.in_room(samples, self.rng, *self.rng.uniform((0.6, -18), (2.2, 0)))

    def voices(self):
        rng = self.rng
        for source, (pattern, count) in SPEAKERS[self.name].items():
            files = self.files(pattern)
            for number in range(count):
                seconds = self.seconds()
                self.talk("real-voice", source, self.phrases(files, seconds))
                voice = self.phrases(files, seconds)
                if number % 2:
                    self.write("speech", "over-bed", source, self.over_music(voice, -26, -12))
                elif number % 4:
                    sung = sounds.resung(voice, seconds, rng, rng.uniform(1.1, 1.8))
                    sung = unit(sung + gain(rng.uniform(-20, -5)) * sounds.continuo(seconds, rng))
                    self.write("music", "made-recitative", source, self.in_hall(sung))
                else:
                    sung = sounds.resung(voice, seconds, rng, rng.uniform(1.8, 4))
                    song = self.over_music(sung, -18, 3) if rng.random() < 0.6 else sung
                    self.write("music", "made-song", source, song)
                if number % 4 == 0:
                    self.write("music", "made-rap", source, self.over_music(voice, -2, 6))

    def made_voices(self):
        voices = [(f"espeak-{v}", sounds.espeak, v, self.times(25, 6)) for v in ESPEAK[self.name]]
        if not self.training:
            voices += [(m.stem, sounds.piper, m, range(4)) for m in self.files("piper/**/*.onnx")]
        for source, speak, voice, times in voices:
            for number in times:
                said = cut(speak(voice, self.rng), self.seconds(), self.rng)
                bedded = self.over_music(said, -26, -12) if number % 3 == 2 else said
                self.talk("made-voice", source, bedded)

    def singers(self):
        if self.training:
            return
        for source, (pattern, count) in SINGERS.items():
            for number in range(count):
                voice = self.phrases(self.files(pattern), self.seconds())
                self.write(
                    "music", "real-song", source, self.in_hall(voice) if number % 2 else voice
                )
        for _ in range(10):
            self.write("music", "made-song", "sinsy", sounds.sinsy(self.seconds(), self.rng))

    def music(self):
        for source, file in self.tracks:
            track = load(file)
            if self.training:
                parts = [cut(track, 12, self.rng) for _ in range(2 + len(track) // (20 * RATE))]
            else:
                parts = np.array_split(track, max(1, len(track) // (30 * RATE)))
            for part in parts:
                self.write("music", "real-music", source, unit(part))

    def made_music(self):
        (soundfont,) = self.files("usr/share/sounds/sf2/TimGM6mb.sf2")
        for song in self.files(f"{_GAMES}/openttd/baseset/openmsx/*.mid")[self.training :: 2]:
            for _ in self.times(20, 3):
                part = sounds.solo(song, soundfont, self.seconds(), self.rng)
                self.write("music", "made-solo", song.stem, part)
        for _ in self.times(900, 50):
            self.write("music", "signal", "signal", sounds.lab_signal(self.seconds(), self.rng))
        with tempfile.TemporaryDirectory() as folder:
            for genre in GENRES:
                for number in self.times(2, 1):
                    piece = write_piece(genre, number + 100 * self.training, Path(folder))
                    self.write("music", "demo", genre, cut(load(piece), self.seconds(), self.rng))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--halves", nargs="+", choices=list(MUSIC), default=list(MUSIC))
    arguments = parser.parse_args()
    for name in arguments.halves:
        half = Half(arguments.root, arguments.corpus, name)
        for step in (half.singers, half.made_voices, half.made_music, half.voices, half.music):
            step()
            print(name, step.__name__, half.written, flush=True)
        load.cache_clear()


if __name__ == "__main__":
    main()
