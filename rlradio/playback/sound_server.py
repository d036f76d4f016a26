"""Notices PulseAudio or PipeWire dying. libVLC does not: it plays on into nothing."""

from typing import Any


class SoundServer:
    def __init__(self) -> None:
        self._connection: Any = None
        self._tried = False

    def connect(self) -> bool:
        self._tried = True
        try:
            import pulsectl
        except (ImportError, OSError):  # This system has no such server.
            return False
        self.close()
        connection = pulsectl.Pulse("RLradio", connect=False)
        try:
            connection.connect(autospawn=False)
        except pulsectl.PulseError:
            connection.close()
            return False
        self._connection = connection
        return True

    def has_died(self) -> bool:
        if not self._tried:
            self.connect()
        if self._connection is None:
            return False
        import pulsectl

        try:
            self._connection.server_info()
        except (pulsectl.PulseError, pulsectl.PulseDisconnected):
            self.close()
            self._tried = False
            return True
        return False

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
