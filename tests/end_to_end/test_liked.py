import csv
import json
import subprocess

import pytest

from rlradio.remote.client import ask
from tests.support.program import heard_for, rlradio, running, set_channels, status
from tests.support.sound import Recorder, pitch
from tests.support.station import Station, Stream, tone_song
from tests.support.waiting import wait_for

ARTIST, TITLE = "=Renée", '../CON: "Go"?'


def probe(file, *options):
    command = ["ffprobe", "-v", "error", "-of", "json", *options, file]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def packets(file):
    listed = probe(file, "-show_data_hash", "md5", "-show_entries", "packet=data_hash")["packets"]
    return [packet["data_hash"] for packet in listed]


def test_a_liked_radio_song_plays_after_a_restart_and_is_saved_with_its_tags(sound, tmp_path):
    songs = [
        tone_song(400, 30, "Vela - First", gap=1),
        tone_song(600, 35, f"{ARTIST} - {TITLE}", gap=1),
    ]
    with Station() as station:
        set_channels(
            A=[station.serve("/a", Stream([*songs, tone_song(400, 30, "Ash - Last")], speed=30))]
        )
        with running("--no-gui"):
            wait_for(lambda: status()["ready"]["A"])
            wait_for(lambda: status()["title"] == TITLE or ask("next"))
            rlradio("like")
            [song] = wait_for(lambda: [s for s in rlradio("liked", "list", "--json") if s["file"]])
    rlradio("channels", "remove", "A")
    rlradio("mix", "Liked=20")
    with running("--no-gui"), Recorder(sound) as recorder:
        assert heard_for(1)["channel"] == "Liked"
        assert pitch(recorder.record(0.5)) == pytest.approx(600, abs=5)

    (out := tmp_path / "out").mkdir()
    (taken := out / "=Renée - .._CON_ _Go__.mp3").write_text("mine")
    assert "Saved 1 song" in rlradio("liked", "save", out)
    assert "1 were there already" in rlradio("liked", "save", out)
    [copy] = set(out.iterdir()) - {taken}
    assert taken.read_text() == "mine" and copy.stem.endswith("(2)")
    about = probe(copy, "-show_format")["format"]
    assert (about["tags"]["artist"], about["tags"]["title"]) == (ARTIST, TITLE)
    assert float(about["duration"]) == pytest.approx(36, abs=1.5)
    assert packets(copy) == packets(song["file"])

    rlradio("liked", "export", listed := tmp_path / "liked.csv")
    [row] = csv.DictReader(listed.read_text("utf-8-sig").splitlines())
    assert (row["artist"], row["title"]) == (f"'{ARTIST}", TITLE)
    rlradio("like", "--undo", "go")
    assert rlradio("liked", "list", "--json") == []
    rlradio("liked", "restore")
    assert rlradio("liked", "list", "--json") == [song]
