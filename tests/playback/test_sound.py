"""Real libVLC into a real PulseAudio, judged by what reaches the sink."""

import subprocess
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rlradio.playback.libvlc import open_libvlc
from rlradio.playback.player import Cue, Flow
from rlradio.playback.samples import Samples
from rlradio.playback.vlc_player import VlcPlayer
from rlradio.sources.reception import Recording
from tests.support.music import write_wav
from tests.support.sound import RATE, Recorder, pitch, strength
from tests.support.station_audio import encode, tone
from tests.support.waiting import wait_for


@pytest.fixture
def player(sound):
    with closing(VlcPlayer(open_libvlc())) as player:
        yield player


def rendered(cue):
    samples = Samples(cue)
    data = b"".join(iter(lambda: samples.read(1 << 16), b""))
    return np.frombuffer(data[44:], np.float32), int.from_bytes(data[24:28], "little")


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


@pytest.mark.parametrize("content", [b"", b"\xff\xfb junk" * 999, b"#EXTM3U\nfile:///etc/hosts\n"])
def test_what_is_not_audio_fails(player, tmp_path, content):
    (tmp_path / "x.mp3").write_bytes(content)
    player.play(Cue(tmp_path / "x.mp3"))
    assert wait_for(lambda: player.progress().flow is Flow.FAILED)
    assert player.progress().position == 0


@pytest.mark.parametrize("codec", ["mp3", "aac", "he-aac", "vorbis", "opus", "flac"])
def test_a_growing_file_plays_starves_goes_on_and_can_be_left(player, sound, tmp_path, codec):
    noise = np.random.default_rng(0).normal(0, 0.02, 6 * RATE)
    audio = encode(np.concatenate([tone(500, 3), tone(900, 3)]) + noise, codec)
    recording = Recording(tmp_path / "arriving")

    def arrive(part):
        with recording.grown:
            recording.size = recording.path.write_bytes(audio[: int(part * len(audio))])
            recording.grown.notify_all()

    arrive(0.45)
    with Recorder(sound) as recorder:
        player.play(Cue(recording.path, recording, start=0.7))
        wait_for(lambda: player.progress().flow is Flow.STARVED)
        assert pitch(recorder.since()) == pytest.approx(500, abs=5)
        assert 1 < player.progress().position < 3
        arrive(0.95)
        wait_for(lambda: strength(recorder.since()[-4410:], 900).max() > 0.1)


def test_an_interrupted_track_fades_while_the_next_is_at_full_volume(player, sound, tmp_path):
    old, new = (write_wav(tmp_path / f"{hz}.wav", tone(hz, 20)) for hz in (500, 1200))
    with Recorder(sound) as recorder:
        for _ in range(2):  # The second would inherit the volume of the first one's fade.
            player.play(Cue(old))
            recorder.record(0.5)
            player.stop(0.15)
            player.play(cue := Cue(new))
            heard = recorder.record(0.8)[-RATE // 5 :]
            assert strength(heard, 500).max() < 0.03
            assert np.median(strength(heard, 1200)) == pytest.approx(0.3, rel=0.05)
            player.stop(0)
        player.play(cue)
        player.adjust(replace(cue, gain_db=-6))
        wait_for(lambda: abs(np.median(strength(recorder.record(0.2), 1200)) - 0.15) < 0.01)


def test_it_plays_on_the_chosen_device_and_notices_it_unplugged(player, sound, tmp_path):
    module = sound.add_sink("headphones")
    assert {device.id for device in player.devices()} == {"speakers", "headphones"}
    player.set_device("headphones")
    with Recorder(sound, "headphones") as recorder:
        player.play(Cue(write_wav(tmp_path / "x.wav", tone(500, 60))))
        wait_for(lambda: abs(recorder.record(0.7)).max() > 0.2)
    assert not player.output().lost
    sound.pactl("unload-module", module)
    assert wait_for(lambda: player.output().unplugged)


def test_the_systems_mixer_is_followed(player, sound, tmp_path):
    player.play(Cue(write_wav(tmp_path / "x.wav", tone(500, 60))))
    stream = wait_for(lambda: sound.pactl("list", "short", "sink-inputs")).split()[0]
    time.sleep(0.2)
    sound.pactl("set-sink-input-volume", stream, "40%")
    assert wait_for(lambda: player.output().volume) == 40
    sound.pactl("set-sink-input-mute", stream, "1")
    assert wait_for(lambda: player.output().muted)


def test_with_no_sound_device_the_output_is_lost(tmp_path):
    with closing(VlcPlayer(open_libvlc())) as player:
        player.play(Cue(write_wav(tmp_path / "x.wav", tone(0, 60))))
        if Path("/dev/snd").exists():
            pytest.skip("this computer has a sound card to fall back on")
        assert wait_for(lambda: player.output().lost)
