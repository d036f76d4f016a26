"""Who is listening: a button for each, one for a guest, and a menu to manage them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rlradio.gui.buttons import Button, Look, Menu, icon_button
from rlradio.gui.forms import Form, ask_name, confirm
from rlradio.gui.labels import row
from rlradio.gui.link import Latest, Link
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.store import Store
from rlradio.store.listeners import Listener

BUTTONS = 4
"""Any more listeners are in the menu."""


class ListenerBar(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._latest = link, Latest(link)
        self._everyone = self._shown = [link.status.listener]
        self._buttons = [
            Button("", partial(self._pick, n), look=Look.QUIET) for n in range(BUTTONS)
        ]
        self._guest = Button("Guest", self._toggle_guest, look=Look.QUIET)
        self._guest.setToolTip("Nothing is recorded or learned while a guest listens")
        for button in (*self._buttons, self._guest):
            button.setCheckable(True)
        self._manage = icon_button("Listeners", "person").opens(self._offer)
        self.setLayout(row(self._manage, *self._buttons, self._guest, gap=2))
        link.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        status = self._link.status
        self._latest.want(self._link.setup_key, lambda store: store.listeners.all(), self._take)
        self._shown = self._everyone[:BUTTONS]
        if all(each.id != status.listener.id for each in self._shown):
            self._shown = [*self._shown[: BUTTONS - 1], status.listener]
        for button, listener in zip(self._buttons, self._shown, strict=False):
            button.rename(shortened(listener.name, 12))
            button.setChecked(listener.id == status.listener.id and not status.guest)
        for number, button in enumerate(self._buttons):
            button.setVisible(number < len(self._shown))
        self._guest.setChecked(status.guest)
        self._manage.setVisible(not status.rules.blind)

    def _take(self, everyone: list[Listener]) -> None:
        self._everyone = everyone
        self._follow()

    def _pick(self, number: int) -> None:
        self._switch(self._shown[number])

    def _switch(self, listener: Listener) -> None:
        then = cmd.Reload(), cmd.SetGuest(False)
        self._link.change(lambda store: store.listeners.switch(listener.id), then=then)

    def _toggle_guest(self) -> None:
        guest = not self._link.status.guest
        self._link.send(cmd.SetGuest(guest))

    def _offer(self, menu: Menu) -> None:
        link, current = self._link, self._link.status.listener
        for each in self._everyone:
            menu.item(each.name, partial(self._switch, each), checked=each.id == current.id)
        menu.addSeparator()
        menu.item(
            "Add a listener…", partial(ask_name, self, link, "New listener", "Name", self._add)
        )
        rename = partial(self._rename, current)
        menu.item(
            f"Rename {shortened(current.name)}…",
            partial(ask_name, self, link, "Rename the listener", "Name", rename, current.name),
        )
        deleting = menu.submenu("Delete")
        for each in self._everyone:
            deleting.item(f"{shortened(each.name)}…", partial(self._delete, each))

    def _add(self, name: str, form: Form) -> None:
        def adding(store: Store) -> None:
            store.listeners.switch(store.listeners.add(name).id)

        self._link.change(adding, form.finish, form.refuse)

    def _rename(self, listener: Listener, name: str, form: Form) -> None:
        self._link.change(lambda s: s.listeners.rename(listener.id, name), form.finish, form.refuse)

    def _delete(self, listener: Listener) -> None:
        def deleting(form: Form) -> None:
            self._link.change(lambda s: s.listeners.delete(listener.id), form.finish, form.refuse)

        detail = (
            "Their history, sliders, mixes, likes and bans, and all that was learned about them, "
            "are erased from this computer. This cannot be undone."
        )
        confirm(self, self._link, f"Delete {listener.name}?", detail, "Delete", deleting)
