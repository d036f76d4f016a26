"""The bytes on their way to libVLC. What it has not read yet can be taken back and changed."""

import ctypes
import os
import sys
import threading
from contextlib import suppress
from typing import Any, Protocol

import vlc

CAPACITY = 1 << 20
"""Three seconds of CD-rate stereo, and the most that Linux grants a user's pipe."""


class Pipe(Protocol):
    """No method waits."""

    def media(self, instance: Any) -> Any:
        """The reading end, as libVLC's media."""

    def write(self, data: memoryview) -> int:
        """Returns how many bytes there was room for."""

    def unread(self) -> int: ...

    def take_back(self) -> bytes:
        """Remove all that is unread."""

    def end(self) -> None:
        """Wake the reader, which libVLC must do before it can stop."""

    def release(self) -> None:
        """Once libVLC has stopped."""


class MemoryPipe:
    """For any system. libVLC reads it by calling Python, and then keeps half a second in hand."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._changed = threading.Condition()
        self._ended = False
        self._callbacks: tuple[Any, ...] = (
            vlc.CallbackDecorators.MediaReadCb(self._read),
            # It never succeeds, but without one libVLC drops seconds of audio.
            vlc.CallbackDecorators.MediaSeekCb(lambda _opaque, _offset: -1),
        )

    def media(self, instance: Any) -> Any:
        return instance.media_new_callbacks(None, *self._callbacks, None, None)

    def write(self, data: memoryview) -> int:
        with self._changed:
            if len(self._data) + len(data) > CAPACITY:
                return 0
            self._data += data
            self._changed.notify()
        return len(data)

    def unread(self) -> int:
        return len(self._data)

    def take_back(self) -> bytes:
        with self._changed:
            data, self._data = self._data, bytearray()
        return bytes(data)

    def end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify()

    def release(self) -> None:
        self._callbacks = ()

    def _read(self, _opaque: Any, buffer: Any, most: int) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._data or self._ended)
            data = bytes(self._data[:most])
            del self._data[:most]
        ctypes.memmove(buffer, data, len(data))
        return len(data)


if sys.platform == "linux":
    import fcntl
    import termios

    class KernelPipe:
        """libVLC reads it without Python, so a busy interpreter cannot make the sound drop out."""

        def __init__(self) -> None:
            self._reading, self._writing = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
            # Opened anew and not duplicated, because libVLC makes its descriptor blocking.
            self._for_libvlc = os.open(f"/proc/self/fd/{self._reading}", os.O_RDONLY)
            with suppress(PermissionError):  # The user's other programs hold too many pipes.
                fcntl.fcntl(self._writing, fcntl.F_SETPIPE_SZ, CAPACITY)

        def media(self, instance: Any) -> Any:
            # Not file://, which libVLC would open a second time, to look for tags.
            return instance.media_new_location(f"fd://{self._for_libvlc}")

        def write(self, data: memoryview) -> int:
            try:
                return os.write(self._writing, data)
            except BlockingIOError:
                return 0

        def unread(self) -> int:
            count = fcntl.ioctl(self._reading, termios.FIONREAD, bytes(4))
            return int.from_bytes(count, sys.byteorder)

        def take_back(self) -> bytes:
            try:  # One read is atomic, so libVLC cannot get bytes from the middle.
                return os.read(self._reading, CAPACITY)
            except BlockingIOError:
                return b""

        def end(self) -> None:
            os.close(self._writing)

        def release(self) -> None:
            os.close(self._reading)
            os.close(self._for_libvlc)
