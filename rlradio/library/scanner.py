"""Keeps the index up to date in the background.

Tags are read in Python, which would hold the interpreter's lock against the radio and the window.
So all but the smallest folders are scanned by a process of their own, which runs this module.
"""

import logging
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Lock, Thread

from rlradio.errors import RadioError
from rlradio.library.index import Index
from rlradio.library.scan import find_files, scan

SMALL_FOLDER = 60
"""So many files are scanned sooner than a process starts."""
SMALL_PLAYLIST_BYTES = 20_000
SMALL_FOLDER_SECONDS = 30
LARGE_FOLDER_SECONDS = 600
"""Between scans."""

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Root:
    due: float = float("-inf")
    process: "subprocess.Popen[bytes] | None" = None


class Scanner:
    """Owns when each folder or playlist is next scanned, and the scans that are running."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._roots: dict[Path, _Root] = {}
        self._lock, self._is_closed = Lock(), False

    def refresh(self, root: Path, now: float) -> None:
        """Scan if it is due. It waits on the drive, and raises RadioError if that is missing."""
        with self._lock:
            state = self._roots.setdefault(root, _Root())
            if now < state.due or self.is_scanning(root):
                return
        is_long_list = root.is_file() and root.stat().st_size > SMALL_PLAYLIST_BYTES
        found = [] if is_long_list else list(islice(find_files(root), SMALL_FOLDER + 1))
        if not is_long_list and len(found) <= SMALL_FOLDER:
            state.due = now + SMALL_FOLDER_SECONDS
            scan(self.index, root, found)
            return
        with self._lock:
            if not (self._is_closed or self.is_scanning(root)):
                state.due, state.process = now + LARGE_FOLDER_SECONDS, self._start(root)

    def hasten(self, root: Path) -> None:
        """Make the next `refresh` scan it."""
        with self._lock:
            self._roots.setdefault(root, _Root()).due = float("-inf")

    def is_scanning(self, root: Path) -> bool:
        state = self._roots.get(root)
        return bool(state and state.process and state.process.poll() is None)

    def close(self) -> None:
        """What a scan has written so far is kept, and the next one goes on from there."""
        with self._lock:
            self._is_closed = True
            for process in filter(None, (state.process for state in self._roots.values())):
                process.kill()

    def _start(self, root: Path) -> "subprocess.Popen[bytes]":
        flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        flags |= getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.index.path, root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            creationflags=flags,
        )
        Thread(target=_report, args=(process, root), name="scan", daemon=True).start()
        return process


def _report(process: "subprocess.Popen[bytes]", root: Path) -> None:
    began = time.monotonic()
    with process:
        assert process.stderr
        complaint = process.stderr.read().decode(errors="replace").strip()
    if complaint:
        log.warning("The scan of %s failed: %s", root, complaint)
    else:
        log.debug("The scan of %s ended after %.1f s", root, time.monotonic() - began)


def _exit_with_parent(pipe: int) -> None:
    """The pipe closes when the radio ends, however it ends."""
    os.read(pipe, 1)
    os._exit(0)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    # On Windows, loading a library can hang while another thread waits on standard input.
    from_parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    Thread(target=_exit_with_parent, args=(from_parent,), daemon=True).start()
    try:
        scan(Index(Path(sys.argv[1])), Path(sys.argv[2]))
    except RadioError as error:
        sys.exit(str(error))
