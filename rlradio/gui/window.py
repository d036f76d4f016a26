"""The main window: it arranges the parts, and remembers its size and place."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from rlradio.app.program import Program
from rlradio.gui.catalogue import Catalogue
from rlradio.gui.labels import STRETCH, column, row
from rlradio.gui.link import Link
from rlradio.gui.mixer import Mixer
from rlradio.gui.notices import Notices, Toast
from rlradio.gui.player import PlayerCard
from rlradio.gui.theme import apply_theme
from rlradio.gui.top_bar import TopBar


class MainWindow(QWidget):
    def __init__(self, program: Program) -> None:
        apply_theme(program.status.settings.theme)
        super().__init__()
        self.setWindowTitle("RLradio")
        self.link = link = Link(program)
        self.player, self.notices = PlayerCard(link), Notices(link)
        self.mixer = Mixer(link, Catalogue(link, self))
        self.player.setFixedSize(480, 420)
        cards = row(self.player, self.mixer, gap=12)
        self.setLayout(column(TopBar(link), cards, self.notices, STRETCH, margins=(14, 8, 14, 14)))
        self.toast = Toast(link, self)
        self.notices.follow()
        QShortcut(QKeySequence("N"), self, self.player.next.click).setAutoRepeat(False)
        self.resize(1060, 820)
        program.raise_window = lambda: link.post(self.raise_)
