"""Small dialogs. None holds up the radio, and a refusal shows in the form that caused it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from rlradio.gui.buttons import ENTER, Button, Look
from rlradio.gui.labels import Line, Part, Text, column, row
from rlradio.gui.link import Link
from rlradio.gui.theme import font
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd


class Form(QDialog):
    """`submit` must end in `finish` or `refuse`. Without it, there is only a Close button."""

    def __init__(
        self,
        parent: QWidget,
        link: Link,
        title: str,
        *parts: Part,
        verb: str = "",
        submit: Callable[["Form"], object] | None = None,
        look: Look = Look.PRIMARY,
        width: int = 460,
    ) -> None:
        super().__init__(parent.window())
        self._link, self._submit = link, submit
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(shortened(title, 80))
        self.setMinimumWidth(width)
        self.refusal = Text(tone="trouble", wrap=True)
        self.go = Button(verb or "Close", self._go if submit else self.reject, look=look)
        self._cancel = Button("Cancel", self.reject)
        self._doing = Line("muted")
        self.buttons = row(self._doing, self._cancel, self.go)
        name = Text(shortened(title, 120), face=font(1.35, bold=True), wrap=True)
        self.setLayout(
            column(name, *parts, self.refusal, 4, self.buttons, gap=10, margins=(22, 18, 22, 18))
        )
        self.refusal.hide()
        self._cancel.setVisible(submit is not None)
        skip = QShortcut(QKeySequence("Ctrl+N"), self, lambda: link.send(cmd.Next()))
        skip.setAutoRepeat(False)
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        self.open()

    def finish(self, said: object = None) -> None:
        """The form may have been hidden while its work was being done."""
        if isinstance(said, str):
            self._link.say(said)
        if isValid(self):
            self.accept()

    def set_busy(self, doing: str) -> None:
        """Say what is being done; or, with no words, let it be submitted again."""
        if isValid(self):
            self._doing.say(doing)
            self.go.setEnabled(not doing)
            self._cancel.rename("Hide" if doing else "Cancel")  # The work goes on.

    def refuse(self, reason: str) -> None:
        if not (isValid(self) and self.isVisible()):
            self._link.complain(reason)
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


def field(name: str, hint: str = "", text: str = "") -> QLineEdit:
    edit = QLineEdit(text)
    edit.setAccessibleName(name)
    edit.setPlaceholderText(hint)
    return edit


def text_box(name: str, text: str = "", *, lines: int, fixed: bool = False) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    box.setReadOnly(fixed)
    height = lines * box.fontMetrics().lineSpacing() + 22
    (box.setMinimumHeight if fixed else box.setFixedHeight)(height)
    return box


def labelled(widget: QWidget, *beside: QWidget) -> Part:
    """Under its accessible name."""
    return column(Text(widget.accessibleName(), "muted"), row(widget, *beside), gap=3)


def ask_name(
    parent: QWidget,
    link: Link,
    title: str,
    hint: str,
    use: Callable[[str, Form], object],
    text: str = "",
) -> None:
    name = field("Name", hint, text)
    name.selectAll()
    Form(parent, link, title, name, verb="Save", submit=lambda form: use(name.text(), form))


def confirm(
    parent: QWidget, link: Link, title: str, detail: str, verb: str, do: Callable[[Form], object]
) -> None:
    """For what cannot be undone."""
    Form(parent, link, title, Text(detail, wrap=True), verb=verb, submit=do, look=Look.DANGER)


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
