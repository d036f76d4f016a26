"""The words about what is playing, or about why nothing is."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPaintEvent

from rlradio.gui.theme import colours, font
from rlradio.gui.widgets.drawing import CENTRE, draw_box, draw_text, painter_on
from rlradio.gui.widgets.labels import Label
from rlradio.gui.words import shortened
from rlradio.radio.status import Situation, State, Status

_SILENCES = {
    Situation.NEEDS_SLIDERS: ("What’s your mood?", "Set the sliders, then start."),
    Situation.NO_CHANNELS: ("Nothing to play yet", "Raise a slider, or add a channel."),
    Situation.CAPPED_AND_EMPTY: ("Today’s data is used up", "Settings has the daily limit."),
}


@dataclass(frozen=True, slots=True)
class Captions:
    title: str
    byline: str = ""
    """The artist and album; or, when nothing plays, why."""
    channel: str = ""
    station: str = ""
    reason: str = ""


def captions(status: Status) -> Captions:
    if not (playing := status.playing):
        return Captions(*_why_silent(status))
    channel = playing.channel.name if playing.channel else "Preview"
    station = playing.station if playing.station != channel else ""
    return Captions(
        title=playing.title or playing.station or channel,
        byline=" · ".join(filter(None, (playing.artist, playing.album))),
        channel=channel,
        station=" · ".join(filter(None, ("Live" * (playing.live or playing.talk), station))),
        reason=" ".join(filter(None, (playing.reason, status.summary))),
    )


def shown_notices(status: Status) -> dict[str, str]:
    """In a blind study, not those about the agent."""
    return {k: text for k, text in status.notices.items() if k != "agent" or not status.rules.blind}


def _why_silent(status: Status) -> tuple[str, str]:
    if status.offline:
        channels = list(status.channels.values())
        what = "station" if any(each.remote for each in channels) else "folder"
        cause = channels[0].health if len(channels) == 1 else "RLradio keeps trying."
        return f"No {what} can be reached", cause
    usual = "Paused" if status.state is State.PAUSED else "Tuning in…", status.summary
    return _SILENCES.get(status.situation, usual)


class SourceLabel(Label):
    """The channel's name on its colour, and then the station's."""

    centred = False

    def __init__(self) -> None:
        super().__init__(face=font(0.92))
        self._shown: tuple[str, str, int | None] = "", "", None

    def show_source(self, said: Captions, colour: int | None) -> None:
        if (
            shown := (shortened(said.channel, 22), shortened(said.station, 80), colour)
        ) != self._shown:
            self._shown = shown
            self.setText(" · ".join(filter(None, shown[:2])))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, round(self.fontMetrics().height() * 1.35))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, (channel, station, colour), height = colours(), self._shown, self.height()
        if not channel:
            return
        measure, gap = self.fontMetrics().horizontalAdvance, height // 3
        badge = min(measure(channel) + height, self.width())
        rest = min(measure(station) + gap + 2 if station else 0, self.width() - badge)
        left = (self.width() - badge - rest) // 2 * self.centred
        with painter_on(self) as painter:
            box = QRectF(left, 0, badge, height)
            draw_box(painter, box, c.channel(colour))
            draw_text(painter, box, channel, c.on_accent, CENTRE)
            draw_text(painter, QRectF(box.right() + gap, 0, rest - gap, height), station, c.muted)
