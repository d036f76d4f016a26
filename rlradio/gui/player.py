"""The card that shows what is playing, with Next."""

import math
import time

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QLinearGradient,
    QPainterPath,
    QPaintEvent,
    QPen,
    QShowEvent,
)
from PySide6.QtWidgets import QStackedWidget, QWidget

from rlradio.gui.buttons import Button, Look, Menu, NextButton, icon_button
from rlradio.gui.drawing import draw_box, draw_text, painter_on
from rlradio.gui.labels import STRETCH, Line, column, holder, row
from rlradio.gui.link import Link
from rlradio.gui.marks import Marks
from rlradio.gui.sliders import SeekBar
from rlradio.gui.theme import colours, faded, font
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.radio.status import NowPlaying, State, Status
from rlradio.words import clock

USUAL_SECONDS = 240
"""The bar's length while a track's end is still to arrive."""


class Badge(QWidget):
    """The channel's name, on its colour."""

    def __init__(self) -> None:
        super().__init__()
        self._colour: int | None = None
        self.setFont(font(0.92, bold=True))

    def show_channel(self, name: str, colour: int | None) -> None:
        name, metrics = shortened(name, 22), self.fontMetrics()
        if (name, colour) != (self.accessibleName(), self._colour):
            self._colour = colour
            self.setAccessibleName(name)
            self.setFixedSize(metrics.horizontalAdvance(name) + 22, metrics.height() + 7)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, box = colours(), QRectF(self.rect())
        with painter_on(self) as painter:
            draw_box(painter, box, c.channel(self._colour))
            draw_text(painter, box.adjusted(11, 0, 0, 0), self.accessibleName(), c.on_accent)


class PlayerCard(QWidget):
    wants_folder = Signal()
    wants_other_size = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._marks = link, Marks(link)
        self._colour: int | None = None
        self._compact = self._on_screen = False
        self._seeking_in = ""
        self._tick = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._tick.timeout.connect(self._show_progress)
        self.setAccessibleName("Now playing")
        self._make_parts()
        self._byline = row(self._artist, self.like, self.ban, gap=4)
        self._transport = row(self.back, self.pause, self.next, gap=10)
        self._gap = QWidget()
        self._body = column(
            row(self._badge, self._station, self._size),
            self._gap,
            self._title,
            self._byline,
            self._middle,
            self._transport,
            self._reason,
            gap=4,
        )
        self.setLayout(self._body)
        self.set_compact(False)
        link.changed.connect(self._follow)

    def _make_parts(self) -> None:
        link = self._link
        self._badge, self._station = Badge(), Line("muted")
        self._size = icon_button("Compact window", "compact", self.wants_other_size.emit, "C")
        self._title = Line(face=font(2.3, bold=True), lines=2)
        self._title.shrinks = True
        self._title.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self._artist, self._reason = Line("muted", font(1.35)), Line("muted", lines=2)
        for line, name in ((self._title, "title"), (self._artist, "artist")):
            line.setObjectName(name)
        self._reason.setObjectName("reason")
        self.like = icon_button("Like", "like", self._toggle_like, "L")
        self.like.setCheckable(True)
        self.ban = icon_button("Never play this", "ban", key="X").opens(self._offer_bans)
        self.seek = SeekBar()
        self.seek.sliderPressed.connect(self._note_track)
        self.seek.valueChanged.connect(self._seek_to)
        demo = Button("Try the demo", self._try_demo, "play", Look.PRIMARY)
        folder = Button("Add a music folder", self.wants_folder.emit, "folder")
        start = Button(
            "Start listening", lambda: link.send(cmd.ConfirmSliders()), "play", Look.PRIMARY
        )
        self._remedies, self._start = (
            holder(row(demo, folder, STRETCH)),
            holder(row(start, STRETCH)),
        )
        self._demo, self._middle = demo, QStackedWidget()
        for page in (holder(row(self.seek)), self._remedies, self._start, QWidget()):
            self._middle.addWidget(page)
        self._middle.setFixedHeight(demo.sizeHint().height() + 18)
        self.back = Button("Back", lambda: link.send(cmd.Back()), "back", bare=True, key="B")
        self.pause = Button(
            "Pause", lambda: link.send(cmd.TogglePause()), "pause", bare=True, key="Space"
        )
        self.next = NextButton(lambda: link.send(cmd.Next()))

    def set_compact(self, compact: bool) -> None:
        self._compact = compact
        self._body.setContentsMargins(*((16, 12, 16, 16) if compact else (26, 20, 26, 14)))
        self._gap.setVisible(not compact)
        self._body.setStretchFactor(self._gap, 1)
        self._transport.setContentsMargins(0, 4, 0, 0 if compact else 10)
        for place, button in enumerate((self.back, self.pause)):
            side = 44 if compact else 56
            button.setFixedSize(side, side)
            button.corner, button.glyph_size = side / 2 - 1, 24
            # In the compact window Next has its row to itself.
            self._byline.removeWidget(button)
            self._transport.removeWidget(button)
            if compact:
                self._byline.addWidget(button)
            else:
                self._transport.insertWidget(place, button)
        self._title.lines = 1 if compact else 2
        self._title.setFont(font(1.7 if compact else 2.3, bold=True))
        self._size.rename(
            *(("Full window", "expand") if compact else ("Compact window", "compact"))
        )
        self.next.set_huge(compact)
        self._title.updateGeometry()
        self._follow()

    def seek_by(self, seconds: float) -> None:
        if self.seek.isEnabled():
            position = self._link.status.position(time.monotonic())
            self._link.send(cmd.Seek(position + seconds))

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = True
        self._show_progress()

    def hideEvent(self, event: QHideEvent) -> None:
        self._on_screen = False  # Also when minimised, which `isVisible` does not tell.
        self._tick.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, box = colours(), QRectF(self.rect())
        colour, corner = c.channel(self._colour), 0 if self._compact else 14
        shape = QPainterPath()
        shape.addRoundedRect(box, corner, corner)
        wash = QLinearGradient(box.topRight(), box.bottomLeft())
        wash.setColorAt(0, faded(colour, 0.24))
        wash.setColorAt(1, faded(colour, 0.02))
        with painter_on(self) as painter:
            painter.fillPath(shape, QColor(c.card))
            painter.fillPath(shape, wash)
            # Waves from an aerial, dying away before they reach the words.
            painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
            aerial = QRectF(self._size.geometry()).center()
            for wave in range(1, 7):
                radius = 30.0 * wave
                if event.rect().top() < aerial.y() + radius:
                    painter.setPen(QPen(faded(colour, 0.26 - 0.037 * wave), 1.5))
                    painter.drawEllipse(aerial, radius, radius)

    def _follow(self) -> None:
        status = self._link.status
        playing, rules = status.playing, status.rules
        colour = playing.channel.colour if playing and playing.channel else None
        if colour != self._colour:
            self._colour = colour
            self.update()
        self.seek.decorate(colour)
        for button in (self.next, self.like):
            button.tint(colour)
        self._show_words(status)
        self.like.setVisible(bool(playing and playing.title))
        self.like.setChecked(bool(playing and playing.liked))
        self.like.rename("Like", "liked" if self.like.isChecked() else "like")
        self.ban.setVisible(bool(rules.bans and playing and (playing.title or playing.artist)))
        self.back.setVisible(rules.back)
        self.back.setEnabled(status.can_go_back)
        self.pause.rename(
            *(("Play", "play") if status.state is State.PAUSED else ("Pause", "pause"))
        )
        self.next.setEnabled(not status.asks_for_sliders)
        self._demo.setVisible(not self._link.program.workspace.is_demo)
        page = 0 if playing else 2 if status.asks_for_sliders else 1 if _is_stuck(status) else 3
        self.next.set_look(Look.PLAIN if page == 1 else Look.PRIMARY)
        self._middle.setCurrentIndex(page)
        self._middle.setVisible(not self._compact or page in (1, 2))
        self._show_progress()

    def _show_words(self, status: Status) -> None:
        playing = status.playing
        if playing:
            name = playing.channel.name if playing.channel else "Preview"
            self._badge.show_channel(name, self._colour)
            live = "Live · " * playing.by_hand
            self._station.say(live + playing.station if playing.station != name else live[:4])
            self._title.say(playing.title or playing.station or name)
            self._artist.say(playing.artist)
        else:
            self._station.say("")
            self._title.say(_headline(status))
            self._artist.say(
                "It keeps trying. Meanwhile:" if _is_stuck(status) and status.offline else ""
            )
        self._badge.setVisible(playing is not None)
        # The compact window has no other place for troubles.
        trouble = next(iter(shown_notices(status).values()), "") if self._compact else ""
        reason = " ".join(filter(None, (playing.reason if playing else "", status.summary)))
        self._reason.say(trouble or reason, "trouble" if trouble else "muted")
        self._reason.setVisible(not self._compact or bool(trouble))

    def _show_progress(self) -> None:
        self._tick.stop()
        status = self._link.status
        if not (playing := status.playing):
            self.seek.setEnabled(False)
            return
        self.seek.setEnabled(playing.seekable_s > 0)
        if self._on_screen and not self._compact:
            position = status.position(time.monotonic())
            self.seek.show_length(*_extent(playing, position))
            self.seek.show_value(int(position))
            if status.state is State.PLAYING:
                self._tick.start(max(math.ceil(1000 * (1 - position % 1)) + 5, 500))

    def _note_track(self) -> None:
        self._seeking_in = self._link.status.playing.play_id if self._link.status.playing else ""

    def _seek_to(self, seconds: int) -> None:
        playing, began_in, self._seeking_in = self._link.status.playing, self._seeking_in, ""
        if playing and began_in in ("", playing.play_id):  # It may have ended during the drag.
            self._link.send(cmd.Seek(seconds))

    def _toggle_like(self) -> None:
        if playing := self._link.status.playing:
            self._marks.toggle_like(playing.artist, playing.title)

    def _offer_bans(self, menu: Menu) -> None:
        if playing := self._link.status.playing:
            self._marks.offer_bans(playing.artist, playing.title, menu)

    def _try_demo(self) -> None:
        self._link.send(cmd.SetDemo(True))


def shown_notices(status: Status) -> dict[str, str]:
    """In a blind study, not those about the agent."""
    return {k: text for k, text in status.notices.items() if k != "agent" or not status.rules.blind}


def _is_stuck(status: Status) -> bool:
    return (status.offline or not status.channels) and not status.rules.blind


def _headline(status: Status) -> str:
    if status.asks_for_sliders:
        return "What’s your mood?"
    if not status.channels:
        return "Nothing to play yet"
    if status.offline:
        return "No station can be reached"
    return "Paused" if status.state is State.PAUSED else "Tuning in…"


def _extent(playing: NowPlaying, position: float) -> tuple[int, str]:
    """The bar's length, and the words at its end."""
    if playing.length_s:
        return int(playing.length_s), clock(playing.length_s)
    steps = max(position, playing.seekable_s) // USUAL_SECONDS + 1
    return int(steps * USUAL_SECONDS), "live" if playing.by_hand else "–:––"
