"""The menu that switches, adds, renames and deletes listeners."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.form import Form, ask_name, confirm
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.store.listeners import Listener


def offer_listeners(
    parent: QWidget, client: RadioClient, everyone: Sequence[Listener], menu: Menu
) -> None:
    current, guest = client.status.listener, client.status.guest
    for each in everyone:
        listening = each.id == current.id and not guest
        menu.item(each.name, partial(_switch, client, each), checked=listening)
    as_guest = partial(client.send, cmd.SetGuest(not guest))
    menu.item("Guest: nothing is recorded", as_guest, checked=guest)
    if client.status.rules.blind:
        return
    menu.addSeparator()
    ask = partial(ask_name, parent, client)
    menu.item("Add a listener…", partial(ask, "New listener", "Name", partial(_add, client)))
    rename = partial(_rename, client, current)
    menu.item(
        f"Rename {shortened(current.name)}…",
        partial(ask, "Rename the listener", "Name", rename, current.name),
    )
    deleting = menu.submenu("Delete")
    for each in everyone:
        deleting.item(f"{shortened(each.name)}…", partial(_delete, parent, client, each))


def _switch(client: RadioClient, listener: Listener) -> None:
    then = cmd.Reload(), cmd.SetGuest(False)
    client.change(lambda store: store.listeners.switch(listener.id), then=then)


def _add(client: RadioClient, name: str, form: Form) -> None:
    def adding(store: Store) -> None:
        store.listeners.switch(store.listeners.add(name).id)

    client.change(adding, form.finish, form.refuse)


def _rename(client: RadioClient, listener: Listener, name: str, form: Form) -> None:
    client.change(lambda store: store.listeners.rename(listener.id, name), form.finish, form.refuse)


def _delete(parent: QWidget, client: RadioClient, listener: Listener) -> None:
    def deleting(form: Form) -> None:
        client.change(lambda store: store.listeners.delete(listener.id), form.finish, form.refuse)

    detail = (
        "Their history, sliders, mixes, likes and bans, and all that was learned about them, "
        "are erased from this computer. This cannot be undone."
    )
    confirm(parent, client, f"Delete {listener.name}?", detail, "Delete", deleting)
