"""One channel in the mixer: its name, its share, and a word when something is wrong."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from rlradio.gui.state.channel_index import ChannelEntry
from rlradio.gui.theme import colours, font
from rlradio.gui.widgets.buttons import Button, Look, icon_button
from rlradio.gui.widgets.drawing import RIGHT, draw_dot, draw_icon, painter_on
from rlradio.gui.widgets.labels import ElidedLabel, Label
from rlradio.gui.widgets.layouts import column, row
from rlradio.gui.widgets.sliders import Slider
from rlradio.gui.words import for_tooltip, percent
from rlradio.radio.status import ChannelStatus
from rlradio.shelf.source import Activity
from rlradio.words import counted

TROUBLES = {
    Activity.DEAD: "Off the air",
    Activity.FAILING: "Not available",
    Activity.NO_ROOM: "No room",
}
"""The tooltip has the cause."""


class ShareSlider(Slider):
    """Its value is the channel's percentage of the mix. Up and Down go to other channels."""

    curve = 2.0
    stepped = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)


class ChannelButton(Button):
    """The channel's dot, or bars while it plays. Pointed at, it becomes a play button."""

    def __init__(self) -> None:
        super().__init__("", None, "play", Look.QUIET, bare=True)
        self.colour, self.playing = 0, False
        self.set_round(28, glyph=0.6)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isEnabled() and (self.underMouse() or self.hasFocus()):
            super().paintEvent(event)
            return
        colour, centre = colours().channel(self.colour), QRectF(self.rect()).center()
        with painter_on(self) as painter:
            if self.playing:
                draw_icon(painter, "sounding", centre, 18, colour)
            else:
                draw_dot(painter, centre.x(), centre.y(), 5, colour)


class MixerRow(QWidget):
    """Rows are reused as the list scrolls, so `entry` changes."""

    def __init__(self) -> None:
        super().__init__()
        self.entry = ChannelEntry("", "", 0, "")
        self.play = ChannelButton()
        self._name, self._trouble = (
            ElidedLabel(face=font(bold=True)),
            Label("", "trouble", font(0.9)),
        )
        self._share = Label()
        self._share.setAlignment(RIGHT)
        self._share.setFixedWidth(self.fontMetrics().horizontalAdvance("100%") + 6)
        self.slider = ShareSlider("", step=1)
        self.slider.setPageStep(10)
        self.options = icon_button("Options", "more")
        self.options.setFixedSize(30, 30)
        words = row(self._name, self._trouble, self._share, gap=4, margins=(10, 0, 8, 0))
        body = row(self.play, column(words, self.slider, gap=0), self.options, gap=0)
        body.setStretch(1, 1)
        self.setLayout(body)
        self.setFixedHeight(self.sizeHint().height() + 4)

    def show_channel(
        self,
        entry: ChannelEntry,
        share: float,
        played: float | None,
        state: ChannelStatus | None,
        *,
        playing: bool,
        editable: bool,
        outage: bool,
    ) -> None:
        """In an `outage` the fault is not this channel's, so its row does not mention it."""
        if (entry, playing) != (self.entry, self.play.playing):
            self.entry, self.play.colour, self.play.playing = entry, entry.colour, playing
            self.play.rename(f"Play {entry.name} now")
            self.slider.setAccessibleName(entry.name)
            self.options.rename(f"Options for {entry.name}")
            self.update()
        self._name.show_text(entry.name, "text" if share else "muted")
        self._share.setText(percent(share) if share else "Off")
        self._trouble.setText(TROUBLES.get(state.activity, "") if state and not outage else "")
        self._trouble.setToolTip(for_tooltip(state.health if state else ""))
        self.slider.show_value(max(round(100 * share), 1) if share else 0)
        self.slider.decorate(entry.colour, None if played is None else round(100 * played, 1))
        about = [state.health, f"{counted(state.ready, 'song')} ready"] if state else []
        about += [] if played is None else [f"The mark is what really played: {percent(played)}"]
        self.slider.setAccessibleDescription("\n".join(["Playing now"] * playing + about))
        self.slider.setToolTip(for_tooltip("\n".join(about)))
        self.options.setVisible(editable)
        self.play.setEnabled(editable)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.options.isVisible():
            self.options.click()
