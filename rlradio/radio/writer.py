"""Writes to the database in order, and holds writes back while it is locked or the disk is full."""

import logging
from collections.abc import Callable, Hashable

from rlradio.radio.notices import Notices
from rlradio.scheduler import Scheduler, Timer
from rlradio.store.database import Database, OwnerGone, StoreError

PATIENCE_SECONDS, LAST_PATIENCE_SECONDS = 0.25, 2.0
RETRY_SECONDS = 3

log = logging.getLogger(__name__)


class Writer:
    def __init__(self, database: Database, scheduler: Scheduler, notices: Notices) -> None:
        self._database, self._scheduler, self._notices = database, scheduler, notices
        self._queue: dict[Hashable, Callable[[], object]] = {}
        self._waiting: list[Callable[[], object]] = []
        self._retry: Timer | None = None

    @property
    def is_behind(self) -> bool:
        return bool(self._queue)

    def write(self, change: Callable[[], object], key: Hashable = None) -> None:
        """A change that still waits is replaced by a newer one with the same `key`."""
        self._queue[key or object()] = change
        if self._retry is None:
            self._flush(PATIENCE_SECONDS)

    def when_done(self, call: Callable[[], object]) -> None:
        """As soon as nothing is held back, which is usually now."""
        if self._queue:
            self._waiting.append(call)
        else:
            call()

    def close(self) -> None:
        if self._retry:
            self._retry.cancel()
        self._flush(LAST_PATIENCE_SECONDS)
        if self._retry:
            self._retry.cancel()

    def _flush(self, patience: float) -> None:
        self._database.set_patience(patience)
        self._retry = None
        try:
            for key, change in list(self._queue.items()):
                _attempt(change)
                del self._queue[key]
        except StoreError as error:
            self._retry = self._scheduler.later(RETRY_SECONDS, lambda: self._flush(patience))
            self._notices.set("store", f"{error} Plays are held back until it can be written.")
        else:
            self._notices.set("store", "")
            while self._waiting and not self._queue:
                self._waiting.pop(0)()


def _attempt(change: Callable[[], object]) -> None:
    """Only a fault that may pass is raised: any other would hold up every later write."""
    try:
        change()
    except OwnerGone:
        pass
    except StoreError:
        raise
    except Exception:
        log.exception("A change could not be stored")
