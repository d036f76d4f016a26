"""The face of plain `rlradio`: open the window, and keep it until the radio ends."""

import logging
import sys

from PySide6.QtGui import QIcon

from rlradio.app.program import Program
from rlradio.gui import metered
from rlradio.gui.screen import open_application
from rlradio.gui.shell.window import MainWindow
from rlradio.gui.theme import ARTWORK

log = logging.getLogger(__name__)


def run(program: Program) -> None:
    def close_radio() -> None:
        program.quit()
        program.wait()

    application = open_application(close_radio)
    application.setApplicationName("rlradio")
    application.setApplicationDisplayName("RLradio")
    application.setDesktopFileName("rlradio")
    application.setWindowIcon(QIcon(str(ARTWORK / "icon.svg")))
    sys.excepthook = lambda *fault: log.error("The window failed", exc_info=fault)
    window = MainWindow(program)
    application.setQuitOnLastWindowClosed(False)
    window.closed.connect(program.quit)
    window.first_run.begin()
    window.show()
    window.client.post(window.tray.icon.show)
    metered.run_until_ended(program, application)
    window.end()
