"""Stations that misbehave, through the whole program, judged by the log and the sound."""

import json
import time
from dataclasses import replace

import pytest

from rlradio.paths import Paths
from rlradio.remote.client import ask
from tests.support.program import exported_log, heard_for, rlradio, running, set_channels, status
from tests.support.sound import RATE, Recorder, strength
from tests.support.station import Reply, Station, Stream, tone_song
from tests.support.waiting import wait_for

AD_HERTZ = 3000


@pytest.fixture
def station():
    with Station() as server:
        yield server


def song(number):
    return tone_song(400 + 100 * number, 30, f"A - {number}", gap=1)


def part(whole, start, end):
    size = len(whole.audio)
    audio = whole.audio[round(start * size) : round(end * size)]
    return replace(whole, audio=audio, seconds=(end - start) * whole.seconds)


def test_only_whole_songs_are_offered_and_rewarded(sound, station):
    preroll = tone_song(AD_HERTZ, 15, "Sponsor - Soap")
    ad = tone_song(AD_HERTZ, 9, b"StreamTitle='';adw_ad='true';durationMilliseconds='9000';")
    jingle = tone_song(AD_HERTZ, 10, "Promo - Stay tuned")
    first = [preroll, part(song(0), 0.2, 1), song(1), ad, song(2), jingle, song(3)]
    url = station.serve(
        "/",
        Stream([*first, part(song(4), 0, 0.8)], then="close"),
        Stream([part(song(5), 0.1, 1), song(6)], then="close"),
        Reply(status=404),
    )
    whole = ["1", "2", "3", "6"]
    set_channels(Pop=[url])
    with running("--no-gui"), Recorder(sound) as recorder:
        wait_for(lambda: "404" in status()["health"]["Pop"], 60)
        wait_for(lambda: (now := status())["ready"]["Pop"] + (now["title"] in whole) == len(whole))
        heard_for(1)
        mark = recorder.mark()
        while status()["ready"]["Pop"]:
            ask("next")
            heard_for(0.7)
        ask("next")
        heard = recorder.since(mark)
    rewarded = [row for row in exported_log() if row["reward"]]
    assert sorted(row["title"] for row in rewarded) == whole
    assert [float(row["length_s"]) for row in rewarded] == pytest.approx([30] * 4, abs=0.2)
    assert strength(heard, AD_HERTZ, RATE // 10).max() < 0.01


def test_a_restart_tries_a_dead_station_afresh_and_its_password_stays_in_the_database(
    sound, station, home
):
    url = station.serve("/", Reply(status=404)).replace("//", "//me:hush-hush@")
    set_channels(Pop=[url])
    with running("--no-gui", until="waiting"):
        wait_for(lambda: station.connections() >= 2 and "404" in status()["health"]["Pop"])
        said = rlradio("status") + str(status())
    memories = Paths.own().shelf.with_name("stations.json")
    # As after hours of failing: the next try would be minutes away.
    stored = json.loads(memories.read_text())
    for memory in stored.values():
        memory["habits"].update(failures=30, retry_at=time.time() + 290)
    memories.write_text(json.dumps(stored))
    station.serve("/", Stream([song(0)]))
    with running("--no-gui"):
        heard_for(0.5)
    assert "authorization" in station.requests[-1].headers
    assert "hush" not in said + str(exported_log())
    holders = [f for f in home.rglob("*") if f.is_file() and b"hush" in f.read_bytes()]
    assert holders and all(f.name.startswith(Paths.own().database.name) for f in holders)
