"""Commands act on the right data, and nothing leaks from it or is lost."""

import resource
import sqlite3
import subprocess
from contextlib import closing

from rlradio.paths import Paths
from rlradio.remote.client import ask
from tests.support.program import (
    COMMAND,
    attempt,
    exported_log,
    heard_for,
    rlradio,
    running,
    set_channels,
    status,
    stored_log,
)
from tests.support.station import Station, Stream, tone_song
from tests.support.waiting import wait_for


def test_while_the_demo_plays_stored_data_means_the_listeners_own(folder_radio):
    with running("--no-gui"):
        heard_for(1)
    with running("--demo", "--no-gui"):
        rlradio("mix", "Blues=100")
        assert list(status()["ready"]) == ["Blues"]
        assert [row["channel"] for row in exported_log()] == ["Mine"]
        assert exported_log("--demo") == []
        deleted = attempt("listeners", "delete", "Me")
        assert "demo is playing" in deleted.stderr and deleted.returncode == 0
        assert stored_log() == []


def test_a_mix_is_not_lost_to_one_set_just_before(folder_radio, tmp_path):
    rlradio("channels", "add", "Other", tmp_path / "song/..")
    with running("--no-gui"):
        ask("mix", weights={"mine": 1})
        rlradio("mix", "Other=100")
        assert list(status()["ready"]) == ["Other"]
    assert rlradio("mix").split() == ["100%", "Other"]


def test_an_address_gives_away_nothing_but_its_host(sound, tmp_path):
    set_channels()
    songs = [tone_song(400, 30, f"Vela - Dusk {number}", gap=1) for number in range(9)]
    with Station() as station:
        bare = station.serve("/live/SECRET/stream", Stream(songs, speed=30, name="Harbour FM"))
        titled = station.serve("/other", Stream(songs, speed=30, name="")) + "?token=SECRET"
        (listed := tmp_path / "list.m3u").write_text(f"{bare}\n#EXTINF:-1,{titled}\n{titled}\n")
        rlradio("channels", "import", listed)
        with running("--no-gui", "--verbose"):
            wait_for(lambda: status()["ready"].get("Harbour FM"))
            for _ in range(3):
                ask("next")
            shown = status()
    story = Paths.own().diagnostics.read_text("utf-8")
    assert all(step in story for step in ("comes from station", "is measured", "drew", "ended"))
    assert len(shown["ready"]) == 2
    assert "secret" not in f"{shown} {exported_log()} {story}".lower()


def test_it_launches_and_plays_when_nothing_can_be_written(folder_radio, tmp_path, monkeypatch):
    # The limit that stands in for a full disk would also stop the sound's shared memory.
    (tmp_path / "client.conf").write_text("enable-shm = no\nenable-memfd = no\n")
    monkeypatch.setenv("PULSE_CLIENTCONFIG", str(tmp_path / "client.conf"))
    limited = ["prlimit", "--fsize=1:unlimited", *COMMAND, "--no-gui"]
    with subprocess.Popen(limited, stdout=subprocess.PIPE) as process:
        try:
            heard_for(1)
            ask("next")
            assert any("held back" in message for message in status()["messages"])
            assert "1 play" in attempt("export", Paths.own().cache / "log.csv").stderr
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            wait_for(lambda: stored_log())
        finally:
            process.terminate()
    assert [play.end_reason for play in stored_log()] == ["skipped", "quit"]


def test_export_includes_plays_that_a_locked_database_holds_back(folder_radio):
    with running("--no-gui"), closing(sqlite3.connect(Paths.own().database)) as other:
        other.execute("BEGIN IMMEDIATE")
        heard_for(1)
        ask("next")
        assert [row["end_reason"] for row in exported_log()] == ["skipped"]
