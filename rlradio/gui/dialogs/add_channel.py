"""The one field under Add. It takes a genre, a station's name, an address or a folder."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from rlradio.gui.dialogs.channel_editor import TALK
from rlradio.gui.dialogs.channels import add_genre, add_source
from rlradio.gui.dialogs.form import Form, pick_folder
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Button, Switch
from rlradio.gui.widgets.inputs import field, labelled
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import STRETCH, FlowLayout, column, framed
from rlradio.gui.words import shortened
from rlradio.sources.genres import GENRES, genre_of

if TYPE_CHECKING:
    from rlradio.sources.given import Kind

SUGGESTED = 18


def add_channel(parent: QWidget, client: RadioClient, text: str = "") -> None:
    if not client.status.rules.blind:
        AddFields(parent, client).source.setText(text)


class AddFields(QWidget):
    """Opens in a form. It says what it takes the typed words for, and shows their options."""

    def __init__(self, parent: QWidget, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self.source = field("Genre, station, address or folder", "reggae, a name, https://…")
        self._meaning = Label("Or pick one:", "muted", wrap=True)
        self._name = field("Name", "Taken from the source if left empty")
        self._talk, self._in_order = Switch(TALK), Switch("Play it in order")
        self._options = framed(column(labelled(self._name), self._talk, self._in_order))
        in_mix = {each.channel.name for each in client.status.channels.values()}
        names = [genre.name for genre in GENRES if genre.name not in in_mix][:SUGGESTED]
        offers = (Button(name, partial(self._add_genre, name)) for name in names)
        self._suggested = framed(FlowLayout(*offers, gap=6))
        asking = labelled(self.source, Button("Folder…", self._browse, "folder"))
        self.setLayout(column(asking, self._meaning, self._suggested, self._options, STRETCH))
        self.setMinimumHeight(13 * self.fontMetrics().height())
        self._options.hide()
        self._form = Form(
            parent, client, "Add a channel", self, verb="Add", submit=self._submit, width=560
        )
        self.source.setFocus()
        self.source.textChanged.connect(self._interpret)

    def _browse(self) -> None:
        pick_folder(self, "Choose a music folder", lambda path: self.source.setText(str(path)))

    def _interpret(self, text: str) -> None:
        self._client.fetch(partial(_kind_of, text), partial(self._show_kind, text))

    def _show_kind(self, text: str, kind: Kind) -> None:
        if not isValid(self) or text != self.source.text():
            return
        words = text.strip()
        if not words:
            meaning = "Or pick one:"
        elif kind is kind.GENRE:
            meaning = f"A channel of {genre_of(words).name}, which finds its own stations."
        elif kind is kind.WORDS:
            meaning = f"Looks for “{shortened(words)}” among stations, towns and genres."
        else:
            meaning = "A stream or a playlist." if kind is kind.ADDRESS else "Your own music."
        self._meaning.setText(meaning)
        self._suggested.setVisible(not words)
        self._options.setVisible(bool(words) and kind in (kind.ADDRESS, kind.PATH))
        self._in_order.setVisible(kind is kind.PATH)
        self._form.go.rename("Search" if words and kind is kind.WORDS else "Add")

    def _submit(self, form: Form) -> None:
        client, text = self._client, self.source.text().strip()
        talk, in_order = self._talk.isChecked(), self._in_order.isChecked()
        adding = partial(add_source, text, self._name.text(), talk=talk, in_order=in_order)

        def act(kind: Kind) -> None:
            if kind is kind.WORDS:
                form.finish()
                client.search_wanted.emit(text)
            else:
                job = partial(add_genre, text) if kind is kind.GENRE else adding
                client.change(job, form.finish, form.refuse)

        if text:
            client.fetch(partial(_kind_of, text), act, form.refuse)
        else:
            form.refuse("Type a genre, a station’s name or an address, or choose a folder.")

    def _add_genre(self, name: str) -> None:
        self._client.change(partial(add_genre, name), self._form.finish, self._form.refuse)


def _kind_of(text: str) -> Kind:
    """Not on the GUI thread: it may look at a drive."""
    from rlradio.sources.given import kind_of

    return kind_of(text)
