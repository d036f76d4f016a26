"""Banning a track or an artist, and the list in which bans are lifted."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.form import Form
from rlradio.gui.state.client import RadioClient
from rlradio.gui.state.marks import MarkEditor, mark_name, possible_bans
from rlradio.gui.widgets.buttons import Button, Menu
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import column
from rlradio.gui.widgets.table import Column, Table
from rlradio.model import Mark, MarkKind


def offer_bans(client: RadioClient, artist: str, title: str, menu: Menu, origin: str = "") -> None:
    marks = MarkEditor(client)
    for mark, what in zip(possible_bans(artist, title, origin), ("song", "artist"), strict=True):
        banned = marks.has(mark)
        text = f"Allow this {what} again" if banned else f"Never this {what}"
        menu.item(text, partial(marks.set, mark, not banned), enabled=bool(mark.key))


class BanList(QWidget):
    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self._shown: frozenset[Mark] | None = None
        self.table = Table("Bans", [Column("Never played", mark_name, strong=True)], self._offer)
        self.lift = Button("Allow it again", self._lift, "back")
        self.table.chosen.connect(lambda: self.lift.setEnabled(self.table.selected is not None))
        self._none = Label("Nothing is banned.", "muted")
        self.setLayout(column(self._none, self.table))
        self.setMinimumHeight(280)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        if (marks := self._client.status.marks) != self._shown:
            self._shown, place = marks, self.table.currentIndex().row()
            bans = [mark for mark in marks if mark.kind is not MarkKind.LIKE]
            self.table.content.replace(sorted(bans, key=lambda ban: (ban.artist, ban.title)))
            self.table.selectRow(min(max(place, 0), len(bans) - 1))
            self._none.setVisible(not bans)

    def _offer(self, menu: Menu) -> None:
        menu.item("Allow it again", self._lift)

    def _lift(self) -> None:
        if mark := self.table.selected:
            MarkEditor(self._client).set(mark, False)


def show_bans(parent: QWidget, client: RadioClient) -> None:
    listing = BanList(client)
    form = Form(parent, client, "Bans", listing, width=560)
    form.buttons.insertWidget(0, listing.lift)
