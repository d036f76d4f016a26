"""The player in its four sizes: the Listen page's, the slim bar, compact and full screen."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QLinearGradient, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from rlradio.gui.dialogs.channels import choose_folder
from rlradio.gui.player import actions
from rlradio.gui.player.captions import Captions, SourceLabel, captions, shown_notices
from rlradio.gui.player.controls import (
    BackButton,
    BanButton,
    LikeButton,
    MoreLikeThisButton,
    NextButton,
    PauseButton,
    PositionBar,
    SleepButton,
    VolumeControl,
)
from rlradio.gui.player.cover import Cover
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import TINT, colours, faded, font
from rlradio.gui.widgets.buttons import Action, Button, Look, icon_button
from rlradio.gui.widgets.drawing import draw_box, painter_on
from rlradio.gui.widgets.labels import ElidedLabel
from rlradio.gui.widgets.layouts import STRETCH, column, framed, row
from rlradio.radio import commands as cmd


class PlayerView(QWidget):
    """Owns the title and byline, and a ground that is tinted by the playing channel."""

    corner = 16
    next: NextButton

    def __init__(self, client: RadioClient, title_scale: float, byline_scale: float) -> None:
        super().__init__()
        self.client = client
        self._colour: int | None = None
        self.title = ElidedLabel(face=font(title_scale, bold=True))
        self.byline = ElidedLabel("muted", font(byline_scale))
        self.setAccessibleName("Now playing")

    def refresh(self) -> None:
        if self.client.playing_colour != self._colour:
            self._colour = self.client.playing_colour
            self.update()
        self.show_captions(captions(self.client.status))

    def show_captions(self, said: Captions) -> None:
        self.title.show_text(said.title)
        self.byline.show_text(said.byline)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, box = colours(), QRectF(self.rect())
        wide = box.width() > 2 * box.height()
        tint = QLinearGradient(box.topLeft(), box.topRight() if wide else box.bottomLeft())
        tint.setColorAt(0, faded(c.channel(self._colour), TINT))
        tint.setColorAt(1, faded(c.channel(self._colour), 0.02))
        with painter_on(self) as painter:
            draw_box(painter, box, c.card, self.corner)
            painter.setBrush(QBrush(tint))
            painter.drawRoundedRect(box, self.corner, self.corner)


class PlayerPanel(PlayerView):
    """The cover takes up any change of height, so that Next stays under the pointer."""

    def __init__(self, client: RadioClient, compact: Action, full_screen: Action) -> None:
        super().__init__(client, 1.9, 1.2)
        self._source, self._reason = SourceLabel(), ElidedLabel("muted", font(0.95), lines=2)
        self.title.shrink_to_two_lines()
        for label in (self.title, self.byline, self._reason):
            label.centred = True
        self._source.centred = True
        self.next, self.position = NextButton(client, 68, 1.8), PositionBar(client)
        self._middle = self._make_middle()
        volume = VolumeControl(client)
        volume.setMaximumWidth(150)
        self._more = MoreLikeThisButton(client)
        song = icon_button("More about this song", "more").opens(
            partial(actions.offer_song, client)
        )
        tools = (
            self._more,
            song,
            SleepButton(client),
            icon_button("Compact window", "compact", compact, "C"),
            icon_button("Full screen", "screen", full_screen, "F11"),
        )
        self._body = column(
            Cover(client),
            12,
            row(BanButton(client, 40), self.title, LikeButton(client, 40), gap=4),
            self.byline,
            self._middle,
            row(BackButton(client, 56), PauseButton(client, 56), self.next, gap=10),
            6,
            self._reason,
            row(volume, STRETCH, *tools, gap=2),
            gap=2,
        )
        self._body.setStretch(0, 1)
        self.setLayout(self._body)
        client.follow(self.refresh)

    def _make_middle(self) -> QStackedWidget:
        """The source and position; or, in the same room, the way out when nothing plays."""
        client, middle = self.client, QStackedWidget()
        self._demo = Button("Try the demo", partial(client.send, cmd.SetDemo(True)), "play")
        self._demo.set_look(Look.PRIMARY)
        folder = Button("Add a music folder", partial(choose_folder, self, client), "folder")
        confirm = partial(client.send, cmd.ConfirmSliders())
        for layout in (
            column(self._source, self.position, gap=8, margins=(0, 6, 0, 8)),
            row(STRETCH, self._demo, folder, STRETCH),
            row(STRETCH, Button("Start listening", confirm, "play", Look.PRIMARY), STRETCH),
        ):
            middle.addWidget(framed(layout))
        middle.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        return middle

    def show_captions(self, said: Captions) -> None:
        status = self.client.status
        self.title.show_text(said.title)
        self.byline.show_text(said.byline if status.playing else "")
        self._reason.show_text(said.reason if status.playing else said.byline)
        self._source.show_source(said, self.client.playing_colour)
        self._demo.offer(not self.client.is_demo)
        self._middle.setCurrentIndex(2 if status.asks_for_sliders else actions.is_stuck(status))

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max((self.width() - max(480, self.height() - 360)) // 2, 22)
        self._more.bare = self.width() < 490
        self._more.updateGeometry()
        self._body.setContentsMargins(side, 24, side, 10)


class PlayerBar(PlayerView):
    """At the foot of every page but Listen."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__(client, 1.05, 0.95)
        cover, self._volume = Cover(client), VolumeControl(client)
        cover.setFixedSize(48, 48)
        self._volume.setFixedWidth(130)
        self.next = NextButton(client, 48, 1.25)
        self.next.setFixedWidth(max(self.next.sizeHint().width(), 148))
        words = column(STRETCH, self.title, self.byline, STRETCH, gap=0)
        transport = BackButton(client, 40), PauseButton(client, 40), self.next
        body = row(
            *(cover, 4, words, LikeButton(client, 36), PositionBar(client), self._volume),
            *transport,
            margins=(10, 10, 10, 10),
        )
        body.setStretch(2, 4)
        body.setStretch(4, 3)
        self.setLayout(body)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        client.follow(self.refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._volume.setVisible(self.width() >= 880)


class CompactPlayer(PlayerView):
    """A small window that is mostly Next."""

    corner = 0

    def __init__(self, client: RadioClient, leave: Action) -> None:
        super().__init__(client, 1.5, 1.05)
        cover, self._trouble = Cover(client), ElidedLabel("trouble", lines=2)
        cover.setFixedSize(64, 64)
        self.next = NextButton(client, 120, 3.6)
        self.next.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        words = column(STRETCH, self.title, self.byline, STRETCH, gap=0)
        head = row(cover, 4, words, icon_button("Full window", "expand", leave, "C"))
        head.setStretch(2, 1)
        small = LikeButton(client, 44), BackButton(client, 44), PauseButton(client, 44)
        foot = row(column(STRETCH, *small, STRETCH, gap=6), self.next, gap=12)
        body = column(head, foot, self._trouble, gap=12, margins=(14, 14, 14, 14))
        body.setStretch(1, 1)
        self.setLayout(body)
        client.follow(self.refresh)

    def show_captions(self, said: Captions) -> None:
        super().show_captions(said)
        self._trouble.show_text(next(iter(shown_notices(self.client.status).values()), ""))
        self._trouble.setVisible(bool(self._trouble.text()))


class FullScreenPlayer(PlayerView):
    """To be read from across a room: everything grows with the screen."""

    corner = 0

    def __init__(self, client: RadioClient, leave: Action) -> None:
        super().__init__(client, 4, 2)
        self.title.lines, self.title.shrinks = 2, True
        self.title.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self._cover, self._source = Cover(client), SourceLabel()
        self._trouble = ElidedLabel("trouble", lines=2)
        self._volume, self._position = VolumeControl(client), PositionBar(client)
        self._like, self._pause = LikeButton(client, 64), PauseButton(client, 64)
        self.next = NextButton(client, 64, 2)
        self._words = column(
            *(STRETCH, self.title, self.byline, self._source, self._position),
            row(self._pause, self.next, gap=20),
            row(self._volume, self._like, gap=20),
            STRETCH,
        )
        self._halves = row(self._cover, self._words)
        self._halves.setStretch(1, 1)
        top = row(self._trouble, Button("Leave full screen", leave, "close", Look.QUIET, key="Esc"))
        body = column(top, self._halves, top.sizeHint().height(), gap=0, margins=(16, 12, 16, 12))
        body.setStretch(1, 1)
        self.setLayout(body)
        # Its parts follow its size, so they must not hold it to the largest that it has had.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        client.follow(self.refresh)

    def show_captions(self, said: Captions) -> None:
        super().show_captions(said)
        self._source.show_source(said, self.client.playing_colour)
        self._trouble.show_text(next(iter(shown_notices(self.client.status).values()), ""))

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = min(self.width() / 1366, self.height() / 768)

        def scaled(pixels: int) -> int:
            return round(pixels * scale)

        self._cover.setFixedWidth(scaled(540))
        self._halves.setContentsMargins(scaled(48), 0, scaled(48), 0)
        self._halves.setSpacing(scaled(56))
        self._words.setSpacing(scaled(14))
        self.title.setFont(font(4.2 * scale, bold=True))
        self.byline.setFont(font(2.4 * scale))
        for small in (self._source, self._position):
            small.setFont(font(1.4 * scale))
        self._pause.set_round(scaled(104))
        self._like.set_round(scaled(64), glyph=0.6)
        self._volume.mute.set_round(scaled(64), glyph=0.55)
        for slider in (self._volume.slider, self._position):
            slider.set_zoom(1.7 * scale)
        self.next.set_size(scaled(120), 3.4 * scale)
