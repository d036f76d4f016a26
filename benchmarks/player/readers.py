"""CPU time and peak memory of the file readers on large invented inputs, each in a new process.

python -m benchmarks.player.readers [NAME...]
"""

import json
import multiprocessing
import random
import sys
import tempfile
import time
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from rlradio.model import Channel, Station
from rlradio.sources.folders import walk
from rlradio.sources.history import read_history
from rlradio.sources.lists import read_list, write_list
from rlradio.tables import read_table
from tests.support.directory import record

COUNT = 50_000


def stations():
    return [(f"Rádio {n} FM", f"http://s{n}.radio.test:8000/live.mp3") for n in range(COUNT)]


def make_export(path):
    write_list(path, [Channel("a", "A", tuple(Station(n, (url,)) for n, url in stations()))])


def make_pls(path):
    lines = (f"File{n}={url}\nTitle{n}={name}\n" for n, (name, url) in enumerate(stations()))
    path.write_text("[playlist]\n" + "".join(lines), "utf-8")


def make_csv(path):
    path.write_text("".join(f"{name},{url}\n" for name, url in stations()), "utf-8")


def make_json(path):
    path.write_text(json.dumps([record(*station) for station in stations()]))


def make_folder(path, per_album=10):
    for n in range(COUNT):
        album = path / f"Artist {n // per_album // 5}" / f"Album {n // per_album}"
        album.mkdir(parents=True, exist_ok=True)
        (album / f"Track {n}.mp3").touch()


def make_table(path):
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join("abcdefghijklm") + "\n")
        for n in range(1_000_000):
            file.write(
                f"u{n % 50},{n},2024-03-01T18:00:00Z,x,Blues,Renée,T,200,20,0.1,skip,0,0.3\n"
            )


def make_history(path):
    rng = random.Random(0)

    def play(n):
        track, done = rng.randrange(20_000), rng.random() < 0.6
        return {
            "ts": f"{datetime.fromtimestamp(1.5e9 + n * 200, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "ms_played": 150_000 + track * 7 if done else rng.randrange(150_000),
            "master_metadata_album_artist_name": f"Artist {track // 10}",
            "master_metadata_track_name": f"Canción {track}",
            "reason_end": "trackdone" if done else "fwdbtn",
        } | {f"other_field_{field}": None for field in range(18)}

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for start in range(0, 200_000, 20_000):
            plays = [play(n) for n in range(start, start + 20_000)]
            archive.writestr(f"{start}.json", json.dumps(plays, ensure_ascii=False))


def count_stations(path):
    return len(read_list(path).stations)


def first_file(path):
    return len([next(walk(path))])


CASES = {
    "list.m3u": (make_export, count_stations),
    "list.xspf": (make_export, count_stations),
    "list.pls": (make_pls, count_stations),
    "list.csv": (make_csv, count_stations),
    "list.json": (make_json, count_stations),
    "albums-first": (make_folder, first_file),
    "albums-all": (make_folder, lambda path: sum(1 for _ in walk(path))),
    "flat-first": (lambda path: make_folder(path, COUNT), first_file),
    "table.csv": (make_table, lambda path: sum(1 for _ in read_table(path, "a"))),
    "history.zip": (make_history, lambda path: len(read_history(path).plays)),
}


def measure(path):
    began = time.process_time()
    count = CASES[path.name][1](path)
    spent = time.process_time() - began
    # Linux only; getrusage would give the parent's peak, which a child inherits.
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    print(f"{path.name:14}{count:>10,} read{spent * 1000:>8.0f} ms{peak:>6.0f} MB", flush=True)


def main():
    for name in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            CASES[name][0](path)
            process = multiprocessing.get_context("spawn").Process(target=measure, args=(path,))
            process.start()
            process.join()


if __name__ == "__main__":
    main()
