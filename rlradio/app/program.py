"""One running RLradio: the radio on its own thread, with its remote controls."""

import asyncio
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import Any

from rlradio.app.demo import demo_backends
from rlradio.app.event_loop import EventLoop
from rlradio.app.workspace import Workspace, choose_workspace
from rlradio.errors import RadioClosed, RadioError
from rlradio.paths import Paths
from rlradio.playback.player import Player
from rlradio.radio import commands
from rlradio.radio.commands import Command, Query
from rlradio.radio.events import Event, StatusChanged
from rlradio.radio.radio import Radio
from rlradio.radio.status import Status
from rlradio.remote.server import serve
from rlradio.scrobbling.scrobbler import Scrobbler
from rlradio.store import Store

HEAD_START_SECONDS = 0.09
"""For the first song, which would otherwise share the interpreter with loading Qt and D-Bus."""
STUDY_CHECK_SECONDS = 300
STORE_SECONDS = 3
"""The longest that an answer waits for a drive."""

log = logging.getLogger(__name__)


class Program:
    """Owns the radio's thread, and which radio is open on it.

    It plays from its making, but contacts no station until it is sent `SetMetered`.
    """

    _radio: Radio
    store: Store
    status: Status
    workspace: Workspace

    def __init__(
        self,
        own: Paths,
        player: Player,
        *,
        demo: bool = False,
        agent: str | None = None,
        with_window: bool = False,
    ) -> None:
        self.own, self._player = own, player
        self.raise_window: Callable[[], None] | None = None
        """Set by the window. Called on the radio's thread."""
        self.ended: Future[None] = Future()
        self._unanswered: set[Future[Any]] = set()
        self.ended.add_done_callback(lambda _: self._refuse_unanswered())
        self._demo, self._agent, self._with_window = demo, agent, with_window
        self._listeners: list[Callable[[Event], None]] = []
        self._scrobbler: Scrobbler | None = None
        self._scheduler, self._cleanup = EventLoop(), ExitStack()
        self._loop, self._stopping = self._scheduler.loop, asyncio.Event()
        self._loop.set_exception_handler(self._failed)
        opened: Future[None] = Future()
        threading.Thread(target=self._run_loop, args=(opened,), name="radio", daemon=True).start()
        opened.result()

    @property
    def paths(self) -> Paths:
        return self.workspace.paths

    def send(self, command: Command) -> Future[Any]:
        """From any thread. The answer waits until the command is in full effect and its writes
        were tried. A refusal is a RadioError in the future, and an answer always comes."""
        future: Future[Any] = Future()
        self._unanswered.add(future)
        future.add_done_callback(self._unanswered.discard)

        def run() -> None:
            try:
                answer = self.handle(command)
            except Exception as error:
                if not isinstance(error, RadioError):
                    log.exception("A command failed")
                future.set_exception(error)
                return

            def finish() -> None:
                if not future.done():
                    future.set_result(answer)

            if isinstance(command, Query) or self._stopping.is_set():
                finish()
            else:
                self._radio.when_stored(finish)
                self._scheduler.later(STORE_SECONDS, finish)

        self._scheduler.post(run)
        if self.ended.done():
            self._refuse_unanswered()
        return future

    def handle(self, command: Command) -> Any:
        """On the radio's thread."""
        if self._stopping.is_set():
            raise RadioClosed
        match command:
            case commands.Quit():
                self._stopping.set()
                self._cleanup.close()  # So that everything is stored by the time it is answered.
            case commands.SetDemo(demo):
                self._demo = demo
                self._reopen(self._wanted())
            case commands.Reopen():
                self._reopen(self._wanted())
            case commands.RaiseWindow():
                if self.raise_window:
                    self.raise_window()
                return self.raise_window is not None
            case commands.GetFolders():
                return [
                    str(each) for each in (self.paths.config, self.paths.data, self.paths.cache)
                ]
            case _:
                return self._radio.handle(command)
        return None

    def subscribe(self, listener: Callable[[Status], None]) -> None:
        """It is called on the radio's thread with every new status."""
        self.subscribe_to_events(
            lambda event: listener(event.status) if isinstance(event, StatusChanged) else None
        )

    def subscribe_to_events(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    def quit(self) -> None:
        self._scheduler.post(self._stopping.set)

    def wait(self) -> None:
        self.ended.result()

    def quit_on_signals(self) -> None:
        """Call it on the main thread. Qt's loop never runs Python's handlers, so use a socket."""
        reading, writing = self._signal_sockets = socket.socketpair()
        reading.setblocking(False)
        writing.setblocking(False)
        signal.set_wakeup_fd(writing.fileno())
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
                signal.signal(number, lambda *_: None)
        self._signalled = asyncio.run_coroutine_threadsafe(
            self._loop.sock_recv(reading, 1), self._loop
        )
        self._signalled.add_done_callback(lambda _: self.quit())

    def _refuse_unanswered(self) -> None:
        """Once the loop has stopped, nothing else would answer them."""
        for future in self._unanswered.copy():
            with suppress(InvalidStateError):  # Another thread has just done so.
                future.set_exception(RadioClosed())

    def _wanted(self) -> Workspace:
        return choose_workspace(self.own, demo=self._demo, agent=self._agent)

    def _reopen(self, wanted: Workspace) -> None:
        before, workspace = self._radio.handle(commands.GetStatus()), self.workspace
        if wanted.is_same_radio(workspace):
            self._radio.handle(commands.Reload())
            return
        self._close_radio()
        try:
            self._open_radio(wanted, before)
        except (RadioError, OSError):
            self._demo = workspace.is_demo
            self._open_radio(workspace, before)
            raise

    def _run_loop(self, opened: Future[None]) -> None:
        """The loop takes one more turn after `_run`, so `ended` is set only once it has stopped."""
        try:
            self._loop.run_until_complete(self._run(opened))
        except Exception as error:  # noqa: BLE001  It is raised again in whoever waits.
            (self.ended if opened.done() else opened).set_exception(error)
        else:
            self.ended.set_result(None)

    async def _run(self, opened: Future[None]) -> None:
        with self._cleanup:
            self._cleanup.callback(self._player.close)
            self._open_radio(self._wanted())
            self._cleanup.callback(self._close_radio)
            self._cleanup.callback(await serve(self))
            opened.set_result(None)
            self._scheduler.later(STUDY_CHECK_SECONDS, self._follow_study)
            keys = asyncio.create_task(self._take_media_keys())
            await self._stopping.wait()
            keys.cancel()

    async def _take_media_keys(self) -> None:
        await asyncio.sleep(HEAD_START_SECONDS)
        if sys.platform == "linux":
            mpris = await asyncio.to_thread(import_module, "rlradio.remote.mpris")
            self._cleanup.callback(await mpris.publish(self))
        elif sys.platform in ("win32", "darwin"):
            from rlradio.remote.media_keys import listen

            self._cleanup.callback(listen(self))

    def _open_radio(self, workspace: Workspace, before: Status | None = None) -> None:
        (rules, fault), store = workspace.rules_with_policy(), workspace.open_store()
        try:
            radio = Radio(
                workspace.paths,
                store,
                self._player,
                self._scheduler,
                rules=rules,
                on_event=self._publish,
                backends=demo_backends(workspace.paths) if workspace.is_demo else None,
                asks_for_sliders=rules.blind and self._with_window,
                guest=bool(before and before.guest),
            )
        except RadioError:
            store.close()
            raise
        self._radio, self.store, self.workspace = radio, store, workspace
        if workspace.paths.data == self.own.data:  # Never for the demo or a study.
            self._scrobbler = Scrobbler(self.own, self._scheduler, self._scrobbling_trouble)
            self.subscribe_to_events(self._scrobbler.note)
        radio.handle(commands.SetNotice("policy", fault))
        for command in _carried_over(before, self._scheduler.monotonic()) if before else ():
            radio.handle(command)
        self.status = radio.handle(commands.GetStatus())

    def _close_radio(self) -> None:
        try:
            with self.store:
                self._radio.close()
        finally:
            if scrobbler := self._scrobbler:
                self._scrobbler = None
                self._listeners.remove(scrobbler.note)
                scrobbler.close()

    def _scrobbling_trouble(self, text: str) -> None:
        self._radio.handle(commands.SetNotice("scrobbling", text))

    def _follow_study(self) -> None:
        """A study goes from one phase to the next by the calendar."""
        workspace = self.workspace

        def chosen(wanted: Workspace | RadioError) -> None:
            is_current = self.workspace is workspace and not self._stopping.is_set()
            if is_current and isinstance(wanted, Workspace) and not wanted.is_same_radio(workspace):
                self._reopen(wanted)

        self._scheduler.later(STUDY_CHECK_SECONDS, self._follow_study)
        choose = partial(choose_workspace, self.own, demo=self._demo, agent=self._agent)
        self._scheduler.work("study", choose, chosen)

    def _publish(self, event: Event) -> None:
        if isinstance(event, StatusChanged):
            self.status = event.status
        for listener in self._listeners:
            try:
                listener(event)
            except Exception:
                log.exception("A subscriber failed")

    def _failed(self, _: object, context: dict[str, Any]) -> None:
        error = context.get("exception")
        log.error("%s", context["message"], exc_info=error)
        if error and not self._stopping.is_set():
            details = f"Something went wrong ({error}). Details are in {self.own.diagnostics}."
            text = str(error) if isinstance(error, RadioError) else details
            self._radio.handle(commands.SetNotice("fault", text))


def _carried_over(status: Status, now: float) -> Iterator[Command]:
    """What the listener had set for the moment stays when the demo or a study comes or goes."""
    yield commands.SetMuted(status.muted)
    if status.metered is not None:
        yield commands.SetMetered(status.metered)
    if status.sleep_at is not None:
        yield commands.SetSleepTimer(status.sleep_at - now)
    if status.radio_state.is_paused:
        yield commands.Pause()
