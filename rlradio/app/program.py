"""One running RLradio: the radio on its own thread, with its remote controls."""

import asyncio
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from rlradio.app.demo import walk_or_compose
from rlradio.app.event_loop import EventLoop
from rlradio.app.workspace import Workspace, choose_workspace
from rlradio.errors import RadioError
from rlradio.model import Mark, MarkKind, Station
from rlradio.paths import Paths
from rlradio.playback.player import Player
from rlradio.radio import commands as c
from rlradio.radio.controls import Radio
from rlradio.radio.describe import describe
from rlradio.radio.status import Status
from rlradio.remote.server import serve
from rlradio.shelf.sources import Sources
from rlradio.store import Store

T = TypeVar("T")
STUDY_CHECK_SECONDS = 300

log = logging.getLogger(__name__)


class Program:
    """From other threads use `call`, `status`, `store`, `paths`, `subscribe`, `quit` and `wait`.

    It plays from its making, but contacts no station until `Radio.set_metered` is called.
    """

    radio: Radio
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
        self.own, self.player = own, player
        self.raise_window: Callable[[], None] | None = None
        """Set by the window. Called on the radio's thread."""
        self.ended: Future[None] = Future()
        self._demo, self._agent, self._with_window = demo, agent, with_window
        self._listeners: list[Callable[[Status], None]] = []
        self._scheduler, self._cleanup = EventLoop(), ExitStack()
        self._loop, self._stopping = self._scheduler.loop, asyncio.Event()
        self._loop.set_exception_handler(self._failed)
        opened: Future[None] = Future()
        running = partial(self._loop.run_until_complete, self._run(opened))
        threading.Thread(target=running, name="radio", daemon=True).start()
        opened.result()

    @property
    def paths(self) -> Paths:
        return self.workspace.paths

    @property
    def store(self) -> Store:
        return self.radio.store

    def call(self, action: Callable[[Radio], T]) -> Future[T]:
        """Run `action` on the radio's thread. A refusal is a RadioError in the future."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                if self._stopping.is_set():
                    raise RadioError("The radio has closed.")
                future.set_result(action(self.radio))
            except Exception as error:
                if not isinstance(error, RadioError):
                    log.exception("An action failed")
                future.set_exception(error)

        self._scheduler.post(run)
        return future

    def send(self, command: c.Command) -> Future[Any]:
        """From any thread. A refusal is a RadioError in the future."""
        return self.call(lambda radio: self._handle(radio, command))

    def _handle(self, radio: Radio, command: c.Command) -> object:
        plain: dict[type, Callable[..., object]] = {
            c.Next: radio.next,
            c.Back: radio.back,
            c.Pause: radio.pause,
            c.Resume: radio.resume,
            c.TogglePause: radio.toggle,
            c.Seek: radio.seek,
            c.Replay: radio.replay,
            c.Tune: lambda n, m, e, i, channel: radio.tune(Station(n, tuple(m), e, i), channel),
            c.SetMix: radio.set_mix,
            c.ConfirmSliders: radio.confirm_sliders,
            c.ChangeSettings: lambda changes: radio.change_settings(**changes),
            c.SetMuted: radio.set_muted,
            c.SetSleepTimer: radio.set_sleep,
            c.SetMetered: radio.set_metered,
            c.SetGuest: radio.set_guest,
            c.SetMark: lambda kind, a, t, on: radio.mark(Mark(MarkKind(kind), a, t), on),
            c.SetNotice: radio.notices.set,
            c.Save: radio.setup.save,
            c.Reload: radio.reload,
            c.Relearn: radio.relearn,
            c.GetStatus: lambda: describe(radio),
            c.GetAppeal: radio.memory.lessons.agent.appeal,
            c.GetDevices: self.player.devices,
            c.Quit: self.quit,
            c.SetDemo: self.set_demo,
            c.Reopen: self.reopen,
            c.RaiseWindow: lambda: self.raise_window and self.raise_window(),
        }
        return plain[type(command)](*vars(command).values())

    def subscribe(self, listener: Callable[[Status], None]) -> None:
        """It is called on the radio's thread with every new status."""
        self._listeners.append(listener)

    def quit(self) -> None:
        self._scheduler.post(self._stopping.set)

    def close(self) -> None:
        """On the radio's thread: quit, with everything stored by the time it returns."""
        self._stopping.set()
        self._cleanup.close()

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

    def set_demo(self, demo: bool) -> None:
        """On the radio's thread."""
        self._demo = demo
        self.reopen()

    def reopen(self) -> None:
        """Change over if another radio should be playing: the demo, a study or one's own."""
        wanted = choose_workspace(self.own, demo=self._demo, agent=self._agent)
        if (wanted.paths.data, wanted.rules.phase) == (self.paths.data, self.workspace.rules.phase):
            self.radio.reload()
            return
        before, workspace = self.radio, self.workspace
        self._close_radio()
        try:
            self._open_radio(wanted, before)
        except (RadioError, OSError):
            self._demo = workspace.is_demo
            self._open_radio(workspace, before)
            raise

    async def _run(self, opened: Future[None]) -> None:
        try:
            with self._cleanup:
                self._cleanup.callback(self.player.close)
                self._open_radio(choose_workspace(self.own, demo=self._demo, agent=self._agent))
                self._cleanup.callback(self._close_radio)
                self._cleanup.callback(await serve(self))
                opened.set_result(None)
                self._scheduler.later(STUDY_CHECK_SECONDS, self._follow_study)
                keys = asyncio.create_task(self._take_media_keys())
                await self._stopping.wait()
                keys.cancel()
        except Exception as error:  # noqa: BLE001  It is raised again in whoever waits.
            (self.ended if opened.done() else opened).set_exception(error)
        else:
            self.ended.set_result(None)

    async def _take_media_keys(self) -> None:
        if sys.platform == "linux":
            mpris = await asyncio.to_thread(import_module, "rlradio.remote.mpris")
            self._cleanup.callback(await mpris.publish(self))
        elif sys.platform in ("win32", "darwin"):
            from rlradio.remote.media_keys import listen

            self._cleanup.callback(listen(self))

    def _open_radio(self, workspace: Workspace, before: Radio | None = None) -> None:
        sources = Sources()
        if workspace.is_demo:
            sources = replace(sources, walk=partial(walk_or_compose, workspace.paths))
        (rules, fault), store = workspace.rules_with_policy(), workspace.open_store()
        try:
            radio = Radio(
                workspace.paths,
                store,
                self.player,
                self._scheduler,
                rules=rules,
                sources=sources,
                on_change=self._publish,
            )
        except RadioError:
            store.close()
            raise
        radio.notices.set("policy", fault)
        if before:
            radio.take_over_from(before)
        self.radio, self.workspace = radio, workspace
        radio.start(ask_for_sliders=rules.blind and self._with_window)

    def _close_radio(self) -> None:
        with self.store:
            self.radio.close()

    def _follow_study(self) -> None:
        self._scheduler.later(STUDY_CHECK_SECONDS, self._follow_study)
        if self.own.studies.exists():
            self.reopen()

    def _publish(self) -> None:
        self.status = describe(self.radio)
        for listener in self._listeners:
            listener(self.status)

    def _failed(self, _: object, context: dict[str, Any]) -> None:
        error = context.get("exception")
        log.error("%s", context["message"], exc_info=error)
        if error and not self._stopping.is_set():
            details = f"Something went wrong ({error}). Details are in {self.own.diagnostics}."
            self.radio.notices.set(
                "fault", str(error) if isinstance(error, RadioError) else details
            )
