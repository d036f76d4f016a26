"""Short forms of benchmarks/player/faults.py, and a disk that is full or read-only."""

import os
import resource
import signal
import time

import numpy as np
import psutil
import pytest

from rlradio.paths import Paths
from rlradio.remote.client import ask
from tests.support.faults import fast_station, kill_at_random, press_wildly
from tests.support.music import tone_folder, write_wav
from tests.support.program import attempt, heard_for, running, set_channels, status, stored_log
from tests.support.sound import Recorder, pitch
from tests.support.station import Station, tone
from tests.support.waiting import wait_for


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
        assert "held back" in status()["messages"][0]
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


def test_after_a_suspension_it_plays_on_from_the_same_note(sound, tmp_path):
    rising = np.concatenate([tone(400 + 100 * second, 1) for second in range(40)])
    set_channels(Mine=[write_wav(tmp_path / "music/scale.wav", rising).parent])
    with running("--no-gui") as process, Recorder(sound) as recorder:
        heard_for(1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(8)
        process.send_signal(signal.SIGCONT)
        position = heard_for(5)["position_s"]
        assert (pitch(recorder.record(0.2)) - 400) / 100 == pytest.approx(position, abs=1.5)
        assert stored_log() == []
