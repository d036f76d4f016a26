"""A channel's name, genre and stations: which are pinned or refused, and their addresses."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from rlradio.errors import RadioError
from rlradio.gui.dialogs.form import Form, pick_folder
from rlradio.gui.dialogs.songs import swap_names
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Switch, icon_button
from rlradio.gui.widgets.inputs import Choice, field, labelled, text_box
from rlradio.gui.widgets.labels import ElidedLabel, Label
from rlradio.gui.widgets.layouts import STRETCH, column, framed, row, scrolling
from rlradio.gui.words import shortened
from rlradio.model import Channel, Standing, Station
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
STANDINGS = {
    Standing.PINNED: "Always keep",
    Standing.AUTOMATIC: "Keep while good",
    Standing.REFUSED: "Never use",
}


class StationEditor(QFrame):
    """One station's line, which opens to show its addresses."""

    def __init__(self, client: RadioClient, channel: Channel, station: Station) -> None:
        super().__init__()
        self._client, self._channel, self.station = client, channel.id, station
        self.setObjectName("panel")
        name, self._health = ElidedLabel(face=font(bold=True)), ElidedLabel("muted", font(0.9))
        name.show_text(station.name)
        label = shortened(station.name)
        self._standing = Choice(f"Whether to keep {label}")
        dropped = (
            {Standing.DROPPED: "Dropped for now"} if station.standing is Standing.DROPPED else {}
        )
        self._standing.offer({each.value: words for each, words in (STANDINGS | dropped).items()})
        self._standing.show_value(station.standing.value)
        self._standing.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 22)
        tune = partial(client.send, cmd.Tune(station, channel.id))
        live = icon_button(f"Listen live to {label}", "live", tune)
        self._details = self._make_details(label)
        more = icon_button(f"Addresses of {label}", "more", self._toggle_details)
        drop = icon_button(f"Take out {label}", "close", self.hide)
        self._in_order = Switch("In order")
        self._in_order.setChecked(not station.shuffle)
        head = row(
            column(name, self._health, gap=0),
            self._in_order,
            self._standing,
            live,
            more,
            drop,
            gap=4,
        )
        head.setStretch(0, 1)
        self.setLayout(column(head, self._details, gap=6, margins=(12, 6, 6, 6)))
        self._details.hide()
        self._in_order.setVisible(station.is_folder)
        live.setVisible(not station.is_folder)
        # Only a genre drops stations, or finds them again.
        self._standing.setVisible(
            bool(channel.tag or station in channel.left_out) and not station.is_folder
        )
        drop.setVisible(station not in channel.left_out)
        client.follow(self._refresh)

    def _make_details(self, label: str) -> QWidget:
        from rlradio.sources.http import without_password

        station = self.station
        # Passwords are not shown, and an address that is left alone keeps its own.
        self._addresses = {without_password(mirror): mirror for mirror in station.mirrors}
        name = f"Addresses of {label}, one a line"
        self._mirrors = text_box(name, "\n".join(self._addresses), lines=2)
        self._mirrors.setReadOnly(station.is_folder)
        self._encoding = Choice(f"Encoding of the titles of {label}")
        self._encoding.offer(ENCODINGS)
        self._encoding.show_value(station.encoding or "")
        hint = Label(
            "Further addresses, one a line, are tried in turn.", "muted", font(0.9), wrap=True
        )
        swap = partial(swap_names, self._client, station.id)
        names = row(self._encoding, Button("Swap artist and title", swap))
        parts = () if station.is_folder else (hint, names)
        return framed(column(self._mirrors, *parts, gap=4, margins=(0, 0, 6, 4)))

    def edited(self) -> Station | None:
        """None if it was taken out."""
        typed = filter(None, map(str.strip, self._mirrors.toPlainText().splitlines()))
        mirrors = tuple(self._addresses.get(address, address) for address in typed)
        if self.isHidden() or not mirrors:
            return None
        return replace(
            self.station,
            mirrors=mirrors,
            encoding=self._encoding.currentData() or None,
            shuffle=not self._in_order.isChecked(),
            standing=Standing(self._standing.currentData()),
        )

    def _toggle_details(self) -> None:
        self._details.setVisible(self._details.isHidden())

    def _refresh(self) -> None:
        state = self._client.status.channels.get(self._channel)
        idle = "Not connected, since the slider is at zero."
        self._health.show_text(state.stations.get(self.station.id, "Not in use") if state else idle)


def edit_channel(parent: QWidget, client: RadioClient, channel: str) -> None:
    def show(found: list[Channel]) -> None:
        for each in found:
            _show(parent, client, each)

    client.read(lambda store: store.channels.some([channel]), show)


def _show(parent: QWidget, client: RadioClient, channel: Channel) -> None:
    name, talk = field("Name", text=channel.name), Switch(TALK)
    genre = field("Finds its own stations of the genre", "None", channel.tag)
    talk.setChecked(channel.talk)
    stations = (*channel.stations, *channel.left_out)
    editors = [StationEditor(client, channel, each) for each in stations[:MOST_STATIONS]]
    lines: list[QWidget] = [*editors]
    if (unlisted := len(stations) - len(editors)) > 0:
        lines.append(Label(f"And {unlisted:,} more. `rlradio channels list` shows all.", "muted"))
    listing = scrolling(column(*lines, STRETCH, gap=6, margins=(0, 0, 4, 0)))
    listing.setMinimumHeight(min(sum(each.sizeHint().height() + 6 for each in lines) + 120, 260))
    more = field("Add a stream, playlist or folder to it", "https://…")

    def browse() -> None:
        pick_folder(more, "Choose a music folder", lambda path: more.setText(str(path)))

    def submit(form: Form) -> None:
        wanted = replace(channel, name=name.text(), talk=talk.isChecked(), tag=genre.text().strip())
        edits = {each.station: each.edited() for each in editors}
        client.change(partial(_save, wanted, edits, more.text().strip()), form.finish, form.refuse)

    parts = (
        *(row(labelled(name), labelled(genre), gap=12), talk, listing),
        labelled(more, Button("Folder…", browse, "folder")),
    )
    Form(parent, client, channel.name, *parts, verb="Save", submit=submit, width=660)


def _save(wanted: Channel, edits: dict[Station, Station | None], more: str, store: Store) -> None:
    """All of it or none."""
    from rlradio.sources.given import stations_from

    added, channels = list(stations_from(more) if more else ()), store.channels
    with store.database.writing():
        if not (stored := channels.some([wanted.id])):
            raise RadioError("This channel has been removed meanwhile.")
        channels.rename(wanted.id, wanted.name)
        for before, after in edits.items():
            _save_station(before, after, store)
        if wanted.tag != stored[0].tag:
            if wanted.tag:
                channels.add_genre(wanted.tag, wanted.name)
            else:
                channels.clear_genre(channels.some([wanted.id])[0])
        if wanted.talk != stored[0].talk:
            channels.set_talk(wanted.id, wanted.talk)
        if added:
            channels.add(wanted.name, added)


def _save_station(before: Station, after: Station | None, store: Store) -> None:
    """Only what the listener changed, since the radio may have changed the rest meanwhile."""
    from rlradio.sources.given import station_at

    if after is None:
        store.channels.remove_station(before.id)
        return
    if after.encoding != before.encoding:
        store.channels.set_encoding(before.id, after.encoding)
    if after.mirrors != before.mirrors:
        mirrors = dict.fromkeys(station_at(each).mirrors[0] for each in after.mirrors)
        store.channels.set_mirrors(before.id, tuple(mirrors))
    if after.shuffle != before.shuffle:
        store.channels.set_shuffle(before.id, after.shuffle)
    if after.standing is not before.standing:
        store.channels.set_standing(before.id, after.standing)
