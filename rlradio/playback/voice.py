"""One cue sounding through one libVLC player."""

import ctypes
import threading
import time
from itertools import count
from typing import Any

import vlc

from rlradio.playback.player import Cue, Flow, Progress
from rlradio.playback.samples import Samples

FADE_STEP_SECONDS = 0.004
PRIMING_SECONDS = 0.4
START_SECONDS = 0.01
"""From the first samples handed over to their sounding."""

_voices: dict[int, "Voice"] = {}
_numbers = count(1)


@vlc.CallbackDecorators.MediaReadCb  # type: ignore[untyped-decorator]
def _read(number: int, buffer: Any, most: int) -> int:
    return _voices[number].fill(buffer, most)


# It never succeeds, but without one libVLC drops seconds of audio.
@vlc.CallbackDecorators.MediaSeekCb  # type: ignore[untyped-decorator]
def _seek(number: int, offset: int) -> int:
    return -1


class Voice:
    def __init__(self, instance: Any, player: Any, cue: Cue, volume: int, level: float) -> None:
        self.player, self.samples = player, Samples(cue)
        self.samples.level = level
        self.primed = threading.Event()
        """Set once libVLC has enough to start."""
        self.hurry = threading.Event()
        """Set to cut short the fade of a retiring voice."""
        self._epoch: float | None = None
        """When, on the monotonic clock, the file's second zero sounded or would have."""
        self._number = next(_numbers)
        _voices[self._number] = self
        self._media = instance.media_new_callbacks(None, _read, _seek, None, self._number)
        self._media.add_option(":demux=wav")
        player.set_media(self._media)
        # Or the sound server would give the new stream the volume of the last, faded one.
        player.audio_set_volume(volume)
        player.play()

    def fill(self, buffer: Any, most: int) -> int:
        before = self.samples.delivered
        data = self.samples.read(most)
        if self.samples.delivered > before:
            # Sound cannot come out before it is handed over: after a wait, the clock slips.
            earliest = time.monotonic() + START_SECONDS - before
            self._epoch = earliest if self._epoch is None else max(self._epoch, earliest)
        if not data or self.samples.delivered > self.samples.cue.start + PRIMING_SECONDS:
            self.primed.set()
        ctypes.memmove(buffer, data, len(data))
        return len(data)

    def progress(self) -> Progress:
        samples, epoch = self.samples, self._epoch
        if epoch is None:
            flow = Flow.FAILED if samples.failed else Flow.ENDED if samples.finished else None
            return Progress(flow or Flow.STARTING, samples.delivered)
        position = max(time.monotonic() - epoch, samples.cue.start)
        if position < samples.delivered:
            return Progress(Flow.PLAYING, position)
        flow = Flow.FAILED if samples.failed else Flow.ENDED if samples.finished else Flow.STARVED
        return Progress(flow, samples.delivered)

    def is_dropped(self) -> bool:
        """Whether libVLC, having no device, throws the sound away while its clock runs."""
        stats = vlc.MediaStats()
        self._media.get_stats(stats)
        return bool(stats.decoded_audio >= 5 and not stats.played_abuffers)

    def retire(self, volume: int, fade: float | None) -> None:
        """Fade out, or with None play on to the end; then stop. It blocks meanwhile."""
        if fade is None:
            left = (self.samples.cue.end or self.samples.delivered) - self.progress().position
            self.hurry.wait(left + 0.1)
        elif self._epoch is not None:
            began = time.monotonic()
            while (done := time.monotonic() - began) < fade:
                # Volume is cubic, and even steps of amplitude are the least audible.
                self.player.audio_set_volume(round(volume * (1 - done / fade) ** (1 / 3)))
                if self.hurry.wait(FADE_STEP_SECONDS):
                    break
        self.samples.abandon()
        self.player.stop()
        self.player.release()
        self._media.release()
        self.samples.close()
        del _voices[self._number]
