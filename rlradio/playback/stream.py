"""One libVLC player, which plays the samples written to it as an endless WAV file."""

import math
import struct
import time
from typing import Any

import vlc

from rlradio.audio.decode import Floats
from rlradio.playback.pipes import Pipe
from rlradio.playback.player import Device

BLOCKS_A_SECOND = 20
"""libVLC reads a WAV file in blocks of this length."""
FIRST_READ_SECONDS = 0.025
"""From the first sound until libVLC is seen to read its next block, as measured at the sink."""
NO_PREFETCH = (":prefetch-buffer-size=-1", ":prefetch-read-size=4096")
"""What libVLC has read can no longer be faded. Its prefetcher has no switch, but gives way if it
cannot have its buffer."""
SETTLE_SECONDS = 0.5
"""The sound server needs this long to report a volume that was just set."""
FADE_STEP_SECONDS = 0.004


def scaled_volume(percent: int, level: float) -> int:
    """The volume at which the amplitude is `level` times as great. Volume is cubic."""
    return round(percent * math.cbrt(level))


class OutputStream:
    """Owns a libVLC player and the pipe to it. It takes up the device only once it has samples.

    Making one, changing its volume or device, and `close` can wait on the sound server.
    Nothing else does.
    """

    def __init__(self, instance: Any, pipe: Pipe, caching_ms: int) -> None:
        """libVLC reads 150 to 200 ms ahead of the sound, and `caching_ms` more."""
        self.caching_ms = caching_ms
        self.written = 0
        """Frames."""
        self.begun_at = 0.0
        self.started_at: float | None = None
        """When the first frame sounded. Both are on the monotonic clock."""
        self.volume: int | None = None
        """In percent, as last set here or in the system's mixer."""
        self._volume_set_at = 0.0
        self._volume_reported: int | None = None
        self._rate = self._frame_bytes = 1
        self._pipe = pipe
        self._media = pipe.media(instance)
        # Given late samples, libVLC would otherwise read further ahead from then on.
        self._media.add_option(":clock-jitter=0")
        self._media.add_options(":demux=wav", f":file-caching={caching_ms}", *NO_PREFETCH)
        self._player = instance.media_player_new()
        self._player.set_media(self._media)
        self._player.play()

    def begin(self, rate: int, channels: int) -> None:
        """Send the header, for 32-bit floats. A data size of zero means "to the end"."""
        self._rate, self._frame_bytes, self.begun_at = rate, 4 * channels, time.monotonic()
        form = struct.pack("<HHIIHH", 3, channels, rate, 4 * channels * rate, 4 * channels, 32)
        header = b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0" + form + b"data\0\0\0\0"
        self._pipe.write(memoryview(header))

    def write(self, samples: Floats) -> bool:
        """One row a frame. False if there was no room for all of it."""
        frames = self._pipe.write(samples.data.cast("B")) // self._frame_bytes
        self.written += frames
        return frames == len(samples)

    def rewind(self) -> None:
        """Take back the frames that libVLC has not read, so that they can be written anew."""
        unread = self._pipe.take_back()
        frames = min(len(unread) // self._frame_bytes, self.written)
        self.written -= frames
        # What is left is the header, or the rest of a frame that libVLC has begun.
        self._pipe.write(memoryview(unread)[: len(unread) - frames * self._frame_bytes])

    def consumed(self) -> int:
        """The frames that libVLC has passed on to the device. The sound cannot be further."""
        read = max(self.written - self._pipe.unread() // self._frame_bytes, 0)
        return read - read % max(self._rate // BLOCKS_A_SECOND, 1)

    def notice_start(self) -> None:
        """libVLC reads beyond what it needs to start only once the device is open and playing."""
        needed = self.caching_ms * BLOCKS_A_SECOND // 1000 + 2
        extra = self.consumed() // (self._rate // BLOCKS_A_SECOND) - needed
        if self.started_at is None and extra > 0:
            since = FIRST_READ_SECONDS + (extra - 1) / BLOCKS_A_SECOND / 2
            self.started_at = time.monotonic() - since

    def has_no_device(self) -> bool:
        """libVLC then throws the sound away while its clock runs."""
        stats = vlc.MediaStats()
        self._media.get_stats(stats)
        return bool(stats.decoded_audio >= 5 and not stats.played_abuffers)

    def set_volume(self, percent: int) -> None:
        if self.volume is None:
            self._volume_reported = percent
        self.volume, self._volume_set_at = percent, time.monotonic()
        self._player.audio_set_volume(percent)

    def insist_on_volume(self) -> None:
        """Once it is open, since PipeWire 0.3 gives a new stream the volume it remembers."""
        if self.volume is not None:
            self.set_volume(self.volume)

    def follow_mixer(self) -> bool:
        """Take up the volume if the system's mixer has moved it, and say whether it has."""
        reported = min(self._player.audio_get_volume(), 100)
        if reported < 0 or time.monotonic() - self._volume_set_at < SETTLE_SECONDS:
            return False
        moved = reported not in (self._volume_reported, self.volume)
        self._volume_reported = reported
        if moved:
            self.volume = reported
        return moved

    def fade_volume(self, seconds: float) -> None:
        """Turn the volume down to nothing. It blocks meanwhile."""
        volume, began = self.volume or 0, time.monotonic()
        while (done := time.monotonic() - began) < seconds:
            self.set_volume(scaled_volume(volume, 1 - done / seconds))
            time.sleep(FADE_STEP_SECONDS)

    def is_muted(self) -> bool:
        return bool(self._player.audio_get_mute() == 1)

    def device(self) -> str | None:
        device: str | None = self._player.audio_output_device_get()
        return device

    def set_device(self, device: str) -> None:
        self._player.audio_output_device_set(None, device)

    def devices(self) -> list[Device]:
        found, first = [], self._player.audio_output_device_enum()
        link = first
        while link:
            entry = link.contents
            names = (text.decode(errors="replace") for text in (entry.device, entry.description))
            found.append(Device(*names))
            link = entry.next
        if first:
            vlc.libvlc_audio_output_device_list_release(first)
        return found

    def close(self) -> None:
        """Stops the sound at once."""
        self._pipe.end()
        self._player.stop()
        self._player.release()
        self._media.release()
        self._pipe.release()
