"""Covers: loading one, drawing one, and what is drawn where there is none."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QPen, QTransform

from rlradio.gui.theme import LIGHT, faded
from rlradio.gui.widgets.drawing import draw_dot, draw_icon

LEAST_RECORD = 80
"""A smaller placeholder is a note, not a record."""


def load_picture(path: Path, side: int) -> QImage | None:
    """No larger than `side`. Any thread may call it. The radio has bounded the file's pixels."""
    picture = QImage(str(path))
    if max(picture.width(), picture.height()) > side:
        smoothly = Qt.TransformationMode.SmoothTransformation
        return picture.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, smoothly)
    return None if picture.isNull() else picture


def draw_cover(painter: QPainter, box: QRectF, picture: QImage | None, colour: int | None) -> None:
    if picture is None:
        _draw_placeholder(painter, box, colour)
        return
    # Logos are often transparent or not square, and are made for a white page.
    _fill(painter, box, QBrush(QColor("white")), 0.5)
    scale = box.width() / max(picture.width(), picture.height())
    shown = QRectF(0, 0, picture.width() * scale, picture.height() * scale)
    shown.moveCenter(box.center())
    brush = QBrush(picture)
    brush.setTransform(QTransform().translate(shown.left(), shown.top()).scale(scale, scale))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    _fill(painter, shown, brush)


def _draw_placeholder(painter: QPainter, box: QRectF, colour: int | None) -> None:
    """In the light theme's deeper colours whatever the theme, as a picture would not change."""
    base, side, centre = LIGHT.channel(colour), box.width(), box.center()
    hue, saturation = base.hsvHueF(), base.hsvSaturationF()
    ground = QLinearGradient(box.topLeft(), box.bottomRight())
    ground.setColorAt(0, QColor.fromHsvF(hue, saturation * 0.72, min(base.valueF() * 1.25, 1)))
    ground.setColorAt(1, QColor.fromHsvF((hue - 0.035) % 1, saturation, base.valueF() * 0.62))
    _fill(painter, box, QBrush(ground))
    if side < LEAST_RECORD:
        draw_icon(painter, "note", centre, side * 0.5, QColor("white"))
        return
    draw_dot(painter, centre.x(), centre.y(), side * 0.39, faded("#0c0d14", 0.82))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for groove in range(7):
        radius = side * (0.185 + 0.029 * groove)
        painter.setPen(QPen(faded("white", 0.14 if groove % 3 == 0 else 0.06), side / 320))
        painter.drawEllipse(QPointF(centre), radius, radius)
    draw_dot(painter, centre.x(), centre.y(), side * 0.14, base.lighter(118))
    draw_icon(painter, "live", centre, side * 0.17, QColor("white"))


def _fill(painter: QPainter, box: QRectF, brush: QBrush, inset: float = 0) -> None:
    corner = min(max(box.width() * 0.045, 7), 24)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), corner, corner)
