import pytest

from rlradio.audio.features import raw_features
from rlradio.audio.measure import analyse, measure
from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.model import FEATURE_COUNT
from tests.support.audio import convert, generate

CLICKS = "sin(2000*PI*t)*exp(-40*mod(t,60/{}))"
NOISE = "random(0)-0.5"


def chord(*steps):
    return "+".join(f"0.2*sin(2*PI*{262 * 2 ** (step / 12)}*t)" for step in steps)


def made(path, wave):
    return generate(path, f"aevalsrc='{wave}':d=12:s=16000")


def test_twenty_rounded_numbers_from_0_to_1(song):
    features = measure(song).features
    assert len(features) == len(set(FEATURE_NAMES)) == FEATURE_COUNT
    assert all(type(x) is float and 0 <= x <= 1 and x == round(x, 3) for x in features)


@pytest.mark.parametrize("change", [("-af", "volume=-18dB"), ("-ar", 48_000), ("-ar", 44_100)])
def test_gain_and_rate_make_no_difference(song, tmp_path, change):
    changed = convert(song, tmp_path / "a.wav", *change)
    assert measure(changed).features == pytest.approx(measure(song).features, abs=0.05)


@pytest.mark.parametrize("tempo", [84, 100, 128, 150])
def test_the_tempo_of_a_metronome(tmp_path, tempo):
    heard = analyse(made(tmp_path / "a.wav", CLICKS.format(tempo)))
    assert 2 ** raw_features(heard.excerpts, 0)["tempo"] == pytest.approx(tempo, rel=0.02)


@pytest.mark.parametrize(
    ("name", "less", "more"),
    [
        ("beat_strength", NOISE, CLICKS.format(120)),
        ("busyness", CLICKS.format(60), CLICKS.format(360)),
        ("percussiveness", chord(0), CLICKS.format(120)),
        ("energy", chord(0), NOISE),
        ("dynamics", chord(0), f"{chord(0)}*(1+0.9*sin(2*t))"),
        ("brightness", chord(-12), chord(36)),
        ("bass", chord(12), chord(-24)),
        ("noisiness", chord(0, 4, 7), NOISE),
        ("sustain", NOISE, chord(0, 4, 7)),
        ("major", chord(0, 3, 7), chord(0, 4, 7)),
        ("harmony_change", chord(0), "0.2*sin(2*PI*262*t*pow(1.5,mod(floor(t*2),3)))"),
        ("register", chord(-5), chord(24)),
        ("width", f"{chord(0)}|{chord(0)}", f"{chord(0)}|{chord(7)}"),
    ],
)
def test_a_feature_follows_its_name(tmp_path, name, less, more):
    low, high = (measure(made(tmp_path / "a.wav", wave)).features for wave in (less, more))
    place = FEATURE_NAMES.index(name)
    assert high[place] > low[place] + 0.2


def test_the_whole_track_is_sampled(tmp_path):
    late = generate(tmp_path / "a.wav", "aevalsrc='gt(t,200)*(random(0)-0.5)':d=300:s=4000")
    assert len(analyse(late).excerpts) >= 2
