"""Watches PulseAudio or PipeWire. libVLC plays on into a server that is dead, hung or muted."""

import logging
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

PLAYING_PING_SECONDS, IDLE_PING_SECONDS, RECONNECT_SECONDS = 0.4, 5.0, 0.5
NEWS_SECONDS = 0.06
"""Events come in bursts as a stream starts, when questions would only slow the server down."""
STALL_SECONDS = 0.5
"""An answer that takes this long means that the sound has stopped."""
LOST_SECONDS = 1.5
SLOW_DEVICE_MICROSECONDS = 60_000
NETWORK_SINK = 0x8
"""One of a sink's flags."""
DUMMY_SINK = "auto_null"
"""What both servers play into when there is no device."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ServerState:
    connection: int = 0
    """Counts our connections. Zero if this system has had no sound server."""
    down: bool = False
    """The server has died, or has no device."""
    muted: bool = False
    """The device that we last played on is muted, or at 0%."""
    slow_device: bool = False
    """One that needs its samples long ahead, such as Bluetooth headphones, may be in use."""


class ServerMonitor:
    """Owns a connection to the sound server and what it last told. Only its thread waits on it."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        """`on_change` is called on the monitor's thread."""
        self.state = ServerState()
        self.has_looked = threading.Event()
        self._on_change = on_change
        self._doubt_since: float | None = None
        """Since when a question is unanswered, or our device is suspended."""
        self._last_stall = (0.0, 0.0)
        """When it began and ended."""
        self._has_streams, self._streams_gone_at = False, 0.0
        self._slow_sinks: set[str] = set()
        self._has_news = False
        self._closed = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="sound server", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self.has_looked.set()

    def sounded_until(self, started_at: float) -> float:
        """Until when a stream that started then has been sounding, on the monotonic clock."""
        doubt_since = self._doubt_since
        if self.stalled_since(started_at):
            return self._last_stall[0]
        return doubt_since or time.monotonic()

    def stalled_since(self, moment: float) -> bool:
        """Whether the server has died since then, or has hung and recovered."""
        return self._last_stall[1] > moment

    def lost_streams_since(self, moment: float) -> bool:
        """Whether the last of our streams has left the server since then, as when it is killed."""
        return self._streams_gone_at > moment

    def is_stalled(self) -> bool:
        return self.state.down or self._seconds_in_doubt() > STALL_SECONDS

    def is_lost(self) -> bool:
        return self.state.down or self._seconds_in_doubt() > LOST_SECONDS

    def _seconds_in_doubt(self) -> float:
        since = self._doubt_since
        return time.monotonic() - since if since else 0.0

    def _run(self) -> None:
        try:
            import pulsectl
        except (ImportError, OSError):  # This system has no such server.
            self.has_looked.set()
            return
        while not self._closed.is_set():
            try:
                with pulsectl.Pulse("RLradio", connect=False) as server:
                    self._begin_doubt()
                    server.connect(autospawn=False)
                    self._watch(server)
            except (pulsectl.PulseError, pulsectl.PulseDisconnected):
                was_there = self.state.connection > 0
                self._publish(replace(self.state, down=was_there))
                self._closed.wait(RECONNECT_SECONDS if was_there else IDLE_PING_SECONDS)

    def _watch(self, server: Any) -> None:
        from pulsectl import PulseLoopStop, PulseOperationFailed

        def note_event(_event: Any) -> None:
            self._has_news = True
            raise PulseLoopStop

        server.event_callback_set(note_event)
        server.event_mask_set("sink", "sink_input")
        is_pipewire = "PipeWire" in server.server_info().server_name
        connection, self._has_news = self.state.connection + 1, True
        while not self._closed.is_set():
            self._begin_doubt()
            had_news, self._has_news = self._has_news, False
            if had_news:
                sinks = [sink for sink in server.sink_list() if sink.name != DUMMY_SINK]
                ours = self._sinks_in_use(server, sinks)
                state = self._describe(connection, sinks, ours)
            if is_pipewire and ours:
                # PipeWire's front end answers questions from memory, even if the daemon behind
                # it hangs. A request to resume a device does nothing, but goes through to it.
                try:
                    server.sink_suspend(ours[0].index, False)
                except PulseOperationFailed:  # The device has just gone.
                    server.server_info()
            else:
                server.server_info()
            self._publish(state, suspended=any(sink.state == "suspended" for sink in ours))
            if had_news:
                self._on_change()
            if not self._has_news:
                server.event_listen(PLAYING_PING_SECONDS if ours else IDLE_PING_SECONDS)
            if self._has_news:
                self._closed.wait(NEWS_SECONDS)

    def _sinks_in_use(self, server: Any, sinks: list[Any]) -> list[Any]:
        asked_at = time.monotonic()
        used = {
            stream.sink
            for stream in server.sink_input_list()
            if stream.proplist.get("application.process.id") == str(os.getpid())
        }
        if self._has_streams and not used:
            self._streams_gone_at = asked_at
        self._has_streams = bool(used)
        return [sink for sink in sinks if sink.index in used]

    def _describe(self, connection: int, sinks: list[Any], ours: list[Any]) -> ServerState:
        muted = any(sink.mute or max(sink.volume.values) < 0.005 for sink in ours)
        self._slow_sinks |= {
            sink.name
            for sink in ours
            if sink.state == "running" and sink.configured_latency > SLOW_DEVICE_MICROSECONDS
        }
        # Any slow device counts, since our sound may reach it through a virtual one.
        slow = any(sink.name in self._slow_sinks or _is_remote(sink) for sink in sinks)
        return ServerState(
            connection,
            down=not sinks,
            muted=muted if ours else self.state.muted,
            slow_device=slow,
        )

    def _begin_doubt(self) -> None:
        self._doubt_since = self._doubt_since or time.monotonic()

    def _publish(self, state: ServerState, *, suspended: bool = False) -> None:
        before, now = self.state, time.monotonic()
        stalled = state.down or (self._seconds_in_doubt() > STALL_SECONDS and not suspended)
        if stalled and not before.down:
            self._last_stall = (self._doubt_since or now, now)
            log.debug("The sound server %s", "is gone" if state.down else "hung for a while")
        self.state = state
        if not suspended:
            self._doubt_since = None
        self.has_looked.set()
        if stalled:
            self._on_change()


def _is_remote(sink: Any) -> bool:
    is_bluetooth = sink.proplist.get("device.api", "").startswith("bluez")
    return bool(is_bluetooth or sink.flags & NETWORK_SINK)
