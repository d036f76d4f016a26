"""The few layouts that everything is arranged in."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QLayoutItem, QScrollArea, QWidget

from rlradio.gui.widgets.labels import ElidedLabel

STRETCH = None
Part = QWidget | QLayout | int | None
"""A number is a gap of so many pixels."""
Margins = tuple[int, int, int, int]


def row(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _arranged(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _arranged(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def framed(layout: QLayout, name: str = "") -> QFrame:
    """The theme gives a ground to those named "card", "panel", "note" and "trouble"."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(framed(layout, "page"))
    return area


def _arranged(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: Margins
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(
                part, int(isinstance(part, ElidedLabel) and direction.name == "LeftToRight")
            )
    return layout


def clear(layout: QLayout) -> None:
    """Delete the widgets in it."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class FlowLayout(QLayout):
    """Sets its widgets in lines, like words in a paragraph."""

    def __init__(self, *widgets: QWidget, gap: int = 8, centred: bool = False) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap, self._centred = gap, centred
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        heights = [line[0].sizeHint().height() + self._gap for line in self._lines(width)]
        return max(sum(heights) - self._gap, 0)

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(2000))

    def setGeometry(self, box: QRect) -> None:
        super().setGeometry(box)
        top = box.top()
        for line in self._lines(box.width()):
            used = sum(item.sizeHint().width() + self._gap for item in line) - self._gap
            left = box.left() + (box.width() - used) // 2 * self._centred
            for item in line:
                item.setGeometry(QRect(left, top, *item.sizeHint().toTuple()))
                left += item.sizeHint().width() + self._gap
            top += line[0].sizeHint().height() + self._gap

    def _lines(self, width: int) -> list[list[QLayoutItem]]:
        lines: list[list[QLayoutItem]] = []
        room = 0
        for item in self._items:
            if not item.isEmpty():
                if not lines or item.sizeHint().width() > room:
                    lines.append([])
                    room = width
                lines[-1].append(item)
                room -= item.sizeHint().width() + self._gap
        return lines
