"""The real scheduler: an asyncio loop, with one background thread for each lane of work."""

import asyncio
import logging
import time
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

from rlradio.app.heap import release_freed
from rlradio.errors import RadioError
from rlradio.scheduler import Timer

T = TypeVar("T")
log = logging.getLogger(__name__)


class EventLoop:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self._lanes: dict[str, SimpleQueue[Callable[[], None]]] = {}

    def now(self) -> float:
        return time.time()

    def monotonic(self) -> float:
        return time.monotonic()

    def post(self, call: Callable[[], object]) -> None:
        self.loop.call_soon_threadsafe(call)

    def later(self, seconds: float, call: Callable[[], object]) -> Timer:
        return self.loop.call_later(seconds, call)

    def work(self, lane: str, job: Callable[[], T], done: Callable[[T | RadioError], None]) -> None:
        def run() -> None:
            outcome: T | RadioError
            try:
                outcome = job()
            except RadioError as error:
                outcome = error
            except Exception as error:
                log.exception("Background work failed")
                outcome = RadioError(f"{getattr(error, 'strerror', None) or error}.")
            self.post(lambda: done(outcome))

        if lane not in self._lanes:
            jobs = self._lanes[lane] = SimpleQueue()
            # A daemon, so that quitting never waits for a long file or a stuck drive.
            Thread(target=_serve, args=(jobs,), name=lane, daemon=True).start()
        self._lanes[lane].put(run)


def _serve(jobs: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        jobs.get()()
        if jobs.empty():
            release_freed()
