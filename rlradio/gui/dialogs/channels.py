"""Adding, forgetting and removing channels, and tuning in to one by hand."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from rlradio.errors import RadioError
from rlradio.gui.dialogs.channel_editor import edit_channel
from rlradio.gui.dialogs.form import Form, confirm, pick_folder
from rlradio.gui.dialogs.mixes import with_share
from rlradio.gui.state.channel_index import ChannelEntry
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.model import LIKED_CHANNEL, MAX_NAME, Channel, Station
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.words import counted


def choose_folder(parent: QWidget, client: RadioClient) -> None:
    pick_folder(parent, "Add a music folder", partial(add_folder, client))


def add_folder(client: RadioClient, folder: Path) -> None:
    client.change(partial(add_source, str(folder), ""), client.tell)


def add_source(
    source: str, name: str, store: Store, talk: bool = False, in_order: bool = False
) -> str:
    """This and the next two run off the GUI thread, and return what to tell the listener."""
    from rlradio.sources.given import stations_from

    return add_stations(name, stations_from(source, in_order=in_order), store, talk=talk)


def add_stations(name: str, stations: Sequence[Station], store: Store, talk: bool = False) -> str:
    """To the channel of that name, made if need be."""
    channel = store.channels.add(name.strip() or stations[0].name[:MAX_NAME], stations, talk=talk)
    name, count = shortened(channel.name), len(channel.stations)
    if channel.id not in store.listeners.current().sliders:
        return f"{name} has {counted(count, 'source')}. Raise its slider to hear it."
    return f"{name} is in your mix{f', with {count:,} sources' if count > 1 else ''}."


def add_genre(words: str, store: Store) -> str:
    name = shortened(store.channels.add_genre(words).name)
    return f"{name} is in your mix. Its first songs take a few minutes to arrive."


def play_channel(client: RadioClient, entry: ChannelEntry) -> None:
    before = client.status.playing

    def check(_: None) -> None:
        now = client.status.playing
        if not now or (before and now.play_id == before.play_id):
            client.tell(f"{shortened(entry.name)} starts as soon as a song arrives.")

    client.send(cmd.Next(entry.id), check)


def offer_options(parent: QWidget, client: RadioClient, entry: ChannelEntry, menu: Menu) -> None:
    state = client.status.channels.get(entry.id)
    menu.item("Play a song of it now", partial(play_channel, client, entry))
    if entry.id != LIKED_CHANNEL:
        if not state or state.remote:
            menu.item("Listen live, uncut", partial(_tune, client, entry))
        menu.item("Stations and name…", partial(edit_channel, parent, client, entry.id))
    menu.addSeparator()
    if not client.status.guest:
        menu.item("Forget what was learned…", partial(forget, parent, client, entry))
    menu.item("Remove", partial(_remove, client, entry))


def forget(parent: QWidget, client: RadioClient, entry: ChannelEntry | None) -> None:
    listener = client.status.listener.id
    about = shortened(entry.name) if entry else "your taste"

    def forgetting(form: Form) -> None:
        client.change(
            lambda store: store.lessons.forget(listener, entry.id if entry else None),
            lambda _: form.finish(f"Forgot what was learned about {about}."),
            form.refuse,
            then=[cmd.Relearn()],
        )

    detail = "The radio starts afresh from your sliders. Your history, likes and bans are kept."
    detail += "" if entry else " History imported from other players is deleted."
    confirm(parent, client, f"Forget what was learned about {about}?", detail, "Forget", forgetting)


def _tune(client: RadioClient, entry: ChannelEntry) -> None:
    def stream(store: Store) -> Station:
        for channel in store.channels.some([entry.id]):
            if streams := [station for station in channel.stations if not station.is_folder]:
                return max(streams, key=lambda each: each.id in receiving)
        raise RadioError(f"{shortened(entry.name)} has no stream to tune in to.")

    state = client.status.channels.get(entry.id)
    receiving = state.receiving if state else frozenset()
    client.read(stream, lambda station: client.send(cmd.Tune(station, entry.id)))


def _remove(client: RadioClient, entry: ChannelEntry) -> None:
    """No question is asked, since Undo brings it back with everyone's share of it."""
    gone: list[Channel] = []
    shares: dict[str, float] = {}

    def remove(store: Store) -> None:
        with store.database.writing():
            gone.extend(store.channels.some([entry.id]))
            shares.update(
                {each.id: each.sliders.get(entry.id, 0) for each in store.listeners.all()}
            )
            store.channels.remove([entry.id])

    def restore(store: Store) -> None:
        with store.database.writing():
            if store.channels.some([entry.id]):
                raise RadioError(f"There is a channel {shortened(entry.name)} again already.")
            store.channels.put(gone)
            for each in store.listeners.all():
                share = shares.get(each.id, 0)
                store.listeners.set_sliders(each.id, with_share(each.sliders, entry.id, share))

    said = f"Removed {shortened(entry.name)}."
    client.change(remove, lambda _: client.tell(said, partial(client.change, restore)))
