"""A passing message, with Undo where there is something to undo."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from rlradio.gui.state.client import Message, RadioClient
from rlradio.gui.widgets.buttons import Button, icon_button
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import row

ABOVE_FOOT = 60
"""Clear of the buttons at the foot of a page."""
LEAST_MS, MS_A_LETTER = 4000, 60


class Toast(QFrame):
    """It floats in `area()`, and goes when there has been time to read it."""

    def __init__(self, client: RadioClient, window: QWidget, area: Callable[[], QWidget]) -> None:
        super().__init__(window)
        self._client, self._area = client, area
        self._undo: Callable[[], object] | None = None
        self._told_to: object = None
        self.setObjectName("toast")
        self.text = Label(wrap=True)
        self._undo_button = Button("Undo", self.undo, key="Ctrl+Z")
        dismiss = icon_button("Dismiss the message", "close", self.hide, "Esc")
        self.setLayout(row(self.text, self._undo_button, dismiss, gap=4, margins=(16, 6, 6, 6)))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._expire)
        self.hide()
        client.told.connect(self._show)
        client.changed.connect(self._drop_stale_undo)

    def undo(self) -> None:
        undo, self._undo = self._undo, None
        if undo and self.isVisible():
            self.hide()
            undo()

    def place(self) -> None:
        area = self._area()
        words = self.fontMetrics().size(Qt.TextFlag.TextSingleLine, self.text.text()).width()
        buttons = 72 + (self._undo_button.sizeHint().width() + 8) * bool(self._undo)
        width = min(words + buttons, area.width() - 20, 760)
        height = self.heightForWidth(width)
        top = 10 if area is self.window() else area.height() - height - ABOVE_FOOT
        corner = QPoint((area.width() - width) // 2, top)
        self.resize(width, height)
        self.move(area.mapTo(self.window(), corner))

    def _show(self, message: Message) -> None:
        text = message.text[:600]
        self._undo, self._told_to = message.undo, self._audience()
        self.text.setText(text)
        self._undo_button.setVisible(message.undo is not None)
        self.place()
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
        self._timer.stop()
        if not message.in_progress:
            longer = message.is_error or message.undo is not None
            self._timer.start(LEAST_MS * (1 + longer) + MS_A_LETTER * len(text))

    def _expire(self) -> None:
        """Not from under the pointer, nor while the keyboard is on its buttons."""
        if self.underMouse() or self.isAncestorOf(self.window().focusWidget() or self.window()):
            self._timer.start(LEAST_MS)
        else:
            self.hide()

    def _audience(self) -> object:
        status = self._client.status
        return self._client.program.store, status.listener.id, status.guest

    def _drop_stale_undo(self) -> None:
        if self._undo and self._told_to != self._audience():  # It would undo someone else's.
            self._undo = None
            self.hide()
