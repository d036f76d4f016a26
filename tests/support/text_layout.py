"""Finds text that is clipped, cut short or drawn over other text, by watching a real paint."""

import itertools
from dataclasses import dataclass
from unittest.mock import patch

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)

SLACK = 1.5
"""Pixels, for rounding."""


@dataclass
class Drawn:
    widget: QWidget
    box: QRectF
    """Around the letters, in the widget's coordinates."""
    text: str
    cut_short: bool = False


def faults(window, *, may_cut_short=False):
    """In words. Long names from outside are rightly cut short, but never the window's own words."""
    found, texts = [], [*_painted(window), *_labelled(window)]
    for each in texts:
        if each.cut_short and not may_cut_short:
            found.append(f"cut short: {each.text!r}")
        if _is_clipped(each, window):
            found.append(f"clipped: {each.text!r}")
    seen = [(each, box) for each in texts if (box := _visible_part(each, window))]
    for (one, here), (other, there) in itertools.combinations(seen, 2):
        shared = here & there
        if shared.width() > SLACK and shared.height() > 0.3 * min(here.height(), there.height()):
            found.append(f"overlapping: {one.text!r} and {other.text!r}")
    return found + list(_too_narrow(window))


def _painted(window):
    """The text that the window's own widgets draw."""
    drawn, cut, real_draw = [], set(), QPainter.drawText

    def draw(painter, box, align, text):
        if text:
            letters = QFontMetricsF(painter.font()).boundingRect(box, int(align), text)
            # Other scripts come from fonts with taller lines, though their letters fit.
            spare = max(letters.height() - painter.fontMetrics().height(), 0) / 2
            letters.adjust(0, spare, 0, -spare)
            drawn.append(Drawn(painter.device(), letters, text, text in cut))
        real_draw(painter, box, align, text)

    def elide(metrics, text, *rest):
        fitted = real_elide(metrics, text, *rest)
        if fitted != text:
            cut.add(fitted)
        return fitted

    real_elide = type(window.fontMetrics()).elidedText
    with (
        patch.object(QPainter, "drawText", draw),
        patch.object(type(window.fontMetrics()), "elidedText", elide),
    ):
        window.grab()
    return drawn


def _labelled(window):
    """The text that Qt draws, in plain labels."""
    for label in window.findChildren(QLabel):
        if label.isVisible() and label.text() and type(label).paintEvent is QLabel.paintEvent:
            flags = int(label.alignment()) | Qt.TextFlag.TextWordWrap.value * label.wordWrap()
            room = QRectF(label.contentsRect())
            letters = QFontMetricsF(label.font()).boundingRect(room, flags, label.text())
            yield Drawn(label, letters, label.text())


def _too_narrow(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        fits = widget.fontMetrics().horizontalAdvance
        if isinstance(widget, QLineEdit) and fits(widget.placeholderText()) > widget.width() - 20:
            yield f"clipped: the hint {widget.placeholderText()!r}"
        if isinstance(widget, QComboBox) and fits(widget.currentText()) > widget.width() - 42:
            yield f"clipped: the choice {widget.currentText()!r}"
        if isinstance(widget, QHeaderView):
            for n in range(widget.count()):
                if widget.sectionSize(n) < widget.sectionSizeFromContents(n).width():
                    yield f"clipped: the heading of column {n}"
        if isinstance(widget, QScrollArea) and widget.horizontalScrollBar().maximum():
            yield "wider than its scrolling area"


def _ancestors(widget, window):
    while widget is not window:
        yield widget
        widget = widget.parentWidget()
    yield window


def _is_viewport(widget):
    parent = widget.parentWidget()
    return isinstance(parent, QAbstractScrollArea) and parent.viewport() is widget


def _is_clipped(drawn, window):
    for outer in _ancestors(drawn.widget, window):
        if _is_viewport(outer):
            return False  # The rest is a scroll away.
        box = drawn.box.translated(QPointF(drawn.widget.mapTo(outer, QPoint())))
        if not QRectF(outer.rect()).adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(box):
            return True
    return False


def _visible_part(drawn, window):
    box = drawn.box.translated(QPointF(drawn.widget.mapTo(window, QPoint())))
    for outer in _ancestors(drawn.widget, window):
        box &= QRectF(outer.rect()).translated(QPointF(outer.mapTo(window, QPoint())))
    return None if box.isEmpty() else box
