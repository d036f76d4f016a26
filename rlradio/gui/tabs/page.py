"""What every tab has in common."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from rlradio.gui.labels import STRETCH, Part, Text, column, row
from rlradio.gui.link import Link
from rlradio.gui.theme import font


class Page(QWidget):
    """A page that is out of sight does nothing, and catches up when it is shown."""

    search_field: QLineEdit | None = None

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.link = link
        self.tools = QWidget()
        """Shown beside the tabs."""
        link.changed.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()


class Blank(QWidget):
    """What a tab says while it has nothing to show."""

    def __init__(self, *offers: Part) -> None:
        super().__init__()
        self.title, self.detail = Text(face=font(1.2, bold=True)), Text(tone="muted", wrap=True)
        for text in (self.title, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offered = row(STRETCH, *offers, STRETCH, gap=6)
        self.setLayout(column(STRETCH, self.title, self.detail, 6, offered, STRETCH, gap=4))

    def say(self, title: str, detail: str = "") -> None:
        self.title.setText(title)
        self.detail.setText(detail[:600])
        self.show()
