"""Names, presenters and talk stations, through the whole program."""

import json
import subprocess

import numpy as np
import pytest

from rlradio.paths import Paths
from rlradio.remote.client import ask
from rlradio.words import track_name
from tests.support.program import heard_for, rlradio, running, set_channels, status, stored_log
from tests.support.station import Station, Stream, song, tone, tone_song
from tests.support.station_audio import read_samples
from tests.support.waiting import wait_for

SONGS = [("Vela", "Dusk"), ("Noor", "Rain"), ("Ivo", "Tide"), ("Sanne", "Go"), ("Luz", "Sol")]
NEWS = (
    "Good evening, here is the news. The harbour bridge will stay closed until Thursday, while "
    "engineers replace two of its cables. Drivers are asked to take the ring road."
)


@pytest.fixture
def station():
    with Station() as server:
        yield server


@pytest.fixture
def voice(tmp_path):
    subprocess.run(["espeak-ng", "-w", tmp_path / "voice.wav", NEWS], check=True)
    return read_samples(tmp_path / "voice.wav")


def stream_of(form):
    titles = (form.format(a=artist, t=title) for artist, title in [*SONGS, ("Kite", "Key")])
    return Stream([tone_song(400 + 100 * n, 30, each, gap=1) for n, each in enumerate(titles)])


def waiting():
    """The names of the whole tracks on the shelf, with the one that is playing."""
    labels = [json.loads(path.read_bytes()) for path in Paths.own().shelf.glob("*.label")]
    return {(each["artist"], each["title"]) for each in (*labels, status())}


def test_the_shelf_is_renamed_as_a_wording_is_learned_and_corrected(sound, station):
    set_channels(Pop=[station.serve("/", stream_of("Feel Good >> {t} - {a} (Coastline)"))])
    with running("--no-gui"):
        ask("pause")
        wait_for(lambda: waiting() >= {(title, artist) for artist, title in SONGS[1:]})
        assert "Swapped artist and title for Pop" in rlradio("swap")
        wait_for(lambda: waiting() >= set(SONGS[1:]) and waiting() <= {*SONGS, ("Kite", "Key")})
    with running("--no-gui"):
        assert (status()["artist"], status()["title"]) in SONGS
        rlradio("swap")
        wait_for(lambda: (status()["title"], status()["artist"]) in SONGS)


@pytest.mark.parametrize("command", [["like"], ["ban"], ["ban", "--artist"]], ids=" ".join)
def test_a_like_or_a_ban_follows_its_song_to_the_right_name(sound, station, command):
    set_channels(Pop=[station.serve("/", stream_of("{t} - {a}"))])
    with running("--no-gui"):
        wait_for(lambda: waiting() >= {(title, artist) for artist, title in SONGS[1:]})
        ask("next")
        wrong = heard_for(0.6)
        rlradio(*command)
        rlradio("swap")
        artist, title = wrong["title"], wrong["artist"]
        right = artist if "--artist" in command else track_name(artist, title)
        wait_for(lambda: right in rlradio(command[0], "--list"))
        assert len(rlradio(command[0], "--list").splitlines()) == 1
        if command == ["like"]:
            wait_for(lambda: rlradio("liked", "list", "--json")[0]["file"])


def test_artists_from_an_imported_history_put_the_order_right(sound, station, tmp_path):
    set_channels(Pop=[station.serve("/", stream_of("{t} / {a}"))])
    plays = [
        {"endTime": f"2024-03-01 18:0{n}", "artistName": a, "trackName": t, "msPlayed": 95000}
        for n, (a, t) in enumerate(SONGS[:3])
    ]
    (tmp_path / "history.json").write_text(json.dumps(plays))
    rlradio("history", "import", tmp_path / "history.json")
    with running("--no-gui"):
        wait_for(lambda: waiting() >= set(SONGS[1:]))


def test_a_presenter_is_neither_played_nor_counted(sound, station, voice):
    spoken = song(np.concatenate([voice, tone(600, 30), voice, tone(0, 2)]), "Vela - Dusk")
    songs = [tone_song(400, 30, "A - 0", gap=2), spoken, tone_song(800, 30, "A - 2")]
    set_channels(Pop=[station.serve("/", Stream(songs))])
    with running("--no-gui", until="playing"):
        wait_for(lambda: status()["ready"]["Pop"])
        ask("next")
        heard_for(0.6)
    (play,) = (play for play in stored_log() if play.title == "Dusk")
    assert play.length_s == pytest.approx(30, abs=2)


def test_a_station_of_talk_plays_live_with_no_flag(sound, station, voice):
    news = Stream([song(np.tile(voice, 3))], speed=10, live=True, then="loop")
    set_channels(News=[station.serve("/", news)])
    with running("--no-gui"):
        wait_for(lambda: status()["ready"]["News"], 60)
        ask("next")  # This station runs ten times too fast, so what first came would last a while.
        assert "talk station" in heard_for(1)["reason"]
