"""A new listener's first ten minutes with the real program, and then the same after a change of
mix. The directory and the stations are on loopback, and the stations are sped up.

    python -m benchmarks.stations.first_minutes [--speed 5] [--seed 0]

Each of four genres lists eight stations, two of them dead. Next is pressed every 20 s of the
stations' time.
"""

import argparse
import os
import random
import time

import psutil

from benchmarks.player.rig import fresh_home
from rlradio.remote.client import ask
from tests.support.directory import DirectoryServer, record
from tests.support.program import rlradio, running, set_channels, status, stored_log
from tests.support.sound import SoundServer
from tests.support.station import Reply, Station, Stream, tone_song

MIXES = (("hiphop", "techno", "reggae", "news"), ("soul", "jazz", "punk", "house"))
LENGTHS = range(150, 331, 30)


def listed(server, genre, draw, speed):
    dead = draw.sample(range(8), 2)
    for number in range(8):
        name, lengths = f"{genre} {number}", draw.choices(LENGTHS, k=12)
        songs = [
            tone_song(
                2 * length, length, f"Band {n} of {name} - Song {n}", gap=1, rate=22050, kbps=32
            )
            for n, length in enumerate(lengths)
        ]
        stream = Stream(
            songs, speed, live=True, start=draw.uniform(0, sum(lengths[:3])), name=f"Radio {number}"
        )
        url = server.serve(f"/{genre}/{number}", Reply(status=404) if number in dead else stream)
        yield record(name, url, tags=genre, votes=100 - number, bitrate=32)


def press_often(server, speed):
    """The song that played after each of 30 presses, with the one that was skipped."""
    presses, most_open, began = [], 0, time.monotonic()
    for number in range(1, 31):
        time.sleep(max(0, began + number * 20 / speed - time.monotonic()))
        most_open, skipped = max(most_open, server.open_connections), status()
        ask("next")
        presses.append([(now["artist"], now["title"]) for now in (skipped, status())])
    return presses, most_open


def report(name, presses, most_open, from_start):
    begun, returns, skipped = 0, 0, set()
    for before, after in presses:
        skipped.add(before)
        returns += after in skipped
        begun += after not in skipped and after in from_start
    print(
        f"{name}: {begun} of 30 presses began a new song, {returns} returned to a skipped one; "
        f"{most_open} stations open at most"
    )


def main(speed, seed):
    draw = random.Random(seed)
    with SoundServer() as sound, fresh_home(), Station() as server, DirectoryServer() as directory:
        os.environ["PULSE_SERVER"] = sound.address
        genres = [genre for mix in MIXES for genre in mix]
        directory.stations = [each for g in genres for each in listed(server, g, draw, speed)]
        set_channels()
        rlradio("settings", f"directory_server={directory.url}")
        for genre in genres:
            rlradio("channels", "add", genre, "--genre", genre)
        rlradio("mix", *(f"{genre}={25 * (genre in MIXES[0])}" for genre in genres))
        with running("--no-gui") as process:
            first = press_often(server, speed)
            rlradio("mix", *(f"{genre}={25 * (genre in MIXES[1])}" for genre in genres))
            second = press_often(server, speed)
            memory = psutil.Process(process.pid).memory_info().rss
            time.sleep(400 / speed)
            still_open = server.open_connections
        from_start = {(play.artist, play.title) for play in stored_log() if not play.joined_midway}
    report("First launch", *first, from_start)
    report("Change of mix", *second, from_start)
    print(
        f"{still_open} open 400 s later; {len(directory.requests)} requests to the directory; "
        f"{memory / 1e6:.0f} MB of memory"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=float, default=5)
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))
