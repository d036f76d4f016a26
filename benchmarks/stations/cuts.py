"""How near RLradio and streamripper cut to the changes of song, on one stream of real music.

    python -m benchmarks.stations.cuts FOLDER...

The songs are MP3 at 128 kbit/s, from a station on loopback whose titles are each up to 10 s early
or late. The error is the distance from the next song's first note or, in a crossfade, its middle.
"""

import argparse
import queue
import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from rlradio import model
from rlradio.sources.reception import Ended
from rlradio.sources.stream.receiver import StreamReceiver
from tests.support.station import Reply, Song, Station, Stream, encode
from tests.support.station_audio import RATE

SONG_SECONDS = 64
BYTES_A_SECOND = 16_000
ENCODER_DELAY = 1105 / RATE
PEERS = {
    "streamripper": [],
    "streamripper, 10 s window": ["--xs-search-window=10000:10000"],
    "streamripper, 10 s window, --xs2": ["--xs-search-window=10000:10000", "--xs2"],
}


def load(path):
    """The start and the end of a piece, without its silent edges, and a stretch from within."""
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        path,
        "-ac",
        "1",
        "-ar",
        str(RATE),
        "-f",
        "f32le",
        "-",
    ]
    samples = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "f4")
    loud = np.flatnonzero(np.abs(samples) > 1e-3)
    half = SONG_SECONDS * RATE // 2
    if not len(loud) or loud[-1] - loud[0] < 3 * half:
        return None
    samples = samples[loud[0] : loud[-1]]
    middle = len(samples) // 2
    ends = np.concatenate([samples[:half], samples[-half:]])
    return ends, samples[middle - half : middle + half].copy()


def programme(songs, crossfades, random):
    """The samples, and for each change of song the start and end of its gap or crossfade."""
    parts, changes, length = [songs[0]], [], len(songs[0])
    for song in songs[1:]:
        if crossfades:
            overlap = round(random.uniform(2, 6) * RATE)
            rise = np.sin(np.linspace(0, np.pi / 2, overlap, dtype="f4"))
            mixed = parts[-1][-overlap:] * rise[::-1] + song[:overlap] * rise
            parts[-1:] = [parts[-1][:-overlap], mixed, song[overlap:]]
            changes.append((length - overlap, length))
            length += len(song) - overlap
        else:
            gap = round(random.uniform(0.3, 2) * RATE)
            parts += [np.zeros(gap, "f4"), song]
            changes.append((length, length + gap))
            length += gap + len(song)
    return np.concatenate(parts), np.array(changes) / RATE + ENCODER_DELAY


def titled(audio, times):
    edges = [0, *(round(at * BYTES_A_SECOND) for at in times), len(audio)]
    return [
        Song(audio[start:end], (end - start) / BYTES_A_SECOND, f"Artist - {number:03}")
        for number, (start, end) in enumerate(pairwise(edges))
    ]


def rlradio_cuts(url, folder, count):
    """When each song but the first starts, by its number."""
    events = queue.Queue()
    receiver = StreamReceiver(model.Station("Test", (url,)), folder, events.put, habits={})
    cuts, at = {}, 0.0
    while count not in cuts:
        if isinstance(event := events.get(timeout=300), Ended):
            cuts[int(event.recording.title)] = at
            at += event.recording.seconds
    receiver.close()
    receiver.join()
    return cuts


def streamripper_cuts(url, folder, audio, options):
    command = ["streamripper", url, "-d", folder, "-s", "-c", "-i", "--quiet", *options]
    subprocess.run(command, capture_output=True, timeout=900, check=False)
    cuts = {}
    for path in folder.rglob("Artist - *.mp3"):
        ripped = path.read_bytes()
        # Well into the file, the bytes are those of music and so occur only once in the stream.
        probe = len(ripped) // 2
        start = audio.index(ripped[probe : probe + 4000]) - probe
        cuts[int(path.stem[-3:])] = start / BYTES_A_SECOND
    return cuts


def processor_share(stream):
    """Of one core, over three songs and their cuts, at their real pace."""
    ends = queue.Queue()

    def note(event):  # On the receiver's own thread.
        if isinstance(event, Ended):
            ends.put((time.thread_time(), time.monotonic()))

    with Station() as station, tempfile.TemporaryDirectory() as folder:
        url = station.serve("/", replace(stream, speed=1, burst=SONG_SECONDS + 20))
        receiver = StreamReceiver(model.Station("Test", (url,)), Path(folder), note, habits={})
        first, *_, last = (np.array(ends.get()) for _ in range(4))
        receiver.close()
        receiver.join()
    used, elapsed = last - first
    return used / elapsed


def report(name, cuts, changes, targets):
    found = np.array([cuts.get(number + 1, np.inf) for number in range(len(changes))])
    errors = np.abs(found - targets)
    outside = np.maximum(0, np.maximum(changes[:, 0] - found, found - changes[:, 1]))
    print(
        f"  {name:34} median {np.median(errors):5.2f} s, "
        f"90th percentile {np.percentile(errors, 90, method='nearest'):5.2f} s; "
        f"{np.sum(outside <= 0.05)} of {len(found)} inside, "
        f"median {np.median(outside):.2f} s outside"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="of music, searched in depth")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="also time it, for six minutes")
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    paths = sorted(
        path
        for folder in arguments.folders
        for path in folder.rglob("*")
        if path.suffix in (".mp3", ".ogg", ".opus", ".flac")
    )
    pieces = [piece for path in random.permutation(paths) if (piece := load(path))]
    for crossfades in (False, True):
        # The first song comes again at the end, and again, so that every change is well inside.
        songs = [piece[crossfades] for piece in [*pieces, *pieces[:2]]]
        samples, changes = programme(songs, crossfades, random)
        targets = changes.mean(axis=1) if crossfades else changes[:, 1]
        audio = encode(samples, kbps=128)
        marks = targets + random.uniform(-10, 10, len(targets))
        stream = Stream(titled(audio, marks), then="close", metaint=16_000)
        changes, targets = changes[:-1], targets[:-1]
        print("Crossfades of 2 to 6 s" if crossfades else "Gaps of 0.3 to 2 s")
        report("the titles alone", dict(enumerate(marks, 1)), changes, targets)
        for name in ["RLradio", *PEERS]:
            with Station() as station, tempfile.TemporaryDirectory() as folder:
                url = station.serve("/", stream, Reply(status=404))
                if name in PEERS:
                    cuts = streamripper_cuts(url, Path(folder), audio, PEERS[name])
                else:
                    cuts = rlradio_cuts(url, Path(folder), len(changes))
            report(name, cuts, changes, targets)
        if arguments.cpu:
            print(f"  Receiving takes {processor_share(stream):.2%} of one core")


if __name__ == "__main__":
    main()
