"""The rotating diagnostic log. It records faults, never what was played."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from rlradio import __version__
from rlradio.paths import Paths


def start_log(paths: Paths) -> None:
    logging.raiseExceptions = False  # A full disk must not fill the terminal too.
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):
        handler = RotatingFileHandler(paths.diagnostics, "a", 500_000, 2, "utf-8")
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[handler]
    )
    log = logging.getLogger("rlradio")
    log.setLevel(logging.INFO)
    log.info("RLradio %s started", __version__)
