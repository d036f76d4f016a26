"""The main menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from rlradio import __version__
from rlradio.gui.dialogs import channels, transfers
from rlradio.gui.dialogs.add_channel import add_channel
from rlradio.gui.dialogs.form import Form
from rlradio.gui.dialogs.study import choose_study
from rlradio.gui.shell.keys import show_keys
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.widgets.labels import Label

ABOUT = "A radio with a Next button, which learns from your skips what to play, on this computer."


def offer_everything(parent: QWidget, client: RadioClient, menu: Menu) -> None:
    # A study fixes the channels, and an exported log would name its agent.
    if not client.status.rules.blind:
        menu.item("Add a channel…", partial(add_channel, parent, client))
        menu.item("Add a music folder…", partial(channels.choose_folder, parent, client))
        menu.item("Import a station list…", partial(transfers.choose_list, parent, client))
        menu.item("Export my stations…", partial(transfers.export_list, parent, client))
        menu.addSeparator()
        learn = partial(transfers.choose_history, parent, client)
        menu.item("Learn from another player…", learn, enabled=not client.status.guest)
        menu.item("Export the listening log…", partial(transfers.export_log, parent, client))
        menu.item("Join a study…", partial(choose_study, parent, client))
        menu.addSeparator()
    menu.item("Keyboard shortcuts", partial(show_keys, parent, client))
    menu.item("About RLradio", partial(_show_about, parent, client))
    menu.addSeparator()
    menu.item("Quit", client.program.quit)


def _show_about(parent: QWidget, client: RadioClient) -> None:
    places = Label(f"Your data is in {client.program.own.data}.", "muted", wrap=True)
    Form(parent, client, f"RLradio {__version__}", Label(ABOUT, wrap=True), places)
