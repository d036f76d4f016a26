"""What the system does to the sound, and what the player leaves of the system's volumes."""

import ctypes
import time
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
import pytest

from rlradio.playback.libvlc import open_libvlc
from rlradio.playback.player import Cue, Flow
from rlradio.playback.vlc_player import VlcPlayer
from tests.support.music import write_wav
from tests.support.sound import RATE, Recorder, pitch, strength
from tests.support.station_audio import tone
from tests.support.waiting import wait_for


def play_for(player, cue, seconds=0.1):
    player.play(cue)
    wait_for(lambda: player.progress().position > seconds)


def test_it_plays_on_the_chosen_device_and_notices_it_unplugged(player, sound, long_tone):
    module = sound.add_sink("headphones")
    wait_for(lambda: {device.id for device in player.devices()} == {"speakers", "headphones"})
    player.set_device("headphones")
    with Recorder(sound, "headphones") as recorder:
        player.play(long_tone)
        wait_for(lambda: abs(recorder.record(0.3)).max() > 0.2)
    assert not player.output().lost
    sound.pactl("unload-module", module)
    assert wait_for(lambda: player.output().unplugged)
    wait_for(lambda: not sound.streams())
    player.stop(0)
    assert not player.output().lost


def test_the_systems_mixer_is_followed(player, sound, long_tone):
    play_for(player, long_tone)
    [stream] = sound.streams()
    sound.pactl("set-sink-input-volume", stream, "40%")
    assert wait_for(lambda: player.output().volume) == 40
    player.stop(0)
    wait_for(lambda: not sound.streams())
    play_for(player, long_tone)
    assert sound.volumes() == {"40%"}
    player.set_volume(70)
    wait_for(lambda: sound.volumes() == {"70%"})
    assert player.output().volume is None


def test_a_stream_or_a_device_that_is_muted_or_at_zero_counts_as_muted(player, sound, long_tone):
    play_for(player, long_tone)
    [stream] = sound.streams()
    for command, target, off, on in (
        ("set-sink-mute", "speakers", "1", "0"),
        ("set-sink-volume", "speakers", "0%", "50%"),
        ("set-sink-input-mute", stream, "1", "0"),
        ("set-sink-input-volume", stream, "0%", "50%"),
    ):
        sound.pactl(command, target, off)
        wait_for(lambda: player.output().muted)
        sound.pactl(command, target, on)
        wait_for(lambda: not player.output().muted)


def test_no_fade_is_seen_by_the_server_and_no_volume_reaches_other_players(
    player, sound, long_tone
):
    player.set_volume(60)
    play_for(player, long_tone)
    player.set_level(0.2)
    player.stop(1)
    seen = set()
    wait_for(lambda: seen.update(now := sound.volumes()) or not now, step=0)
    assert seen == {"60%"}
    assert sound.remembered_volume("media.role=music") == {"100%"}


@pytest.mark.parametrize("fault", ["hung", "hung daemon", "suspended device"])
def test_while_the_server_plays_nothing_nothing_counts_and_nothing_waits(
    player, sound, tmp_path, fault
):
    if (fault == "hung daemon") != (sound.kind == "pipewire") and fault != "hung":
        pytest.skip("the other sound server's fault")
    scale = np.concatenate([tone(400 + 100 * second, 1) for second in range(30)])
    cue = Cue(write_wav(tmp_path / "scale.wav", scale))
    with Recorder(sound) as recorder:
        play_for(player, cue, 0.3)
        if fault == "suspended device":
            sound.pactl("suspend-sink", "speakers", "1")
        hanging = {"hung": sound.hung(), "hung daemon": sound.hung("pipewire")}
        with hanging.get(fault, nullcontext()):
            wait_for(lambda: player.output().lost)
            heard = np.sum(abs(recorder.since()) > 0) / RATE
            stalled = player.progress()
            assert (stalled.flow, player.output_is_back()) == (Flow.STARTING, False)
            assert stalled.position == pytest.approx(heard, abs=0.6)
            player.stop(0.15)
            player.set_volume(90)
            player.play(Cue(cue.path, start=stalled.position))
            assert player.devices()
            time.sleep(0.3)
            assert player.progress().position == pytest.approx(stalled.position, abs=0.05)
        sound.pactl("suspend-sink", "speakers", "0")
        wait_for(lambda: player.output_is_back() and not player.output().lost)
        wait_for(lambda: player.progress().position > 2.3)
        position = player.progress().position
        assert (pitch(recorder.record(0.1)) - 400) / 100 == pytest.approx(position - 0.5, abs=1)


def test_it_closes_while_the_server_hangs(sound, long_tone):
    player = VlcPlayer(open_libvlc())
    play_for(player, long_tone)
    with sound.hung():
        player.play(long_tone)
        player.close()
    wait_for(lambda: not sound.streams())


def test_a_stream_that_is_killed_is_opened_again(player, sound, long_tone):
    pulsectl = pytest.importorskip("pulsectl")
    play_for(player, long_tone)
    [stream] = sound.streams()
    with pulsectl.Pulse() as server:
        [ours] = server.sink_input_list()
        # Neither pactl nor pulsectl offers this, though mixers do.
        library = ctypes.CDLL("libpulse.so.0")
        library.pa_context_kill_sink_input(server._ctx, ours.index, None, None)
        server.server_info()
    wait_for(lambda: sound.streams() not in ([], [stream]))
    with Recorder(sound) as recorder:
        wait_for(lambda: strength(recorder.record(0.1), 500).max() > 0.2)


def test_with_bluetooth_it_reads_further_ahead_and_plays_on(player, sound, long_tone):
    play_for(player, long_tone)
    before = sound.streams()
    sound.add_sink("wireless", "sink_properties=device.api=bluez5")
    wait_for(lambda: sound.streams() not in ([], before))
    with Recorder(sound) as recorder:
        wait_for(lambda: strength(recorder.record(0.1), 500).max() > 0.2)
        player.stop(0.15)
        recorder.record(0.3)
        assert strength(recorder.since()[-2000:], 500).max() > 0.2
        wait_for(lambda: not sound.streams())


def test_with_no_sound_device_the_output_is_lost(long_tone):
    if Path("/dev/snd").exists():
        pytest.skip("this computer has a sound card to fall back on")
    with closing(VlcPlayer(open_libvlc())) as player:
        player.play(long_tone)
        assert wait_for(lambda: player.output().lost)
        wait_for(lambda: player.progress().position == 0)
