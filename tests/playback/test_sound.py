"""Real libVLC into a real sound server, judged by what reaches the sink."""

import ctypes
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rlradio.playback import decoder
from rlradio.playback.player import Cue, Flow, Progress
from rlradio.sources.reception import Recording
from tests.support.music import write_wav
from tests.support.sound import RATE, Recorder, longest_silence, pitch, strength, treble
from tests.support.station_audio import encode, tone
from tests.support.waiting import wait_for

# The second is the way of Windows and macOS.
on_every_system = pytest.mark.parametrize(
    "player", [False, True], ids=["samples", "volume"], indirect=True
)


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


@on_every_system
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


@on_every_system
def test_a_cue_plays_whole_and_its_position_follows_the_sound(player, sound, tmp_path):
    song = write_wav(tmp_path / "x.wav", [*tone(300, 1), *tone(900, 1.5), *tone(300, 1)])
    with Recorder(sound) as recorder:
        player.play(Cue(song, start=1, end=2.5))
        wait_for(lambda: player.progress().position > 1.5)
        position, heard = player.progress().position, recorder.since()
        assert np.sum(strength(heard, 900) > 0.15) / RATE == pytest.approx(position - 1, abs=0.15)
        assert wait_for(lambda: player.progress().flow is Flow.ENDED)
        assert player.progress().position == 2.5
        wait_for(lambda: not sound.streams())
        heard = recorder.since()
    assert np.sum(strength(heard, 900) > 0.15) / RATE == pytest.approx(1.5, abs=0.05)
    assert strength(heard, 300, RATE // 10).max() < 0.02


@on_every_system
def test_the_level_mutes_and_gives_the_sound_back(player, sound, long_tone):
    with Recorder(sound) as recorder:
        player.play(long_tone)
        for level in (1, 0, 0.5):
            player.set_level(level)
            wait_for(lambda x=level: abs(abs(recorder.record(0.2)).max() - 0.3 * x) < 0.01)
    assert not player.output().muted


def test_next_and_pause_make_no_click(player, sound, long_tone, tmp_path):
    other = Cue(write_wav(tmp_path / "other.wav", tone(1200, 20)))

    def click():
        mark = recorder.mark()
        for cue, fade in ((long_tone, 0.15), (other, 0.03)):
            player.play(cue)
            wait_for(lambda: player.progress().position > 0.4)
            player.stop(fade)
        wait_for(lambda: not sound.streams())
        heard = np.concatenate([recorder.since(mark), np.zeros(RATE // 10)])
        assert min(strength(heard, hertz).max() for hertz in (500, 1200)) > 0.25
        return 20 * np.log10(np.abs(treble(heard)).max() / 0.3)

    with Recorder(sound, latency_ms=40) as recorder:
        # On a busy machine the sound server itself drops a beat now and then.
        assert any(click() < -50 for _ in range(3))


def test_it_plays_on_while_python_is_held_up(player, sound, long_tone, tmp_path):
    player.play(long_tone)
    wait_for(lambda: player.progress().position > 1)
    with (tmp_path / "heard").open("wb") as file, sound.parec("speakers", file, 20) as recorder:
        wait_for(lambda: (tmp_path / "heard").stat().st_size)
        ctypes.PyDLL(None).usleep(800_000)  # It keeps the interpreter's lock.
        time.sleep(0.5)
        recorder.terminate()
    heard = np.fromfile(tmp_path / "heard", np.float32)[::2]
    assert len(heard) > RATE
    assert longest_silence(heard) < 0.1


def test_a_read_that_hangs_counts_as_nothing_and_holds_up_no_other_cue(
    player, sound, long_tone, monkeypatch
):
    mount_is_back, open_audio = threading.Event(), decoder.open_audio

    def open_on_a_dead_mount(path, growing):
        if path.name == "stuck.wav":
            mount_is_back.wait()
        return open_audio(path, growing)

    monkeypatch.setattr(decoder, "open_audio", open_on_a_dead_mount)
    try:
        player.play(Cue(Path("stuck.wav"), start=3))
        time.sleep(0.3)
        assert player.progress() == Progress(Flow.STARTING, 3)
        with Recorder(sound) as recorder:
            player.stop(0.15)
            player.play(long_tone)
            wait_for(lambda: abs(recorder.record(0.1)).max() > 0.2)
    finally:
        mount_is_back.set()
