"""The main window: the sidebar, the open page and the slim player; or the player alone."""

from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from rlradio.app.program import Program
from rlradio.gui.dialogs.add_channel import add_channel
from rlradio.gui.pages.listen import ListenPage
from rlradio.gui.player import actions
from rlradio.gui.player.views import CompactPlayer, FullScreenPlayer, PlayerBar
from rlradio.gui.shell.drops import dropped_items, open_item
from rlradio.gui.shell.first_run import FirstRun
from rlradio.gui.shell.keys import bind_keys, bind_player_keys
from rlradio.gui.shell.notices import Notices
from rlradio.gui.shell.pages import ICONS, PageStack
from rlradio.gui.shell.sidebar import Sidebar
from rlradio.gui.shell.toast import Toast
from rlradio.gui.shell.tray import Tray
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import apply_theme
from rlradio.gui.widgets.buttons import Action
from rlradio.gui.widgets.layouts import column, framed, row
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.words import track_name

USUAL_SIZE, COMPACT_SIZE = QSize(1120, 660), QSize(480, 300)
"""The usual size leaves room on a 1366 x 768 screen for a panel and a title bar."""
FRAME_ROOM = QSize(16, 100)
"""Kept free at the first launch, since Wayland does not say what panels and title bars take."""
WIDE = 1060
"""From this width on, the sidebar has its names beside its icons."""


class Mode(Enum):
    PAGES = auto()
    COMPACT = auto()
    FULL_SCREEN = auto()
    WELCOME = auto()


class MainWindow(QWidget):
    """Owns the mode, and remembers the size and place of each."""

    closed = Signal()
    """For good, and not to the tray."""

    def __init__(self, program: Program) -> None:
        apply_theme(program.status.settings.theme)
        super().__init__()
        self.client = client = RadioClient(program)
        self.index = ChannelIndex(client, self)
        self.mode = self._windowed_mode = Mode.PAGES
        self._theme, self._asked_for_sliders = client.status.settings.theme, False
        self.listen = ListenPage(client, self.index, self.toggle_compact, self.toggle_full_screen)
        self.pages = PageStack(client, self.index, self.listen)
        self.first_run = FirstRun(client, self)
        self.sidebar = Sidebar(client, ICONS, self.open_page, self.first_run.leave_demo)
        self.notices = Notices(client)
        self.bar: PlayerBar | None = None
        self._content = column(self.notices, self.pages, gap=10)
        self._content.setStretch(1, 1)
        whole = framed(row(self.sidebar, self._content, gap=10, margins=(10, 10, 10, 10)))
        self._views: dict[Mode, QWidget] = {Mode.PAGES: whole}
        self._layout = column(whole)
        self.setLayout(self._layout)
        self.toast = Toast(client, self, self._toast_area)
        self.tray = Tray(client, self, self.present)
        self._bind_keys()
        self.setAcceptDrops(True)
        self.pages.changed.connect(self._show_page)
        self.first_run.asking_changed.connect(self._show_welcome)
        self.first_run.notice_wanted.connect(self.notices.update)
        self.notices.painted.connect(self.first_run.notice_was_painted)
        client.search_wanted.connect(self._search_stations)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._show_page()
        self._restore_geometry()
        if client.preferences.value("compact", False, bool) and client.status.settings.welcomed:
            self.set_mode(Mode.COMPACT)
        client.follow(self._refresh)
        self.notices.refresh()
        program.raise_window = lambda: client.post(self.present)

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_page(self, name: str) -> None:
        if name in self.pages.offered:
            self.set_mode(Mode.PAGES)
            self.pages.open(name)

    def toggle_compact(self) -> None:
        self.set_mode(Mode.PAGES if self.mode is Mode.COMPACT else Mode.COMPACT)

    def toggle_full_screen(self) -> None:
        self.set_mode(self._windowed_mode if self.mode is Mode.FULL_SCREEN else Mode.FULL_SCREEN)

    def set_mode(self, mode: Mode) -> None:
        if mode is self.mode or (self.first_run.asking and mode is not Mode.WELCOME):
            return
        self._save_geometry()
        if mode not in self._views:
            self._views[mode] = self._build(mode)
            self._layout.addWidget(self._views[mode])
        self._views[self.mode].hide()
        self._views[mode].show()
        self.mode = mode
        self._layout.activate()
        if mode is Mode.FULL_SCREEN:
            self.setWindowState(self.windowState() | Qt.WindowState.WindowFullScreen)
        else:
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)
            resized = (mode is Mode.COMPACT) != (self._windowed_mode is Mode.COMPACT)
            self._windowed_mode = mode
            if resized:
                self._restore_geometry()
        self.setFocus()

    def end(self) -> None:
        self._save_geometry()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.tray.icon.hide()
        self.client.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._save_geometry()
        if not self.tray.keeps_playing:
            self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sidebar.set_narrow(self.width() < WIDE)
        self.client.post(self.toast.place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """These keys are the player's only when the focused control has no use for them."""
        key = event.key()
        if key == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.client.send(cmd.TogglePause())
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            actions.seek_by(self.client, 10 if key == Qt.Key.Key_Right else -10)
        elif key == Qt.Key.Key_Escape:
            self.toast.hide()
            self.set_mode(self._windowed_mode)
            self.setFocus()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()  # Out of any search field, so that N is Next again.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_items(event.mimeData()) and not self.client.status.rules.blind:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        for item in dropped_items(event.mimeData()):
            open_item(self, self.client, item)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _build(self, mode: Mode) -> QWidget:
        if mode is Mode.COMPACT:
            return CompactPlayer(self.client, self.toggle_compact)
        if mode is Mode.FULL_SCREEN:
            return FullScreenPlayer(self.client, self.toggle_full_screen)
        from rlradio.gui.pages.welcome import WelcomePage

        return WelcomePage(self.client)

    def _show_welcome(self) -> None:
        self.set_mode(Mode.WELCOME if self.first_run.asking else Mode.PAGES)

    def _search_stations(self, words: str) -> None:
        self.open_page("Discover")
        self.pages.search_stations(words)

    def _bind_keys(self) -> None:
        bind_player_keys(self, self.client)
        keys: dict[str, Action] = {
            "C": self.toggle_compact,
            "F11": self.toggle_full_screen,
            "F10": self.sidebar.menu.click,
            "Ctrl+F": self._search,
            "Ctrl+,": partial(self.open_page, "Settings"),
            "Ctrl+O": partial(add_channel, self, self.client),
            "Ctrl+Z": self.toast.undo,
            "Ctrl+W": self.close,
        }
        pages = {f"Ctrl+{n}": partial(self.open_page, name) for n, name in enumerate(ICONS, 1)}
        bind_keys(self, keys | pages)

    def _search(self) -> None:
        """In the open page or, if that has no search, in the history."""
        pages = self.pages
        self.open_page(pages.current if pages.page(pages.current).search_field else "History")
        if wanted := pages.page(pages.current).search_field:
            wanted.setFocus(Qt.FocusReason.ShortcutFocusReason)
            wanted.selectAll()

    def _show_page(self) -> None:
        for name, button in self.sidebar.buttons.items():
            button.offer(name in self.pages.offered)
        self.sidebar.show_current(self.pages.current)
        if self.pages.current != "Listen" and not self.bar:
            self.bar = PlayerBar(self.client)
            self._content.addWidget(self.bar)
        if self.bar:
            self.bar.setVisible(self.pages.current != "Listen")
        # Qt hands the focus of a page that closes to whatever is next, which may be a text field.
        if not self.sidebar.isAncestorOf(self.focusWidget() or self):
            self.setFocus()
        self.client.post(self.toast.place)

    def _toast_area(self) -> QWidget:
        """A part of the window in which a message will not cover Next."""
        if self.mode is not Mode.PAGES:
            return self
        return self.listen.mixer if self.pages.current == "Listen" else self.pages

    def _save_geometry(self) -> None:
        if self.mode is not Mode.FULL_SCREEN:
            self.client.preferences.setValue("compact", self.mode is Mode.COMPACT)
            self.client.preferences.setValue(self._geometry_key(), self.saveGeometry())

    def _restore_geometry(self) -> None:
        saved = self.client.preferences.value(self._geometry_key())
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.setWindowState(Qt.WindowState.WindowNoState)
            size = COMPACT_SIZE if self.mode is Mode.COMPACT else USUAL_SIZE
            self.resize(size.boundedTo(self.screen().availableSize() - FRAME_ROOM))

    def _geometry_key(self) -> str:
        return "small" if self.mode is Mode.COMPACT else "pages"

    def _refresh(self) -> None:
        status = self.client.status
        name = status.playing and track_name(status.playing.artist, status.playing.title)
        # Qt takes [*] in a title for a placeholder.
        title = f"{shortened(name, 80).replace('[*]', '[*][*]')} – RLradio" if name else "RLradio"
        self.setWindowTitle(title)
        if status.settings.theme != self._theme:
            self._theme = status.settings.theme
            self._apply_theme()
        if status.asks_for_sliders and not self._asked_for_sliders:
            self.open_page("Listen")
        self._asked_for_sliders = status.asks_for_sliders

    def _apply_theme(self) -> None:
        apply_theme(self._theme)
        self.update()
