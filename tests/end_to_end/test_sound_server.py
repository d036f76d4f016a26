"""The whole program beside a sound server that hangs, is muted, or remembers volumes."""

import time

import pytest

from rlradio.remote.client import ask
from tests.support.music import tone_folder
from tests.support.program import attempt, heard_for, running, set_channels, status, stored_log
from tests.support.sound import Recorder, pitch
from tests.support.waiting import wait_for


def test_a_hung_server_turns_no_time_into_listening_and_blocks_no_command(sound, tmp_path):
    set_channels(Mine=[tone_folder(tmp_path / "song", 3, seconds=6)])
    with running("--no-gui"):
        before = heard_for(1)["position_s"]
        with sound.hung():
            wait_for(lambda: status()["state"] == "paused")
            time.sleep(3.5)  # By the clock, the track is over.
            assert status()["position_s"] == pytest.approx(before, abs=0.7)
            assert stored_log() == []
        with Recorder(sound) as recorder:
            wait_for(lambda: round(pitch(recorder.record(0.5))) == 440)
        assert (status()["title"], stored_log()) == ("song 1", [])


@pytest.mark.parametrize("key", [("set-sink-mute", "1", "0"), ("set-sink-volume", "0%", "100%")])
def test_what_plays_to_a_muted_device_is_not_rewarded(sound, tmp_path, key):
    command, off, on = key
    set_channels(Mine=[tone_folder(tmp_path / "song", 9, seconds=1.5)])
    sound.pactl(command, "speakers", off)
    with running("--no-gui"):
        muted = wait_for(lambda: len(log := stored_log()) >= 2 and log)
        sound.pactl(command, "speakers", on)
        ask("resume")  # Someone is in the room.
        wait_for(lambda: stored_log()[-1].reward == 2)
    assert [play.reward for play in muted] == [None] * len(muted)


def test_killed_in_mid_fade_it_leaves_every_remembered_volume_as_it_was(folder_radio, sound):
    streams = ("media.role=music", "application.id=rlradio")
    sound.remembered_volume(streams[0], set_to="70%")
    with running("--no-gui") as process:
        heard_for(1)
        ask("next")
        heard_for(0.5)
        ask("next")
        time.sleep(0.1)
        process.kill()
        process.wait()
    assert [sound.remembered_volume(stream) for stream in streams] == [{"70%"}, {"100%"}]


def test_with_no_sound_device_the_doctor_says_so_and_alsa_says_nothing(home):
    done = attempt("doctor", "--offline")
    assert "ALSA lib" not in done.stderr
    assert "Sound output" in done.stdout
