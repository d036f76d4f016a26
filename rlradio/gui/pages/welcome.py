"""The first launch's question. Nobody is contacted until it has been answered."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from rlradio.gui.pages.page import Page
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import ARTWORK, font
from rlradio.gui.widgets.buttons import Button, Chip, Look, Switch
from rlradio.gui.widgets.inputs import field
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import STRETCH, FlowLayout, Part, column, framed, row, scrolling
from rlradio.radio import commands as cmd
from rlradio.sources.genres import GENRES, genre_of, spelling_key

MOST_TYPED = 12


class WelcomePage(Page):
    def __init__(self, client: RadioClient) -> None:
        super().__init__(client)
        title = Label("What do you like?", face=font(2.3, bold=True))
        how = Label(
            "Pick a few. Each gets a slider, and the radio finds its stations. "
            "Press Next on what you don’t like, and it learns.",
            "muted",
            font(1.1),
            wrap=True,
        )
        self._chips: dict[str, Chip] = {}
        self._flow = FlowLayout(centred=True)
        self._other = field("Another genre", "Another genre, then Enter")
        self._other.setFixedWidth(280)
        self._other.setMaxLength(200)
        self._other.returnPressed.connect(self._take_typed)
        self._start = Button("Start listening", self._begin, "play", Look.PRIMARY)
        self._start.setFont(font(1.2, bold=True))
        self._start.setMinimumHeight(46)
        self._other.textChanged.connect(self._show_ready)
        for genre in GENRES:
            self._add_chip(genre.name)
        skip = Button("Skip, and play nine usual genres", self._skip, look=Look.QUIET)
        self._saver = Switch("Data saver", lambda on: client.set(data_saver="on" if on else "off"))
        self._saver.setToolTip("At most two stations at once, and a daily limit")
        self._notice = Label(tone="muted", face=font(0.92), wrap=True)
        logo = Label()
        logo.setPixmap(
            QIcon(str(ARTWORK / "icon.svg")).pixmap(QSize(56, 56), self.devicePixelRatio())
        )
        for label in (logo, title, how):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        question = framed(
            column(logo, title, how, 14, self._flow, 6, row(STRETCH, self._other, STRETCH))
        )
        small_print = row(self._notice, self._saver, gap=24)
        small_print.setStretch(0, 1)
        foot = framed(column(row(STRETCH, skip, self._start, STRETCH, gap=12), small_print, gap=16))
        for part in (question, foot):
            part.setMaximumWidth(820)
        sheet = column(STRETCH, _centred(question), 12, _centred(foot), STRETCH)
        self.setObjectName("sheet")
        self.setAccessibleName("Welcome")
        self.setLayout(column(scrolling(sheet), margins=(24, 12, 24, 12)))
        client.send(cmd.GetWelcome(), self._notice.setText)
        self._show_ready()

    def refresh(self) -> None:
        self._saver.show_value(self.client.status.saving_data)

    def _add_chip(self, name: str) -> Chip:
        if (key := spelling_key(name)) not in self._chips:
            chip = self._chips[key] = Chip(name)
            chip.toggled.connect(self._show_ready)
            self._flow.addWidget(chip)
        return self._chips[key]

    def _take_typed(self) -> None:
        typed = [words for words in self._other.text().split(",") if words.strip()]
        for words in typed[:MOST_TYPED]:
            self._add_chip(genre_of(words).name).setChecked(True)
        self._other.clear()

    def _chosen(self) -> list[str]:
        return [chip.accessibleName() for chip in self._chips.values() if chip.isChecked()]

    def _show_ready(self) -> None:
        self._start.setEnabled(bool(self._chosen() or self._other.text().strip(" ,")))

    def _begin(self) -> None:
        self._take_typed()
        chosen = self._chosen()
        then = cmd.Reload(), cmd.ChangeSettings({"welcomed": True})
        self.client.change(lambda store: store.channels.start_with(chosen), then=then)

    def _skip(self) -> None:
        self.client.set(welcomed=True)


def _centred(widget: QWidget) -> Part:
    line = row(STRETCH, widget, STRETCH, gap=0)
    line.setStretch(1, 1000)
    return line
