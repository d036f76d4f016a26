"""What the window has to say: the first-run notice, troubles, and passing messages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from rlradio.gui.buttons import Button, Look, Switch, icon_button
from rlradio.gui.labels import Text, column, holder, row
from rlradio.gui.link import Link, Message
from rlradio.gui.player import shown_notices
from rlradio.gui.theme import font
from rlradio.radio import commands as cmd
from rlradio.radio.status import DOWNLOAD_NOTICE

HOW_IT_WORKS = "Slide up what you like, and press Next on what you don’t. The radio learns from it."
DEMO_NOTICE = (
    "This is the demo: its music is generated on this computer, and nothing is downloaded."
)
MOST_TROUBLES = 2
"""The others show as these are dismissed."""
TOAST_MS = 8000


class Welcome(QFrame):
    painted = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.setObjectName("note")
        self._detail = Text(tone="muted", wrap=True)
        self._saver = Switch("Data saver", lambda on: link.set(data_saver="on" if on else "off"))
        self._saver.setToolTip("At most two streams at once, and a daily cap")
        words = column(Text(HOW_IT_WORKS, face=font(bold=True), wrap=True), self._detail, gap=2)
        done = Button("Got it", lambda: link.set(welcomed=True), look=Look.PRIMARY)
        body = row(words, self._saver, done, gap=14, margins=(20, 10, 16, 10))
        body.setStretch(0, 1)
        self.setLayout(body)

    def follow(self) -> None:
        status, demo = self._link.status, self._link.program.workspace.is_demo
        self._detail.setText(DEMO_NOTICE if demo else DOWNLOAD_NOTICE)
        self._saver.setVisible(not demo)
        self._saver.setChecked(status.saving_data)
        self.setVisible(not status.settings.welcomed)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()


class Notices(QWidget):
    """They sit below the cards, so that Next never moves."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._keys: list[str] = []
        self.welcome = Welcome(link)
        self._troubles: list[tuple[QFrame, Text]] = []
        body = column(self.welcome)
        for number in range(MOST_TROUBLES):
            text = Text(tone="trouble", wrap=True)
            dismiss = icon_button("Dismiss", "close", partial(self._dismiss, number))
            frame = holder(row(text, dismiss, margins=(20, 4, 8, 4)), "trouble")
            self._troubles.append((frame, text))
            body.addWidget(frame)
        self.setLayout(body)
        link.changed.connect(self.follow)

    def follow(self) -> None:
        notices = shown_notices(self._link.status)
        self._keys = list(notices)
        self.welcome.follow()
        for number, (frame, text) in enumerate(self._troubles):
            frame.setVisible(number < len(notices))
            text.setText(notices[self._keys[number]][:600] if number < len(notices) else "")
        self.setVisible(bool(notices) or not self._link.status.settings.welcomed)

    def _dismiss(self, number: int) -> None:
        key = self._keys[number]
        self._link.send(cmd.SetNotice(key, ""))


class Toast(QFrame):
    """Floats over the foot of the window. A trouble stays until it is dismissed."""

    def __init__(self, link: Link, window: QWidget) -> None:
        super().__init__(window)
        self._link = link
        self._undoing: Callable[[], object] | None = None
        self._said_in: object = None
        self.setObjectName("toast")
        self.text = Text(wrap=True)
        self.undo = Button("Undo", self._undo, "back", key="Ctrl+Z")
        dismiss = icon_button("Dismiss the message", "close", self.hide, "Esc")
        self.setLayout(row(self.text, self.undo, dismiss, margins=(16, 6, 8, 6)))
        self._timer = QTimer(self, singleShot=True, interval=TOAST_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()
        link.said.connect(self._show)
        link.changed.connect(self._follow)

    def place(self) -> None:
        room = self.window().size()
        words = self.fontMetrics().size(Qt.TextFlag.TextSingleLine, self.text.text()).width()
        buttons = 96 + (self.undo.sizeHint().width() + 8) * bool(self._undoing)
        width = min(words + buttons, room.width() - 32, 760)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - 24, width, height)

    def _show(self, message: Message) -> None:
        self._undoing, self._said_in = message.undo, self._context()
        self.text.setText(message.text[:600])
        self.undo.setVisible(message.undo is not None)
        self.place()
        self.show()
        self.raise_()
        if message.stays:
            self._timer.stop()
        else:
            self._timer.start()

    def _context(self) -> object:
        return self._link.program.store, self._link.status.listener.id, self._link.status.guest

    def _follow(self) -> None:
        if self._undoing and self._said_in != self._context():  # It would undo someone else's.
            self._undoing = None
            self.hide()

    def _undo(self) -> None:
        undoing, self._undoing = self._undoing, None
        self.hide()
        if undoing:
            undoing()
