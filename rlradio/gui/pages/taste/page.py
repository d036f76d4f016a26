"""The Taste page: what was learned, in words and then in charts, and ways to use or forget it."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.channels import forget
from rlradio.gui.dialogs.mixes import same_mix, use_mix
from rlradio.gui.dialogs.transfers import choose_history
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.pages.taste.charts import ChannelsChart, WeeksChart
from rlradio.gui.pages.taste.figures import WEEKS, TasteFigures, channel_tastes, taste_figures
from rlradio.gui.pages.taste.lists import ArtistLists, StationList
from rlradio.gui.pages.taste.summary import summarise
from rlradio.gui.state.channel_index import RECENT_WEEKS, ChannelIndex, totals
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, Menu
from rlradio.gui.widgets.labels import Label, heading
from rlradio.gui.widgets.layouts import STRETCH, column, framed, row, scrolling
from rlradio.learning.agent import Appeal, ArtistAppeal
from rlradio.model import shares
from rlradio.radio import commands as cmd
from rlradio.store import Store

LEAST_SHARE = 0.01
"""Matching turns no channel off: only the listener does that."""
NOTHING = TasteFigures({}, {}, ())
ABOUT_CHANNELS = (
    "The band is how unsure the radio still is. "
    f"The bar is the last {RECENT_WEEKS} weeks, and the upright mark is your slider."
)


class TastePage(Page):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__(client)
        self._index, self._latest = index, LatestRead(client)
        self._figures: TasteFigures | None = None
        self._appeal: Mapping[str, Appeal] = {}
        self._drawn_for: Mapping[str, float] = {}
        self.summary = Label(face=font(1.2), wrap=True)
        self.channels, self.weeks = ChannelsChart("Your channels"), WeeksChart("Week by week")
        self._channels = _section(self.channels, ABOUT_CHANNELS)
        self._weeks = _section(self.weeks, "How much of a song you heard, on average.")
        note = framed(column(self.summary, margins=(18, 14, 18, 14)), "note")
        self.artists, self.stations = ArtistLists(), StationList(client, index)
        self._artists = _section(
            self.artists, "Those furthest from your average, here and in imported history."
        )
        about = (
            "A genre keeps those that send whole songs which you hear out, and replaces the rest."
        )
        self._stations = _section(self.stations, about, *self.stations.tools)
        sections = note, self._channels, self._artists, self._stations, self._weeks
        self._artists.hide()
        self._stations.hide()
        self._sheet = scrolling(column(*sections, STRETCH, gap=20, margins=(8, 0, 8, 8)))
        self.stations.table.chosen.connect(self._scroll_to_station)
        self._sheet.setAccessibleName("What was learned")
        self._sheet.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        learn = partial(choose_history, self, client)
        self._teach = Button("Learn from another player…", learn, "import")
        self._empty = EmptyState("taste", self._teach)
        self._match = Button("Move the sliders to match", self._move_sliders, "mix")
        self._forget = Button("Forget…", look=Look.QUIET).opens(self._offer_forgetting)
        self.arrange("Taste", [self._match, self._forget], self._sheet, self._empty)
        self._sheet.hide()
        self._match.setEnabled(False)
        index.changed.connect(self._draw)

    def refresh(self) -> None:
        status = self.client.status

        def read(store: Store) -> TasteFigures:
            today = datetime.now().astimezone().date()
            return (
                NOTHING
                if status.guest
                else taste_figures(totals(store, status.listener.id, WEEKS), today)
            )

        self._latest.want((self.client.log_key, status.agent), read, self._take_figures)
        if status.sliders != self._drawn_for:
            self._draw()

    def _take_figures(self, figures: TasteFigures) -> None:
        def arrived(appeal: Mapping[str, Appeal]) -> None:
            self._figures, self._appeal = figures, appeal
            self._draw()

        # They are answered in this order, so the last finds the others in place.
        self.client.send(cmd.GetArtists(), self._take_artists)
        self.client.send(cmd.GetStations(), self.stations.show_reports)
        self.client.send(cmd.GetAppeal(), arrived)

    def _take_artists(self, artists: Mapping[str, ArtistAppeal]) -> None:
        self.artists.show_artists(artists.values())

    def _draw(self) -> None:
        status, figures = self.client.status, self._figures
        if figures is None:
            return
        sliders = self._drawn_for = status.sliders
        rows = channel_tastes(figures, self._appeal, sliders, self._index.entries)
        self.summary.setText(summarise(rows, figures.weeks, self.artists.liked.content.rows))
        self.channels.show_rows(rows)
        self.weeks.show_weeks(figures.weeks)
        played = any(week.plays for week in figures.weeks)
        self._channels.setVisible(played)
        self._weeks.setVisible(played)
        self._artists.setVisible(not self.artists.is_empty)
        self._stations.setVisible(bool(self.stations.table.content.rows))
        learned = not status.guest and (played or not self.artists.is_empty)
        self._sheet.setVisible(learned)
        self._match.setEnabled(bool(self._matching()) and not same_mix(self._matching(), sliders))
        self._forget.setEnabled(not status.guest)
        self._teach.setVisible(not status.guest)
        if learned:
            self._empty.hide()
        elif status.guest:
            self._empty.show_guest()
        else:
            self._empty.show_text(
                "Your taste will show here", "Skip some songs, and hear others out."
            )

    def _scroll_to_station(self) -> None:
        """The table does not scroll by itself, so the page follows its keyboard."""
        table = self.stations.table
        if table.hasFocus() and (sheet := self._sheet.widget()):
            place = table.viewport().mapTo(sheet, table.visualRect(table.currentIndex()).center())
            self._sheet.ensureVisible(0, place.y())

    def _matching(self) -> dict[str, float]:
        played, sliders = (self._figures or NOTHING).played, self.client.status.sliders
        if played.keys().isdisjoint(sliders):
            return {}
        return shares({each: max(played.get(each, 0), LEAST_SHARE) for each in sliders})

    def _move_sliders(self) -> None:
        use_mix(self.client, self._matching(), "The sliders now match what really played.")

    def _offer_forgetting(self, menu: Menu) -> None:
        menu.item("Everything…", partial(forget, self, self.client, None))
        menu.addSeparator()
        for taste in self.channels.rows:
            menu.item(taste.channel.name, partial(forget, self, self.client, taste.channel))


def _section(content: QWidget, about: str, *tools: QWidget) -> QWidget:
    title = row(heading(content.accessibleName()), STRETCH, *tools, gap=2)
    return framed(column(title, Label(about, "muted", font(0.92), wrap=True), 4, content, gap=2))
