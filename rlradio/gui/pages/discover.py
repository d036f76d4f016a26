"""The Discover page: search the directory, hear a station, and keep it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from rlradio.gui.dialogs.channels import add_stations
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
from rlradio.model import Channel
from rlradio.radio import commands as cmd
from rlradio.words import counted

if TYPE_CHECKING:
    from rlradio.sources.directory import Directory, Listing

RESULTS = 100
IN_MENU = 20
GENRES = ("Jazz", "Soul", "Folk", "Reggae", "Hip hop", "Electronic", "Country", "Soundtrack")
PRIVACY = "Searches go to Radio Browser, an open directory. It is not told what you play."


class DiscoverPage(Page):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__(client)
        self._index = index
        self._asked = 0
        self._mending: Channel | None = None
        self._name, self._genre = field("Station name", "Station name"), field("Genre", "Genre")
        self._country, self.search_field = field("Country", "Country"), self._name
        for each in (self._name, self._genre, self._country):
            each.returnPressed.connect(self._search)
        asking = row(
            self._name, self._genre, self._country, Button("Search", self._search, "search")
        )
        for number, stretch in enumerate((2, 1, 1)):
            asking.setStretch(number, stretch)
        columns: list[Column[Listing]] = [
            Column(
                "Station",
                lambda f: f.station.name,
                strong=True,
                below=lambda f: ", ".join(f.tags[:6]),
            ),
            Column("Country", lambda found: found.country, 26),
            Column("Quality", lambda f: f"{f.codec} {f.bitrate or ''}".strip(), 10),
        ]
        self.table = Table("Stations found", columns, self._offer)
        self.table.activated.connect(self._preview)
        self.table.copy_wanted.connect(self._copy)
        self._said = ElidedLabel("muted")
        self._add = Button("Add as a channel", self._add_selected, "add", Look.PRIMARY)
        hear = Button("Preview", self._preview, "live")
        others = Button("Add to…").opens(self._offer_channels)
        self._results = framed(
            column(self.table, row(8, self._said, hear, others, self._add), gap=6)
        )
        self._empty = EmptyState(
            "discover", *(Button(genre, partial(self._browse, genre)) for genre in GENRES)
        )
        tools = [
            Button("Import a list…", partial(choose_list, self, client), "import", Look.QUIET),
            Button("Export…", partial(export_list, self, client), "export", Look.QUIET),
        ]
        self.arrange("Discover", tools, self._results, self._empty, above=[asking])
        self._say("Find your next station", PRIVACY)

    def find_replacement(self, channel: Channel) -> None:
        known = [mirror for station in channel.stations for mirror in station.mirrors]
        self._fill(channel.tag)
        self._ask(lambda directory: directory.replacements(channel.tag, known), channel)

    def _fill(self, genre: str) -> None:
        self._name.clear()
        self._country.clear()
        self._genre.setText(genre)

    def _browse(self, genre: str) -> None:
        self._fill(genre)
        self._search()

    def _search(self) -> None:
        name, genre, country = (e.text().strip() for e in (self._name, self._genre, self._country))

        def search(directory: Directory) -> list[Listing]:
            found = directory.search(name, genre, country, RESULTS)
            if name and not genre and not found:  # People type genres in the first field too.
                return directory.search("", name, country, RESULTS)
            return found

        self._ask(search, None)

    def _ask(self, question: Callable[[Directory], list[Listing]], mending: Channel | None) -> None:
        server = self.client.status.settings.directory_server
        asked = self._asked = self._asked + 1

        def answered(found: list[Listing]) -> None:
            if asked == self._asked:
                self._show(found, mending)

        def failed(reason: str) -> None:
            if asked == self._asked:
                self._say("The directory cannot be reached", f"{reason} Your own channels play on.")

        self._say("Searching…")
        self.client.fetch(lambda: question(_directory(server)), answered, failed)

    def _say(self, title: str, detail: str = "") -> None:
        self._results.hide()
        self._empty.show_text(title, detail)

    def _show(self, found: list[Listing], mending: Channel | None) -> None:
        if not found:
            self._say("No station matches", "Try fewer words, or a broader genre.")
            return
        self._mending, count = mending, counted(len(found), "station")
        name = shortened(mending.name, 20) if mending else ""
        self._add.rename(f"Add to {name}" if mending else "Add as a channel")
        self._said.show_text(
            f"{count} that could stand in for {name}" if mending else f"{count} found"
        )
        self.table.content.replace(found)
        self.table.selectRow(0)
        self._empty.hide()
        self._results.show()

    def _offer(self, menu: Menu) -> None:
        menu.item("Preview", self._preview)
        menu.item(self._add.accessibleName(), self._add_selected)
        self._offer_channels(menu.submenu("Add to"))
        menu.item("Copy the address", self._copy)

    def _offer_channels(self, menu: Menu) -> None:
        entries, sliders = self._index.entries, self.client.status.sliders
        first = dict.fromkeys([*sliders, *islice(entries, IN_MENU)])
        for entry in [entries[each] for each in first if each in entries][:IN_MENU]:
            menu.item(entry.name, partial(self._add_to, entry.name))
        menu.addSeparator()
        menu.item("Another channel, by name…", self._ask_channel)

    def _ask_channel(self) -> None:
        if found := self.table.selected:

            def use(name: str, form: Form) -> None:
                adding = partial(add_stations, name=name, stations=[found.station])
                self.client.change(adding, form.finish, form.refuse)

            ask_name(self, self.client, "Add to a channel", "An existing or a new name", use)

    def _add_selected(self) -> None:
        entry = self._mending and self._index.entries.get(self._mending.id)
        self._add_to(entry.name if entry else "")

    def _add_to(self, name: str) -> None:
        if found := self.table.selected:
            self.client.change(
                lambda store: add_stations(store, name, [found.station]), self.client.tell
            )

    def _preview(self) -> None:
        if found := self.table.selected:
            self.client.send(cmd.Tune(found.station))

    def _copy(self) -> None:
        if found := self.table.selected:
            QGuiApplication.clipboard().setText(found.station.mirrors[0])
            self.client.tell("Copied the station’s address.")


@cache
def _directory(server: str) -> Directory:
    """Kept, since it remembers which of its servers answers."""
    from rlradio.sources.directory import Directory

    return Directory(server)
