"""The list of pages, with the listener and the menu at its foot."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rlradio.gui.dialogs.listeners import offer_listeners
from rlradio.gui.shell.menu import offer_everything
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.theme import colours, faded, font
from rlradio.gui.widgets.buttons import Action, Button, Menu
from rlradio.gui.widgets.drawing import (
    CENTRE,
    draw_box,
    draw_icon,
    draw_outline,
    draw_text,
    painter_on,
)
from rlradio.gui.widgets.layouts import STRETCH, column
from rlradio.store.listeners import Listener

LONGEST_NAME = "Leave demo"


class SidebarButton(Button):
    """Its icon is beside its name or, when the sidebar is narrow, above it."""

    def __init__(self, name: str, icon: str, action: Action | None = None, key: str = "") -> None:
        super().__init__(name, action, icon, key=key)
        self.narrow = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + (32 if self.narrow else 22))

    def paintEvent(self, event: QPaintEvent) -> None:
        c, box, on = colours(), QRectF(self.rect()), self.active
        ink = QColor(c.accent if on else c.muted)
        with painter_on(self) as painter:
            if on or self.underMouse():
                draw_box(painter, box, c.chosen if on else faded(c.text, 0.06), 10)
            if self.hasFocus():
                draw_outline(painter, box, c.accent, 10)
            painter.setFont(font(0.82 if self.narrow else 1.05, bold=on))
            if self.narrow:
                draw_icon(painter, self.glyph, QPointF(box.center().x(), 17), 21, ink)
                draw_text(painter, box.adjusted(1, 28, -1, -3), self.label, c.text, CENTRE)
            else:
                draw_icon(painter, self.glyph, QPointF(22, box.center().y()), 20, ink)
                draw_text(painter, box.adjusted(44, 0, -6, 0), self.label, c.text)


class Sidebar(QWidget):
    """`icons` has each page's icon, by the page's name."""

    def __init__(
        self,
        client: RadioClient,
        icons: Mapping[str, str],
        open_page: Callable[[str], object],
        leave_demo: Action,
    ) -> None:
        super().__init__()
        self._client, self._reading = client, LatestRead(client)
        self._listeners = [client.status.listener]
        self.buttons = {
            name: SidebarButton(name, icon, partial(open_page, name), f"Ctrl+{number}")
            for number, (name, icon) in enumerate(icons.items(), 1)
        }
        self._demo = SidebarButton(LONGEST_NAME, "leave", leave_demo)
        self._listener = SidebarButton("", "person")
        self._listener.setAccessibleDescription("Who is listening")
        self._listener.opens(self._offer_listeners)
        self.menu = SidebarButton("Menu", "menu", key="F10")
        self.menu.opens(partial(offer_everything, self, client))
        foot = self._demo, self._listener, self.menu
        self.setAccessibleName("Pages")
        self.setLayout(column(*self.buttons.values(), STRETCH, *foot, gap=2))
        self.set_narrow(True)
        client.follow(self._refresh)

    def set_narrow(self, narrow: bool) -> None:
        words = QFontMetrics(font(0.82 if narrow else 1.05)).horizontalAdvance(LONGEST_NAME)
        self.setFixedWidth(words + (10 if narrow else 76))
        for button in self.findChildren(SidebarButton):
            button.narrow = narrow
            button.updateGeometry()

    def show_current(self, page: str) -> None:
        for name, button in self.buttons.items():
            button.set_active(name == page)
            button.setAccessibleDescription("The open page" if button.active else "")

    def _refresh(self) -> None:
        client, status = self._client, self._client.status
        self._reading.want(client.setup_key, lambda store: store.listeners.all(), self._take)
        self._demo.offer(client.is_demo)
        self._listener.rename("Guest" if status.guest else status.listener.name)
        self._listener.set_active(status.guest)

    def _take(self, listeners: list[Listener]) -> None:
        self._listeners = listeners

    def _offer_listeners(self, menu: Menu) -> None:
        offer_listeners(self, self._client, self._listeners, menu)
