"""The real scheduler: an asyncio loop, with one background thread for each lane of work."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Lock, Thread
from typing import TypeVar

from rlradio.app.heap import release_freed
from rlradio.errors import RadioError
from rlradio.scheduler import Timer

T = TypeVar("T")
TRIM_SECONDS = 0.02
"""A lane that worked for longer than this has probably freed memory worth giving back."""

log = logging.getLogger(__name__)


class EventLoop:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._lock = Lock()
        self._lanes: dict[str, deque[Callable[[], None]]] = {}
        """The jobs of each lane that has any. Its thread ends with the last."""

    def now(self) -> float:
        return time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def post(self, call: Callable[[], object]) -> None:
        self.loop.call_soon_threadsafe(call)

    def later(self, seconds: float, call: Callable[[], object]) -> Timer:
        return self.loop.call_later(seconds, call)

    def work(
        self,
        lane: str,
        job: Callable[[], T],
        done: Callable[[T | RadioError], object] | None = None,
    ) -> Future[None]:
        future: Future[None] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                outcome = _outcome(job)
                if done:
                    self.post(lambda: done(outcome))
                future.set_result(None)

        with self._lock:
            is_idle = lane not in self._lanes
            self._lanes.setdefault(lane, deque()).append(run)
        if is_idle:
            # A daemon, so that quitting never waits for a long file or a stuck drive.
            Thread(target=self._serve, args=(lane,), name=lane, daemon=True).start()
        return future

    def finish(self, lane: str, seconds: float) -> None:
        wait([self.work(lane, lambda: None)], seconds)

    def _serve(self, lane: str) -> None:
        began = time.monotonic()
        while True:
            with self._lock:
                if not (jobs := self._lanes[lane]):
                    del self._lanes[lane]
                    break
            jobs.popleft()()
        if time.monotonic() - began > TRIM_SECONDS:
            release_freed()


def _outcome(job: Callable[[], T]) -> T | RadioError:
    try:
        return job()
    except RadioError as error:
        return error
    except Exception as error:
        log.exception("Background work failed")
        return RadioError(f"{getattr(error, 'strerror', None) or error}.")
