"""The samples that libVLC is given for a cue."""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rlradio.playback.decoder import CueDecoder
from rlradio.playback.envelope import Envelope
from rlradio.playback.player import Cue
from tests.support.music import write_wav
from tests.support.sound import RATE, pitch
from tests.support.station_audio import encode, tone
from tests.support.waiting import wait_for


def rendered(cue):
    """Interleaved, up to the last sample that is not silent; and their rate."""
    decoder = CueDecoder(cue, lambda: None)
    decoder.keep(0, 60)
    decoder.start()
    wait_for(lambda: decoder.finished)
    blocks = []
    while (frame := sum(map(len, blocks))) < decoder.frames:
        blocks.append(decoder.read(frame))
    samples = Envelope(cue, 1, cue.start).apply(np.concatenate(blocks), cue.start, decoder.rate)
    return samples[: np.flatnonzero(samples.any(axis=1))[-1] + 1].ravel(), decoder.rate


@pytest.mark.parametrize("suffix", ["mp3", "aac", "ogg", "opus", "flac", "m4a"])
def test_every_codec_starts_and_ends_where_it_is_told(tmp_path, suffix):
    source = write_wav(tmp_path / "in.wav", [*tone(300, 9), *tone(1000, 1), *tone(300, 2)])
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, tmp_path / f"x.{suffix}"], check=True)
    samples, rate = rendered(Cue(tmp_path / f"x.{suffix}", start=9.05, end=9.95, gain_db=-6))
    assert len(samples) / rate == pytest.approx(0.9, abs=0.001)
    for part in (samples[: rate // 20], samples[-rate // 20 :]):
        assert pitch(part) * rate / RATE == pytest.approx(1000, abs=25)
    assert samples[rate // 4 : rate // 2].std() == pytest.approx(0.15 / 2**0.5, rel=0.07)
    assert max(abs(samples[0]), abs(samples[-1])) < 0.002


def test_he_aac_plays_at_twice_the_rate_and_in_twice_the_channels_that_it_states(tmp_path):
    (tmp_path / "x.aac").write_bytes(encode(tone(500, 4), "he-aac"))
    samples, rate = rendered(Cue(tmp_path / "x.aac", start=1, end=3))
    assert (rate, len(samples)) == (RATE, 2 * 2 * RATE)
    assert pitch(samples[::2]) == pytest.approx(500, abs=1)


def test_a_change_of_sample_rate_within_a_file_keeps_the_pitch(tmp_path):
    parts = [encode(tone(500, 2, rate=rate), rate=rate) for rate in (44_100, 32_000)]
    (tmp_path / "x.mp3").write_bytes(b"".join(parts))
    samples, rate = rendered(Cue(tmp_path / "x.mp3"))
    assert pitch(samples[-rate:]) * rate / RATE == pytest.approx(500, abs=2)


@pytest.mark.parametrize("rate", [2_000, 384_000])
def test_a_rate_that_libvlc_cannot_play_is_converted_without_aliasing(tmp_path, rate):
    source = write_wav(tmp_path / "in.wav", tone(700, 2))
    command = ["ffmpeg", "-v", "error", "-i", source, "-ar", str(rate), tmp_path / "x.wav"]
    subprocess.run(command, check=True)
    samples, played_rate = rendered(Cue(tmp_path / "x.wav"))
    assert len(samples) / played_rate == pytest.approx(2, abs=0.01)
    spectrum = np.abs(np.fft.rfft(samples[played_rate // 2 :][:played_rate]))
    assert spectrum.argmax() == 700
    assert np.delete(spectrum, 700).max() < spectrum[700] / 1000


@pytest.mark.parametrize(
    ("change", "level", "at_last"),
    [
        ({"gain_db": -6}, 1, 0.25),
        ({}, 0, 0),
        ({"end": 1.05}, 1, 0),
        ({"end": 0.5}, 1, 0),
        ({"end": None}, 1, 0.5),
    ],
)
def test_no_change_while_playing_makes_a_jump(change, level, at_last):
    cue, second = Cue(Path(), end=2.5, fade_out=0.2), np.full((RATE, 1), 0.5, np.float32)
    envelope = Envelope(cue, 1, 0)
    parts = [envelope.apply(second, 0, RATE)]
    envelope.follow(replace(cue, **change), level, at=1)
    samples = np.concatenate([*parts, envelope.apply(second, 1, RATE)]).ravel()
    assert np.abs(np.diff(samples)).max() < 0.003
    assert samples[-1] == pytest.approx(at_last, abs=0.002)
