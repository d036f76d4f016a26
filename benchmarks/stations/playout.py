"""How many of the tracks from real playout software are one whole song, rightly named.

    python -m benchmarks.stations.playout --music FOLDER... --speech FOLDER... [--songs 40]

Liquidsoap plays the music with crossfades, jingles, presenters and rotating slogans, as MP3 and
Ogg through Icecast and as HLS. Each --speech folder holds recordings of one voice.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.support.station_audio import RATE, read_samples
from tests.support.station_programme import SLOGANS, Programme, receive

SUFFIXES = (".mp3", ".ogg", ".opus", ".flac", ".wav", ".g722")
SONG_SECONDS = (100, 200)


def audio_files(folder):
    return sorted({path.resolve() for path in folder.rglob("*") if path.suffix in SUFFIXES})


def songs(folders, random):
    """A long piece gives its start, faded out, or its end, faded in."""
    paths = [path for folder in folders for path in audio_files(folder)]
    for path in random.permutation(paths):
        try:
            samples, length = read_samples(path), round(random.uniform(*SONG_SECONDS) * RATE)
        except subprocess.CalledProcessError:
            continue  # FFmpeg refuses the tags of a few Ogg files.
        if len(samples) < 60 * RATE:
            continue
        if len(samples) > length:
            direction = random.choice([1, -1])
            samples = samples[::direction][:length].copy()
            samples[-RATE:] *= np.linspace(1, 0, RATE)
            samples = samples[::direction]
        yield samples


def speech(folder, seconds, random):
    """Clips of one voice with breaths between them. Long clips, which are sentences, come first."""
    paths = [path for path in audio_files(folder) if "tone" not in path.name]
    paths = sorted(paths, key=lambda path: -path.stat().st_size)[:100]
    parts = []
    while sum(map(len, parts)) < seconds * RATE:
        breath = np.zeros(round(random.uniform(0.1, 0.6) * RATE), "f4")
        parts += [read_samples(paths[random.integers(len(paths))]), breath]
    return np.concatenate(parts)[: round(seconds * RATE)]


def programme_of(folder, music, voices, count, random):
    def talk(seconds):
        return speech(voices[random.integers(len(voices))], seconds, random)

    supply = songs(music, random)
    programme = Programme(folder, random)
    # A jingle is a voice over six seconds of music that is not otherwise played.
    jingles = [next(supply)[30 * RATE : 36 * RATE] for _ in range(3)]
    jingles = [bed / bed.std() + (voice := talk(6)) / voice.std() for bed in jingles]
    for _, samples in zip(range(count), supply, strict=False):
        programme.add_song(samples)
        if random.random() < 0.25:
            programme.add_presenter(talk(random.uniform(10, 40)))
        if random.random() < 0.25:
            number = random.integers(len(jingles))
            programme.add_jingle(jingles[number], number)
    return programme


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--music", nargs="+", type=Path, required=True)
    parser.add_argument("--speech", nargs="+", type=Path, required=True)
    parser.add_argument("--songs", type=int, default=40)
    parser.add_argument("--speed", type=float, default=1, help="times real time")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        programme = programme_of(folder, options.music, options.speech, options.songs, random)
        for output, tracks in receive(programme, slogans=SLOGANS, speed=options.speed).items():
            faults = [fault for track in tracks if (fault := programme.fault_of(track))]
            right, sent = len(tracks) - len(faults), programme.sent_whole
            offered = len({(track.artist, track.title) for track in tracks} & sent)
            print(
                f"{output}: {right} of {len(tracks)} tracks right ({right / len(tracks):.1%}); "
                f"{offered} of {len(sent)} songs offered ({offered / len(sent):.1%})"
            )
            print(*(f"  {fault}" for fault in faults), sep="\n")


if __name__ == "__main__":
    main()
