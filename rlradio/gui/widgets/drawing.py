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
_NUT = "M7.5 4.2h9L21 12l-4.5 7.8h-9L3 12z"
_NOTE_HEADS = "M5 17.5a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0"
_NOTE_HEADS += "M14.5 15.5a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0"
_STAR = "M11 5q1 6 7 7q-6 1-7 7q-1-6-7-7q6-1 7-7z"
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
    "screen": ("M4 9V4.5h5M20 9V4.5h-5M4 15v4.5h5M20 15v4.5h-5", ""),
    "listen": ("M4 16v-3.5a8 8 0 0 1 16 0V16", "M4.5 14.5H7V19H4.5zM17 14.5h2.5V19H17z"),
    "history": (_RING + "M12 7.5V12l3 2", ""),
    "note": ("M9.5 17V6l9.5-2v11", _NOTE_HEADS),
    "discover": (_RING, "M15 9l-1.8 4.2L9 15l1.8-4.2z"),
    "taste": ("M5 19v-5M9.7 19V6M14.3 19v-9M19 19V4.5", ""),
    "settings": ("M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0" + _NUT, ""),
    "study": ("M9 4h6M10 4v6l-5 8.5q-.6 1.5 1 1.5h12q1.6 0 1-1.5L14 10V4M7.5 15h9", ""),
    "leave": ("M10 4.5H5v15h5M10 12h10M16.5 8l4 4-4 4", ""),
    "sounding": ("", "M5 11h1.6v7H5zM11.2 5h1.6v13h-1.6zM17.4 9H19v9h-1.6z"),
    "similar": ("", _STAR + "M19 4.5v1h.5v-1z"),
    "check": ("M5 12.5l4.5 4.5L19 7.5", ""),
    "warning": ("M12 4l9 15.5H3zM12 10v4M12 16.8v.1", ""),
    "left": ("M14.5 6l-6 6 6 6", ""),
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
    painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)  # Arabic ends on the left.
    fitted, metrics = text, painter.fontMetrics()
    if metrics.horizontalAdvance(text) > box.width():
        # With room to spare, since the dots are wider in the fonts of some scripts.
        room = int(box.width()) - metrics.height() // 3
        fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    painter.drawText(box, align | Qt.AlignmentFlag.AlignAbsolute, fitted)


@lru_cache(maxsize=128)
def _renderer(name: str, ink: str) -> QSvgRenderer:
    outline, shape = _ICONS[name]
    paths = [f'<path d="{d}" fill="{fill}"/>' for d, fill in ((outline, "none"), (shape, ink)) if d]
    return QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><g stroke="{ink}" stroke-width="1.9" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(paths)}</g></svg>'.encode()
    )
