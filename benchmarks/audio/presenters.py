"""How much of a presenter's bare speech is left out, and how much music goes with it.

    python -m benchmarks.audio.presenters ROOT [--half train]

ROOT is as for tools.speech.corpus. The voices and the music are those of its test half. Each song
is its own first and last 30 s. It is measured alone, between 5 to 40 s of speech on one side or
both, and with talk over its opening. All pass through a station's processing and an encoder.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import signal

from rlradio.audio.measure import measure
from tests.support.station_audio import RATE as READ_RATE
from tests.support.station_audio import read_samples
from tools.speech import sounds
from tools.speech.corpus import ESPEAK, SPEAKERS, Half
from tools.speech.sounds import RATE, gain, unit

END_SECONDS = 30
MOST_LOST_SECONDS = 2


def songs(half):
    sung = [half.root / "recordings/music_sung.ogg"] * (not half.training)
    for file in dict.fromkeys([*(file.resolve() for _, file in half.tracks), *sung]):
        samples, length = read_samples(file), END_SECONDS * READ_RATE
        if len(samples) >= 2 * length:
            ends = np.concatenate([samples[:length], samples[-length:]]) / samples.std()
            yield file.name, signal.resample_poly(ends, RATE, READ_RATE).astype("f4")


def voice(half, seconds):
    rng, sources = half.rng, list(SPEAKERS[half.name].values())
    if rng.random() < 0.15:
        said = sounds.cut(sounds.espeak(rng.choice(ESPEAK[half.name]), rng), seconds, rng)
    else:
        said = half.phrases(half.files(sources[rng.integers(len(sources))][0]), seconds)
    said = sounds.in_room(said, rng, 0.3, -15) if rng.random() < 0.3 else said
    return gain(rng.uniform(-4, 2)) * said


def cases(half, song):
    """Each as its name, and the speech before, the music, and the speech after."""
    rng, nothing = half.rng, np.zeros(0, "f4")

    def talk():
        pause = np.zeros(int(rng.uniform(0, 0.5) * RATE), "f4")
        return np.concatenate([pause, voice(half, rng.uniform(5, 40)), pause])

    yield "alone", nothing, song, nothing
    before, after = [(talk(), nothing), (nothing, talk()), (talk(), talk())][rng.integers(3)]
    yield "beside speech", before, song, after
    over, length = song.copy(), int(rng.uniform(5, 15) * RATE)
    over[:length] = gain(rng.uniform(-15, -6)) * unit(over[:length]) + voice(half, 16)[:length]
    yield "talked over", talk() if rng.random() < 0.5 else nothing, over, nothing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--half", choices=list(SPEAKERS), default="test")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    half = Half(options.root, Path(), options.half)
    half.rng = np.random.default_rng(options.seed)
    count, harmed, spoken, removed = Counter(), Counter(), 0.0, 0.0
    for name, song in songs(half):
        for case, *parts in cases(half, song):
            with tempfile.TemporaryDirectory() as folder:
                on_air = sounds.on_air(np.concatenate(parts), half.rng)
                sounds.write_coded(on_air, Path(folder, "track"), half.rng)
                sound = measure(next(Path(folder).iterdir()))
            before, music, after = (len(part) / RATE for part in parts)
            lost = max(0, sound.talk_in - before) + max(0, sound.talk_out - after)
            if sound.is_speech:  # It is dropped whole, which removes no speech from a song.
                lost = music
            count[case] += 1
            spoken += before + after
            removed += min(sound.talk_in, before) + min(sound.talk_out, after)
            if lost > MOST_LOST_SECONDS:
                harmed[case] += 1
                print(f"{name}, {case}: {lost:.1f} s of music lost", flush=True)
    print(f"Removed {removed:.0f} of {spoken:.0f} s of bare speech ({removed / spoken:.1%})")
    for case, total in count.items():
        print(f"{case}: {harmed[case]} of {total} songs lost over {MOST_LOST_SECONDS} s")


if __name__ == "__main__":
    main()
