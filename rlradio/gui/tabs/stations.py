"""The Stations tab: search the directory, hear a station, and keep it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from rlradio.gui.buttons import Button, Look, Menu
from rlradio.gui.catalogue import Catalogue
from rlradio.gui.channels import add_stations
from rlradio.gui.commands import Commands
from rlradio.gui.forms import Form, ask_name, field
from rlradio.gui.labels import STRETCH, Line, column, holder, row
from rlradio.gui.link import Link
from rlradio.gui.tabs.page import Blank, Page
from rlradio.gui.tabs.table import Column, Table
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


class StationsPage(Page):
    def __init__(self, link: Link, catalogue: Catalogue, commands: Commands) -> None:
        super().__init__(link)
        self._catalogue = catalogue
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
            Column("Station", lambda found: found.station.name, strong=True),
            Column("Genres", lambda found: ", ".join(found.tags[:6])),
            Column("Country", lambda found: found.country, 26),
            Column("Quality", lambda f: f"{f.codec} {f.bitrate or ''}".strip(), 10),
        ]
        self.table = Table("Stations found", columns, self._offer)
        self.table.activated.connect(self._preview)
        self.table.copy_wanted.connect(self._copy)
        self._said = Line("muted")
        self._add = Button("Add as a channel", self._add_selected, "add", Look.PRIMARY)
        hear = Button("Preview", self._preview, "live")
        others = Button("Add to…").opens(self._offer_channels)
        self._results = holder(
            column(self.table, row(8, self._said, hear, others, self._add), gap=6)
        )
        self._blank = Blank(*(Button(genre, partial(self._browse, genre)) for genre in GENRES))
        self.tools.setLayout(
            row(
                STRETCH,
                Button("Import a list…", commands.import_list, "import", Look.QUIET),
                Button("Export…", commands.export_list, "export", Look.QUIET),
                gap=0,
            )
        )
        self.setLayout(column(asking, self._results, self._blank, gap=6, margins=(0, 2, 0, 2)))
        self._say("Find your next station", PRIVACY)

    def refresh(self) -> None:
        """Nothing here follows the radio."""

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
        server = self.link.status.settings.directory_server
        asked = self._asked = self._asked + 1

        def answered(found: list[Listing]) -> None:
            if asked == self._asked:
                self._show(found, mending)

        def failed(reason: str) -> None:
            if asked == self._asked:
                self._say("The directory cannot be reached", f"{reason} Your own channels play on.")

        self._say("Searching…")
        self.link.fetch(lambda: question(_directory(server)), answered, failed)

    def _say(self, title: str, detail: str = "") -> None:
        self._results.hide()
        self._blank.say(title, detail)

    def _show(self, found: list[Listing], mending: Channel | None) -> None:
        if not found:
            self._say("No station matches", "Try fewer words, or a broader genre.")
            return
        self._mending, count = mending, counted(len(found), "station")
        name = shortened(mending.name, 20) if mending else ""
        self._add.rename(f"Add to {name}" if mending else "Add as a channel")
        self._said.say(f"{count} that could stand in for {name}" if mending else f"{count} found")
        self.table.content.replace(found)
        self.table.selectRow(0)
        self._blank.hide()
        self._results.show()

    def _offer(self, menu: Menu) -> None:
        menu.item("Preview", self._preview)
        menu.item(self._add.accessibleName(), self._add_selected)
        self._offer_channels(menu.submenu("Add to"))
        menu.item("Copy the address", self._copy)

    def _offer_channels(self, menu: Menu) -> None:
        entries, sliders = self._catalogue.entries, self.link.status.sliders
        first = dict.fromkeys([*sliders, *islice(entries, IN_MENU)])
        for entry in [entries[each] for each in first if each in entries][:IN_MENU]:
            menu.item(entry.name, partial(self._add_to, entry.name))
        menu.addSeparator()
        menu.item("Another channel, by name…", self._ask_channel)

    def _ask_channel(self) -> None:
        if found := self.table.selected:

            def use(name: str, form: Form) -> None:
                adding = partial(add_stations, name=name, stations=[found.station])
                self.link.change(adding, form.finish, form.refuse)

            ask_name(self, self.link, "Add to a channel", "An existing or a new name", use)

    def _add_selected(self) -> None:
        entry = self._mending and self._catalogue.entries.get(self._mending.id)
        self._add_to(entry.name if entry else "")

    def _add_to(self, name: str) -> None:
        if found := self.table.selected:
            self.link.change(
                lambda store: add_stations(store, name, [found.station]), self.link.say
            )

    def _preview(self) -> None:
        if found := self.table.selected:
            self.link.send(cmd.Tune.to(found.station))

    def _copy(self) -> None:
        if found := self.table.selected:
            QGuiApplication.clipboard().setText(found.station.mirrors[0])
            self.link.say("Copied the station’s address.")


@cache
def _directory(server: str) -> Directory:
    """Kept, since it remembers which of its servers answers."""
    from rlradio.sources.directory import Directory

    return Directory(server)
