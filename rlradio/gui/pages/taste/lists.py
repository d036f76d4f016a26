"""The Taste page's lists: the artists that stand out, and how each station is doing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from heapq import nlargest, nsmallest
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Button, Look, Menu
from rlradio.gui.widgets.layouts import STRETCH, column, row
from rlradio.gui.widgets.table import Column, Table
from rlradio.gui.words import percent, shortened
from rlradio.learning.agent import ArtistAppeal
from rlradio.model import Standing
from rlradio.words import counted

if TYPE_CHECKING:
    from rlradio.shelf.stations.judge import StationReport

MOST_ARTISTS, MOST_STATIONS = 6, 40
LEAST_LIFT = 0.03
"""An artist nearer than this to the listener's average does not stand out."""


class ArtistLists(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.liked, self.skipped = _artist_table("You stay with"), _artist_table("You skip")
        self.setAccessibleName("Artists")
        lists = row(column(self.liked, STRETCH), column(self.skipped, STRETCH), gap=24)
        self.setLayout(lists)

    def show_artists(self, artists: Iterable[ArtistAppeal]) -> None:
        known = list(artists)
        best = nlargest(MOST_ARTISTS, known, key=lambda artist: artist.lift)
        worst = nsmallest(MOST_ARTISTS, known, key=lambda artist: artist.lift)
        self.liked.show_all([artist for artist in best if artist.lift >= LEAST_LIFT])
        self.skipped.show_all([artist for artist in worst if artist.lift <= -LEAST_LIFT])

    @property
    def is_empty(self) -> bool:
        return not (self.liked.content.rows or self.skipped.content.rows)


def _artist_table(title: str) -> Table:
    columns: list[Column[ArtistAppeal]] = [
        Column(title, lambda artist: artist.name, strong=True),
        Column("Heard", lambda a: f"{percent(a.heard)} of {counted(a.plays, 'song')}", 19),
    ]
    return Table(title, columns)


class StationList(QWidget):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__()
        self._client, self._index = client, index
        columns: list[Column[StationReport]] = [
            Column("Station", lambda each: each.station.name, strong=True, below=self._channel),
            Column("How it is doing", lambda each: each.verdict, strong=True, below=_figures),
            Column("Heard", lambda each: percent(each.appeal.mean) if each.appeal else "–", 7),
        ]
        self.table = Table("Stations", columns, self._offer)
        self.table.chosen.connect(self._show_tools)
        self._pin = Button("Always keep", self._toggle_pin, "check", Look.QUIET)
        self._refuse = Button("Never use", self._refuse_selected, "ban", Look.QUIET)
        self.tools = self._pin, self._refuse
        self.setAccessibleName("Stations")
        self.setLayout(column(self.table))

    def show_reports(self, reports: Sequence[StationReport]) -> None:
        before, shown = self.table.selected, reports[:MOST_STATIONS]
        self.table.show_all(shown)
        for number, report in enumerate(shown):
            if before and report.station.id == before.station.id:
                self.table.selectRow(number)

    def _channel(self, report: StationReport) -> str:
        entry = self._index.entries.get(report.channel)
        pinned = report.station.standing is Standing.PINNED
        return " · ".join(filter(None, (entry and entry.name, "always kept" * pinned)))

    def _show_tools(self) -> None:
        report = self.table.selected
        state = report and self._client.status.channels.get(report.channel)
        pinned = bool(report and report.station.standing is Standing.PINNED)
        self._pin.rename("Keep while good" if pinned else "Always keep")
        self._pin.setEnabled(bool(state and state.channel.tag))
        self._refuse.setEnabled(report is not None)

    def _offer(self, menu: Menu) -> None:
        for button in self.tools:
            menu.item(button.accessibleName(), button.click, enabled=button.isEnabled())

    def _toggle_pin(self) -> None:
        station = self.table.selected.station
        other = Standing.AUTOMATIC if station.standing is Standing.PINNED else Standing.PINNED
        self._set_standing(station.id, other)

    def _refuse_selected(self) -> None:
        station = self.table.selected.station
        self._set_standing(station.id, Standing.REFUSED)
        undo = partial(self._set_standing, station.id, station.standing)
        self._client.tell(f"{shortened(station.name)} will not be used.", undo)

    def _set_standing(self, station: int, standing: Standing) -> None:
        self._client.change(lambda store: store.channels.set_standing(station, standing))


def _figures(report: StationReport) -> str:
    if report.songs_an_hour is None:
        return ""
    return f"{report.songs_an_hour:.0f} songs an hour, {percent(report.junk)} ads and talk"
