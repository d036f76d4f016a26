"""The tray icon, and announcing tracks on the desktop."""

import sys

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from rlradio.gui.buttons import Menu
from rlradio.gui.link import Link
from rlradio.gui.theme import ARTWORK
from rlradio.gui.words import for_tray, one_line
from rlradio.radio import commands as cmd
from rlradio.radio.status import State
from rlradio.words import track_name

SETTLE_MS = 1200
"""A track that is skipped sooner is not announced."""


class Desktop(QObject):
    wants_window = Signal()

    def __init__(self, link: Link, window: QWidget, kept: QSettings) -> None:
        super().__init__(window)
        self._link, self._window, self._kept = link, window, kept
        self._named, self._notification = "", 0
        self.tray = QSystemTrayIcon(QIcon(str(ARTWORK / "icon.svg")), self)
        menu = Menu(window)
        menu.item("Next", lambda: link.send(cmd.Next()))
        self._pause = menu.item("Pause", lambda: link.send(cmd.TogglePause()))
        self._back = menu.item("Back", lambda: link.send(cmd.Back()))
        menu.addSeparator()
        menu.item("Show RLradio", self.wants_window.emit)
        menu.item("Quit", link.program.quit)
        self.tray.setContextMenu(menu)
        self.tray.activated.connect(self._activated)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._announce)
        link.changed.connect(self._follow)
        self._follow()

    @property
    def keeps_playing(self) -> bool:
        """When the window closes. Never without a tray, where there would be no way back."""
        chosen = bool(self._kept.value("tray", False, bool))
        return chosen and QSystemTrayIcon.isSystemTrayAvailable()

    def set_keeps_playing(self, keeps: bool) -> None:
        self._kept.setValue("tray", keeps)

    def hide(self) -> None:
        self._settling.stop()
        self.tray.hide()

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.MiddleClick:
            self._link.send(cmd.Next())
        elif reason is QSystemTrayIcon.ActivationReason.Trigger:
            self.wants_window.emit()

    def _follow(self) -> None:
        status, playing = self._link.status, self._link.status.playing
        self._pause.setText("Play" if status.state is State.PAUSED else "Pause")
        self._back.setVisible(status.rules.back)
        self._back.setEnabled(status.can_go_back)
        named = (track_name(playing.artist, playing.title) or playing.station) if playing else ""
        if named != self._named or not self.tray.toolTip():
            self._named = named
            self.tray.setToolTip(for_tray(named) or "RLradio")
            self._settling.start()

    def _announce(self) -> None:
        status, playing = self._link.status, self._link.status.playing
        if not (playing and status.settings.notifications) or self._window.isActiveWindow():
            return
        title = one_line(playing.title or playing.station)
        where = playing.channel.name if playing.channel else playing.station
        body = one_line(" · ".join(filter(None, (playing.artist, where))))
        if sys.platform == "linux":
            replaces = self._notification
            self._link.fetch(lambda: _notify(title, body, replaces), self._notified)
        else:
            self.tray.showMessage(title, body, self.tray.icon())

    def _notified(self, number: int) -> None:
        self._notification = number


def _notify(title: str, body: str, replaces: int) -> int:
    from rlradio.gui.notifications import notify

    return notify(title, body, replaces)
