"""A library through the real command, libVLC and MPRIS."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.audio import convert
from tests.support.library import mp3_tone, picture, seen, song_file
from tests.support.music import write_wav
from tests.support.program import attempt, rlradio, running, session_bus, set_channels, status
from tests.support.sound import RATE, Recorder, pitch, strength
from tests.support.waiting import wait_for

PITCHES = (500, 800, 1100)


def test_a_cue_sheets_album_is_found_and_heard_whole_with_its_cover(sound, tmp_path):
    music = tmp_path / "Müsic"
    song_file(music / "other.mp3", mp3_tone(30, 300), artist="Ash", title="Noon", genre="Jazz")
    times = np.arange(2 * RATE) / RATE
    parts = [
        level * np.sin(2 * np.pi * hz * times)
        for hz, level in zip(PITCHES, (0.1, 0.3, 0.2), strict=True)
    ]
    (album := music / "Harbour").mkdir()
    convert(write_wav(tmp_path / "a.wav", np.concatenate(parts)), album / "a.flac")
    tracks = (f"TRACK {n + 1} AUDIO\nTITLE Part{n}\nINDEX 01 00:0{2 * n}:00\n" for n in range(3))
    (album / "a.cue").write_text(
        f"PERFORMER Vela\nTITLE Harbour\nFILE a.flac WAVE\n{''.join(tracks)}"
    )
    (album / "cover.jpg").write_bytes(picture((255, 0, 0), codec="mjpeg"))
    (tmp_path / "list.m3u").write_text("Müsic/other.mp3\n", "utf-8")

    set_channels()
    rlradio("channels", "add", "Mine", music)
    rlradio("channels", "import", tmp_path / "list.m3u")
    assert [song["title"] for song in rlradio("library", "search", "vela", "--json")] == [
        "Part0",
        "Part1",
        "Part2",
    ]
    assert "Added My Jazz." in rlradio("library", "genres", "--add", "jazz")
    rlradio("mix", "list=100")
    with session_bus() as bus, running("--no-gui", **bus), Recorder(sound) as recorder:
        wait_for(lambda: round(pitch(recorder.record(0.3)), -1) == 300)
        assert (status()["album"], status()["art"]) == (None, None)
        mark = recorder.mark()
        rlradio("library", "play", "--album", "harbour")
        now = wait_for(lambda: (now := status())["album"] and now)
        command = ["playerctl", "metadata", "--format", "{{album}} {{mpris:artUrl}}"]
        shown = subprocess.run(command, env=os.environ | bus, capture_output=True, text=True).stdout
        assert shown.split() == ["Harbour", Path(now["art"]).as_uri()]
        assert seen(now["art"])[2] == (255, 0, 0, 255)
        wait_for(lambda: status()["title"] == "Noon")
        recorder.record(0.5)  # The end of the album is still on its way through the server.
        heard = recorder.since(mark)
        assert "Nothing in the library matches" in attempt("library", "play", "zebra").stderr
    levels = [strength(heard, hertz, window=2205) for hertz in PITCHES]
    seconds = [np.sum(level > level.max() / 2) / RATE for level in levels]
    assert seconds == pytest.approx([2, 2, 2], abs=0.1)
    assert [level.max() / levels[0].max() for level in levels] == pytest.approx([1, 3, 2], rel=0.05)
