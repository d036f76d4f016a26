"""The tray icon, and the notification for each track."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QSystemTrayIcon, QWidget

from rlradio.gui.player import actions
from rlradio.gui.player.captions import captions
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import ARTWORK
from rlradio.gui.widgets.buttons import Action, Menu
from rlradio.gui.words import for_menu, for_tray
from rlradio.radio import commands as cmd
from rlradio.radio.status import State
from rlradio.words import one_line, track_name

SETTLE_MS = 1200
"""A track that is skipped sooner is not announced."""


class Tray(QObject):
    def __init__(self, client: RadioClient, window: QWidget, present: Action) -> None:
        super().__init__(window)
        self._client, self._window, self._present = client, window, present
        self._song: str | None = None
        self._notification = 0
        self.icon = QSystemTrayIcon(QIcon(str(ARTWORK / "icon.svg")), self)
        self.menu = menu = Menu(window)
        self._title = menu.item("", present)
        menu.addSeparator()
        menu.item("Next", partial(actions.skip, client))
        self._pause = menu.item("Pause", partial(client.send, cmd.TogglePause()))
        self._back = menu.item("Back", partial(actions.go_back, client))
        self._like = menu.item("Like", partial(actions.toggle_like, client))
        menu.addSeparator()
        menu.item("Show RLradio", present)
        menu.item("Quit", client.program.quit)
        self.icon.setContextMenu(menu)
        self.icon.activated.connect(self._activated)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._announce)
        client.follow(self._refresh)

    @property
    def keeps_playing(self) -> bool:
        """When the window closes. Never without a tray, where there would be no way back."""
        chosen = bool(self._client.preferences.value("tray", False, bool))
        return chosen and QSystemTrayIcon.isSystemTrayAvailable()

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason is QSystemTrayIcon.ActivationReason.MiddleClick:
            actions.skip(self._client)
        elif reason is QSystemTrayIcon.ActivationReason.Trigger:
            self._present()

    def _refresh(self) -> None:
        status, playing = self._client.status, self._client.status.playing
        self._pause.setText("Play" if status.state is State.PAUSED else "Pause")
        self._back.setVisible(status.rules.back)
        self._back.setEnabled(status.can_go_back)
        self._like.setText("Unlike" if playing and playing.liked else "Like")
        self._like.setEnabled(bool(playing and playing.title))
        song = (track_name(playing.artist, playing.title) or playing.station) if playing else ""
        if song != self._song:
            self._song = song
            self._title.setText(for_menu(song or "Nothing is playing"))
            self.icon.setToolTip(for_tray(song) or "RLradio")
            self._settling.start()

    def _announce(self) -> None:
        status = self._client.status
        if not (status.playing and status.settings.notifications) or self._window.isActiveWindow():
            return
        said = captions(status)
        title = one_line(said.title)
        body = one_line(" · ".join(filter(None, (said.byline, said.channel))))
        art = status.playing.art
        if sys.platform == "linux":
            showing = partial(_notify, title, body, art, self._notification)
            self._client.fetch(showing, self._notified)
        else:
            self.icon.showMessage(title, body, QIcon(str(art)) if art else self.icon.icon())

    def _notified(self, number: int) -> None:
        self._notification = number


def _notify(title: str, body: str, art: Path | None, replaces: int) -> int:
    from rlradio.gui.shell.notifications import notify

    return notify(title, body, art, replaces)
