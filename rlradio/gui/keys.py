"""The keyboard shortcuts, and the sheet that lists them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QWidget

from rlradio.gui.buttons import Action, Button
from rlradio.gui.forms import Form
from rlradio.gui.labels import Text
from rlradio.gui.link import Link
from rlradio.gui.theme import font

if TYPE_CHECKING:
    from rlradio.gui.window import MainWindow

SHEET = (
    ("N", "Next; Ctrl+N also while typing"),
    ("Space or P", "Pause and play"),
    ("B", "Back to the track just skipped"),
    ("← →", "Seek, or move the focused slider"),
    ("↑ ↓", "From one channel’s slider to the next"),
    ("L", "Like"),
    ("X", "Never this track or artist"),
    ("+ −", "Volume"),
    ("M", "Mute"),
    ("S", "Sleep timer"),
    ("C", "Compact window"),
    ("F11", "Full screen"),
    ("Ctrl+1 to 5", "History, Taste, Stations, Settings, Study"),
    ("Ctrl+F", "Search in the tab"),
    ("Ctrl+O", "Add a channel"),
    ("Ctrl+Z", "Undo what the last message offers"),
    ("Esc", "Leave a text field, so that letters are shortcuts again"),
    ("Ctrl+Q", "Quit"),
)


def bind_keys(window: "MainWindow") -> None:
    player, top, tabs = window.player, window.top, window.tabs

    def press(button: Button) -> Action:
        """Not one that a study has turned off, nor one that has nothing to do."""
        return lambda: button.click() if button.isVisible() else None

    # A held key must not skip a whole shelf, each skip a verdict.
    once: dict[str, Action] = {
        "N; Ctrl+N": player.next.click,
        "P": player.pause.click,
        "B": press(player.back),
        "L": press(player.like),
        "X": press(player.ban),
        "M": top.mute.click,
        "S": top.sleep.click,
        "C": window.toggle_compact,
        "F11": window.toggle_full_screen,
        "F10": top.menu.click,
        "F1; ?": partial(show_keys, window, window.link),
        "Ctrl+F": tabs.search,
        "Ctrl+,": partial(tabs.open, "Settings"),
        "Ctrl+O": window.commands.add_channel,
        "Ctrl+Z": press(window.toast.undo),
        "Ctrl+W": window.close,
        "Ctrl+Q": window.link.program.quit,
    }
    for number, name in enumerate(tabs.NAMES, 1):
        once[f"Ctrl+{number}"] = partial(tabs.open, name)
    held: dict[str, Action] = {
        "+; =": partial(top.turn_volume, 5),
        "-": partial(top.turn_volume, -5),
    }
    for keys, action in (once | held).items():
        shortcut = QShortcut(window)
        shortcut.setKeys(QKeySequence.listFromString(keys))
        shortcut.setAutoRepeat(keys in held)
        shortcut.activated.connect(action)


def show_keys(parent: QWidget, link: Link) -> None:
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setVerticalSpacing(4)
    for line, (keys, meaning) in enumerate(SHEET):
        grid.addWidget(Text(keys, face=font(bold=True)), line, 0)
        grid.addWidget(Text(meaning, "muted"), line, 1)
    Form(parent, link, "Keyboard shortcuts", grid)
