"""The player's controls. Each follows the radio by itself, so a view only has to place it."""

import math
import time
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rlradio.gui.player import actions
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, icon_button
from rlradio.gui.widgets.layouts import row
from rlradio.gui.widgets.sliders import SeekBar, Slider
from rlradio.radio import commands as cmd
from rlradio.radio.status import NowPlaying, State
from rlradio.words import clock

USUAL_SECONDS = 240
"""The bar's length while a track's end is still to arrive."""


class NextButton(Button):
    """It acts as it goes down, which is some 80 ms sooner than a click."""

    def __init__(self, client: RadioClient, height: int, scale: float) -> None:
        super().__init__("Next", None, "next", Look.PRIMARY, key="N")
        self._client = client
        self.setObjectName("next")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.set_size(height, scale)
        self.pressed.connect(partial(actions.skip, client))
        client.follow(self._refresh)

    def set_size(self, height: int, scale: float) -> None:
        self.setFont(font(scale, bold=True))
        self.setMinimumHeight(height)
        self.corner, self.glyph_size = min(height * 0.28, 32), round(16 * scale)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Qt would press it again if the held pointer left and came back."""

    def _refresh(self) -> None:
        self.tint(self._client.playing_colour)
        self.setEnabled(not self._client.status.asks_for_sliders)
        self.set_look(Look.PLAIN if actions.is_stuck(self._client.status) else Look.PRIMARY)


class PauseButton(Button):
    def __init__(self, client: RadioClient, side: int) -> None:
        toggle = partial(client.send, cmd.TogglePause())
        super().__init__("Pause", toggle, "pause", bare=True, key="Space")
        self._client = client
        self.set_round(side)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        paused = self._client.status.state is State.PAUSED
        self.rename(*(("Play", "play") if paused else ("Pause", "pause")))


class BackButton(Button):
    def __init__(self, client: RadioClient, side: int) -> None:
        super().__init__("Back", partial(actions.go_back, client), "back", bare=True, key="B")
        self._client = client
        self.set_round(side)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        self.offer(self._client.status.rules.back)
        self.setEnabled(self._client.status.can_go_back)


class LikeButton(Button):
    def __init__(self, client: RadioClient, side: int) -> None:
        like = partial(actions.toggle_like, client)
        super().__init__("Like", like, "like", Look.QUIET, bare=True, key="L")
        self._client = client
        self.set_round(side, glyph=0.58)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        playing = self._client.status.playing
        self.setEnabled(bool(playing and playing.title))
        self.set_active(bool(playing and playing.liked))
        self.rename(*(("Unlike", "liked") if self.active else ("Like", "like")))
        self.tint(self._client.playing_colour)


class BanButton(Button):
    def __init__(self, client: RadioClient, side: int) -> None:
        super().__init__("Never play this", None, "ban", Look.QUIET, bare=True, key="X")
        self._client = client
        self.set_round(side, glyph=0.52)
        self.opens(partial(actions.offer_bans, client))
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that the title stays in the middle.
        self.setSizePolicy(policy)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        self.offer(self._client.status.rules.bans)
        self.setEnabled(actions.can_ban(self._client.status))


class MoreLikeThisButton(Button):
    """It is highlighted for as long as the radio leans toward the song."""

    def __init__(self, client: RadioClient) -> None:
        more = partial(actions.play_more_like_this, client)
        super().__init__("More like this", more, "similar", Look.QUIET)
        self._client = client
        self.setToolTip("More like this, for the next few songs")
        client.follow(self._refresh)

    def _refresh(self) -> None:
        status = self._client.status
        self.offer(status.rules.track_choice and not status.rules.blind)
        self.setEnabled(bool(status.playing and not status.playing.live))
        self.set_active(bool(status.steering))
        self.setAccessibleDescription(status.steering and f"Leaning toward {status.steering}")


class SleepButton(Button):
    """While the timer runs, it shows the minutes left."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__("Sleep", None, "sleep", Look.QUIET, bare=True, key="S")
        self._client = client
        self.opens(partial(actions.offer_sleep, client))
        self._countdown = QTimer(self, interval=15_000)
        self._countdown.timeout.connect(self._refresh)
        client.follow(self._refresh)

    def _refresh(self) -> None:
        ends = self._client.status.sleep_at
        self.bare = ends is None
        if ends is None:
            self.rename("Sleep")
            self._countdown.stop()
        else:
            self.rename(f"{max(math.ceil((ends - time.monotonic()) / 60), 1)} min")
            self._countdown.start()
        self.setAccessibleDescription("" if ends is None else "Left until the radio sleeps")


class VolumeControl(QWidget):
    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client = client
        self.mute = icon_button("Mute", "volume", partial(actions.toggle_mute, client), "M")
        self.slider = Slider("Volume")
        self.slider.valueChanged.connect(partial(actions.set_volume, client))
        self.setLayout(row(self.mute, self.slider, gap=0))
        client.follow(self._refresh)

    def _refresh(self) -> None:
        status = self._client.status
        self.mute.rename(*(("Unmute", "muted") if status.muted else ("Mute", "volume")))
        self.slider.show_value(0 if status.muted else status.settings.volume)
        self.slider.decorate(self._client.playing_colour)


class PositionBar(SeekBar):
    """It ticks once a second, and only while it is on screen and a track plays."""

    def __init__(self, client: RadioClient) -> None:
        super().__init__()
        self._client, self._on_screen = client, False
        self._dragged_in = ""
        """The play during which the drag began."""
        self._tick = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._tick.timeout.connect(self._refresh)
        self.sliderPressed.connect(self._note_play)
        self.valueChanged.connect(self._seek)
        client.follow(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = True
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._on_screen = False  # Also when minimised, which `isVisible` does not tell.
        self._tick.stop()

    def _refresh(self) -> None:
        self._tick.stop()
        status, playing = self._client.status, self._client.status.playing
        self.setEnabled(bool(playing and playing.seekable_s > 0))
        if not self._on_screen:
            return
        position = status.position(time.monotonic())
        self.decorate(self._client.playing_colour)
        self.show_length(*(_extent(playing, position) if playing else (0, "–:––")))
        self.show_value(int(position))
        if status.state is State.PLAYING:
            self._tick.start(max(math.ceil(1000 * (1 - position % 1)) + 5, 500))

    def _note_play(self) -> None:
        playing = self._client.status.playing
        self._dragged_in = playing.play_id if playing else ""

    def _seek(self, seconds: int) -> None:
        playing, began_in, self._dragged_in = self._client.status.playing, self._dragged_in, ""
        if playing and began_in in ("", playing.play_id):  # It may have ended during the drag.
            self._client.send(cmd.Seek(seconds))


def _extent(playing: NowPlaying, position: float) -> tuple[int, str]:
    """The bar's length, and the words at its end."""
    if playing.length_s:
        return int(playing.length_s), clock(playing.length_s)
    steps = max(position, playing.seekable_s) // USUAL_SECONDS + 1
    return int(steps * USUAL_SECONDS), "live" if playing.live or playing.talk else "–:––"
