"""Short forms of benchmarks/faults.py, and a disk that is full or read-only."""

import os
import resource

import psutil

from rlradio.paths import Paths
from rlradio.remote.client import ask
from tests.support.faults import kill_at_random, press_wildly
from tests.support.music import tone_folder
from tests.support.program import attempt, heard_for, running, set_channels, status, stored_log
from tests.support.sound import Recorder
from tests.support.station import Station, Stream, tone_song
from tests.support.waiting import wait_for


def fast_station(station, path, count=400):
    songs = [tone_song(400 + 100 * (n % 3), 30, f"{path} - {n}", gap=1) for n in range(count)]
    return station.serve(f"/{path}", Stream(songs, speed=60, live=True, then="loop"))


def test_kill_loses_at_most_the_track_that_was_playing(sound):
    with Station() as station:
        set_channels(A=[fast_station(station, "a")], B=[fast_station(station, "b")])
        assert kill_at_random(5, song_seconds=31) > 0


def test_wild_pressing_leaks_nothing_and_rewards_nothing_unheard(sound, tmp_path):
    set_channels(**{name: [tone_folder(tmp_path / name, 20, seconds=20)] for name in "abc"})
    with running("--no-gui") as process, Recorder(sound) as recorder:
        radio = psutil.Process(process.pid)
        press_wildly(20)
        heard_for(1)
        threads, files = radio.num_threads(), radio.num_fds()
        press_wildly(200, seed=1)
        wait_for(lambda: recorder.record(0.3).any())
        wait_for(lambda: radio.num_threads() <= threads + 2 and radio.num_fds() <= files + 4)
    log = stored_log()
    assert len(log) > 150
    assert all(play.reward is None for play in log if play.listened_s < 0.5)
    assert "Traceback" not in Paths.own().diagnostics.read_text()


def test_on_a_full_disk_it_plays_on_says_so_and_stores_everything_afterwards(folder_radio):
    with running("--no-gui") as process:
        heard_for(1)
        ask("next")
        unlimited = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, unlimited[1]))
        for _ in range(2):
            heard_for(0.7)
            ask("next")
        assert status()["title"] == "song 4"
        assert "held in memory" in status()["messages"][0]
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
        wait_for(lambda: not status()["messages"])
    assert [play.reward for play in stored_log()] == [0, 0, 0, None]


def test_with_a_cache_that_cannot_be_written_stations_still_play(sound, home):
    with Station() as station:
        set_channels(A=[fast_station(station, "a")])
        (home / "cache").write_text("A file in the folder's place stops even root from writing.")
        with running("--no-gui"):
            wait_for(lambda: status()["ready"]["A"])
            assert str(home / "cache") in status()["messages"][-1]


def test_a_damaged_database_stops_the_launch_and_is_not_touched(sound, home):
    set_channels()
    Paths.own().database.write_bytes(junk := os.urandom(9000))
    done = attempt("--no-gui")
    assert done.returncode == 1
    assert done.stderr.startswith(f"rlradio: The database {Paths.own().database} is damaged")
    assert Paths.own().database.read_bytes() == junk
