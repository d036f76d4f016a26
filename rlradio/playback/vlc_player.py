"""The player: each cue has a stream of its own, so that it starts while the last dies away."""

import sys
import threading
from typing import Any

from rlradio.playback.cue_playback import CuePlayback
from rlradio.playback.output import AudioOutput
from rlradio.playback.player import Cue, Device, Flow, Output, Progress

HEAD_START_SECONDS = 0.015
CLOSING_SECONDS = 0.6
CLOSING_FADE_SECONDS = 0.03


class VlcPlayer:
    """Owns the cue that is playing and those that are dying away. Call it from one thread."""

    def __init__(self, instance: Any, *, fade_volume: bool = sys.platform != "linux") -> None:
        """`instance` comes from `open_libvlc`.

        Linux's sound servers remember a stream's volume, so there fades are made in the samples.
        """
        self._current: CuePlayback | None = None
        self._stopping: list[CuePlayback] = []
        self._level = 1.0
        self._output = AudioOutput(instance, self._wake, fade_volume=fade_volume)
        self._output.start()

    def play(self, cue: Cue) -> None:
        self.stop(None)
        self._current = CuePlayback(
            cue, self._level, self._output, after_silence=not self._stopping
        )
        self._current.start()
        # Whatever the caller does next would compete with the decoder for the interpreter.
        self._current.primed.wait(HEAD_START_SECONDS)

    def adjust(self, cue: Cue) -> None:
        if self._current:
            self._current.adjust(cue)

    def stop(self, fade: float | None) -> None:
        self._output.clear_fault()
        self._stopping = [each for each in self._stopping if not each.done.is_set()]
        if fade is not None:  # The end of the track before may still be sounding.
            for each in self._stopping:
                each.stop(fade)
        if self._current:
            self._current.stop(fade)
            self._stopping.append(self._current)
            self._current = None

    def progress(self) -> Progress:
        return self._current.progress() if self._current else Progress(Flow.ENDED, 0.0)

    def set_volume(self, percent: int) -> None:
        if percent != self._output.volume:
            self._output.set_volume(percent)
            self._wake()

    def set_level(self, level: float) -> None:
        if level != self._level:
            self._level = level
            for each in self._playbacks():
                each.set_level(level)

    def output(self) -> Output:
        return self._output.state()

    def output_is_back(self) -> bool:
        server = self._output.server
        return server.state.connection > 0 and not server.is_stalled()

    def set_device(self, device: str) -> bool:
        changed, self._output.device = device != self._output.device, device
        return changed

    def devices(self) -> list[Device]:
        return self._output.devices()

    def close(self) -> None:
        self.stop(CLOSING_FADE_SECONDS)

        def release() -> None:
            for each in self._stopping:
                each.done.wait()
            self._output.close()

        # On a thread of its own, because libVLC cannot stop while the sound server hangs.
        closer = threading.Thread(target=release, name="closing", daemon=True)
        closer.start()
        closer.join(CLOSING_SECONDS)

    def _playbacks(self) -> list[CuePlayback]:
        current = self._current
        return [*self._stopping, current] if current else self._stopping

    def _wake(self) -> None:
        for each in self._playbacks():
            each.wake()
