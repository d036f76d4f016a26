"""`rlradio` with no command: play, with the window or without."""

import argparse
import builtins
import gc
import linecache
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from types import ModuleType

from rlradio.app.heap import share_one_heap
from rlradio.errors import RadioClosed, RadioError
from rlradio.paths import Paths
from rlradio.playback.libvlc import open_libvlc
from rlradio.remote.client import NotRunning, ask

OTHER_LAUNCH_SECONDS = 20


def run(args: argparse.Namespace) -> None:
    own = Paths.own()
    own.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _only_radio(own) as first:
        if first:
            _play(own, args)


def _play(own: Paths, args: argparse.Namespace) -> None:
    has_screen = sys.platform != "linux" or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )
    if not (args.no_gui or has_screen):
        raise RadioError("There is no screen to open the window on. Use: rlradio --no-gui")
    # The arrays are small, so more threads would only cost memory and time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A press should never wait long for a background thread to let go of the interpreter.
    sys.setswitchinterval(0.001)
    share_one_heap()
    gc.disable()
    _load_qt_bindings()
    with ThreadPoolExecutor(1) as pool:
        libvlc = pool.submit(open_libvlc)  # It scans its plug-ins while the imports go on.
        from rlradio.playback.vlc_player import VlcPlayer

        player = VlcPlayer(libvlc.result())  # And this connects to the sound server meanwhile.
    from rlradio.app.diagnostics import start_log
    from rlradio.app.program import HEAD_START_SECONDS, Program

    with suppress(OSError):  # A cache that cannot be written is reported by the shelf.
        own.create()
    start_log(own, verbose=args.verbose)
    program = Program(
        own,
        player,
        demo=args.demo,
        agent=args.player_agent,
        with_window=not args.no_gui,
    )
    try:
        program.quit_on_signals()
        time.sleep(HEAD_START_SECONDS)
        face = import_module("rlradio.cli.console") if args.no_gui else _import_window()
        # What is loaded by now stays for good, and need not be searched for garbage again.
        gc.freeze()
        gc.enable()
        with suppress(RadioClosed):  # It was told to quit while the face was loading.
            face.run(program)
    finally:
        program.quit()
        program.wait()


def _load_qt_bindings() -> None:
    """Before any thread starts: they abort the process if another one imports while they load."""
    plain_import = builtins.__import__
    import shiboken6  # noqa: F401

    # Their hook reads the source of every module imported, for a feature that we do not use.
    builtins.__import__ = plain_import
    linecache.clearcache()


def _import_window() -> ModuleType:
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:  # Qt takes some libraries, such as libEGL, from the system.
        raise RadioError(
            f"Qt, which draws the window, cannot load: {error}. "
            "Install what it names, or use: rlradio --no-gui"
        ) from error
    return import_module("rlradio.gui.run")


@contextmanager
def _only_radio(own: Paths) -> Iterator[bool]:
    """Hold the launch lock; or, if another radio holds it, raise that one's window."""
    from filelock import FileLock, Timeout

    lock, deadline = FileLock(own.lock), time.monotonic() + OTHER_LAUNCH_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            with suppress(NotRunning):  # It is still starting, or just closing.
                raised = ask("raise")
                print(f"RLradio is already playing{'' if raised else ', without a window'}.")
                yield False
                return
            time.sleep(0.05)
        else:
            try:
                yield True
            finally:
                lock.release()
            return
    raise RadioError(f"Another RLradio holds {own.lock} but does not answer. End it first.")
