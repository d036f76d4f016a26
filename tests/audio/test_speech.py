"""Plain cases only. The error rates on real recordings come from benchmarks/audio/speech.py."""

import subprocess

import pytest

from rlradio.audio.measure import measure
from tests.support.audio import convert, ffmpeg, generate

NEWS = (
    "Good evening, here is the news. The harbour bridge will stay closed until Thursday, while "
    "engineers replace two of its cables. Drivers are asked to take the ring road. And now the "
    "weather: showers in the west, clearing by morning, with a light wind from the south. "
    "Stay with us, because after the break we have an hour of your favourite songs."
)


def say(path, voice="en-gb"):
    subprocess.run(["espeak-ng", "-v", voice, "-w", path, NEWS], check=True)
    return path


@pytest.mark.linux
@pytest.mark.parametrize("voice", ["en-gb", "en-us+f3", "nl"])
@pytest.mark.parametrize(
    "coding",
    [("a.mp3", "-ar", 44_100, "-ac", 2), ("a.aac", "-af", "acompressor=0.02:ratio=10,volume=0.1")],
    ids=["plain", "compressed"],
)
def test_talk_is_speech(tmp_path, voice, coding):
    name, *options = coding
    path = convert(say(tmp_path / "a.wav", voice), tmp_path / name, *options)
    assert measure(path).is_speech is True


@pytest.mark.linux
@pytest.mark.parametrize(("volume", "spoken"), [(0.1, True), (1.5, False)])
def test_a_voice_is_talk_over_a_quiet_bed_but_not_in_a_band(piece, tmp_path, volume, spoken):
    voice, mix = say(tmp_path / "voice.wav"), f"amix=duration=first:weights='1 {volume}'"
    ffmpeg("-i", voice, "-i", piece("pop"), "-filter_complex", mix, tmp_path / "a.wav")
    assert measure(tmp_path / "a.wav").is_speech is spoken


@pytest.mark.linux
def test_a_song_with_a_spoken_introduction_is_music(piece, tmp_path):
    inputs = ("-i", say(tmp_path / "voice.wav"), "-i", piece("opera"))
    ffmpeg(*inputs, "-filter_complex", "concat=v=0:a=1", tmp_path / "a.wav")
    assert not measure(tmp_path / "a.wav").is_speech


@pytest.mark.parametrize(
    "graph",
    [
        "sine=440",
        "sine=200:beep_factor=4",
        "anoisesrc=c=pink:seed=1",
        "anoisesrc=c=brown:seed=1,tremolo=4:1",
        "aevalsrc='sin(2000*PI*t)*lt(mod(t,0.25),0.12)'",
        "aevalsrc='sin(2*PI*(200+1500*mod(t,0.5))*mod(t,0.5))'",
        "aevalsrc='sin(2*PI*(100+20*t)*t)'",
        "aevalsrc='sin(2*PI*t*(200+70*mod(pow(floor(t*4),2),11)))*lt(mod(t*4,1),0.7)'",
        "aevalsrc='0.4*(sin(2*PI*697*t)+sin(2*PI*1336*t))*lt(mod(t*t,1),0.5)'",
        "aevalsrc='eq(mod(n,11025),0)'",
    ],
)
def test_tones_and_noises_are_music(tmp_path, graph):
    assert measure(generate(tmp_path / "a.wav", graph, "-t", 9)).is_speech is False
