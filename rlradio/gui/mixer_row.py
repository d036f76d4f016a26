"""One channel in the mixer: its share, its tracks in hand and its health."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from rlradio.gui.buttons import Button, Look, icon_button
from rlradio.gui.catalogue import Entry
from rlradio.gui.drawing import RIGHT, draw_dot, draw_text, painter_on
from rlradio.gui.labels import STRETCH, Line, column, row
from rlradio.gui.sliders import Slider
from rlradio.gui.theme import colours, faded, font
from rlradio.gui.words import for_tooltip, percent
from rlradio.radio.status import ChannelStatus
from rlradio.words import counted

DOTS = 3


class ShareSlider(Slider):
    """Its value is the channel's percentage of the mix. Up and Down go to other channels."""

    curve = 2.0
    stepped = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)


class Gauge(QWidget):
    """The share in figures, and a dot for each track that is ready."""

    def __init__(self) -> None:
        super().__init__()
        self._shown = ("", 0, 0)
        self._figures = self.fontMetrics().horizontalAdvance("100%") + 6
        self.setFixedWidth(self._figures + 14 + 9 * DOTS)

    def show_state(self, share: float, ready: int, colour: int) -> None:
        if (shown := (percent(share) if share else "off", ready, colour)) != self._shown:
            self._shown = shown
            self.setAccessibleName(f"{shown[0]}, {counted(ready, 'track')} ready")
            self.setToolTip(f"{counted(ready, 'whole track')} ready to play" if share else "")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, (text, ready, colour) = colours(), self._shown
        with painter_on(self) as painter:
            box = QRectF(0, 0, self._figures, self.height())
            draw_text(painter, box, text, c.muted if text == "off" else c.text, RIGHT)
            for dot in range(DOTS if text != "off" else 0):
                ink = c.channel(colour) if dot < ready else faded(c.text, 0.13)
                draw_dot(painter, self._figures + 16 + 9 * dot, self.height() / 2, 3, ink)


class MixerRow(QWidget):
    """Rows are reused as the list scrolls, so `entry` changes."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = Entry("", "", 0, "")
        self._playing = False
        self.name, self.health = Line(face=font(bold=True)), Line("muted", font(0.82))
        self.slider, self._gauge = ShareSlider("", step=1), Gauge()
        self.slider.setPageStep(10)
        self.options = icon_button("Options", "more")
        self.options.setFixedSize(26, 20)
        self.replace = Button("Find a replacement", look=Look.LINK)
        self.replace.setFont(font(0.82, bold=True))
        self.replace.resize(
            self.replace.sizeHint().width() - 12, self.health.sizeHint().height() + 2
        )
        self.replace.setToolTip("Look in the directory for a station that works")
        top = row(self.name, self.slider, self._gauge, self.options, gap=2)
        top.setStretch(0, 0)
        top.setStretch(1, 1)
        self.setLayout(column(top, STRETCH, gap=0, margins=(28, 0, 0, 0)))
        for part in (self.health, self.replace):
            part.setParent(self)
            part.lower()  # Where they overlap the first line, it gets the click.
        self.replace.hide()
        self.setFixedHeight(self.name.sizeHint().height() + self.health.sizeHint().height() + 2)

    def show_channel(
        self,
        entry: Entry,
        share: float,
        played: float | None,
        state: ChannelStatus | None,
        *,
        playing: bool,
        editable: bool,
        outage: bool,
    ) -> None:
        """In an `outage` the fault is not this channel's, so its row does not cry out."""
        if (entry, playing) != (self.entry, self._playing):
            self.entry, self._playing = entry, playing
            self.slider.setAccessibleName(entry.name)
            self.options.rename(f"Options for {entry.name}")
            self.update()
        self.name.say(entry.name, "text" if share else "muted")
        trouble = bool(state and state.in_trouble and not outage)
        self.health.say(state.health if state else "", "trouble" if trouble else "muted")
        self.slider.setAccessibleDescription(self.health.text())
        self.slider.show_value(max(round(100 * share), 1) if share else 0)
        self.slider.decorate(entry.colour, None if played is None else round(100 * played, 1))
        really = "" if played is None else f"The mark is the share really played: {percent(played)}"
        self.slider.setToolTip(for_tooltip(really))
        self._gauge.show_state(share, state.ready if state else 0, entry.colour)
        dead = bool(trouble and editable and state and state.all_dead and state.channel.tag)
        if dead == self.replace.isHidden():
            self.replace.setVisible(dead)
            self._place_health()
        self.options.setVisible(editable)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_health()

    def _place_health(self) -> None:
        """By hand, since the two lines overlap a little to keep nine rows in view."""
        height, button = self.health.sizeHint().height(), self.replace.size()
        width = self.width() - 32 - (0 if self.replace.isHidden() else button.width() + 6)
        self.health.setGeometry(28, self.height() - height - 3, width, height)
        self.replace.move(self.width() - button.width() - 4, self.height() - button.height())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.options.isVisible():
            self.options.click()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, middle = (
            colours().channel(self.entry.colour),
            self.slider.geometry().center().y() + 1,
        )
        with painter_on(self) as painter:
            if self._playing:
                draw_dot(painter, 12, middle, 9, faded(colour, 0.28))
            draw_dot(painter, 12, middle, 4.5, colour)
