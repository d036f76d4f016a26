"""Saved mixes, and changing all the sliders at once."""

from collections.abc import Mapping
from functools import partial
from math import isclose

from PySide6.QtWidgets import QWidget

from rlradio.gui.buttons import Menu
from rlradio.gui.catalogue import Catalogue
from rlradio.gui.forms import Form, ask_name
from rlradio.gui.link import Link
from rlradio.gui.words import shortened
from rlradio.model import shares
from rlradio.radio import commands as cmd


def same_mix(one: Mapping[str, float], other: Mapping[str, float]) -> bool:
    return one.keys() == other.keys() and all(isclose(one[c], other[c]) for c in one)


def with_share(others: Mapping[str, float], channel: str, share: float) -> dict[str, float]:
    """The mix in which `channel` has `share`, and the others keep their proportions."""
    return shares({**{c: s * (1 - share) for c, s in shares(others).items()}, channel: share})


def use_mix(link: Link, mix: Mapping[str, float], said: str) -> None:
    before = link.status.sliders
    link.send(cmd.SetMix(mix))
    link.say(said, lambda: link.send(cmd.SetMix(before)))


def offer_mixes(menu: Menu, parent: QWidget, link: Link, catalogue: Catalogue) -> None:
    status = link.status
    listener, sliders = status.listener, status.sliders

    def use(name: str) -> None:
        if left := {c: s for c, s in listener.mixes[name].items() if c in catalogue.entries}:
            use_mix(link, left, f"The sliders are set to “{shortened(name)}”.")
        else:
            link.complain(f"Every channel of “{shortened(name)}” has been removed.")

    def save(name: str, form: Form) -> None:
        link.change(
            lambda store: store.listeners.save_mix(listener.id, name, sliders),
            form.finish,
            form.refuse,
        )

    def delete(name: str) -> None:
        def undo() -> None:
            link.change(lambda s: s.listeners.save_mix(listener.id, name, listener.mixes[name]))

        link.change(
            lambda store: store.listeners.delete_mix(listener.id, name),
            lambda _: link.say(f"Deleted the mix “{shortened(name)}”.", undo),
        )

    for name, mix in listener.mixes.items():
        menu.item(name, partial(use, name), checked=same_mix(mix, sliders))
    menu.addSeparator()
    level = partial(use_mix, link, dict.fromkeys(sliders, 1), "The sliders are level.")
    menu.item("Level the sliders", level, enabled=bool(sliders))
    if not status.guest:
        asking = partial(ask_name, parent, link, "Save this mix", "Work, driving, Sunday…", save)
        menu.item("Save this mix…", asking, enabled=bool(sliders))
        if listener.mixes:
            deleting = menu.submenu("Delete")
            for name in listener.mixes:
                deleting.item(name, partial(delete, name))
