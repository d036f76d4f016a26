"""The player: each cue has a voice of its own, so that it starts while the last dies away."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import vlc

from rlradio.playback.player import Cue, Device, Flow, Output, Progress
from rlradio.playback.sound_server import SoundServer
from rlradio.playback.voice import Voice

HEAD_START_SECONDS = 0.02
SETTLE_SECONDS = 0.5
"""The sound server needs this long to report a volume or a device that was just set."""


class VlcPlayer:
    def __init__(self, instance: Any) -> None:
        """`instance` comes from `open_libvlc`."""
        self._instance = instance
        self._voice: Voice | None = None
        self._retiring: Voice | None = None
        self._retirer = ThreadPoolExecutor(1, "fade")
        self._server = SoundServer()
        self._volume, self._device = 100, ""
        self._level = 1.0
        self._sounding_on: str | None = None
        self._changed_at = 0.0

    def play(self, cue: Cue) -> None:
        self.stop(None)
        player = self._instance.media_player_new()
        if self._device and self._device in _devices(player):
            player.audio_output_device_set(None, self._device)
        self._voice = Voice(self._instance, player, cue, self._volume, self._level)
        # Whatever the caller does next would compete with the decoder for the interpreter.
        self._voice.primed.wait(HEAD_START_SECONDS)
        self._changed_at = time.monotonic()

    def adjust(self, cue: Cue) -> None:
        if self._voice:
            samples = self._voice.samples
            samples.cue = replace(cue, start=samples.cue.start)

    def progress(self) -> Progress:
        return self._voice.progress() if self._voice else Progress(Flow.ENDED, 0.0)

    def set_volume(self, percent: int) -> None:
        if percent != self._volume:
            self._volume, self._changed_at = percent, time.monotonic()
            if self._voice:
                self._voice.player.audio_set_volume(percent)

    def set_level(self, level: float) -> None:
        self._level = level
        if self._voice:
            self._voice.samples.level = level

    def output(self) -> Output:
        if self._server.has_died():
            self._sounding_on = None
            return Output(lost=True)
        if self._voice is None:
            return Output()
        if self._voice.is_dropped():
            return Output(lost=True)
        if time.monotonic() - self._changed_at < SETTLE_SECONDS:
            return Output()
        player, before = self._voice.player, self._sounding_on
        self._sounding_on = player.audio_output_device_get()
        # When a device is unplugged, the sound server moves the stream to another.
        if before not in (None, self._sounding_on) and before not in _devices(player):
            self._sounding_on = None
            return Output(lost=True, unplugged=True)
        volume, muted = player.audio_get_volume(), player.audio_get_mute() == 1
        if volume < 0 or abs(min(volume, 100) - self._volume) <= 1:
            return Output(muted=muted)
        self._volume = min(volume, 100)
        return Output(muted=muted, volume=self._volume)

    def output_is_back(self) -> bool:
        return self._server.connect()

    def set_device(self, device: str) -> bool:
        changed, self._device = device != self._device, device
        if changed:
            self._sounding_on = None
        return changed

    def devices(self) -> list[Device]:
        player = self._instance.media_player_new()
        try:
            return [Device(*named) for named in _devices(player).items()]
        finally:
            player.release()

    def close(self) -> None:
        self.stop(0.03)
        self._retirer.shutdown()
        self._server.close()
        self._instance.release()

    def stop(self, fade: float | None) -> None:
        voice, self._voice = self._voice, None
        if voice is None:
            return
        if self._retiring:
            self._retiring.hurry.set()
        self._retiring = voice
        self._retirer.submit(voice.retire, self._volume, fade)


def _devices(player: Any) -> dict[str, str]:
    found, first = {}, player.audio_output_device_enum()
    link = first
    while link:
        device = link.contents
        found[device.device.decode(errors="replace")] = device.description.decode(errors="replace")
        link = device.next
    if first:
        vlc.libvlc_audio_output_device_list_release(first)
    return found
