"""A channel's name and stations: their health, mirrors and the encoding of their titles."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from rlradio.errors import RadioError
from rlradio.gui.dialogs.form import Form, pick_folder
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, Switch, icon_button
from rlradio.gui.widgets.inputs import field, labelled, text_box
from rlradio.gui.widgets.labels import ElidedLabel, Label
from rlradio.gui.widgets.layouts import STRETCH, column, row, scrolling
from rlradio.gui.words import shortened
from rlradio.model import Channel, Station
from rlradio.radio import commands as cmd
from rlradio.store import Store

TALK = "A talk channel: keep speech"
MOST_STATIONS = 25
"""Any more stay as they are, and can be changed by command."""
ENCODINGS = {
    "": "Guess the titles’ encoding",
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "iso8859-2": "Central European (8859-2)",
    "cp1251": "Cyrillic (1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp874": "Thai (874)",
    "shift_jis": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
    "euc_kr": "Korean (EUC-KR)",
}


class StationEditor(QFrame):
    def __init__(self, client: RadioClient, channel: str, station: Station) -> None:
        from rlradio.sources.http import without_password

        super().__init__()
        self._client, self._channel, self.station = client, channel, station
        # Passwords are not shown, and an address that is left alone keeps its own.
        self._addresses = {without_password(mirror): mirror for mirror in station.mirrors}
        name, self._health = ElidedLabel(face=font(bold=True)), ElidedLabel("muted", font(0.9))
        name.show_text(station.name)
        label = shortened(station.name)
        self.mirrors = text_box(
            f"Addresses of {label}, one a line",
            "\n".join(self._addresses),
            lines=1 if station.is_folder else 2,
        )
        self.mirrors.setReadOnly(station.is_folder)
        self.encoding = QComboBox()
        self.encoding.setAccessibleName(f"Encoding of the titles of {label}")
        own = station.encoding or ""
        for code, words in ({own: own} | ENCODINGS if own not in ENCODINGS else ENCODINGS).items():
            self.encoding.addItem(words, code)
        self.encoding.setCurrentIndex(self.encoding.findData(own))
        tune = partial(client.send, cmd.Tune(station, channel))
        live = Button("Listen live", tune, "live", Look.QUIET)
        drop = icon_button(f"Take out {label}", "close", self.hide)
        head = row(name, self.encoding, live, drop, gap=4)
        self.setLayout(column(head, self.mirrors, self._health, gap=3))
        if station.is_folder:
            self.encoding.hide()
            live.hide()
        client.changed.connect(self._follow)
        self._follow()

    def edited(self) -> Station | None:
        """None if it was taken out."""
        typed = filter(None, map(str.strip, self.mirrors.toPlainText().splitlines()))
        mirrors = tuple(self._addresses.get(address, address) for address in typed)
        if self.isHidden() or not mirrors:
            return None
        return replace(self.station, mirrors=mirrors, encoding=self.encoding.currentData() or None)

    def _follow(self) -> None:
        state = self._client.status.channels.get(self._channel)
        idle = "Not connected, since the slider is at zero."
        self._health.show_text(state.stations.get(self.station.id, "") if state else idle)


def edit_channel(parent: QWidget, client: RadioClient, channel: str) -> None:
    def show(found: list[Channel]) -> None:
        for each in found:
            _show(parent, client, each)

    client.read(lambda store: store.channels.some([channel]), show)


def _show(parent: QWidget, client: RadioClient, channel: Channel) -> None:
    name, talk = field("Name", text=channel.name), Switch(TALK)
    talk.setChecked(channel.talk)
    editors = [StationEditor(client, channel.id, s) for s in channel.stations[:MOST_STATIONS]]
    listing = scrolling(column(*editors, STRETCH, gap=10, margins=(0, 0, 4, 0)))
    listing.setMinimumHeight(min(sum(each.sizeHint().height() + 10 for each in editors), 370))
    about = "A station’s further addresses, one a line, are mirrors: they are tried in turn."
    if (unlisted := len(channel.stations) - len(editors)) > 0:
        about += f" {unlisted:,} more stations are listed by: rlradio channels list"
    more = field("Add a stream, playlist or folder to it", "https://…")

    def browse() -> None:
        pick_folder(more, "Choose a music folder", lambda path: more.setText(str(path)))

    def submit(form: Form) -> None:
        wanted = replace(channel, name=name.text(), talk=talk.isChecked())
        edits = {each.station: each.edited() for each in editors}
        client.change(partial(_save, wanted, edits, more.text().strip()), form.finish, form.refuse)

    parts = (
        *(labelled(name, talk), listing, Label(about, "muted", wrap=True)),
        labelled(more, Button("Folder…", browse, "folder")),
    )
    Form(parent, client, channel.name, *parts, verb="Save", submit=submit, width=640)


def _save(wanted: Channel, edits: dict[Station, Station | None], more: str, store: Store) -> None:
    """All of it or none."""
    from rlradio.sources.given import station_at, stations_from

    added, channels = list(stations_from(more) if more else ()), store.channels
    with store.database.writing():
        if not channels.some([wanted.id]):
            raise RadioError("This channel has been removed meanwhile.")
        channels.rename(wanted.id, wanted.name)
        channels.set_talk(wanted.id, wanted.talk)
        for before, after in edits.items():
            if after is None:
                channels.remove_station(before.id)
                continue
            channels.set_encoding(before.id, after.encoding)
            if after.mirrors != before.mirrors:
                mirrors = dict.fromkeys(station_at(each).mirrors[0] for each in after.mirrors)
                channels.set_mirrors(before.id, tuple(mirrors))
        if added:
            channels.add(wanted.name, added)
