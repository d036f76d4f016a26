"""Icons and simple shapes, drawn as vectors so that they are sharp at any scale."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintDevice, QPainter, QPen
from PySide6.QtSvg import QSvgRenderer

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_HEART = "M12 20C6 15.5 3.5 12.5 3.5 9a4.4 4.4 0 0 1 8.5-1.5A4.4 4.4 0 0 1 20.5 9"
_HEART += "c0 3.5-2.5 6.5-8.5 11z"
_RING = "M3.5 12a8.5 8.5 0 1 0 17 0a8.5 8.5 0 1 0-17 0"
_SPEAKER = "M4 9.5v5h3l4.5 4v-13l-4.5 4z"
# Each is an outline and a filled shape, on a grid of 24.
_ICONS = {
    "next": ("M19 5.5v13", "M5 6v12l10-6z"),
    "back": ("M8.5 5L4 9.5L8.5 14M4.5 9.5H15a4.75 4.75 0 0 1 0 9.5h-4", ""),
    "play": ("", "M8 5.5v13l11-6.5z"),
    "pause": ("", "M7 6h2.5v12H7zM14.5 6H17v12h-2.5z"),
    "like": (_HEART, ""),
    "liked": ("", _HEART),
    "ban": (_RING + "M6 6l12 12", ""),
    "volume": ("M15 9.5q2 2.5 0 5M18 6.5q4.5 5.5 0 11", _SPEAKER),
    "muted": ("M16 9.5l5 5M21 9.5l-5 5", _SPEAKER),
    "sleep": ("M20 14.5A8.5 8.5 0 1 1 9.5 4A7.5 7.5 0 0 0 20 14.5z", ""),
    "compact": ("M4 14h6v6M10 14l-6 6M20 10h-6V4M14 10l6-6", ""),
    "expand": ("M4 14v6h6M4 20l6-6M20 10V4h-6M20 4l-6 6", ""),
    "add": ("M12 5v14M5 12h14", ""),
    "close": ("M6.5 6.5l11 11M17.5 6.5l-11 11", ""),
    "more": ("", "M4.5 11.5h1v1h-1zM11.5 11.5h1v1h-1zM18.5 11.5h1v1h-1z"),
    "menu": ("M4.5 7h15M4.5 12h15M4.5 17h15", ""),
    "search": ("M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20", ""),
    "copy": ("M9 9h11v11H9zM5 15H4V4h11v1", ""),
    "folder": ("M3.5 6h6l2 2.5h9V19h-17z", ""),
    "import": ("M12 4v10M8 10.5l4 4 4-4M4.5 16v3.5h15V16", ""),
    "export": ("M12 14.5v-10M8 8l4-4 4 4M4.5 16v3.5h15V16", ""),
    "mix": ("M4 7h16M4 17h16M9 4v6M15 14v6", ""),
    "person": ("M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 20q1-5 7.5-5t7.5 5", ""),
    "live": ("M8 8q-3.3 4 0 8M16 8q3.3 4 0 8M5 5q-6 7 0 14M19 5q6 7 0 14", "M11.5 11.5h1v1h-1z"),
}


def painter_on(device: QPaintDevice) -> QPainter:
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def draw_icon(painter: QPainter, name: str, centre: QPointF, size: float, ink: QColor) -> None:
    box = QRectF(centre.x() - size / 2, centre.y() - size / 2, size, size)
    _renderer(name, ink.name()).render(painter, box)


def draw_box(painter: QPainter, box: QRectF, colour: QColor | str, radius: float = -1) -> None:
    """Without a radius, its ends are half circles."""
    radius = min(box.width(), box.height()) / 2 if radius < 0 else radius
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def draw_outline(painter: QPainter, box: QRectF, colour: QColor | str, radius: float) -> None:
    painter.setPen(QPen(QColor(colour), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), radius, radius)


def draw_dot(painter: QPainter, x: float, y: float, radius: float, colour: QColor | str) -> None:
    draw_box(painter, QRectF(x - radius, y - radius, 2 * radius, 2 * radius), colour)


def draw_text(
    painter: QPainter, box: QRectF, text: str, ink: QColor | str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line of plain text, cut short to fit."""
    painter.setPen(QColor(ink))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    painter.drawText(box, align | Qt.AlignmentFlag.AlignAbsolute, fitted)


@lru_cache(maxsize=128)
def _renderer(name: str, ink: str) -> QSvgRenderer:
    outline, shape = _ICONS[name]
    paths = [f'<path d="{d}" fill="{fill}"/>' for d, fill in ((outline, "none"), (shape, ink)) if d]
    return QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><g stroke="{ink}" stroke-width="1.9" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(paths)}</g></svg>'.encode()
    )
