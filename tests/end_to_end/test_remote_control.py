"""The running program, through its commands and through MPRIS."""

import asyncio
import os
import signal
import socket
import stat
import subprocess
import time

import psutil
import pytest
from dbus_fast.aio import MessageBus

from rlradio.remote import mpris
from rlradio.remote.client import ask
from tests.support.music import tone_folder
from tests.support.program import (
    COMMAND,
    attempt,
    exported_log,
    heard_for,
    rlradio,
    running,
    session_bus,
    set_channels,
    status,
    stored_log,
)
from tests.support.sound import Recorder, pitch
from tests.support.waiting import wait_for


def test_commands_control_the_radio_and_the_log_exports(folder_radio, sound, home, tmp_path):
    with running("--no-gui") as process, Recorder(sound) as recorder:
        heard_for(1)
        rlradio("next")
        now = rlradio("status", "--json")
        assert (now["state"], now["channel"], now["title"]) == ("playing", "Mine", "song 2")
        assert (now["length_s"], list(now["ready"])) == (pytest.approx(30, abs=0.1), ["Mine"])
        rlradio("previous")
        assert "song 1" in rlradio("like")
        rlradio("pause")
        wait_for(lambda: not recorder.record(0.3).any())
        assert "Paused: song 1" in rlradio("status")
        rlradio("resume")
        wait_for(lambda: round(pitch(recorder.record(0.5))) == 440)

        rlradio("channels", "add", "New", tone_folder(tmp_path / "new", 3, hertz=900))
        rlradio("mix", "New=100")
        wait_for(lambda: status()["ready"] == {"New": 3})
        rlradio("ban")
        assert status()["channel"] == "New"
        assert "Lifted: song 1" in rlradio("ban", "--undo", "song")

        assert stat.S_IMODE((home / "control").stat().st_mode) == 0o700
        assert psutil.Process(process.pid).net_connections("inet") == []
        with socket.socket(socket.AF_UNIX) as raw:
            raw.connect(str(home / "control/socket"))
            raw.sendall(b"[[nonsense\n")
            assert b"not a command" in raw.recv(999)
        ask("quit")
        assert stored_log()[-1].end_reason == "quit"
        assert process.wait(20) == 0
    rows = exported_log()
    assert [row["end_reason"] for row in rows[:3]] == ["undone", "back", "banned"]


def test_playerctl_works_without_the_window(folder_radio, sound, monkeypatch):
    def playerctl(*arguments):
        command = ["playerctl", "--player=rlradio", *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    with session_bus() as bus, running("--no-gui", **bus):
        monkeypatch.setenv(*bus.popitem())
        wait_for(lambda: playerctl("status") == "Playing")
        following = ["playerctl", "--player=rlradio", "--follow", "metadata", "title"]
        with subprocess.Popen(following, stdout=subprocess.PIPE, text=True) as follower:
            try:
                assert follower.stdout.readline() == "song 1\n"
                heard_for(1)
                playerctl("next")
                assert follower.stdout.readline() == "song 2\n"
            finally:
                follower.kill()
        assert int(playerctl("metadata", "mpris:length")) == pytest.approx(30e6, abs=1e5)
        playerctl("previous")
        playerctl("play-pause")
        assert (playerctl("status"), playerctl("metadata", "title")) == ("Paused", "song 1")
        playerctl("position", "12")
        playerctl("position", "2-")
        assert float(playerctl("position")) == pytest.approx(10)
        playerctl("volume", "0.4")
        assert float(playerctl("volume")) == 0.4
        playerctl("play")
        assert heard_for(10.2)["state"] == "playing"


def test_mpris_calls_that_come_together_each_see_the_ones_before(folder_radio):
    async def call_together(address, process):
        bus = await MessageBus(address).connect()
        found = await bus.introspect(mpris.NAME, mpris.PATH)
        proxy = bus.get_proxy_object(mpris.NAME, mpris.PATH, found)
        player = proxy.get_interface("org.mpris.MediaPlayer2.Player")
        process.send_signal(signal.SIGSTOP)  # So that the calls queue up.
        calls = [player.call_pause(), player.get_playback_status(), player.get_position()]
        calls += [player.call_seek(5_000_000), player.call_seek(5_000_000), player.get_position()]
        answers = asyncio.gather(*calls)
        await asyncio.sleep(0.2)
        process.send_signal(signal.SIGCONT)
        try:
            return await answers
        finally:
            bus.disconnect()

    with session_bus() as bus, running("--no-gui", **bus) as process:
        listing = ["playerctl", "--list-all"]
        wait_for(lambda: subprocess.run(listing, env=os.environ | bus, capture_output=True).stdout)
        heard_for(0.5)
        _, state, before, _, _, after = asyncio.run(call_together(*bus.values(), process))
    assert (state, after - before) == ("Paused", pytest.approx(10e6, abs=1e6))


@pytest.mark.parametrize("options", [[], ["--no-gui"]], ids=["window", "console"])
def test_quitting_the_moment_that_it_answers_ends_it_cleanly(folder_radio, options):
    with subprocess.Popen([*COMMAND, *options], stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: status()["state"] != "absent", 60, step=0.002)
            ask("quit")
            assert process.wait(30) == 0
        finally:
            process.kill()


def test_of_launches_at_once_one_plays(folder_radio):
    launches = [subprocess.Popen([*COMMAND, "--no-gui"], stdout=subprocess.PIPE) for _ in range(3)]
    try:
        wait_for(lambda: sum(each.poll() == 0 for each in launches) == 2)
        assert heard_for(0.5)["title"] == "song 1"
        ask("quit")
        said = [each.communicate(timeout=20)[0] for each in launches]
    finally:
        for each in launches:
            each.kill()
    assert sum(b"already playing" in text for text in said) == 2
    assert len(stored_log()) == 1


def test_the_demo_plays_music_and_leaves_the_listeners_data_alone(sound, home, monkeypatch):
    deep = home / ("a folder with a name too long for a socket " * 3)
    monkeypatch.setenv("RLRADIO_HOME", str(deep))
    with running("--demo", "--no-gui"), Recorder(sound) as recorder:
        wait_for(lambda: recorder.record(1).std() > 0.01)
        wait_for(lambda: sum(map(bool, status()["ready"].values())) == 9, 90)
        rlradio("mix", "Metal=100")
        wait_for(lambda: status()["ready"]["Metal"])
        ask("next")
        assert status()["channel"] == "Metal"
    assert len(exported_log("--demo")) >= 2
    assert not (deep / "data/rlradio.db").exists()


def test_an_unknown_agent_is_refused(folder_radio):
    done = attempt("--no-gui", "--agent", "oracle")
    assert done.returncode == 1
    assert done.stderr.startswith("rlradio: No agent is called 'oracle'")


def test_it_pauses_while_the_sound_server_is_away_and_then_plays_on(folder_radio, sound):
    with running("--no-gui"):
        heard_for(1.5)
        sound.stop()
        wait_for(lambda: status()["state"] == "paused")
        stopped = status()
        time.sleep(1)
        assert status()["position_s"] == stopped["position_s"]
        assert "sound device" in stopped["messages"][0]
        sound.start()
        with Recorder(sound) as recorder:
            wait_for(lambda: round(pitch(recorder.record(0.5))) == 440)
        assert stored_log() == []


def test_a_guest_stays_a_guest_and_moves_only_their_own_sliders(sound, home, tmp_path):
    set_channels(**{name: [tone_folder(tmp_path / name, 3, seconds=30)] for name in "ab"})
    (home / "data/policy.json").write_text("{}")
    with running("--no-gui"):
        assert "policy.json" in status()["messages"][0]
        rlradio("listeners", "guest", "on")
        rlradio("mix", "b=100")
        assert list(status()["ready"]) == ["b"]
        rlradio("listeners", "switch", "me")
        assert (status()["listener"], list(status()["ready"])) == ("Me", ["a", "b"])
