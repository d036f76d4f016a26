"""Buttons, switches and menus. A click leaves the focus alone, so Space goes on meaning pause."""

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QPoint, QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSizePolicy, QWidget

from rlradio.gui.theme import colours, faded
from rlradio.gui.widgets.drawing import (
    draw_box,
    draw_dot,
    draw_icon,
    draw_outline,
    draw_text,
    painter_on,
)
from rlradio.gui.words import for_menu, for_tooltip, shortened

Action = Callable[[], object]
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Look(Enum):
    QUIET = auto()
    PLAIN = auto()
    PRIMARY = auto()
    DANGER = auto()


class Button(QPushButton):
    """With `bare`, only the icon shows, and the name is its tooltip. `key` is its shortcut."""

    def __init__(
        self,
        name: str,
        action: Action | None = None,
        icon: str = "",
        look: Look = Look.PLAIN,
        *,
        bare: bool = False,
        key: str = "",
    ) -> None:
        super().__init__()
        self.look, self.bare, self.glyph, self.glyph_size = look, bare, icon, 18 if bare else 16
        self.corner = 9.0
        self._key = key
        self._tint: int | None = None
        self.active = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.rename(name)
        if action:
            self.clicked.connect(lambda: action())

    def rename(self, name: str, icon: str = "") -> None:
        if (name, icon or self.glyph) != (self.accessibleName(), self.glyph):
            self.glyph = icon or self.glyph
            self.setAccessibleName(name)
            self.setText(for_menu(name))
            self.updateGeometry()
            if self.bare or self._key:
                self.setToolTip(for_tooltip(f"{name}  ({self._key})" if self._key else name))
            self.update()

    def offer(self, offered: bool) -> None:
        """Like `setVisible`, but safe before it has a parent, when that would open a window."""
        if self.parent() or not offered:
            self.setVisible(offered)

    def set_round(self, side: int, glyph: float = 0.44) -> None:
        self.setFixedSize(side, side)
        self.corner, self.glyph_size = side / 2 - 1, round(side * glyph)

    def tint(self, channel_colour: int | None) -> None:
        if channel_colour != self._tint:
            self._tint = channel_colour
            self.update()

    def set_active(self, active: bool) -> None:
        """Highlight it. It is not made checkable, since a screen reader would then only toggle
        the highlight, and not click."""
        if active != self.active:
            self.active = active
            self.update()

    def set_look(self, look: Look) -> None:
        if look is not self.look:
            self.look = look
            self.update()

    def opens(self, fill: Callable[["Menu"], None]) -> "Button":
        """Show a menu, filled afresh at each click."""
        self.clicked.connect(lambda: Menu.show_at(self, self.rect().bottomLeft(), fill))
        return self

    def sizeHint(self) -> QSize:
        height = self.fontMetrics().height() + 14
        return QSize(height if self.bare else self._content_width() + 26, height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, box = colours(), QRectF(self.rect())
        strong = QColor(c.trouble) if self.look is Look.DANGER else c.channel(self._tint)
        filled = self.look in (Look.PRIMARY, Look.DANGER) and self.isEnabled()
        ink = QColor(c.on_accent if filled else c.text)
        grounded = self.look is not Look.QUIET
        if not grounded:
            ink = strong if self.active else QColor(c.muted)
        with painter_on(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            if self.hasFocus():
                draw_outline(painter, box, c.text if filled else c.accent, self.corner)
                box.adjust(3, 3, -3, -3)
            corner = self.corner - 3 * self.hasFocus()
            if grounded:
                draw_box(painter, box, strong if filled else faded(c.text, 0.07), corner)
            elif self.active:
                draw_box(
                    painter, box, c.chosen if self._tint is None else faded(strong, 0.14), corner
                )
            if self.isEnabled() and (self.isDown() or self.underMouse()):
                draw_box(painter, box, faded(c.text, 0.18 if self.isDown() else 0.08), corner)
            left = (self.width() - (self.glyph_size if self.bare else self._content_width())) / 2
            if self.glyph:
                centre = QPointF(left + self.glyph_size / 2, self.height() / 2)
                draw_icon(painter, self.glyph, centre, self.glyph_size, ink)
                left += self._glyph_room()
            if not self.bare:
                box = QRectF(left, 0, self.width() - left, self.height())
                draw_text(painter, box, self.label, ink)

    @property
    def label(self) -> str:
        return shortened(self.accessibleName(), 40)

    def _glyph_room(self) -> int:
        return round(self.glyph_size * 1.4) if self.glyph else 0

    def _content_width(self) -> int:
        return self.fontMetrics().horizontalAdvance(self.label) + self._glyph_room()


def icon_button(name: str, icon: str, action: Action | None = None, key: str = "") -> Button:
    return Button(name, action, icon, Look.QUIET, bare=True, key=key)


class Chip(Button):
    """One of several choices that can be on at once. A tick shows which are."""

    def __init__(
        self,
        name: str,
    ) -> None:
        super().__init__(name)
        self.setCheckable(True)
        self.corner = self.sizeHint().height() / 2
        self.toggled.connect(self._show_state)

    def sizeHint(self) -> QSize:
        """With room for the tick, so that choosing one moves no other."""
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.label) + 42, metrics.height() + 18)

    def _show_state(self, on: bool) -> None:
        self.glyph = "check" if on else ""
        self.set_look(Look.PRIMARY if on else Look.PLAIN)


class Switch(QCheckBox):
    """With `bare`, its name is not shown, since a label beside it has it."""

    def __init__(
        self, name: str, action: Callable[[bool], object] | None = None, *, bare: bool = False
    ) -> None:
        super().__init__("" if bare else name)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        if action:
            self.toggled.connect(action)

    def show_value(self, on: bool) -> None:
        """Without calling its action."""
        if on != self.isChecked():
            with QSignalBlocker(self):
                self.setChecked(on)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        words = metrics.horizontalAdvance(self.text()) + 14 if self.text() else 0
        return QSize(40 + words, metrics.height() + 12)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return position.x() < self.sizeHint().width()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, middle, on = colours(), self.height() / 2, self.isChecked()
        with painter_on(self) as painter:
            if self.hasFocus():
                draw_outline(painter, QRectF(0, middle - 12, 40, 24), c.text, 11)
            draw_box(painter, QRectF(3, middle - 9, 34, 18), c.accent if on else c.line)
            draw_dot(painter, 28 if on else 12, middle, 6.5, c.on_accent if on else c.muted)
            draw_text(painter, QRectF(48, 0, self.width() - 48, self.height()), self.text(), c.text)


class Menu(QMenu):
    @classmethod
    def show_at(cls, parent: QWidget, place: QPoint, fill: Callable[["Menu"], None]) -> None:
        menu = cls(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill(menu)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(parent.mapToGlobal(place))

    def item(
        self, text: str, action: Action, *, checked: bool | None = None, enabled: bool = True
    ) -> QAction:
        entry = self.addAction(for_menu(text))
        entry.setCheckable(checked is not None)
        entry.setChecked(bool(checked))
        entry.setEnabled(enabled)
        entry.triggered.connect(lambda: action())
        return entry

    def submenu(self, text: str) -> "Menu":
        menu = Menu(for_menu(text), self)
        self.addMenu(menu)
        return menu
