"""The main window: it arranges the parts, and remembers its size and place."""

from functools import partial

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSplitter, QWidget

from rlradio.app.program import Program
from rlradio.gui.catalogue import Catalogue
from rlradio.gui.commands import Commands
from rlradio.gui.desktop import Desktop
from rlradio.gui.keys import bind_keys
from rlradio.gui.labels import column, holder, row
from rlradio.gui.link import Link
from rlradio.gui.mixer import Mixer
from rlradio.gui.notices import Notices, Toast
from rlradio.gui.player import PlayerCard
from rlradio.gui.tabs import Tabs
from rlradio.gui.theme import apply_theme
from rlradio.gui.top_bar import TopBar
from rlradio.gui.words import shortened
from rlradio.words import track_name

FULL, COMPACT = QSize(1060, 850), QSize(480, 340)
CARDS_HEIGHT = 430


class MainWindow(QWidget):
    closed = Signal()
    """For good, and not to the tray."""

    def __init__(self, program: Program) -> None:
        apply_theme(program.status.settings.theme)
        super().__init__()
        self.link = link = Link(program)
        self.is_compact = False
        self._theme = link.status.settings.theme
        paths = program.paths if program.workspace.is_demo else program.own
        self._kept = QSettings(str(paths.config / "window.ini"), QSettings.Format.IniFormat)
        self.catalogue = catalogue = Catalogue(link, self)
        self.desktop = Desktop(link, self, self._kept)
        self.commands = Commands(self, link)
        self.top, self.player, self.mixer = TopBar(link), PlayerCard(link), Mixer(link, catalogue)
        self.notices = Notices(link)
        self.tabs = Tabs(link, catalogue, self.commands, self.desktop)
        self._arrange()
        self.toast = Toast(link, self)
        self._wire()
        bind_keys(self)
        self.setAcceptDrops(True)
        self.notices.follow()
        self._follow()
        self._restore()
        self.player.setFocus()
        program.raise_window = lambda: link.post(self.present)

    def _arrange(self) -> None:
        cards = row(self.player, self.mixer, gap=12)
        cards.setStretch(0, 47)
        cards.setStretch(1, 53)
        self._lower = holder(column(self.notices, self.tabs, gap=12))
        self._halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=12)
        for stretch, half in enumerate((holder(cards), self._lower)):
            self._halves.addWidget(half)
            self._halves.setStretchFactor(stretch, stretch)
        self._body = column(self.top, self._halves, margins=(14, 8, 14, 14))
        self._body.setStretch(1, 1)
        self.setLayout(self._body)

    def _wire(self) -> None:
        commands, rows = self.commands, self.mixer.rows
        self.link.changed.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.top.menu.opens(partial(commands.offer_all, self.tabs.open))
        self.player.wants_other_size.connect(self.toggle_compact)
        self.player.wants_folder.connect(commands.add_folder)
        self.mixer.wants_channel.connect(commands.add_channel)
        rows.wants_options.connect(partial(commands.show_options, rows))
        rows.wants_replacement.connect(self.tabs.find_replacement)
        self.tabs.opened.connect(lambda: self.set_compact(False))
        self.desktop.wants_window.connect(self.present)

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def toggle_compact(self) -> None:
        self.set_compact(not self.is_compact)

    def set_compact(self, compact: bool) -> None:
        if compact != self.is_compact:
            self.remember()
            self._take_shape(compact)
            self.player.setFocus()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def remember(self) -> None:
        self._kept.setValue("compact", self.is_compact)
        self._kept.setValue("small" if self.is_compact else "large", self.saveGeometry())
        if not self.is_compact and self._halves.sizes()[0]:
            self._kept.setValue("cards", self._halves.sizes()[0])
        self._kept.setValue("tab", self.tabs.current)

    def end(self) -> None:
        self.remember()
        self._kept.sync()
        self.desktop.hide()
        self.link.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.remember()
        if not self.desktop.keeps_playing:
            self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.toast.isVisible():
            self.toast.place()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """These keys are the player's only when the focused control has no use for them."""
        key = event.key()
        if key == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.player.pause.click()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.player.seek_by(10 if key == Qt.Key.Key_Right else -10)
        elif key == Qt.Key.Key_Escape:
            self.toast.hide()
            self.player.setFocus()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.player.setFocus()  # Out of any search field, so that N is Next again.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.commands.dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        for source in self.commands.dropped(event.mimeData()):
            self.commands.take(source)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _restore(self) -> None:
        self.tabs.open(str(self._kept.value("tab", "")), quietly=True)
        compact = bool(self._kept.value("compact", False, bool))
        self._take_shape(compact and not self._needs_room())

    def _take_shape(self, compact: bool) -> None:
        self.is_compact = compact
        for part in (self.top, self.mixer, self._lower):
            part.setVisible(not compact)
        self._body.setContentsMargins(*((0, 0, 0, 0) if compact else (14, 8, 14, 14)))
        self.player.set_compact(compact)
        self._halves.refresh()
        self._body.activate()
        kept = self._kept.value("small" if compact else "large")
        if not (isinstance(kept, QByteArray) and self.restoreGeometry(kept)):
            self.setWindowState(Qt.WindowState.WindowNoState)
            room = self.screen().availableSize().shrunkBy(self._body.contentsMargins() * 2)
            self.resize((COMPACT if compact else FULL).boundedTo(room))
        cards = self._kept.value("cards", 0, int)
        if not (isinstance(cards, int) and cards > 0):
            cards = CARDS_HEIGHT
        self._halves.setSizes([cards, max(self.height() - cards, FULL.height() - cards, 1)])

    def _needs_room(self) -> bool:
        """The first-run notice and a study's sliders have no place in the compact window."""
        return self.link.status.asks_for_sliders or not self.link.status.settings.welcomed

    def _follow(self) -> None:
        status = self.link.status
        name = status.playing and track_name(status.playing.artist, status.playing.title)
        # Qt takes [*] in a title for a placeholder.
        title = f"{shortened(name, 80).replace('[*]', '[*][*]')} – RLradio" if name else "RLradio"
        self.setWindowTitle(title)
        if status.settings.theme != self._theme:
            self._theme = status.settings.theme
            self._apply_theme()
        if status.asks_for_sliders:
            self.set_compact(False)

    def _apply_theme(self) -> None:
        apply_theme(self._theme)
        self.update()
