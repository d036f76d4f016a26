"""The way out to the device: its streams, its volume, and what the system has done to them."""

import sys
import threading
from collections.abc import Callable
from typing import Any

from rlradio.playback import pipes
from rlradio.playback.player import Device, Output
from rlradio.playback.sound_server import ServerMonitor
from rlradio.playback.stream import OutputStream, scaled_volume

CACHING_MS, SLOW_DEVICE_CACHING_MS = 20, 250
"""What libVLC reads ahead beyond its minimum. It guards against dropouts, and delays each fade."""
CALLBACK_CACHING_MS = 300
"""libVLC fixes this for a `MemoryPipe`."""


class AudioOutput:
    """Owns libVLC, a spare stream, and the chosen device and volume.

    A stream is connected to the sound server ahead of need, because that is most of what it takes
    to start one. Only `open_stream`, `apply_volume` and `close` can wait on the server.
    """

    def __init__(self, instance: Any, on_change: Callable[[], None], *, fade_volume: bool) -> None:
        self.fade_volume = fade_volume
        """Whether fades are made with a stream's volume, because nothing here remembers it."""
        self.server = ServerMonitor(on_change)
        self.volume, self.device = 100, ""
        self._instance = instance
        self._lock = threading.Lock()
        self._spare: OutputStream | None = None
        self._spare_connection = 0
        self._spare_maker: threading.Thread | None = None
        self._closed = False
        self._devices: list[Device] = []
        self._fault: Output | None = None
        self._stream_muted = False
        self._mixer_volume: int | None = None
        """A move of the system's mixer that the radio has yet to hear of."""
        self._sounding_on: str | None = None

    def start(self) -> None:
        self.server.start()
        self.prepare_spare()

    def state(self) -> Output:
        with self._lock:
            moved, self._mixer_volume = self._mixer_volume, None
        fault = self._fault or Output(lost=self.server.is_lost())
        muted = self._stream_muted or self.volume == 0 or self.server.state.muted
        return Output(fault.lost, fault.unplugged, muted, moved)

    def report_lost(self, *, unplugged: bool = False) -> None:
        self._fault = Output(lost=True, unplugged=unplugged)

    def clear_fault(self) -> None:
        if self._fault:
            self._fault = self._sounding_on = None

    def set_volume(self, percent: int) -> None:
        with self._lock:
            self.volume, self._mixer_volume = percent, None

    def devices(self) -> list[Device]:
        with self._lock:
            if self._spare:
                self._devices = self._spare.devices()
            return self._devices

    @property
    def caching_ms(self) -> int:
        if self.fade_volume:
            return CALLBACK_CACHING_MS
        return SLOW_DEVICE_CACHING_MS if self.server.state.slow_device else CACHING_MS

    def open_stream(self, *, after_silence: bool) -> OutputStream:
        """On the chosen device. The caller owns it from here on."""
        with self._lock:
            stream, self._spare = self._spare, None
        wanted = self.server.state.connection, self.caching_ms
        if stream and (self._spare_connection, stream.caching_ms) != wanted:
            stream.close()
            stream = None
        stream = stream or self._new_stream()
        if self.device and any(device.id == self.device for device in stream.devices()):
            stream.set_device(self.device)
        if after_silence:  # A device that went meanwhile took nothing from the listener.
            self._sounding_on = None
        return stream

    def apply_volume(self, stream: OutputStream, level: float) -> None:
        percent = scaled_volume(self.volume, level) if self.fade_volume else self.volume
        if percent != stream.volume:
            stream.set_volume(percent)

    def is_outdated(self, stream: OutputStream) -> bool:
        """Whether a stream that was sounding must make way for a new one."""
        assert stream.started_at is not None
        return (
            self.server.state.down
            or self.server.stalled_since(stream.started_at)
            or self.server.lost_streams_since(stream.started_at)
            or stream.caching_ms < self.caching_ms
        )

    def inspect(self, stream: OutputStream) -> bool:
        """Note what the system has done to the current stream. False if its device is lost."""
        self._stream_muted = stream.is_muted()
        with self._lock:
            if not self.fade_volume and stream.volume == self.volume and stream.follow_mixer():
                self.volume = self._mixer_volume = stream.volume
        present = {device.id for device in stream.devices()}
        # When a device is unplugged, the sound server moves the stream to another.
        unplugged = self._sounding_on is not None and self._sounding_on not in present
        device = stream.device()
        self._sounding_on = device if device in present else None
        if lost := unplugged or stream.has_no_device():
            self.report_lost(unplugged=unplugged)
        return not lost

    def prepare_spare(self) -> None:
        with self._lock:
            busy = self._spare_maker and self._spare_maker.is_alive()
            if not (busy or self._spare or self._closed):
                self._spare_maker = threading.Thread(
                    target=self._make_spare, name="spare stream", daemon=True
                )
                self._spare_maker.start()

    def close(self) -> None:
        """Once every stream that was handed out is closed."""
        with self._lock:
            self._closed = True
        self.server.close()
        if self._spare_maker:
            self._spare_maker.join()
        with self._lock:
            spare, self._spare = self._spare, None
        if spare:
            spare.close()
        self._instance.release()

    def _make_spare(self) -> None:
        self.server.has_looked.wait()
        connection, stream = self.server.state.connection, self._new_stream()
        with self._lock:
            self._spare, self._spare_connection = stream, connection
            self._devices = stream.devices()

    def _new_stream(self) -> OutputStream:
        pipe: pipes.Pipe
        if sys.platform == "linux" and not self.fade_volume:
            pipe = pipes.KernelPipe()
        else:
            pipe = pipes.MemoryPipe()
        return OutputStream(self._instance, pipe, self.caching_ms)
