"""The playing track's picture or, where it has none, a record in its channel's colour."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import LIGHT, faded
from rlradio.gui.widgets.drawing import draw_dot, draw_icon, painter_on


class Cover(QWidget):
    """It paints the largest square that fits, in its middle."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self._colour: int | None = None
        self._path: Path | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        client.follow(self._refresh)

    def paintEvent(self, event: QPaintEvent) -> None:
        side = min(self.width(), self.height())
        box = QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)
        with painter_on(self) as painter:
            draw_placeholder(painter, box, self._colour)

    def _refresh(self) -> None:
        if (colour := self._client.playing_colour) != self._colour:
            self._colour = colour
            self.update()


def draw_placeholder(painter: QPainter, box: QRectF, colour: int | None) -> None:
    """The deeper colours of the light theme are used in both, as a picture would not change."""
    base, side, centre = LIGHT.channel(colour), box.width(), box.center()
    hue, saturation = base.hsvHueF(), base.hsvSaturationF()
    ground = QLinearGradient(box.topLeft(), box.bottomRight())
    ground.setColorAt(0, QColor.fromHsvF(hue, saturation * 0.72, min(base.valueF() * 1.25, 1)))
    ground.setColorAt(1, QColor.fromHsvF((hue - 0.035) % 1, saturation, base.valueF() * 0.62))
    _fill(painter, box, QBrush(ground))
    if side < 80:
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


def _fill(painter: QPainter, box: QRectF, brush: QBrush) -> None:
    corner = min(max(box.width() * 0.045, 7), 24)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(box, corner, corner)
