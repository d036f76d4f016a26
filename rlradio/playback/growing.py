"""Reads a recording while it arrives."""

from io import RawIOBase
from typing import Any

from rlradio.sources.reception import Recording


class GrowingFile(RawIOBase):
    """A read at the edge waits for more, until the recording ends or `abandon` is called."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._abandoned = False
        self._file = recording.path.open("rb", buffering=0)
        self.name = recording.path.name  # FFmpeg takes the suffix as a hint.

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        recording, offset = self._recording, self._file.tell()
        with recording.grown:
            recording.grown.wait_for(
                lambda: self._abandoned or recording.outcome or recording.size > offset
            )
            available = 0 if self._abandoned else max(recording.size - offset, 0)
        return self._file.readinto(memoryview(buffer)[:available]) or 0

    def abandon(self) -> None:
        with self._recording.grown:
            self._abandoned = True
            self._recording.grown.notify_all()

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()
