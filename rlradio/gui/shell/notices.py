"""The banners above the page: the first-run notice, and troubles."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from rlradio.gui.player.captions import shown_notices
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, Switch, icon_button
from rlradio.gui.widgets.labels import Icon, Label
from rlradio.gui.widgets.layouts import column, framed, row
from rlradio.radio import commands as cmd

HOW_IT_WORKS = "Slide up what you like, and press Next on what you don’t. The radio learns from it."
DEMO_NOTICE = (
    "This is the demo: its music is generated on this computer, and nothing is downloaded."
)


class WelcomeBanner(QFrame):
    painted = Signal()

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self._written_for: object = None
        self.setObjectName("note")
        self._detail = Label(tone="muted", wrap=True)
        self._saver = Switch("Data saver", lambda on: client.set(data_saver="on" if on else "off"))
        self._saver.setToolTip("At most two stations at once, and a daily limit")
        words = column(Label(HOW_IT_WORKS, face=font(bold=True), wrap=True), self._detail, gap=2)
        done = Button("Got it", lambda: client.set(welcomed=True), look=Look.PRIMARY)
        body = row(words, self._saver, done, gap=14, margins=(20, 10, 16, 10))
        body.setStretch(0, 1)
        self.setLayout(body)

    def refresh(self) -> None:
        status, demo = self._client.status, self._client.is_demo
        if not status.settings.welcomed and self._written_for != self._client.setup_key:
            self._written_for = self._client.setup_key
            if demo:
                self._detail.setText(DEMO_NOTICE)
            else:
                self._client.send(cmd.GetWelcome(), self._detail.setText)
        self._saver.setVisible(not demo)
        self._saver.show_value(status.saving_data)
        self.setVisible(not status.settings.welcomed)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._detail.text() not in ("", DEMO_NOTICE):
            self.painted.emit()


class Notices(QWidget):
    """The first-run notice, and one trouble at a time: the next shows when that is dismissed."""

    painted = Signal()
    """The first-run notice has been drawn."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client, self._key = client, ""
        self._welcome = WelcomeBanner(client)
        self._welcome.painted.connect(self.painted)
        self._text = Label(tone="trouble", wrap=True)
        dismiss = icon_button("Dismiss", "close", self._dismiss)
        line = row(Icon("warning", "trouble"), self._text, dismiss, margins=(14, 4, 6, 4))
        line.setStretch(1, 1)
        self._trouble = framed(line, "trouble")
        self.setLayout(column(self._welcome, self._trouble))
        self.hide()
        client.changed.connect(self.refresh)

    def refresh(self) -> None:
        self._key, text = next(iter(shown_notices(self._client.status).items()), ("", ""))
        self._welcome.refresh()
        if text[:600] != self._text.text():
            self._text.setText(text[:600])
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text[:600]))
        self._trouble.setVisible(bool(text))
        self.setVisible(bool(text) or not self._client.status.settings.welcomed)

    def _dismiss(self) -> None:
        self._client.send(cmd.SetNotice(self._key))
