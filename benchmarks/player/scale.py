"""A million logged plays against none, and a folder of 50,000 files.

python -m benchmarks.player.scale [--plays 1000000]
"""

import argparse
import os
import random
import subprocess
import time
import uuid
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import numpy as np
import psutil

from benchmarks.player.lightness import RLRADIO, launch_to_sound
from benchmarks.player.rig import desktop, fresh_home, onset, spread
from rlradio.learning.state import advance, reward
from rlradio.model import Alternative, Play
from rlradio.paths import Paths
from rlradio.remote.client import ask
from rlradio.store import Store
from tests.support.music import tone_folder
from tests.support.program import heard_for, running, set_channels, status
from tests.support.sound import Recorder
from tests.support.waiting import wait_for

NAMES = [f"c{number}" for number in range(9)]


def invented_plays(listener, count):
    draw, state, now = random.Random(0), (), datetime.now(UTC)
    sliders = dict.fromkeys(NAMES, 1 / 9)
    offered = tuple(Alternative(name, 1 / 9, "Someone", "Something") for name in NAMES)
    for number in range(count):
        chosen, fraction = draw.randrange(9), draw.choice([0.05, 1.0, 1.0])
        yield Play(
            play_id=str(uuid.UUID(int=number)),
            listener=listener,
            session=str(number // 20),
            started_at=now - timedelta(seconds=180 * (count - number)),
            agent="adaptive",
            channel=NAMES[chosen],
            channel_id=NAMES[chosen],
            artist=f"Artist {draw.randrange(20_000)}",
            title=f"Title {draw.randrange(20)}",
            length_s=240.0,
            listened_s=240 * fraction,
            fraction=fraction,
            end_reason="finished" if fraction == 1 else "skipped",
            reward=reward(fraction),
            probability=1 / 9,
            state=state,
            sliders=sliders,
            alternatives=offered,
            chosen=chosen,
        )
        state = advance(state, NAMES[chosen], reward(fraction))


def fill(store, count):
    plays = invented_plays(store.listeners.current().id, count)
    while batch := [play for _, play in zip(range(5000), plays, strict=False)]:
        store.log.append(*batch)


def timed(call, times=20):
    def once():
        began = time.monotonic()
        call()
        return time.monotonic() - began

    return f"{1000 * np.median([once() for _ in range(times)]):.1f} ms"


def export_cost(file):
    began, process = (
        time.monotonic(),
        subprocess.Popen([RLRADIO, "export", file], stdout=subprocess.DEVNULL),
    )
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.1)
    file.unlink()
    return f"{time.monotonic() - began:.1f} s in {peak / 1e6:.0f} MB"


def with_log(sound, count):
    print(f"{count:,} plays", flush=True)
    with fresh_home() as home:
        set_channels(
            **{
                n: [tone_folder(home / n, 6, seconds=20, hertz=400 + 300 * i)]
                for i, n in enumerate(NAMES)
            }
        )
        with Store(Paths.own().database) as store:
            fill(store, count)
            listener, history = store.listeners.current().id, store.history
            since = date.today() - timedelta(weeks=12)  # noqa: DTZ011
            print("  a page of history", timed(lambda: history.page(listener)))
            print(
                "  a search that finds nothing",
                timed(lambda: history.page(listener, search="zzz"), 3),
            )
            print("  twelve weeks of totals", timed(lambda: history.totals(listener, since)))
        print("  export", export_cost(home / "log.csv"), flush=True)
        began = time.monotonic()
        # With no snapshot, the first launch learns the whole log while it plays.
        with running() as process:
            wait_for(lambda: status()["agent"] == "adaptive", 3600, step=1)
            print(f"  learning it all afresh {time.monotonic() - began:.0f} s", end=", ")
            print(f"{psutil.Process(process.pid).memory_info().rss / 1e6:.0f} MB")
            time.sleep(3)
        print("  launch to sound", spread(launch_to_sound(sound, [RLRADIO])))
        with running(), Recorder(sound) as recorder:
            times = []
            time.sleep(3)
            while len(times) < 25:
                before = heard_for(0.7)["channel"]
                mark, pressed = recorder.mark(), time.monotonic()
                ask("next")
                time.sleep(0.25)
                channel, number = status()["title"].split()
                if channel != before:
                    hertz = 400 + 300 * NAMES.index(channel) + 20 * (int(number) - 1)
                    times.append(onset(recorder, mark, hertz) - pressed)
            print("  Next", spread(times), flush=True)


def with_folder(sound, count):
    with fresh_home() as home:
        [first] = tone_folder(home / "one", 1, seconds=20).iterdir()
        (home / "music").mkdir()
        for number in range(count):
            os.link(first, home / f"music/{number}.wav")
        set_channels(Mine=[home / "music"])
        taken = launch_to_sound(sound, [RLRADIO], times=1)[0]
        print(f"A folder of {count:,} files: first launch to sound {1000 * taken:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=1_000_000)
    plays = parser.parse_args().plays
    with desktop() as desk:
        for files in (10, 50_000):
            with_folder(desk.sound, files)
        for count in (0, plays // 10, plays):
            with_log(desk.sound, count)
