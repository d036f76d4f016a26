"""Connects Qt to the screen, or says why it cannot."""

import logging
import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

log = logging.getLogger(__name__)


def open_application(close_radio: Callable[[], object]) -> QApplication:
    """With no screen to be had, this closes the radio and ends the process."""
    messages: list[str] = []

    def take(kind: QtMsgType, _context: object, message: str) -> None:
        log.warning("Qt: %s", message)
        messages.append(message.strip().partition("\n")[0].rstrip("."))
        if kind is QtMsgType.QtFatalMsg:  # Qt aborts once this returns, so nothing can be raised.
            try:
                print(_no_screen(messages[0]), file=sys.stderr, flush=True)
                close_radio()
            finally:
                os._exit(1)

    qInstallMessageHandler(take)
    try:
        return QApplication(["rlradio"])
    finally:
        qInstallMessageHandler(None)


def _no_screen(cause: str) -> str:
    screens = [f"{n}={os.environ[n]}" for n in ("WAYLAND_DISPLAY", "DISPLAY") if os.environ.get(n)]
    where = f" on {' or '.join(screens)}" if screens else ""
    return f"rlradio: The window cannot open{where}: {cause}. To play without it: rlradio --no-gui"
