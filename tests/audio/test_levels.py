import math

import pytest

from rlradio.audio.measure import measure
from tests.support.audio import convert, ffmpeg_loudness, generate


def tone(path, *parts, channels=2):
    """1 kHz, for each (seconds, dBFS) in turn."""
    level, end = "0", sum(seconds for seconds, _ in parts)
    length = end
    for seconds, decibels in reversed(parts):
        level, end = f"if(lt(t,{end}),{10 ** (decibels / 20)},{level})", end - seconds
    wave = "|".join([f"{level}*sin(2000*PI*t)"] * channels)
    return generate(path, f"aevalsrc='{wave}':d={length}:s=16000", "-c:a", "pcm_f32le")


@pytest.mark.parametrize(
    "parts",
    [
        [(5, -23)],
        [(2, -72), (2, -36), (30, -23), (2, -36), (2, -72)],
        [(5, -26), (5, -20), (5, -26)],
    ],
    ids=["steady", "gated", "averaged"],
)
def test_tones_of_known_loudness(tmp_path, parts):
    assert measure(tone(tmp_path / "a.wav", *parts)).loudness == pytest.approx(-23, abs=0.1)


def test_mono_counts_as_played_on_both_speakers(tmp_path):
    measured = measure(tone(tmp_path / "a.wav", (3, -23), channels=1))
    assert measured.loudness == pytest.approx(-23, abs=0.1)
    assert measured.peak == pytest.approx(-23, abs=0.01)


@pytest.mark.parametrize(
    ("rate", "channels"), [(8000, 1), (11_025, 2), (44_100, 2), (48_000, 1), (192_000, 2)]
)
def test_music_agrees_with_ffmpeg(song, tmp_path, rate, channels):
    path = convert(song, tmp_path / "a.wav", "-ar", rate, "-ac", channels)
    assert measure(path).loudness == pytest.approx(
        ffmpeg_loudness(path, "aresample=48000"), abs=0.15
    )


@pytest.mark.parametrize("graph", ["sine=41.2", "sine=9000", "anoisesrc=c=brown:seed=1"])
def test_the_ends_of_the_spectrum_agree_with_ffmpeg(tmp_path, graph):
    path = generate(tmp_path / "a.wav", graph, "-t", 5)
    assert measure(path).loudness == pytest.approx(ffmpeg_loudness(path), abs=0.3)


def test_rumble_below_hearing_adds_no_loudness(tmp_path):
    path = generate(tmp_path / "a.wav", "aevalsrc='0.5*sin(7*PI*t)+0.03*sin(2000*PI*t)':d=12")
    assert measure(path).loudness == pytest.approx(ffmpeg_loudness(path), abs=0.3)


def test_surround_is_measured_as_mixed_down(tmp_path):
    # Only the centre sounds, and each speaker plays it 3 dB down.
    path = generate(tmp_path / "a.flac", "aevalsrc='0|0|0.1*sin(2000*PI*t)|0|0|0':c=5.1:d=3")
    assert measure(path).loudness == pytest.approx(-23, abs=0.1)


@pytest.mark.parametrize(
    ("name", "layout"), [("a.wav", "quad"), ("a.ac3", "5.1"), ("a.opus", "7.1"), ("a.m4a", "7.1")]
)
def test_surround_agrees_with_ffmpeg(song, tmp_path, name, layout):
    spread = f"pan={layout}|c0=c0|c1=c1|c2=0.5*c0|c3=0.3*c1" + "|c5=0.5*c1" * (layout != "quad")
    # AC-3 states its own levels for a mix-down, which later FFmpegs follow.
    levels = ("-center_mixlev", 0.707, "-surround_mixlev", 0.707) * name.endswith("ac3")
    path = convert(song, tmp_path / name, "-af", spread, "-t", 3, *levels)
    expected = ffmpeg_loudness(path, "aformat=flt:cl=stereo")
    assert measure(path).loudness == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize("codec", ["pcm_u8", "pcm_s24le", "pcm_f64le"])
def test_each_sample_format_has_the_same_scale(song, tmp_path, codec):
    measured, plain = measure(convert(song, tmp_path / "a.wav", "-c:a", codec)), measure(song)
    assert (measured.loudness, measured.peak) == pytest.approx(
        (plain.loudness, plain.peak), abs=0.1
    )


def test_silence_has_no_loudness(tmp_path):
    measured = measure(generate(tmp_path / "a.flac", "anullsrc=d=8"))
    assert (measured.loudness, measured.peak, measured.is_speech) == (None, -120, False)
    assert (measured.seconds, measured.lead_in, measured.lead_out) == (8, 0, 0)


def test_near_silence_at_each_end_is_timed(tmp_path):
    parts = [(7.3, -75), (2, -20), (3, -99), (1, -45), (6.9, -66)]
    measured = measure(tone(tmp_path / "a.wav", *parts))
    assert (measured.lead_in, measured.lead_out) == pytest.approx((7.3, 6.9), abs=0.002)


@pytest.mark.parametrize(("faint_seconds", "lead_in"), [(0.03, 1.03), (0.2, 1)])
def test_pre_echo_is_part_of_the_lead_in_but_a_quiet_opening_is_not(
    tmp_path, faint_seconds, lead_in
):
    measured = measure(tone(tmp_path / "a.wav", (1, -99), (faint_seconds, -45), (2, -10)))
    assert measured.lead_in == pytest.approx(lead_in, abs=0.002)


@pytest.mark.parametrize("seconds", [0.001, 0.25, 1.5, 6.0001])
def test_any_length_is_measured(tmp_path, seconds):
    measured = measure(tone(tmp_path / "a.wav", (seconds, -23)))
    assert measured.seconds == pytest.approx(seconds, abs=1e-4)
    assert measured.loudness < -22.9
    assert all(0 <= value <= 1 for value in measured.features)


def test_samples_that_are_no_numbers_count_as_silence(tmp_path):
    path = tone(tmp_path / "a.wav", (5, -23))
    path.write_bytes(path.read_bytes()[:-12] + b"\0\0\0\x7e\xff\xff\xff\xff\x00\x00\x80\x7f")
    measured = measure(path)
    assert measured.loudness == pytest.approx(-23, abs=0.1)
    assert all(map(math.isfinite, measured.features))
