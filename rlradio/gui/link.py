"""The window's one way to the radio and the store. Nothing here waits on the GUI thread."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from rlradio.app.program import Program
from rlradio.errors import RadioError
from rlradio.radio import commands as cmd
from rlradio.store import Store

T = TypeVar("T")
Done = Callable[[T], object] | None
Failed = Callable[[str], object] | None
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    undo: Callable[[], object] | None = None
    stays: bool = False
    """Until it is dismissed."""


class Link(QObject):
    """`done` and `failed` are called on the GUI thread. A failure that nobody takes is shown."""

    changed = Signal()
    """There is a new `status`."""
    said = Signal(object)
    _posted = Signal(object)

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program, self.status = program, program.status
        self._closed = False
        self._readers = ThreadPoolExecutor(2, "window-read")
        self._writer = ThreadPoolExecutor(1, "window-write")
        self._exporter = ThreadPoolExecutor(1, "window-export")
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        program.subscribe(lambda _: self.post(self._catch_up))
        self.post(self._catch_up)

    @property
    def setup_key(self) -> object:
        """Differs whenever channels or listeners may have changed."""
        return self.program.store, self.status.setup_revision

    @property
    def log_key(self) -> object:
        """Differs whenever what the log shows may have changed."""
        return self.setup_key, self.status.log_revision

    def post(self, call: Callable[[], object]) -> None:
        """From any thread."""
        if not self._closed:
            self._posted.emit(call)

    def say(
        self, text: str, undo: Callable[[], object] | None = None, *, stays: bool = False
    ) -> None:
        self.said.emit(Message(text, undo, stays))

    def complain(self, text: str) -> None:
        self.say(text, stays=True)

    def send(self, command: cmd.Command, done: Done[Any] = None, failed: Failed = None) -> None:
        self._await(self.program.send(command), done, failed)

    def send_and_wait(self, command: cmd.Command) -> None:
        """For background work only. A radio that has ended never answers, so that ends the wait."""
        acting = self.program.send(command)
        wait([acting, self.program.ended], return_when=FIRST_COMPLETED)
        if acting.done():
            acting.result()

    def set(self, **settings: object) -> None:
        self.send(cmd.ChangeSettings(settings))

    def read(self, job: Callable[[Store], T], done: Done[T], failed: Failed = None) -> None:
        self._await(self._readers.submit(job, self.program.store), done, failed)

    def write(self, job: Callable[[], T], done: Done[T] = None, failed: Failed = None) -> None:
        """Writes run in order, and one that has begun is finished even if the window closes."""
        self._await(self._writer.submit(job), done, failed)

    def export(self, job: Callable[[], T], done: Done[T], failed: Failed = None) -> None:
        """Like `write`, for long work that other changes should not queue behind."""
        self._await(self._exporter.submit(job), done, failed)

    def change(
        self,
        job: Callable[[Store], T],
        done: Done[T] = None,
        failed: Failed = None,
        *,
        then: Sequence[cmd.Command] = (cmd.Reload(),),
    ) -> None:
        """Change the store, and have the radio take it up."""
        store = self.program.store

        def changing() -> T:
            # A slider that has only just moved would otherwise be stored over this change.
            self.send_and_wait(cmd.Save())
            result = job(store)
            for command in then:
                self.program.send(command)
            return result

        self.write(changing, done, failed)

    def fetch(self, job: Callable[[], T], done: Done[T], failed: Failed = None) -> None:
        """For the network, which quitting must not wait for."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(job())
            except Exception as error:  # noqa: BLE001  `_deliver` reports it.
                future.set_exception(error)

        self._await(future, done, failed)
        Thread(target=run, name="window-fetch", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._writer.shutdown(wait=False)
        self._exporter.shutdown(wait=False)

    def _await(self, future: Future[T], done: Done[T], failed: Failed) -> None:
        deliver = partial(self._deliver, done, failed or self.complain)
        future.add_done_callback(lambda ended: self.post(partial(deliver, ended)))

    def _deliver(self, done: Done[T], failed: Callable[[str], object], future: Future[T]) -> None:
        error = future.exception()
        if error is None:
            if done:
                done(future.result())
        elif isinstance(error, RadioError):
            failed(str(error))
        elif isinstance(error, OSError):
            failed(f"{error.filename or 'The file'} cannot be used: {error.strerror}.")
        else:
            log.error("The window's work failed", exc_info=error)
            failed(f"Something went wrong ({error}). See {self.program.own.diagnostics}.")

    def _run(self, call: Callable[[], Any]) -> None:
        if not self._closed:
            call()

    def _catch_up(self) -> None:
        if self.status is not self.program.status:
            self.status = self.program.status
            self.changed.emit()


class Latest:
    """Keeps something read from the store up to date, with one read under way at a time."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._key: object = None
        self._busy = False
        self._waiting: Callable[[], None] | None = None

    def want(self, key: object, job: Callable[[Store], T], done: Callable[[T], object]) -> None:
        """Does nothing unless `key` differs from the last."""
        if key != self._key:
            self._key, self._waiting = key, partial(self._start, job, done)
            self._go_on(busy=self._busy)

    def _start(self, job: Callable[[Store], T], done: Callable[[T], object]) -> None:
        def arrived(result: T) -> None:
            if not self._waiting:
                done(result)
            self._go_on(busy=False)

        def failed(reason: str) -> None:
            if not self._waiting:
                self._link.complain(reason)
            self._go_on(busy=False)

        self._link.read(job, arrived, failed)

    def _go_on(self, *, busy: bool) -> None:
        self._busy = busy
        if self._waiting and not busy:
            start, self._waiting, self._busy = self._waiting, None, True
            start()
