"""The History page. It reads a hundred plays at a time, so a long log costs no more."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPointF, QRectF
from PySide6.QtGui import QColor, QCursor, QPainter

from rlradio.gui.dialogs.bans import offer_bans, show_bans
from rlradio.gui.dialogs.songs import copy_name, offer_lookups
from rlradio.gui.dialogs.transfers import export_log
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.state.marks import MarkEditor
from rlradio.gui.theme import colours, faded
from rlradio.gui.widgets.buttons import Button, Look, Menu, icon_button
from rlradio.gui.widgets.drawing import draw_box, draw_dot, draw_icon, draw_text
from rlradio.gui.widgets.table import Column, Table, draw_lines
from rlradio.gui.words import day
from rlradio.model import EndReason, Mark, MarkKind
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.store.history import PastRow
from rlradio.words import clock, one_line

PAGE = 100
ENDINGS: dict[str, str] = {
    EndReason.FINISHED: "Heard to the end",
    EndReason.SKIPPED: "Skipped after {}",
    EndReason.UNDONE: "Skip taken back",
    EndReason.BANNED: "Banned after {}",
    EndReason.NOT_MUSIC: "Not music",
    EndReason.STALLED: "Cut off after {}",
    EndReason.ERROR: "Could not be played",
}


class HistoryPage(Page):
    def __init__(self, client: RadioClient) -> None:
        super().__init__(client)
        self._marks, self._latest = MarkEditor(client), LatestRead(client)
        self._view: object = None
        """Whose rows are shown, and for which search."""
        self._search, self._has_more = "", False
        self._drawn: object = None
        self._field = self.add_search("Search the history", self._take_search)
        columns: list[Column[PastRow]] = [
            Column("Song", _title, 0, self._paint_track, below=lambda play: play.artist),
            Column("Channel", lambda play: play.channel, 17, _paint_channel),
            Column("Heard", _heard, 19, _paint_heard),
            Column("When", lambda play: day(play.started_at, with_time=True), 15),
        ]
        self.table, self._empty = Table("History", columns, self._offer), EmptyState("history")
        self.table.chosen.connect(self._show_tools)
        self.table.activated.connect(self._replay)
        self.table.clicked.connect(self._replay_if_on_triangle)
        self.table.copy_wanted.connect(self._copy)
        self.table.verticalScrollBar().valueChanged.connect(self._read_on)
        self._again = Button("Replay", self._replay, "play", Look.QUIET)
        self._like = Button("Like", self._toggle_like, "like", Look.QUIET)
        self._ban = Button("Ban", None, "ban", Look.QUIET).opens(self._offer_bans)
        more = icon_button("More about the history", "more").opens(self._offer_more)
        tools = self._again, self._like, self._ban, self._field, more
        self.arrange("History", tools, self.table, self._empty)

    def refresh(self) -> None:
        client, status = self.client, self.client.status
        view = client.program.store, status.listener.id, status.guest, self._search
        self._latest.want((view, client.log_key), self._reader(None), partial(self._take, view))
        if (drawn := (status.marks, status.replayable, status.rules)) != self._drawn:
            self._drawn = drawn
            self.table.viewport().update()
            self._show_tools()

    def _reader(self, before: int | None) -> "partial[list[PastRow]]":
        status = self.client.status
        return partial(_page, None if status.guest else status.listener.id, self._search, before)

    def _take_search(self) -> None:
        self._search = self._field.text()
        self.refresh()

    def _take(self, view: object, newest: list[PastRow]) -> None:
        """New plays go on top without disturbing the selection or what is in view."""
        model, bar = self.table.content, self.table.verticalScrollBar()
        numbers = [play.number for play in newest]
        if view == self._view and model.rows and model.rows[0].number in numbers:
            new = numbers.index(model.rows[0].number)
            model.insert(0, newest[:new])
            model.rows[: len(newest)] = newest[: len(model.rows)]
            if bar.value():
                self.table.updateGeometries()
                bar.setValue(bar.value() + new * self.table.rowHeight(0))
            self.table.viewport().update()
        else:
            self._view, self._has_more = view, len(newest) == PAGE
            model.replace(newest)
            self.table.scrollToTop()
        self.table.setVisible(bool(newest))
        if newest:
            self._empty.hide()
        elif self.client.status.guest:
            self._empty.show_guest()
        elif self._search.strip():
            self._empty.show_text(
                "Nothing matches", "The search looks at artists, titles and channels."
            )
        else:
            self._empty.show_text("Nothing played yet", "Each song appears here when it ends.")

    def _read_on(self, position: int) -> None:
        model, bar, view = self.table.content, self.table.verticalScrollBar(), self._view
        if not (self._has_more and model.rows and position >= bar.maximum() - 2 * bar.pageStep()):
            return
        self._has_more, last = False, model.rows[-1].number

        def arrived(older: list[PastRow]) -> None:
            if view == self._view and model.rows and model.rows[-1].number == last:
                model.insert(len(model.rows), older)
                self._has_more = len(older) == PAGE

        self.client.read(self._reader(last), arrived)

    def _show_tools(self) -> None:
        play, status = self.table.selected, self.client.status
        self._again.setVisible(status.rules.track_choice)
        self._again.setEnabled(bool(play and play.track_id in status.replayable))
        self._like.setEnabled(bool(play and play.title))
        self._like.rename(
            *(("Unlike", "liked") if play and self._liked(play) else ("Like", "like"))
        )
        self._ban.setVisible(status.rules.bans)
        self._ban.setEnabled(bool(play and (play.artist or play.title)))

    def _liked(self, play: PastRow) -> bool:
        return self._marks.has(Mark(MarkKind.LIKE, play.artist, play.title))

    def _offer(self, menu: Menu) -> None:
        for button in (self._again, self._like):
            if not button.isHidden():
                menu.item(button.accessibleName(), button.click, enabled=button.isEnabled())
        menu.item("Copy the name", self._copy)
        play = self.table.selected
        offer_lookups(self.client, play.artist, play.title, menu.submenu("Look up"))
        if self.client.status.rules.bans:
            menu.addSeparator()
            self._offer_bans(menu)

    def _offer_bans(self, menu: Menu) -> None:
        if play := self.table.selected:
            offer_bans(self.client, play.artist, play.title, menu)

    def _offer_more(self, menu: Menu) -> None:
        menu.item("Bans…", partial(show_bans, self, self.client))
        if not self.client.status.rules.blind:  # An export names the agent.
            menu.item("Export the listening log…", partial(export_log, self, self.client))

    def _replay(self) -> None:
        play, status = self.table.selected, self.client.status
        playing = status.playing.track_id if status.playing else ""
        if play and status.rules.track_choice and play.track_id != playing:
            self.client.send(cmd.Replay(play.track_id))

    def _replay_if_on_triangle(self, index: QModelIndex) -> None:
        pointer = self.table.viewport().mapFromGlobal(QCursor.pos())
        at_the_end = self.table.visualRect(index).right() - pointer.x() < 28
        if index.column() == 0 and at_the_end and self._again.isEnabled():
            self._replay()

    def _toggle_like(self) -> None:
        if play := self.table.selected:
            self._marks.toggle_like(play.artist, play.title)

    def _copy(self) -> None:
        if play := self.table.selected:
            copy_name(self.client, play.artist, play.title)

    def _paint_track(self, painter: QPainter, box: QRectF, play: PastRow) -> None:
        c, banned = colours(), self._marks.bans(play.artist, play.title)
        for icon, shown, ink in (
            ("play", play.track_id in self.client.status.replayable, QColor(c.muted)),
            ("liked", self._liked(play), c.channel(play.colour)),
            ("ban", banned, QColor(c.trouble)),
        ):
            if shown:
                draw_icon(painter, icon, QPointF(box.right() - 7, box.center().y()), 14, ink)
                box.adjust(0, 0, -20, 0)
        tone = c.text if play.title and not banned else c.muted
        draw_lines(painter, box, _title(play), play.artist, tone)


def _page(listener: str | None, search: str, before: int | None, store: Store) -> list[PastRow]:
    return (
        store.history.page(listener, search=search, before=before, limit=PAGE) if listener else []
    )


def _title(play: PastRow) -> str:
    return play.title or "Untitled"


def _heard(play: PastRow) -> str:
    return ENDINGS.get(play.end_reason, "Heard for {}").format(clock(play.listened_s))


def _paint_channel(painter: QPainter, box: QRectF, play: PastRow) -> None:
    draw_dot(painter, box.left() + 4, box.center().y(), 4, colours().channel(play.colour))
    draw_text(painter, box.adjusted(16, 0, 0, 0), one_line(play.channel), colours().text)


def _paint_heard(painter: QPainter, box: QRectF, play: PastRow) -> None:
    c, middle, height = colours(), box.center().y(), painter.fontMetrics().height()
    draw_text(
        painter, QRectF(box.left(), middle - height + 3, box.width(), height), _heard(play), c.muted
    )
    bar = QRectF(box.left(), middle + 7, box.width() - 16, 4)
    draw_box(painter, bar, faded(c.text, 0.1))
    bar.setWidth(bar.width() * min(play.fraction, 1))
    draw_box(painter, bar, c.channel(play.colour))
