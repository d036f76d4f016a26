"""The rotating diagnostic log. It records faults, and what was played only if asked to."""

import atexit
import logging
from contextlib import suppress
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from queue import Queue

from rlradio import __version__
from rlradio.paths import Paths
from rlradio.words import without_addresses

MOST_WAITING = 10_000
"""Lines. While the disk hangs, any more are dropped."""


class _Formatter(logging.Formatter):
    """An address can hold a password or a token anywhere after its host."""

    def format(self, record: logging.LogRecord) -> str:
        return without_addresses(super().format(record))


def start_log(paths: Paths, *, verbose: bool = False) -> None:
    logging.raiseExceptions = False  # A full disk must not fill the terminal too.
    file: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        file = RotatingFileHandler(paths.diagnostics, "a", 500_000, 2, "utf-8")
    file.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Written by a thread of its own, so that the radio's never waits for the disk.
    writer = QueueListener(Queue(MOST_WAITING), file)
    writer.start()
    atexit.register(writer.stop)
    logging.getLogger().addHandler(QueueHandler(writer.queue))
    log = logging.getLogger("rlradio")
    log.setLevel(logging.DEBUG if verbose else logging.INFO)
    log.info("RLradio %s started", __version__)
