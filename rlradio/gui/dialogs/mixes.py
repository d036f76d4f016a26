"""Saved mixes, and changing all the sliders at once."""

from collections.abc import Mapping
from functools import partial
from math import isclose

from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.form import Form, ask_name
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.model import shares
from rlradio.radio import commands as cmd


def same_mix(one: Mapping[str, float], other: Mapping[str, float]) -> bool:
    return one.keys() == other.keys() and all(isclose(one[c], other[c]) for c in one)


def with_share(others: Mapping[str, float], channel: str, share: float) -> dict[str, float]:
    """The mix in which `channel` has `share`, and the others keep their proportions."""
    return shares({**{c: s * (1 - share) for c, s in shares(others).items()}, channel: share})


def use_mix(client: RadioClient, mix: Mapping[str, float], said: str) -> None:
    before = client.status.sliders
    client.send(cmd.SetMix(mix))
    client.tell(said, lambda: client.send(cmd.SetMix(before)))


def offer_mixes(menu: Menu, parent: QWidget, client: RadioClient, index: ChannelIndex) -> None:
    status = client.status
    listener, sliders = status.listener, status.sliders

    def use(name: str) -> None:
        if left := {c: s for c, s in listener.mixes[name].items() if c in index.entries}:
            use_mix(client, left, f"The sliders are set to “{shortened(name)}”.")
        else:
            client.show_error(f"Every channel of “{shortened(name)}” has been removed.")

    def save(name: str, form: Form) -> None:
        client.change(
            lambda store: store.listeners.save_mix(listener.id, name, sliders),
            form.finish,
            form.refuse,
        )

    def delete(name: str) -> None:
        def undo() -> None:
            client.change(lambda s: s.listeners.save_mix(listener.id, name, listener.mixes[name]))

        client.change(
            lambda store: store.listeners.delete_mix(listener.id, name),
            lambda _: client.tell(f"Deleted the mix “{shortened(name)}”.", undo),
        )

    for name, mix in listener.mixes.items():
        menu.item(name, partial(use, name), checked=same_mix(mix, sliders))
    menu.addSeparator()
    level = partial(use_mix, client, dict.fromkeys(sliders, 1), "The sliders are level.")
    menu.item("Level the sliders", level, enabled=bool(sliders))
    if not status.guest:
        asking = partial(ask_name, parent, client, "Save this mix", "Work, driving, Sunday…", save)
        menu.item("Save this mix…", asking, enabled=bool(sliders))
        if listener.mixes:
            deleting = menu.submenu("Delete")
            for name in listener.mixes:
                deleting.item(name, partial(delete, name))
