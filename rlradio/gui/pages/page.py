"""What the pages have in common."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import colours, font
from rlradio.gui.widgets.buttons import Action
from rlradio.gui.widgets.drawing import draw_dot, draw_icon, painter_on
from rlradio.gui.widgets.inputs import field
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import STRETCH, FlowLayout, Part, column, row

TYPING_MS = 150


class Page(QFrame):
    """A page that is out of sight does nothing, and catches up when it is shown."""

    search_field: QLineEdit | None = None

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self.client = client
        client.changed.connect(self._refresh_if_shown)

    def arrange(
        self, title: str, tools: Sequence[Part], *views: QWidget, above: Sequence[Part] = ()
    ) -> None:
        """As a card, with the title and the tools in its first line. One view shows at a time."""
        name = Label(title, face=font(1.7, bold=True))
        head = row(name, 12, STRETCH, *tools, gap=6, margins=(8, 0, 0, 0))
        self.setObjectName("card")
        self.setAccessibleName(title)
        layout = column(head, *above, gap=10, margins=(16, 16, 16, 12))
        for view in views:
            layout.addWidget(view, 1)
        layout.addStretch()  # Keeps the title at the top until a view has something to show.
        self.setLayout(layout)

    def add_search(self, name: str, search: Action) -> QLineEdit:
        """A field that calls `search` at each pause in the typing."""
        edit = self.search_field = field(name, "Search")
        edit.setClearButtonEnabled(True)
        edit.setFixedWidth(220)
        typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        typing.timeout.connect(search)
        edit.textChanged.connect(lambda: typing.start())
        return edit

    def refresh(self) -> None:
        """Called when the page is shown, and with each new status while it is."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()


class EmptyState(QWidget):
    """What a page says, and offers, while it has nothing to show."""

    def __init__(self, icon: str, *offers: QWidget) -> None:
        super().__init__()
        self.title = Label(face=font(1.3, bold=True), wrap=True)
        self.detail = Label(tone="muted", wrap=True)
        for label in (self.title, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offered = FlowLayout(*offers, centred=True)
        parts = STRETCH, _Emblem(icon), 6, self.title, self.detail, 10, offered, STRETCH
        self.setLayout(column(*parts, gap=4, margins=(48, 0, 48, 24)))
        self.hide()

    def show_text(self, title: str, detail: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail[:600])
        self.show()

    def show_guest(self) -> None:
        self.show_text("A guest is listening", "Nothing is recorded, and nothing is learned.")


class _Emblem(QWidget):
    def __init__(self, icon: str) -> None:
        super().__init__()
        self._icon = icon
        self.setFixedHeight(72)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, centre = colours(), QPointF(self.width() / 2, 36)
        with painter_on(self) as painter:
            draw_dot(painter, centre.x(), centre.y(), 36, c.chosen)
            draw_icon(painter, self._icon, centre, 34, QColor(c.accent))
