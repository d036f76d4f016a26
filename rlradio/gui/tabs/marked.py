"""All of a listener's likes and bans, each of which can be lifted."""

from PySide6.QtWidgets import QWidget

from rlradio.gui.buttons import Button, Menu
from rlradio.gui.forms import Form
from rlradio.gui.labels import Text, column
from rlradio.gui.link import Link
from rlradio.gui.marks import Marks, mark_name
from rlradio.gui.tabs.table import Column, Table
from rlradio.model import Mark, MarkKind


class MarkList(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._shown: frozenset[Mark] | None = None
        columns: list[Column[Mark]] = [
            Column("", lambda mark: "Liked" if mark.kind is MarkKind.LIKE else "Never", 7),
            Column("Track or artist", mark_name, strong=True),
        ]
        self.table = Table("Likes and bans", columns, self._offer)
        self.lift = Button("Take it back", self._lift, "back")
        self.table.chosen.connect(lambda: self.lift.setEnabled(self.table.selected is not None))
        self._none = Text("There are none yet.", "muted")
        self.setLayout(column(self._none, self.table))
        self.setMinimumHeight(280)
        link.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if (marks := self._link.status.marks) != self._shown:
            self._shown, place = marks, self.table.currentIndex().row()
            self.table.content.replace(sorted(marks, key=lambda m: (m.kind, m.artist, m.title)))
            self.table.selectRow(min(max(place, 0), len(marks) - 1))
            self._none.setVisible(not marks)

    def _offer(self, menu: Menu) -> None:
        menu.item("Take it back", self._lift)

    def _lift(self) -> None:
        if mark := self.table.selected:
            Marks(self._link).set(mark, False)


def show_marks(parent: QWidget, link: Link) -> None:
    listing = MarkList(link)
    form = Form(parent, link, "Likes and bans", listing, width=560)
    form.buttons.insertWidget(0, listing.lift)
