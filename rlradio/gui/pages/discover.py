"""The Discover page: search the directory, hear a station, and keep it or its genre."""

from __future__ import annotations

from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QBoxLayout

from rlradio.gui.dialogs.channels import add_genre, add_stations
from rlradio.gui.dialogs.form import Form, ask_name
from rlradio.gui.dialogs.transfers import choose_list, export_list
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Button, Look, Menu
from rlradio.gui.widgets.inputs import field
from rlradio.gui.widgets.labels import ElidedLabel
from rlradio.gui.widgets.layouts import column, framed, row
from rlradio.gui.widgets.table import Column, Table
from rlradio.gui.words import shortened
from rlradio.model import LIKED_CHANNEL, Station
from rlradio.radio import commands as cmd
from rlradio.sources.genres import GENRES, known_genre
from rlradio.words import counted

if TYPE_CHECKING:
    from rlradio.sources.directory import Directory, Listing

RESULTS, IN_MENU, SUGGESTED = 100, 20, 16
PRIVACY = "Searches go to Radio Browser, an open directory. It is not told what you play."


class DiscoverPage(Page):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__(client)
        self._index = index
        self._searches, self._words = 0, ""
        self._field = self.search_field = field(
            "Search for stations", "A genre, a station or a town"
        )
        self._country = field("Country", "Country")
        self._country.setMaximumWidth(160)
        self._field.setClearButtonEnabled(True)
        self._field.setMaxLength(200)
        self._field.textChanged.connect(self._show_start_if_empty)
        for each in (self._field, self._country):
            each.returnPressed.connect(self._search)
        asking = row(self._field, self._country, Button("Search", self._search, "search"))
        self._results = framed(self._make_results())
        self._suggested = [
            Button(genre.name, partial(self.search, genre.name)) for genre in GENRES[:SUGGESTED]
        ]
        self._retry = Button("Add it as a genre anyway", self._add_genre, "add")
        self._empty = EmptyState("discover", *self._suggested, self._retry)
        tools = [
            Button("Import a list…", partial(choose_list, self, client), "import", Look.QUIET),
            Button("Export…", partial(export_list, self, client), "export", Look.QUIET),
        ]
        self.arrange("Discover", tools, self._results, self._empty, above=[asking])
        self._show_start_if_empty()

    def _make_results(self) -> QBoxLayout:
        columns: list[Column[Listing]] = [
            Column(
                "Station",
                lambda f: f.station.name,
                strong=True,
                below=lambda f: ", ".join(f.tags[:6]),
            ),
            Column("From", lambda found: found.country, 28, below=lambda found: found.region),
            Column("Quality", lambda found: f"{found.codec} {found.bitrate or ''}".strip(), 10),
        ]
        self.table = Table("Stations found", columns, self._offer)
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self.table.setToolTip("Ctrl or Shift selects several")
        self.table.activated.connect(self._preview)
        self.table.copy_wanted.connect(self._copy)
        self.table.chosen.connect(self._show_tools)
        self._genre_words = ElidedLabel()
        genre = Button("Add the genre", self._add_genre, "add", Look.PRIMARY)
        self._genre = framed(row(self._genre_words, genre, margins=(14, 6, 6, 6)), "note")
        self._count = ElidedLabel("muted")
        self._hear = Button("Preview", self._preview, "live")
        self._add_to = Button("Add to…").opens(self._offer_channels)
        self._add = Button("Add as a channel", self._add_selected, "add", Look.PRIMARY)
        tools = row(8, self._count, self._hear, self._add_to, self._add)
        return column(self._genre, self.table, tools, gap=6)

    def search(self, words: str) -> None:
        self._field.setText(words)
        self._search()

    def _search(self) -> None:
        server = self.client.status.settings.directory_server
        words, country = self._field.text().strip(), self._country.text().strip()
        number = self._searches = self._searches + 1
        self._words = words

        def answered(found: list[Listing]) -> None:
            if number == self._searches:
                self._show_results(found)

        def failed(reason: str) -> None:
            if number == self._searches:
                detail = f"{reason} Your own channels play on."
                self._show_message("The directory cannot be reached", detail)
                self._retry.setVisible(bool(words))

        self._show_message("Searching…")
        self.client.fetch(
            lambda: _directory(server).find(words, country, RESULTS), answered, failed
        )

    def _show_start_if_empty(self) -> None:
        if not self._field.text():
            self._searches += 1
            self._show_message("Find your next station", PRIVACY)

    def _show_message(self, title: str, detail: str = "") -> None:
        self._results.hide()
        self._retry.hide()
        for button in self._suggested:
            button.setVisible(not self._field.text())
        self._empty.show_text(title, detail)

    def _show_results(self, found: list[Listing]) -> None:
        if not found:
            self._show_message("No station matches", "Try fewer words, or a broader genre.")
            return
        genre, words = known_genre(self._words), self._words.casefold()
        name = genre.name if genre else shortened(self._words, 30)
        self._genre_words.show_text(f"Or let the radio find the best {name} stations by itself.")
        self._genre.setVisible(bool(genre) or any(words in each.tags for each in found))
        self.table.content.replace(found)
        self.table.selectRow(0)
        self.table.scrollToTop()
        self._empty.hide()
        self._results.show()

    def _show_tools(self) -> None:
        chosen, found = len(self.table.all_selected), len(self.table.content.rows)
        self._count.show_text(
            f"{chosen} of {found} selected" if chosen > 1 else f"{counted(found, 'station')} found"
        )
        self._add.rename("Add as one channel…" if chosen > 1 else "Add as a channel")
        self._hear.setEnabled(chosen == 1)
        for button in (self._add, self._add_to):
            button.setEnabled(chosen > 0)

    def _selected(self) -> list[Station]:
        return [found.station for found in self.table.all_selected]

    def _offer(self, menu: Menu) -> None:
        menu.item("Preview", self._preview)
        menu.item(self._add.accessibleName(), self._add_selected)
        self._offer_channels(menu.submenu("Add to"))
        menu.item("Copy the address", self._copy)

    def _offer_channels(self, menu: Menu) -> None:
        entries, sliders, stations = (
            self._index.entries,
            self.client.status.sliders,
            self._selected(),
        )
        first = dict.fromkeys([*sliders, *islice(entries, IN_MENU)])
        first.pop(LIKED_CHANNEL, None)
        for entry in [entries[each] for each in first if each in entries][:IN_MENU]:
            menu.item(entry.name, partial(self._add_stations, entry.name, stations))
        menu.addSeparator()
        menu.item("Another channel, by name…", self._ask_name)
        if len(stations) > 1:
            menu.item("A channel for each", partial(self._add_each, stations))

    def _ask_name(self, usual: str = "") -> None:
        stations = self._selected()

        def use(name: str, form: Form) -> None:
            self.client.change(partial(add_stations, name, stations), form.finish, form.refuse)

        ask_name(self, self.client, "Add to a channel", "An existing or a new name", use, usual)

    def _add_selected(self) -> None:
        if len(stations := self._selected()) > 1:
            self._ask_name(self._words[:1].upper() + self._words[1:])
        elif stations:
            self._add_stations("", stations)

    def _add_stations(self, name: str, stations: list[Station]) -> None:
        self.client.change(partial(add_stations, name, stations), self.client.tell)

    def _add_each(self, stations: list[Station]) -> None:
        self.client.change(lambda store: store.channels.import_stations(stations), self.client.tell)

    def _add_genre(self) -> None:
        self.client.change(partial(add_genre, self._words), self.client.tell)

    def _preview(self) -> None:
        if found := self.table.selected:
            self.client.send(cmd.Tune(found.station))

    def _copy(self) -> None:
        if stations := self._selected():
            QGuiApplication.clipboard().setText("\n".join(each.mirrors[0] for each in stations))
            self.client.tell(
                "Copied the address." if len(stations) == 1 else "Copied the addresses."
            )


@cache
def _directory(server: str) -> Directory:
    """Kept, since it remembers which of its servers answers."""
    from rlradio.sources.directory import Directory

    return Directory(server)
