"""Media keys on Windows and macOS, through the system's own controls. Linux has MPRIS instead.

The system's bindings run in a helper process, so that no crash or hang in them can reach the radio,
and so that macOS has the main thread that it wants with or without the window.
"""

import json
import logging
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, TYPE_CHECKING

from rlradio.remote.media_keys.helper import Shown

if TYPE_CHECKING:  # The helper imports this package too, and needs none of the radio.
    from rlradio.radio.status import Status
    from rlradio.remote.host import Host

HELPERS = {"win32": f"{__name__}.windows", "darwin": f"{__name__}.macos"}

log = logging.getLogger(__name__)


def listen(host: "Host") -> Callable[[], None]:
    """Start this system's helper, and return the call that stops it. Neither waits for it."""
    updates: SimpleQueue[Shown | None] = SimpleQueue()
    last: Shown | None = None

    def show(status: "Status") -> None:
        nonlocal last
        track = status.playing
        names = (track.artist, track.title or track.station) if track else ("", "RLradio")
        if (shown := Shown(status.state == "paused", *names)) != last:
            last = shown
            updates.put(shown)

    show(host.status)
    host.subscribe(show)
    Thread(target=_run_helper, args=(updates,), name="media keys", daemon=True).start()
    return lambda: updates.put(None)


def _run_helper(updates: SimpleQueue[Shown | None]) -> None:
    try:
        helper = subprocess.Popen(
            # -P keeps the current folder's files from being imported.
            [sys.executable, "-P", "-m", HELPERS[sys.platform]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        log.exception("The media keys do not work")
        return
    assert helper.stdin and helper.stdout
    Thread(target=_feed, args=(updates, helper.stdin), daemon=True).start()
    with helper.stdout:
        said = helper.stdout.read().decode(errors="replace")
    if code := helper.wait():
        log.warning("The media keys do not work: their helper ended with %d. %s", code, said)


def _feed(updates: SimpleQueue[Shown | None], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        for shown in iter(updates.get, None):
            pipe.write(json.dumps(shown).encode() + b"\n")
            pipe.flush()
