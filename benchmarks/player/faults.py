"""The long forms of the fault tests. Each checks what was kept, and fails if it is wrong.

python -m benchmarks.player.faults [kills] [presses] [week]
"""

import gc
import random
import sys
import time
import tracemalloc

import psutil

from benchmarks.player.rig import desktop, fresh_home
from benchmarks.stations.shelf import NAMES, listen, world_of
from rlradio.paths import Paths
from tests.support.faults import fast_station, kill_at_random, press_wildly
from tests.support.music import tone_folder
from tests.support.program import heard_for, running, set_channels, stored_log
from tests.support.station import Station


def kills():
    with desktop(), fresh_home(), Station() as station:
        set_channels(A=[fast_station(station, "a")], B=[fast_station(station, "b")])
        skips = kill_at_random(200, song_seconds=31)
        print(f"200 kills: all {skips} acknowledged skips kept, the agent equal to its rebuild")


def presses():
    with desktop(), fresh_home() as home, Station() as station:
        folders = {name: [tone_folder(home / name, 50, seconds=20)] for name in "ab"}
        set_channels(**folders, c=[fast_station(station, "c")])
        with running() as process:
            radio = psutil.Process(process.pid)
            for part in range(1, 6):
                press_wildly(1000, seed=part)
                heard_for(1)
                time.sleep(2)
                print(
                    f"{part},000 presses: {radio.memory_info().rss / 1e6:.0f} MB, "
                    f"{radio.num_threads()} threads, {radio.num_fds()} descriptors",
                    flush=True,
                )
        log = stored_log()
        assert all(play.reward is None for play in log if play.listened_s < 0.5)
        assert "Traceback" not in Paths.own().diagnostics.read_text()
        print(f"{len(log)} rows, {sum(play.reward is not None for play in log)} with a reward")


def week():
    """Day and night for a simulated week, while stations fail and come back."""
    draw = random.Random(0)
    with world_of(0, "adaptive") as world:
        world.launch()
        tracemalloc.start()
        for day in range(1, 8):
            while world.clock.time < day * 86_400:
                if draw.random() < 0.2:
                    world.set_down(draw.random() < 0.3, draw.choice(NAMES))
                listen(world, 0.2 * draw.random() if draw.random() < 1 / 3 else 1)
            gc.collect()
            ours = tracemalloc.take_snapshot().filter_traces(
                [tracemalloc.Filter(True, "*/rlradio/*")]
            )
            files = list(world.paths.shelf.iterdir())
            print(
                f"day {day}: {sum(trace.size for trace in ours.traces) / 1e6:.1f} MB held by the "
                f"radio's objects, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB "
                f"on the shelf, {psutil.Process().num_fds()} descriptors",
                flush=True,
            )
        log = world.log
        assert all(
            play.reward is None for play in log if play.end_reason not in ("finished", "skipped")
        )
        print(
            f"{len(log)} plays, sound for "
            f"{sum(play.listened_s for play in log) / world.clock.time:.2%} of the week"
        )


if __name__ == "__main__":
    runs = {run.__name__: run for run in (kills, presses, week)}
    for name in sys.argv[1:] or runs:
        runs[name]()
