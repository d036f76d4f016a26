"""Plain cases only. The rates on real recordings come from benchmarks/audio/presenters.py."""

import subprocess

import numpy as np
import pytest

from rlradio.audio.measure import measure
from tests.support.music import write_wav
from tests.support.station_audio import RATE, read_samples, tone

pytestmark = pytest.mark.linux  # For espeak-ng.

LINK = (
    "You are with us until nine, and that one was for Maria, who is driving home along the coast. "
    "After the news we have the weather, and then a whole hour of the songs that you asked for."
)


@pytest.fixture(scope="module")
def voice(tmp_path_factory):
    path = tmp_path_factory.mktemp("voice") / "voice.wav"
    subprocess.run(["espeak-ng", "-v", "en-gb", "-w", path, LINK], check=True)
    return read_samples(path)


@pytest.fixture(scope="module")
def music(piece):
    return read_samples(piece("rock"))[: 24 * RATE]


def measured(folder, *parts):
    return measure(write_wav(folder / "a.wav", np.concatenate(parts).clip(-1, 1), RATE))


@pytest.mark.parametrize(("before", "after"), [(1, 0), (0, 1), (1, 3), (0, 0)])
def test_bare_speech_at_either_end_is_found(tmp_path, voice, music, before, after):
    sound = measured(tmp_path, *[voice] * before, music, *[voice] * after)
    assert not sound.is_speech
    for found, count in (sound.talk_in, before), (sound.talk_out, after):
        spoken = count * len(voice) / RATE
        assert 0.9 * spoken <= found <= spoken + 0.5 * bool(count)


@pytest.mark.parametrize("words_after", [0, 2 * RATE], ids=["at the end", "in the middle"])
def test_faint_hiss_does_not_hide_a_presenter(tmp_path, voice, music, words_after):
    talk = [voice, np.random.default_rng(0).normal(0, 2e-4, 8 * RATE), voice[:words_after]]
    spoken = sum(map(len, talk)) / RATE
    assert measured(tmp_path, music, *talk).talk_out == pytest.approx(spoken, abs=1.5)


def test_the_song_alone_gives_the_loudness(tmp_path, voice, music):
    alone = measured(tmp_path, music / 8).loudness
    assert measured(tmp_path, music / 8, voice).loudness == pytest.approx(alone, abs=1)


def test_talk_over_the_opening_stays(tmp_path, voice, music):
    over = music.copy()
    over[: len(voice)] = 0.3 * voice.std() / music.std() * music[: len(voice)] + voice
    sound = measured(tmp_path, voice, over, music)
    assert sound.talk_in == pytest.approx(len(voice) / RATE, abs=1.5)


def test_a_tone_beside_speech_is_a_song(tmp_path, voice):
    sound = measured(tmp_path, tone(440, 30), voice)
    assert sound.talk_out == pytest.approx(len(voice) / RATE, abs=1) and not sound.talk_in


def test_a_jingle_amid_talk_is_no_song(tmp_path, voice, music):
    sound = measured(tmp_path, voice, voice, music[: 8 * RATE], voice, voice)
    assert sound.is_speech and sound.talk_in == sound.talk_out == 0
