"""Small dialogs. None holds up the radio, and a refusal shows in the form that caused it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget
from shiboken6 import isValid

from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import ENTER, Button, Look
from rlradio.gui.widgets.inputs import field
from rlradio.gui.widgets.labels import ElidedLabel, Label
from rlradio.gui.widgets.layouts import Part, column, row
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd


class Form(QDialog):
    """`submit` must end in `finish` or `refuse`. Without it, there is only a Close button."""

    def __init__(
        self,
        parent: QWidget,
        client: RadioClient,
        title: str,
        *parts: Part,
        verb: str = "",
        submit: Callable[["Form"], object] | None = None,
        look: Look = Look.PRIMARY,
        width: int = 460,
    ) -> None:
        super().__init__(parent.window())
        self._client, self._submit = client, submit
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(shortened(title, 80))
        self.setMinimumWidth(width)
        self.refusal = Label(tone="trouble", wrap=True)
        self.go = Button(verb or "Close", self._go if submit else self.reject, look=look)
        self._cancel = Button("Cancel", self.reject)
        self._doing = ElidedLabel("muted")
        self.buttons = row(self._doing, self._cancel, self.go)
        name = ElidedLabel(face=font(1.35, bold=True))
        name.shrink_to_two_lines()
        name.show_text(title)
        self.setLayout(
            column(name, *parts, self.refusal, 4, self.buttons, gap=10, margins=(22, 14, 22, 18))
        )
        self.refusal.hide()
        self._cancel.setVisible(submit is not None)
        skip = QShortcut(QKeySequence("Ctrl+N"), self, lambda: client.send(cmd.Next()))
        skip.setAutoRepeat(False)
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        self.open()

    def finish(self, said: object = None) -> None:
        """The form may have been hidden while its work was being done."""
        if isinstance(said, str):
            self._client.tell(said)
        if isValid(self):
            self.accept()

    def set_busy(self, doing: str) -> None:
        """Say what is being done; or, with no words, let it be submitted again."""
        if isValid(self):
            self._doing.show_text(doing)
            self.go.setEnabled(not doing)
            self._cancel.rename("Hide" if doing else "Cancel")  # The work goes on.

    def refuse(self, reason: str) -> None:
        if not (isValid(self) and self.isVisible()):
            self._client.show_error(reason)
            return
        self.refusal.setText(reason)
        self.refusal.show()
        self.set_busy("")
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.go.look is not Look.DANGER:
            self.go.click()
        else:
            super().keyPressEvent(event)

    def _go(self) -> None:
        assert self._submit
        self.set_busy("Working…")
        self.refusal.hide()
        self._submit(self)


def ask_name(
    parent: QWidget,
    client: RadioClient,
    title: str,
    hint: str,
    use: Callable[[str, Form], object],
    text: str = "",
) -> None:
    name = field("Name", hint, text)
    name.selectAll()
    Form(parent, client, title, name, verb="Save", submit=lambda form: use(name.text(), form))


def confirm(
    parent: QWidget,
    client: RadioClient,
    title: str,
    detail: str,
    verb: str,
    do: Callable[[Form], object],
) -> None:
    """For what cannot be undone."""
    Form(parent, client, title, Label(detail, wrap=True), verb=verb, submit=do, look=Look.DANGER)


def pick_file(parent: QWidget, title: str, kinds: str, use: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, use)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def pick_folder(parent: QWidget, title: str, use: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, use)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def pick_target(
    parent: QWidget, title: str, name: str, kinds: dict[str, str], use: Callable[[Path], object]
) -> None:
    """`kinds` names each suffix. The chosen one is added to a name that has none."""
    suffixes = {f"{kind} (*.{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = _file_dialog(parent, title, use)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, use: Callable[[Path], object]) -> QFileDialog:
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.HomeLocation)
    dialog = QFileDialog(parent.window(), title, home)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: use(Path(dialog.selectedFiles()[0])))
    return dialog
