"""Sliders that jump to where they are clicked, and the track's progress."""

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from rlradio.gui.theme import colours, faded, font
from rlradio.gui.widgets.drawing import LEFT, RIGHT, draw_box, draw_dot, draw_text, painter_on
from rlradio.words import clock


class Slider(QSlider):
    """`valueChanged` always means the listener; the radio's own changes go by `show_value`."""

    zoom = 1.0
    curve = 1.0
    """Above 1, small values get more of the length."""

    def __init__(self, name: str, maximum: int = 100, step: int = 5) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._colour: int | None = None
        self._marker: float | None = None
        self._by_keyboard = False
        self.setAccessibleName(name)
        self.setRange(0, maximum)
        self.setSingleStep(step)
        self.setPageStep(max(maximum // 10, step))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def inset(self) -> int:
        """The room at each end of the groove."""
        return round(10 * self.zoom)

    def show_value(self, value: int) -> None:
        if value != self.value() and not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(value)

    def decorate(self, colour: int | None, marker: float | None = None) -> None:
        if (colour, marker) != (self._colour, self._marker):
            self._colour, self._marker = colour, marker
            self.update()

    def set_zoom(self, zoom: float) -> None:
        self.zoom = zoom
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(110, max(self.fontMetrics().height(), round(20 * self.zoom)))

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * self.inset + 40, self.sizeHint().height())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard = event.reason() is not Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            # Taking hold of the handle must not move it.
            if abs(event.position().x() - self.place(self.value())) > 7 * self.zoom:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = (event.position().x() - self.inset) / (self.width() - 2 * self.inset)
            self.setSliderPosition(round(max(along, 0) ** self.curve * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls what the slider is in.

    def place(self, value: float) -> float:
        along: float = min(value / max(self.maximum(), 1), 1) ** (1 / self.curve)
        return self.inset + along * (self.width() - 2 * self.inset)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, middle, x = colours(), self.height() / 2, self.place(self.sliderPosition())
        colour, zoom = c.channel(self._colour), self.zoom
        groove = QRectF(self.inset, middle - 2.5 * zoom, self.width() - 2 * self.inset, 5 * zoom)
        with painter_on(self) as painter:
            draw_box(painter, groove, faded(c.text, 0.13))
            groove.setRight(x)
            draw_box(painter, groove, colour)
            if self.hasFocus() and self._by_keyboard:
                draw_dot(painter, x, middle, 10 * zoom, c.text)
                draw_dot(painter, x, middle, 8.2 * zoom, c.card)
            if self.isEnabled():
                at_rest = self.sliderPosition() == 0 and self.curve > 1
                radius, ink = (5, QColor(c.muted)) if at_rest else (6.5, colour)
                draw_dot(painter, x, middle, radius * zoom, ink)
            if self._marker is not None:
                mark = QRectF(self.place(self._marker) - 1, middle - 7, 2, 14)
                draw_box(painter, mark, faded(c.text, 0.75))


class SeekBar(Slider):
    """In seconds. It paints its own times, so that a tick repaints nothing else."""

    def __init__(self) -> None:
        super().__init__("Position in the song")
        self._end = ""
        self.setFont(font(0.92))
        self.setTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setPageStep(30)

    @property
    def inset(self) -> int:
        return self.fontMetrics().horizontalAdvance(clock(max(self.maximum(), 600))) + super().inset

    def show_length(self, seconds: int, end: str) -> None:
        if (seconds, end) != (self.maximum(), self._end):
            self._end = end
            with QSignalBlocker(self):
                self.setMaximum(seconds)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with painter_on(self) as painter:
            for text, side in ((clock(self.sliderPosition()), LEFT), (self._end, RIGHT)):
                draw_text(painter, QRectF(self.rect()), text, colours().muted, side)
