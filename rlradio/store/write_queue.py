"""The running radio's writes: made in order on a thread of their own, and held back while the
database is locked or the disk is full."""

import logging
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from rlradio.errors import RadioClosed, RadioError
from rlradio.model import Play
from rlradio.scheduler import Scheduler, Timer
from rlradio.store import Store
from rlradio.store.database import OwnerGone, StoreError
from rlradio.words import counted

T = TypeVar("T")
LANE = "store"
PATIENCE_SECONDS, LAST_PATIENCE_SECONDS = 0.25, 2.0
"""How long to wait for another program's lock: while playing, and when closing."""
RETRY_SECONDS = 3
CLOSE_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Write:
    change: Callable[[], Any]
    done: Callable[[Any], object] | None


class WriteQueue:
    """Owns the changes that are not in the database yet. Call it on the scheduler's thread, where
    it also calls back. Plays that have to wait are copied to a file, to outlive a crash."""

    def __init__(
        self, store: Store, scheduler: Scheduler, on_trouble: Callable[[str], object]
    ) -> None:
        self._store, self._scheduler, self._on_trouble = store, scheduler, on_trouble
        self._lock = threading.Lock()
        self._waiting: dict[Hashable, _Write] = {}
        self._plays: dict[str, Play] = {}
        """The latest version of each play that is waiting."""
        self._retry: Timer | None = None
        self._is_closed = False
        self._in_file = store.held.plays()
        for play in self._in_file:
            self.save_play(play, new=False)

    @property
    def is_behind(self) -> bool:
        return self._retry is not None

    @property
    def unsaved_plays(self) -> int:
        """How many plays are neither in the database nor in the file."""
        with self._lock:
            return len(self._plays.keys() - {play.play_id for play in self._in_file})

    def put(
        self,
        change: Callable[[], T],
        key: Hashable = None,
        done: Callable[[T], object] | None = None,
    ) -> None:
        """A change that still waits is replaced by a newer one with the same `key`."""
        with self._lock:
            self._waiting[key or object()] = _Write(change, done)
        self._start()

    def save_play(self, play: Play, *, new: bool, done: Callable[[], object] | None = None) -> None:
        """Log a play or, if it is not `new`, store what has been corrected in it."""

        def write() -> None:
            with suppress(OwnerGone):
                (self._store.log.append if new else self._store.log.save)(play)
            with self._lock:
                if self._plays.get(play.play_id) is play:
                    del self._plays[play.play_id]

        with self._lock:
            self._plays[play.play_id] = play
        self.put(write, done=(lambda _: done()) if done else None)

    def after(self, job: Callable[[], T], done: Callable[[T | RadioError], object]) -> Timer:
        """Run `job` once every change so far has been tried, even if some are held back."""
        if self.is_behind:
            self._start()
        if self._is_closed:
            return self._scheduler.later(0, partial(done, RadioClosed()))
        return self._scheduler.work(LANE, job, done)

    def close(self) -> None:
        """Nothing is written after this: the next radio on this database takes up the file."""
        self._is_closed = True
        self._scheduler.work(LANE, partial(self._drain, LAST_PATIENCE_SECONDS))
        self._scheduler.finish(LANE, CLOSE_SECONDS)
        if lost := self.unsaved_plays:
            folder = self._store.database.path.parent
            raise RadioError(f"{counted(lost, 'play')} could not be stored in {folder}.")

    def _start(self) -> None:
        if not self._is_closed:
            self._scheduler.work(LANE, partial(self._drain, PATIENCE_SECONDS), self._drained)

    def _drained(self, fault: RadioError | None) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = self._scheduler.later(RETRY_SECONDS, self._start) if fault else None
        self._on_trouble(f"{fault} Plays are held back until it can be written." if fault else "")

    def _drain(self, patience: float) -> None:
        """On the queue's own thread."""
        self._store.database.set_patience(patience)
        try:
            with self._lock:
                writes = list(self._waiting.items())
            for key, write in writes:
                self._attempt(write)
                with self._lock:
                    if self._waiting[key] is write:
                        del self._waiting[key]
        except StoreError:
            self._keep_in_file()
            raise
        if self._in_file:
            self._keep_in_file()

    def _attempt(self, write: _Write) -> None:
        """Only a fault that may pass is raised: any other would hold up every later write."""
        try:
            result = write.change()
        except OwnerGone:
            return
        except StoreError:
            raise
        except Exception:
            log.exception("A change could not be stored")
            return
        if write.done:
            self._scheduler.post(partial(write.done, result))

    def _keep_in_file(self) -> None:
        with self._lock:
            plays = list(self._plays.values())
        if plays != self._in_file and self._store.held.keep(plays):
            self._in_file = plays
