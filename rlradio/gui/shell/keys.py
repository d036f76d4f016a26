"""The keyboard shortcuts, and the sheet that lists them."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QWidget

from rlradio.gui.dialogs.form import Form
from rlradio.gui.player import actions
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Action, Menu
from rlradio.gui.widgets.labels import Label
from rlradio.radio import commands as cmd

SHEET = (
    ("N", "Next; Ctrl+N also while typing"),
    ("Space or P", "Pause and play"),
    ("B", "Back to the song just skipped"),
    ("← →", "Seek, or move the focused slider"),
    ("↑ ↓", "From one channel’s slider to the next"),
    ("L", "Like"),
    ("X", "Never this song or artist"),
    ("+ −", "Volume"),
    ("M", "Mute"),
    ("S", "Sleep timer"),
    ("C", "Compact window"),
    ("F11", "Full screen"),
    ("Ctrl+1 to 8", "The pages, from the top down"),
    ("Ctrl+F", "Search in the page"),
    ("Ctrl+O", "Add a channel"),
    ("Ctrl+Z", "Undo what the last message offers"),
    ("Esc", "Leave full screen or a text field"),
    ("Ctrl+Q", "Quit"),
)


def bind_keys(window: QWidget, keys: Mapping[str, Action], *, repeat: bool = False) -> None:
    """A held key acts once unless it may `repeat`, so that it cannot skip song after song."""
    for sequences, action in keys.items():
        shortcut = QShortcut(window)
        shortcut.setKeys(QKeySequence.listFromString(sequences))
        shortcut.setAutoRepeat(repeat)
        shortcut.activated.connect(action)


def bind_player_keys(window: QWidget, client: RadioClient) -> None:
    """These work on every page and in every mode."""

    def menu(fill: Callable[[RadioClient, Menu], None]) -> Action:
        return lambda: Menu.show_at(window, window.rect().center(), partial(fill, client))

    once: dict[str, Action] = {
        "N; Ctrl+N": partial(actions.skip, client),
        "P": partial(client.send, cmd.TogglePause()),
        "B": partial(actions.go_back, client),
        "L": partial(actions.toggle_like, client),
        "X": menu(actions.offer_bans),
        "M": partial(actions.toggle_mute, client),
        "S": menu(actions.offer_sleep),
        "F1; ?": partial(show_keys, window, client),
        "Ctrl+Q": client.program.quit,
    }
    turn = partial(actions.turn_volume, client)
    bind_keys(window, once)
    bind_keys(window, {"+; =": partial(turn, 5), "-": partial(turn, -5)}, repeat=True)


def show_keys(parent: QWidget, client: RadioClient) -> None:
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(4)
    for line, (keys, meaning) in enumerate(SHEET):
        grid.addWidget(Label(keys, face=font(bold=True)), line, 0)
        grid.addWidget(Label(meaning, "muted"), line, 1)
    Form(parent, client, "Keyboard shortcuts", grid)
