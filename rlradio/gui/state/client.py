"""The window's one way to the radio and the store. Nothing here waits on the GUI thread."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from rlradio.app.program import Program
from rlradio.errors import RadioClosed, RadioError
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
    is_error: bool = False
    in_progress: bool = False
    """It tells of work under way, so it stays until the next message gives the outcome."""


class RadioClient(QObject):
    """Owns the latest status, and the threads that do the window's slow work.

    `done` and `failed` are called on the GUI thread. Without `failed`, a failure is shown.
    """

    changed = Signal()
    """There is a new `status`."""
    told = Signal(object)
    search_wanted = Signal(str)
    """Discover should open, and search for these words."""
    _posted = Signal(object)

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program, self.status = program, program.status
        paths = program.paths if self.is_demo else program.own
        self.preferences = QSettings(str(paths.config / "window.ini"), QSettings.Format.IniFormat)
        """What only the window needs to remember: its sizes, and whether it closes to the tray."""
        self.pending = 0
        """How many commands and jobs have yet to be answered."""
        self._closed = False
        self._readers = ThreadPoolExecutor(2, "window-read")
        self._writer = ThreadPoolExecutor(1, "window-write")
        self._exporter = ThreadPoolExecutor(1, "window-export")
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        program.subscribe(lambda _: self.post(self._catch_up))
        self.post(self._catch_up)

    @property
    def is_demo(self) -> bool:
        return self.program.workspace.is_demo

    @property
    def playing_colour(self) -> int | None:
        playing = self.status.playing
        return playing.channel.colour if playing and playing.channel else None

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

    def follow(self, refresh: Callable[[], object]) -> None:
        """Call `refresh` now, and with each new status."""
        self.changed.connect(refresh)
        refresh()

    def tell(self, text: str, undo: Callable[[], object] | None = None) -> None:
        self.told.emit(Message(text, undo))

    def tell_progress(self, text: str) -> None:
        self.told.emit(Message(text, in_progress=True))

    def show_error(self, text: str) -> None:
        self.told.emit(Message(text, is_error=True))

    def send(self, command: cmd.Command, done: Done[Any] = None, failed: Failed = None) -> None:
        self._await(self.program.send(command), done, failed)

    def send_and_wait(self, command: cmd.Command) -> None:
        """For background work only, which is finished even if the radio closes meanwhile."""
        with suppress(RadioClosed):
            self.program.send(command).result()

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
                self.send_and_wait(command)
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
        self.preferences.sync()
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._writer.shutdown(wait=False)
        self._exporter.shutdown(wait=False)

    def _await(self, future: Future[T], done: Done[T], failed: Failed) -> None:
        self.pending += 1
        deliver = partial(self._deliver, done, failed or self.show_error)
        future.add_done_callback(lambda ended: self.post(partial(deliver, ended)))

    def _deliver(self, done: Done[T], failed: Callable[[str], object], future: Future[T]) -> None:
        self.pending -= 1
        self._catch_up()  # So that `done` sees what its command has changed.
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


class LatestRead:
    """Keeps something read from the store up to date, with one read under way at a time."""

    def __init__(self, client: RadioClient) -> None:
        self._client = client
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
                self._client.show_error(reason)
            self._go_on(busy=False)

        self._client.read(job, arrived, failed)

    def _go_on(self, *, busy: bool) -> None:
        self._busy = busy
        if self._waiting and not busy:
            start, self._waiting, self._busy = self._waiting, None, True
            start()
