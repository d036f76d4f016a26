"""Nothing faked: Icecast streams, the window is clicked, and the sound is recorded."""

import re
import subprocess
import time
from collections import Counter

import numpy as np
import pytest

from rlradio.remote.client import ask
from tests.support.icecast import Icecast
from tests.support.music import tone_folder, write_wav
from tests.support.program import (
    attempt,
    click_next,
    heard_for,
    rlradio,
    running,
    screen,
    set_channels,
    status,
    stored_log,
    xdotool,
)
from tests.support.sound import RATE, Recorder, longest_silence, pitch, strength
from tests.support.station import Station, Stream, song, tone, tone_song
from tests.support.waiting import wait_for

OPENING_HERTZ, OPENING_SECONDS = 3000, 0.6


def programme(name, hertz, count, codec="mp3", seconds=31):
    """Songs that each open on the same high note and go on at a pitch of their own."""
    return [
        song(
            np.concatenate(
                [tone(OPENING_HERTZ, OPENING_SECONDS), tone(hertz + 50 * n, seconds), tone(0, 1)]
            ),
            f"{name} - {hertz + 50 * n}",
            codec,
        )
        for n in range(count)
    ]


def test_clicking_next_starts_another_song_from_its_first_note(sound):
    with Icecast() as icecast, screen() as display:
        set_channels(
            Blues=[icecast.mount("/blues", programme("B", 300, 5), speed=8)],
            Rock=[icecast.mount("/rock", programme("R", 800, 5, "aac"), speed=8)],
        )
        with running("--agent", "rlearning", **display), Recorder(sound) as recorder:
            wait_for(lambda: min(status()["ready"].values()) >= 2, 90)
            titles = []
            for _ in range(3):
                before, mark = heard_for(1.5)["title"], recorder.mark()
                click_next(display)
                titles.append(
                    wait_for(lambda old=before: (new := status()["title"]) != old and new)
                )
                heard_for(1.5)
                heard = recorder.since(mark)
                opening = strength(heard, OPENING_HERTZ)
                assert np.sum(opening > opening.max() / 2) / RATE == pytest.approx(
                    OPENING_SECONDS, abs=0.06
                )
                assert pitch(heard[-RATE // 2 :]) == pytest.approx(int(titles[-1]), abs=3)

            [window] = xdotool(display, "search", "--onlyvisible", "--name", "RLradio").split()
            assert attempt(**display).stdout == "RLradio is already playing.\n"
            assert window in xdotool(display, "search", "--onlyvisible", "--name", "RLradio")
    *_, first, second, last = stored_log()
    assert [play.title for play in (first, second, last)] == titles
    for play in (first, second):
        assert (play.agent, play.end_reason, play.reward is None) == ("rlearning", "skipped", False)
        assert play.length_s == pytest.approx(31.6, abs=0.3)
        assert 0 < play.probability <= 1


@pytest.mark.parametrize("stocked", [False, True])
def test_fifteen_presses_three_seconds_apart_meet_no_silence_and_give_no_false_reward(
    sound, stocked
):
    def songs(name, hertz, count):
        return [
            tone_song(hertz + 50 * (n % 2), 100, f"{name} - {n}", gap=0.3) for n in range(count)
        ]

    with Station() as station:
        pitches = {"A": 300, "B": 600, "C": 900}
        set_channels(**{name: [f"http://127.0.0.1:{station.port}/{name}"] for name in pitches})
        if stocked:
            for name, hertz in pitches.items():
                station.serve(f"/{name}", Stream(songs(f"Earlier {name}", hertz, 4)))
            with running("--no-gui"):
                wait_for(lambda: min(status()["ready"].values()) >= 2, 90)
        for name, hertz in pitches.items():
            station.serve(f"/{name}", Stream(songs(name, hertz, 3), speed=1, live=True, start=20))
        earlier = len(stored_log())
        with running("--no-gui"), Recorder(sound) as recorder:
            heard_for(1)
            mark = recorder.mark()
            for _ in range(15):
                ask("next")
                time.sleep(3)
            assert longest_silence(recorder.since(mark)) < 0.5
    plays = stored_log()[earlier:]
    assert Counter(play.end_reason for play in plays)["skipped"] == 15
    rewarded = [play for play in plays if play.reward is not None]
    assert all(play.artist.startswith("Earlier") and play.reward == 0 for play in rewarded)
    assert len({play.track_id for play in rewarded}) == len(rewarded) >= 6 * stocked


def test_a_channel_that_is_always_skipped_fades_out(sound, tmp_path):
    set_channels(
        Kept=[tone_folder(tmp_path / "kept", 70, seconds=0.7)],
        Skipped=[tone_folder(tmp_path / "skipped", 70, seconds=15, hertz=1000)],
    )
    with running("--no-gui"):
        seen = []
        while len(seen) < 50:
            now = status()
            if now["title"] not in seen:
                seen.append(now["title"])
                ask("resume")  # Someone is in the room.
            if now["channel"] == "Skipped" and now["position_s"] > 0.6:
                ask("next")
            time.sleep(0.02)
    chances = [
        sum(each.probability for each in play.alternatives if each.channel == "skipped")
        for play in stored_log()
    ]
    assert np.mean(chances[-20:]) < 0.25
    assert sum(title.startswith("skipped") for title in seen[-25:]) < 12


def loudness(samples, tmp_path):
    command = [
        "ffmpeg",
        "-i",
        write_wav(tmp_path / "heard.wav", samples),
        "-af",
        "ebur128=dualmono=1",
    ]
    said = subprocess.run([*command, "-f", "null", "-"], capture_output=True, text=True).stderr
    return float(re.findall(r"I: +(-[\d.]+) LUFS", said)[-1])


def test_tracks_twelve_decibels_apart_play_equally_loud_and_join_without_a_hole(sound, tmp_path):
    for number, (hertz, level) in enumerate(
        [(500, 0.3), (700, 0.6), (900, 0.15), (400, 0.04), (500, 0.3)]
    ):
        samples = np.concatenate([tone(0, 0.5), tone(hertz, 3, level=level), tone(0, 1)])
        write_wav(tmp_path / f"music/{number}.wav", samples)
    set_channels(Mine=[tmp_path / "music"])
    # The recorder first: it waits out the new sink's idle start, which libVLC pads with silence.
    with Recorder(sound) as recorder, running("--no-gui"):
        marks = []
        for title in "1234":
            wait_for(lambda wanted=title: status()["title"] == wanted)
            marks.append(recorder.mark())
        heard = recorder.since(0)
    levels = [loudness(heard[mark + RATE // 2 : mark + 2 * RATE], tmp_path) for mark in marks[:3]]
    assert levels == pytest.approx([-20] * 3, abs=0.5)
    assert longest_silence(heard[marks[0] - RATE : marks[-1]]) < 0.1
    assert [(play.fraction, play.reward) for play in stored_log()[1:4]] == [(1, 2)] * 3


def test_a_station_tuned_by_hand_plays_uncut_until_next(folder_radio, sound):
    talk = [tone_song(2000, 4, "Test FM - Jingle"), tone_song(2500, 60, "Vela - Dusk")]
    with Station() as station, running("--no-gui"), Recorder(sound) as recorder:
        rlradio("tune", station.serve("/live", Stream(talk, speed=1)))
        for hertz in (2000, 2500):
            wait_for(lambda wanted=hertz: abs(pitch(recorder.record(0.3)) - wanted) < 5)
        wait_for(lambda: status()["title"] == "Dusk")
        ask("next")
        assert status()["channel"] == "Mine"
        wait_for(lambda: station.open_connections == 0)
    assert [play.reward for play in stored_log()] == [None, None]
