"""Labels. Their text is always plain, so that a title can never be read as markup."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QPaintEvent,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from rlradio.gui.theme import colours, font
from rlradio.gui.widgets.drawing import CENTRE, LEFT, draw_icon, draw_text, painter_on
from rlradio.gui.words import for_tooltip
from rlradio.words import one_line

SMALLER = 0.66


class Label(QLabel):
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


class ElidedLabel(Label):
    """Takes the room it is given, cuts its text short to fit, and has the rest as a tooltip."""

    shrinks = False
    """Before cutting anything, try smaller letters on more lines."""
    centred = False

    def __init__(self, tone: str = "text", face: QFont | None = None, lines: int = 1) -> None:
        super().__init__(face=face)
        self._tone, self.lines = tone, lines
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str, tone: str = "") -> None:
        self.setText(one_line(text))
        if tone and tone != self._tone:
            self._tone = tone
            self.update()

    def shrink_to_two_lines(self) -> None:
        """Text that is too long for one line gets two, in smaller letters."""
        self.shrinks = True
        self.setFixedHeight(round(self.fontMetrics().height() * 2 * SMALLER) + 2)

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
        overflows = lines and self.fontMetrics().horizontalAdvance(lines[-1]) > self.width()
        if self.shrinks and overflows:
            face.setPointSizeF(face.pointSizeF() * SMALLER)
            most = self.height() // QFontMetrics(face).height()
            lines = _broken(self.text(), face, self.width(), most)
        height = QFontMetrics(face).height()
        spare, align = self.height() - len(lines) * height, self.alignment()
        at_top, at_bottom = align & Qt.AlignmentFlag.AlignTop, align & Qt.AlignmentFlag.AlignBottom
        top = 0 if at_top else spare if at_bottom else spare // 2
        ink = getattr(colours(), self._tone)
        with painter_on(self) as painter:
            painter.setFont(face)
            for number, line in enumerate(lines):
                box = QRectF(0, top + number * height, self.width(), height)
                draw_text(painter, box, line, ink, CENTRE if self.centred else LEFT)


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


def heading(text: str) -> Label:
    return Label(text, face=font(1.15, bold=True))


class Icon(QWidget):
    """`tone` names its colour in the theme."""

    def __init__(self, name: str, tone: str, size: int = 20) -> None:
        super().__init__()
        self._name, self._tone = name, tone
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = QColor(getattr(colours(), self._tone))
        with painter_on(self) as painter:
            draw_icon(painter, self._name, QRectF(self.rect()).center(), self.width(), ink)
