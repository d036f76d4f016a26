"""Fields for text, a choice and a number. Each has the name that a screen reader says."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import Part, column, row
from rlradio.gui.words import shortened


def field(name: str, hint: str = "", text: str = "") -> QLineEdit:
    edit = QLineEdit(text)
    edit.setAccessibleName(name)
    edit.setPlaceholderText(hint)
    return edit


def text_box(name: str, text: str = "", *, lines: int, fixed: bool = False) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    box.setReadOnly(fixed)
    height = lines * box.fontMetrics().lineSpacing() + 22
    (box.setMinimumHeight if fixed else box.setFixedHeight)(height)
    return box


def labelled(widget: QWidget, *beside: QWidget) -> Part:
    """Under its accessible name."""
    return column(Label(widget.accessibleName(), "muted"), row(widget, *beside), gap=3)


class Choice(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)

    def offer(self, options: Mapping[str, str]) -> None:
        self.clear()
        for value, words in options.items():
            self.addItem(shortened(words, 60), value)

    def show_value(self, value: str) -> None:
        if self.findData(value) < 0:  # An unplugged device, or an agent that is gone.
            self.addItem(shortened(value, 60), value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QSpinBox):
    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
