"""What the menus and dropped files can ask for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint
from PySide6.QtWidgets import QWidget

from rlradio import __version__
from rlradio.gui import channels, transfers
from rlradio.gui.buttons import Menu
from rlradio.gui.catalogue import Entry
from rlradio.gui.forms import Form, pick_file, pick_folder
from rlradio.gui.joining import join_study
from rlradio.gui.keys import show_keys
from rlradio.gui.labels import Text
from rlradio.gui.link import Link

MOST_DROPPED = 20


class Commands:
    def __init__(self, window: QWidget, link: Link) -> None:
        self._window, self._link = window, link

    def add_channel(self) -> None:
        if not self._link.status.rules.blind:
            channels.add_channel(self._window, self._link)

    def add_folder(self) -> None:
        pick_folder(self._window, "Add a music folder", partial(channels.add_folder, self._link))

    def show_options(self, beside: QWidget, entry: Entry, place: QPoint) -> None:
        Menu.show_at(beside, place, partial(channels.offer_options, beside, self._link, entry))

    def import_list(self) -> None:
        kinds = "Station lists (*.m3u *.m3u8 *.pls *.xspf *.asx *.opml *.csv *.json *.xml)"
        use = partial(transfers.import_list, self._window, self._link)
        pick_file(self._window, "Import a station list", kinds, use)

    def export_list(self) -> None:
        transfers.export_list(self._window, self._link)

    def import_history(self) -> None:
        kinds = "Spotify or ListenBrainz exports (*.zip *.json *.jsonl)"
        use = partial(transfers.import_history, self._link)
        pick_file(self._window, "Learn from another player’s history", kinds, use)

    def export_log(self) -> None:
        transfers.export_log(self._window, self._link)

    def join_study(self) -> None:
        use = partial(join_study, self._window, self._link)
        pick_file(self._window, "Join a study", "Study protocols (*.toml)", use)

    def offer_all(self, open_tab: Callable[[str], object], menu: Menu) -> None:
        link = self._link
        if not link.status.rules.blind:
            menu.item("Add a channel…", self.add_channel)
            menu.item("Add a music folder…", self.add_folder)
            menu.item("Import a station list…", self.import_list)
            menu.item("Export my stations…", self.export_list)
            menu.addSeparator()
            own = not link.status.guest
            menu.item("Learn from Spotify or ListenBrainz…", self.import_history, enabled=own)
            menu.item("Export the listening log…", self.export_log)
            menu.item("Join a study…", self.join_study)
            menu.addSeparator()
        menu.item("Settings", partial(open_tab, "Settings"))
        menu.item("Keyboard shortcuts", partial(show_keys, self._window, link))
        menu.item("About RLradio", self._about)
        menu.addSeparator()
        menu.item("Quit", link.program.quit)

    def dropped(self, data: QMimeData) -> list[Path | str]:
        """The files, folders and addresses in a drag."""
        if self._link.status.rules.blind:
            return []
        if data.hasUrls():
            urls = data.urls()[:MOST_DROPPED]
            return [Path(u.toLocalFile()) if u.isLocalFile() else u.toString() for u in urls]
        text = data.text().strip()
        return [text] if text.lower().startswith(("http://", "https://")) else []

    def take(self, source: Path | str) -> None:
        window, link = self._window, self._link
        if isinstance(source, str):
            channels.add_channel(window, link, source)
        elif source.suffix.lower() == ".toml":
            join_study(window, link, source)
        elif source.suffix.lower() == ".zip":
            transfers.import_history(link, source)
        else:
            link.write(
                source.is_dir,
                lambda is_folder: (
                    channels.add_folder(link, source)
                    if is_folder
                    else transfers.import_list(window, link, source)
                ),
            )

    def _about(self) -> None:
        about = (
            "A radio with a Next button, which learns from your skips what to play. "
            "Nothing about your listening leaves this computer."
        )
        places = f"Your data is in {self._link.program.own.data}."
        parts = Text(about, wrap=True), Text(places, "muted", wrap=True)
        Form(self._window, self._link, f"RLradio {__version__}", *parts)
