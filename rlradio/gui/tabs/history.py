"""The History tab. It reads a page at a time, so its cost does not grow with the log."""

from datetime import UTC, datetime
from functools import partial

from PySide6.QtCore import QModelIndex, QPointF, QRectF, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QPainter

from rlradio.gui.buttons import Button, Look, Menu, icon_button
from rlradio.gui.commands import Commands
from rlradio.gui.drawing import draw_box, draw_dot, draw_icon, draw_text
from rlradio.gui.forms import field
from rlradio.gui.labels import STRETCH, column, row
from rlradio.gui.link import Latest, Link
from rlradio.gui.marks import Marks
from rlradio.gui.tabs.marked import show_marks
from rlradio.gui.tabs.page import Blank, Page
from rlradio.gui.tabs.table import Column, Table
from rlradio.gui.theme import colours, faded
from rlradio.gui.words import one_line, percent, shortened
from rlradio.model import EndReason, Mark, MarkKind
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.store.history import PastRow
from rlradio.words import track_name

PAGE = 100
TYPING_MS = 200
ENDINGS: dict[str, str] = {
    EndReason.SKIPPED: "skipped",
    EndReason.UNDONE: "skip undone",
    EndReason.BANNED: "banned",
    EndReason.NOT_MUSIC: "not music",
    EndReason.STALLED: "stalled",
    EndReason.ERROR: "failed",
}


class HistoryPage(Page):
    def __init__(self, link: Link, commands: Commands) -> None:
        super().__init__(link)
        self._commands, self._marks, self._latest = commands, Marks(link), Latest(link)
        self._view: object = None
        """Whose rows are shown, and for which search."""
        self._search, self._has_more = "", False
        self._drawn: object = None
        self.search_field = self._field = field("Search the history", "Search")
        self._field.setClearButtonEnabled(True)
        self._field.setMaximumWidth(240)
        typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        typing.timeout.connect(self._take_search)
        self._field.textChanged.connect(lambda: typing.start())
        columns: list[Column[PastRow]] = [
            Column("When", _when, 16),
            Column("Channel", lambda play: play.channel, 18, _paint_channel),
            Column("Track", _name, 0, self._paint_track),
            Column("Heard", _heard, 27, _paint_heard),
        ]
        self.table, self._blank = Table("History", columns, self._offer), Blank()
        self.table.chosen.connect(self._show_tools)
        self.table.activated.connect(self._replay)
        self.table.clicked.connect(self._replay_if_on_icon)
        self.table.copy_wanted.connect(self._copy)
        self.table.verticalScrollBar().valueChanged.connect(self._read_on)
        self._again = Button("Replay", self._replay, "play", Look.QUIET)
        self._like = Button("Like", self._toggle_like, "like", Look.QUIET)
        self._ban = Button("Ban", None, "ban", Look.QUIET).opens(self._offer_bans)
        self._copying = Button("Copy", self._copy, "copy", Look.QUIET)
        more = icon_button("More about the history", "more").opens(self._offer_more)
        buttons = self._again, self._like, self._ban, self._copying
        tools = row(STRETCH, self._field, 8, *buttons, more, gap=0)
        tools.setStretch(1, 9)
        self.tools.setLayout(tools)
        self.setLayout(column(self.table, self._blank))
        self._blank.hide()

    def refresh(self) -> None:
        link, status = self.link, self.link.status
        view = link.program.store, status.listener.id, status.guest, self._search
        self._latest.want((view, link.log_key), self._reader(None), partial(self._take, view))
        if (drawn := (status.marks, status.replayable, status.rules)) != self._drawn:
            self._drawn = drawn
            self.table.viewport().update()
            self._show_tools()

    def _reader(self, before: int | None) -> "partial[list[PastRow]]":
        status = self.link.status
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
            self._blank.hide()
        elif self.link.status.guest:
            self._blank.say("A guest is listening", "Nothing is recorded, and nothing is learned.")
        elif self._search.strip():
            self._blank.say("Nothing matches", "The search looks at artists, titles and channels.")
        else:
            self._blank.say("Nothing played yet", "Each track appears here when it ends.")

    def _read_on(self, position: int) -> None:
        model, bar, view = self.table.content, self.table.verticalScrollBar(), self._view
        if not (self._has_more and model.rows and position >= bar.maximum() - 2 * bar.pageStep()):
            return
        self._has_more, last = False, model.rows[-1].number

        def arrived(older: list[PastRow]) -> None:
            if view == self._view and model.rows and model.rows[-1].number == last:
                model.insert(len(model.rows), older)
                self._has_more = len(older) == PAGE

        self.link.read(self._reader(last), arrived)

    def _show_tools(self) -> None:
        play, status = self.table.selected, self.link.status
        self._again.setVisible(status.rules.track_choice)
        self._again.setEnabled(bool(play and play.track_id in status.replayable))
        self._like.setEnabled(bool(play and play.title))
        self._like.rename(
            *(("Unlike", "liked") if play and self._liked(play) else ("Like", "like"))
        )
        self._ban.setVisible(status.rules.bans)
        for button in (self._ban, self._copying):
            button.setEnabled(bool(play and (play.artist or play.title)))

    def _liked(self, play: PastRow) -> bool:
        return self._marks.has(Mark(MarkKind.LIKE, play.artist, play.title))

    def _offer(self, menu: Menu) -> None:
        for button in (self._again, self._like, self._copying):
            if not button.isHidden():
                menu.item(button.accessibleName(), button.click, enabled=button.isEnabled())
        if self.link.status.rules.bans:
            menu.addSeparator()
            self._offer_bans(menu)

    def _offer_bans(self, menu: Menu) -> None:
        if play := self.table.selected:
            self._marks.offer_bans(play.artist, play.title, menu)

    def _offer_more(self, menu: Menu) -> None:
        menu.item("Likes and bans…", partial(show_marks, self, self.link))
        if not self.link.status.rules.blind:  # An export names the agent.
            menu.item("Export the listening log…", self._commands.export_log)

    def _replay(self) -> None:
        play, status = self.table.selected, self.link.status
        playing = status.playing.track_id if status.playing else ""
        if play and status.rules.track_choice and play.track_id != playing:
            self.link.send(cmd.Replay(play.track_id))

    def _replay_if_on_icon(self, index: QModelIndex) -> None:
        pointer = self.table.viewport().mapFromGlobal(QCursor.pos())
        on_icon = index.column() == 2 and self.table.visualRect(index).right() - pointer.x() < 28
        if on_icon and self._again.isEnabled():
            self._replay()

    def _toggle_like(self) -> None:
        if play := self.table.selected:
            self._marks.toggle_like(play.artist, play.title)

    def _copy(self) -> None:
        if (play := self.table.selected) and (name := track_name(play.artist, play.title)):
            QGuiApplication.clipboard().setText(name)
            self.link.say(f"Copied: {shortened(name, 80)}")

    def _paint_track(self, painter: QPainter, box: QRectF, play: PastRow) -> None:
        c, banned = colours(), self._marks.bans(play.artist, play.title)
        for icon, shown, ink in (
            ("play", play.track_id in self.link.status.replayable, QColor(c.muted)),
            ("liked", self._liked(play), c.channel(play.colour)),
            ("ban", banned, QColor(c.trouble)),
        ):
            if shown:
                draw_icon(painter, icon, QPointF(box.right() - 7, box.center().y()), 14, ink)
                box.adjust(0, 0, -20, 0)
        title = one_line(play.title) or "Untitled"
        draw_text(painter, box, title, c.text if play.title and not banned else c.muted)
        box.adjust(painter.fontMetrics().horizontalAdvance(title) + 10, 0, 0, 0)
        if box.width() > 24:
            draw_text(painter, box, one_line(play.artist), c.muted)


def _page(listener: str | None, search: str, before: int | None, store: Store) -> list[PastRow]:
    return (
        store.history.page(listener, search=search, before=before, limit=PAGE) if listener else []
    )


def _when(play: PastRow) -> str:
    then, now = (
        datetime.fromtimestamp(play.started_at, UTC).astimezone(),
        datetime.now().astimezone(),
    )
    days = (now.date() - then.date()).days
    if days in (0, 1):
        return f"{'Yesterday' if days else 'Today'} {then:%H:%M}"
    return f"{then.day} {then:%b} {then:%H:%M}" if 0 < days < 300 else f"{then:%Y-%m-%d %H:%M}"


def _name(play: PastRow) -> str:
    return track_name(play.artist, play.title) or "Untitled"


def _heard(play: PastRow) -> str:
    return f"{percent(play.fraction)} {ENDINGS.get(play.end_reason, '')}".strip()


def _paint_channel(painter: QPainter, box: QRectF, play: PastRow) -> None:
    draw_dot(painter, box.left() + 4, box.center().y(), 4, colours().channel(play.colour))
    draw_text(painter, box.adjusted(16, 0, 0, 0), one_line(play.channel), colours().text)


def _paint_heard(painter: QPainter, box: QRectF, play: PastRow) -> None:
    c, bar = colours(), QRectF(box.left(), box.center().y() - 2.5, 72, 5)
    draw_box(painter, bar, faded(c.text, 0.1))
    bar.setWidth(bar.width() * min(play.fraction, 1))
    draw_box(painter, bar, c.channel(play.colour))
    draw_text(painter, box.adjusted(82, 0, 0, 0), _heard(play), c.muted)
