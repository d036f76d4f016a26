"""What measuring a track costs, and how right it is, on real music.

python -m benchmarks.audio.analysis FOLDER...            CPU, memory, stalls, loudness and spread
python -m benchmarks.audio.analysis FOLDER... --scales   the SCALES of rlradio/audio/features.py
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from rlradio.audio.decode import read_chunks
from rlradio.audio.demo import GENRES, write_piece
from rlradio.audio.features import raw_features
from rlradio.audio.measure import analyse, measure
from rlradio.audio.measurement import FEATURE_NAMES
from tests.support.audio import convert, ffmpeg, ffmpeg_loudness

CODINGS = {"mp3": "128k", "aac": "128k", "ogg": "128k", "opus": "96k", "flac": "0"}
SONG_SECONDS = 240
_GROWTH = """
import pathlib, re, sys
from rlradio.audio.measure import measure
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
measure(pathlib.Path(sys.argv[1]))
print(round((peak() - before) / 1024))
"""


def cpu_seconds(work, *arguments):
    times = []
    for _ in range(5):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return np.median(times)


def costs(source, folder):
    print(f"CPU seconds per minute of a {SONG_SECONDS} s stereo track (median of 5)")
    for suffix, rate in CODINGS.items():
        options = ("-vn", "-t", SONG_SECONDS, "-ac", 2, "-b:a", rate)
        options += ("-ar", 48_000 if suffix == "opus" else 44_100)
        path = convert(source, folder / f"song.{suffix}", *options)
        whole = cpu_seconds(measure, path)
        decoding = cpu_seconds(lambda file: sum(1 for _ in read_chunks(file)), path)
        minutes = measure(path).seconds / 60
        print(f"  {suffix:5}{whole / minutes:.3f}, of which decoding {decoding / minutes:.3f}")
    song, long = folder / "song.mp3", folder / "long.mp3"
    ffmpeg("-stream_loop", -1, "-i", song, "-t", 3 * 3600, "-c", "copy", long)
    for name, path in (("that MP3", song), ("3 hours", long)):
        grown = subprocess.check_output([sys.executable, "-c", _GROWTH, path], text=True).strip()
        print(f"Peak memory above the imports, {name}: {grown} MB")
    print(
        "Lateness of a 1 ms sleep in another thread: p99 {:.1f} ms, worst {:.1f} ms".format(
            *stalls(song)
        )
    )
    slowest = max(cpu_seconds(write_piece, genre, 0, folder) for genre in GENRES)
    print(f"A demo piece of the slowest genre: {slowest:.2f} CPU seconds")


def stalls(path):
    worker = threading.Thread(target=lambda: [measure(path) for _ in range(10)])
    worker.start()
    late = []
    while worker.is_alive():
        start = time.perf_counter()
        time.sleep(0.001)
        late.append(1000 * (time.perf_counter() - start) - 1)
    return np.percentile(late, [99, 100])


def accuracy(tracks):
    measured = [measure(track) for track in tracks]
    errors = [abs(m.loudness - ffmpeg_loudness(t)) for m, t in zip(measured, tracks, strict=True)]
    print(f"Loudness against ffmpeg's ebur128 on {len(tracks)} tracks, in LU:", end=" ")
    print(f"median {np.median(errors):.2f}, worst {max(errors):.2f}", end=" ")
    print(f"({tracks[np.argmax(errors)].name})")
    print(f"Judged to be speech: {sum(m.is_speech for m in measured)}")
    print("Features: 10th, 50th and 90th percentile")
    spread = np.percentile([m.features for m in measured], [10, 50, 90], axis=0)
    for name, values in zip(FEATURE_NAMES, spread.T, strict=True):
        print(f"  {name:16}", *(f"{value:.2f}" for value in values))


def scales(tracks):
    raw = [raw_features(heard.excerpts, heard.side_share) for heard in map(analyse, tracks)]
    for name in FEATURE_NAMES:
        low, middle, high = np.percentile([row[name] for row in raw], [10, 50, 90])
        # A little wider than these tracks need, since radio is more varied than any one collection.
        print(f'    "{name}": ({middle:.3g}, {(high - low) / 3.5:.2g}),')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--scales", action="store_true")
    arguments = parser.parse_args()
    files = sorted(
        file for folder in arguments.folders for file in folder.rglob("*") if not file.is_symlink()
    )
    tracks = [f for f in files if f.suffix[1:] in CODINGS and f.stat().st_size > 200_000]
    if arguments.scales:
        scales(tracks)
        return
    with tempfile.TemporaryDirectory() as folder:
        costs(max(tracks, key=lambda track: track.stat().st_size), Path(folder))
    accuracy(tracks)


if __name__ == "__main__":
    main()
