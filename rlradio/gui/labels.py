"""Labels, which are always plain text, and the two layouts that everything is arranged in."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QToolTip,
    QWidget,
)

from rlradio.gui.drawing import draw_text, painter_on
from rlradio.gui.theme import colours, font
from rlradio.gui.words import for_tooltip, one_line

STRETCH = None
Part = QWidget | QLayout | int | None
"""A number is a gap of so many pixels."""
Margins = tuple[int, int, int, int]


class Text(QLabel):
    """`tone` is "muted", "trouble" or none."""

    def __init__(
        self, text: str = "", tone: str = "", face: QFont | None = None, *, wrap: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(60)  # Or one long word would widen the window.
        if face:
            self.setFont(face)
        self.setText(text)


class Line(Text):
    """Takes the room it is given, cuts its text short to fit, and has the rest as a tooltip."""

    shrinks = False
    """First it tries smaller letters on more lines."""

    def __init__(self, tone: str = "text", face: QFont | None = None, lines: int = 1) -> None:
        super().__init__(face=face)
        self._tone, self.lines = tone, lines
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def say(self, text: str, tone: str = "") -> None:
        self.setText(one_line(text))
        if tone and tone != self._tone:
            self._tone = tone
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self.lines * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and super().sizeHint().width() > self.width():
            QToolTip.showText(event.globalPos(), for_tooltip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        face, lines = self.font(), _broken(self.text(), self.font(), self.width(), self.lines)
        if (
            self.shrinks
            and lines
            and self.fontMetrics().horizontalAdvance(lines[-1]) > self.width()
        ):
            face.setPointSizeF(face.pointSizeF() * 0.66)
            lines = _broken(self.text(), face, self.width(), self.lines * 3 // 2)
        height = QFontMetrics(face).height()
        at_bottom = self.alignment() & Qt.AlignmentFlag.AlignBottom
        top = self.height() - len(lines) * height if at_bottom else 0
        with painter_on(self) as painter:
            painter.setFont(face)
            for number, line in enumerate(lines):
                box = QRectF(0, top + number * height, self.width(), height)
                draw_text(painter, box, line, getattr(colours(), self._tone))


def _broken(text: str, face: QFont, width: int, most: int) -> list[str]:
    """Into lines, of which the last holds all that is left."""
    lines, option = list[str](), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    while text and len(lines) < most - 1:
        layout = QTextLayout(text, face)
        layout.setTextOption(option)
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(width - 2)
        # Qt counts in UTF-16.
        first = text.encode("utf-16-le")[: 2 * line.textLength()].decode("utf-16-le", "ignore")
        layout.endLayout()
        lines.append(first.rstrip())
        text = text[len(first) :]
    return [*lines, text] if text else lines


def heading(text: str) -> Text:
    return Text(text, face=font(1.1, bold=True))


def row(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _arranged(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _arranged(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def holder(layout: QLayout, name: str = "") -> QFrame:
    """The theme gives a ground to those named "card", "note" and "trouble"."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout, "page"))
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
            layout.addWidget(part, int(isinstance(part, Line) and direction.name == "LeftToRight"))
    return layout
