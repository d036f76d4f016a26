"""Rough handling, shared by the tests' short forms and the benchmarks' long ones."""

import random
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress

from rlradio.audio.measure import measure
from rlradio.errors import RadioError
from rlradio.learning import Lessons, make_agent
from rlradio.paths import Paths
from rlradio.radio.commands import Pause
from rlradio.radio.radio import Radio
from rlradio.radio.rules import Rules
from rlradio.remote.client import ask
from rlradio.store import Store
from tests.support.fake_player import FakePlayer
from tests.support.program import COMMAND, status
from tests.support.simulation import Clock
from tests.support.station import Stream, tone_song
from tests.support.waiting import wait_for


def fast_station(station, path, count=400):
    songs = [tone_song(400 + 100 * (n % 3), 30, f"{path} - {n}", gap=1) for n in range(count)]
    return station.serve(f"/{path}", Stream(songs, speed=60, live=True, then="loop"))


def kill_at_random(times, song_seconds, seed=0):
    """Kill the radio while it is being skipped, and check after each kill what was kept."""
    draw, acknowledged = random.Random(seed), 0
    for _ in range(times):
        process = subprocess.Popen([*COMMAND, "--no-gui"], stdout=subprocess.DEVNULL)
        if draw.random() < 0.8:  # Otherwise it dies somewhere in its launch.
            wait_for(lambda: status()["state"] == "playing", 60)
        killer = threading.Timer(draw.uniform(0, 1.8), process.kill)
        killer.start()
        while process.poll() is None:
            time.sleep(draw.choice([0.03, 0.6]))
            with suppress(RadioError):
                if status()["state"] == "playing":
                    ask("next")
                    acknowledged += 1
        killer.join()
        check_what_was_kept(acknowledged, song_seconds)
    return acknowledged


def check_what_was_kept(skips, song_seconds):
    paths = Paths.own()
    with closing(sqlite3.connect(paths.database)) as raw:
        assert raw.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with Store(paths.database) as store:
        log, lessons, clock = list(store.log.plays()), Lessons(make_agent("adaptive")), Clock()
        assert sum(play.end_reason == "skipped" for play in log) >= skips
        for play in log:
            lessons.teach(play)
        agents = []

        def make(name, seed):
            agents.append(make_agent(name, seed))
            return agents[-1]

        radio = Radio(
            paths, store, FakePlayer(), clock, rules=Rules(), on_event=id, make_agent=make
        )
        radio.handle(Pause())
        clock.run(1)
        assert agents[-1].snapshot() == lessons.agent.snapshot()
        for label in paths.shelf.glob("*.label"):
            assert abs(measure(label.with_suffix("")).seconds - song_seconds) < 1.5


def press_wildly(presses, seed=0):
    """Next 0 to 60 ms apart, with pause, Back and the removal of channels mixed in."""
    draw = random.Random(seed)
    for _ in range(presses):
        ask("next")
        time.sleep(draw.uniform(0, 0.06))
        roll = draw.random()
        with suppress(RadioError):
            if roll < 0.1:
                ask("previous" if roll < 0.05 else "pause")
        if roll > 0.99:
            replace_a_channel(draw)
    ask("resume")


def replace_a_channel(draw):
    """Remove one, and bring it back so that there is always more to remove."""
    with Store(Paths.own().database) as store:
        channel = draw.choice(store.channels.all())
        store.channels.remove([channel.id])
        ask("reload")
        store.channels.add(channel.name, channel.stations)
        ask("reload")
