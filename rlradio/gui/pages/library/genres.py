"""Making a slider of each chosen genre in the library."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.form import Form
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Chip
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import FlowLayout
from rlradio.gui.words import shortened
from rlradio.library.channels import genre_channel, roots
from rlradio.library.index import Index
from rlradio.library.search import Genre, genres
from rlradio.store import Store
from rlradio.words import counted

MOST_GENRES = 24


def offer_genre_sliders(parent: QWidget, client: RadioClient, index: Index) -> None:
    def unused(store: Store) -> list[Genre]:
        channels = store.channels.with_folders()
        names = {channel.name.casefold() for channel in channels}
        found = genres(index, roots(channels))
        return [each for each in found if genre_channel(each)[0].casefold() not in names]

    client.read(unused, partial(_ask, parent, client))


def _ask(parent: QWidget, client: RadioClient, found: list[Genre]) -> None:
    if not found:
        client.tell("Your music’s tags name no genre that lacks a slider.")
        return
    chips = {
        Chip(f"{shortened(each.name, 24)} · {each.songs:,}"): each for each in found[:MOST_GENRES]
    }

    def submit(form: Form) -> None:
        if chosen := [genre for chip, genre in chips.items() if chip.isChecked()]:
            client.change(partial(_add, chosen), form.finish, form.refuse)
        else:
            form.refuse("Choose at least one genre.")

    about = Label(
        "Each becomes a channel that plays only your songs of that genre.", "muted", wrap=True
    )
    title = "Sliders from your music"
    Form(parent, client, title, about, FlowLayout(*chips), verb="Add", submit=submit, width=620)


def _add(chosen: list[Genre], store: Store) -> str:
    with store.database.writing():
        for genre in chosen:
            store.channels.add(*genre_channel(genre))
    return f"Added {counted(len(chosen), 'slider')} to your mix."
