"""The Taste tab's pictures. Three share their rows, one a channel; each also has its words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from rlradio.gui.catalogue import Entry
from rlradio.gui.drawing import CENTRE, LEFT, RIGHT, draw_box, draw_dot, draw_text, painter_on
from rlradio.gui.tabs.portrait import Week
from rlradio.gui.theme import colours, faded, font
from rlradio.gui.words import for_tooltip, one_line, percent, shortened
from rlradio.learning.agent import Appeal
from rlradio.words import counted

MOST_FOLLOWERS = 12


@dataclass(frozen=True, slots=True)
class Taste:
    """One channel's row."""

    channel: Entry
    slider: float
    played: float | None
    appeal: Appeal | None
    follows: Mapping[str, float]


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFont(font(0.92))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.line = self.fontMetrics().height() + 4

    def words_at(self, place: QPointF) -> str:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            words = self.words_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), for_tooltip(words), self)
            return True
        return super().event(event)


class ChannelChart(Chart):
    """A line for its scale, then a line for each channel."""

    rows: Sequence[Taste] = ()

    def show_rows(self, rows: Sequence[Taste], height: int) -> None:
        """It spreads towards `height` if it can."""
        text = self.fontMetrics().height()
        self.rows, self.line = rows, min(max(height // (len(rows) + 1), text + 2), text + 14)
        self.setFixedHeight(self.line * (len(rows) + 1))
        self.setAccessibleDescription(" ".join(map(self.words, rows)))
        self.update()

    def words(self, taste: Taste) -> str:
        raise NotImplementedError

    def paint_scale(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, box: QRectF, taste: Taste) -> None:
        raise NotImplementedError

    def words_at(self, place: QPointF) -> str:
        number = int(place.y() // self.line) - 1
        return self.words(self.rows[number]) if 0 <= number < len(self.rows) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_on(self) as painter:
            self.paint_scale(painter, QRectF(0, 0, self.width(), self.line))
            for number, taste in enumerate(self.rows, 1):
                box = QRectF(0, number * self.line, self.width(), self.line)
                if box.intersects(event.rect()):
                    self.paint_row(painter, box, taste)


class MixChart(ChannelChart):
    def words(self, taste: Taste) -> str:
        played = "" if taste.played is None else f", played {percent(taste.played)}"
        return f"{shortened(taste.channel.name)}: slider {percent(taste.slider)}{played}."

    def paint_scale(self, painter: QPainter, box: QRectF) -> None:
        c, left, middle = colours(), 0.36 * box.width(), box.center().y()
        for words, opacity, height in (("slider", 0.25, 12), ("played", 1, 5)):
            draw_box(
                painter, QRectF(left, middle - height / 2, 14, height), faded(c.muted, opacity), 3
            )
            draw_text(painter, box.adjusted(left + 19, 0, 0, 0), words, c.muted)
            left += self.fontMetrics().horizontalAdvance(words) + 32

    def paint_row(self, painter: QPainter, box: QRectF, taste: Taste) -> None:
        c, left, middle = colours(), 0.36 * box.width(), box.center().y()
        colour = c.channel(taste.channel.colour)
        draw_dot(painter, 4, middle, 4, colour)
        name = QRectF(14, box.top(), left - 20, box.height())
        draw_text(painter, name, one_line(taste.channel.name), c.text)
        most = max(max(each.slider, each.played or 0) for each in self.rows) or 1
        length = (box.width() - left - 38) / most
        draw_box(
            painter, QRectF(left, middle - 6, length * taste.slider, 12), faded(colour, 0.25), 3
        )
        if taste.played is not None:
            draw_box(painter, QRectF(left, middle - 2.5, length * taste.played, 5), colour)
            draw_text(painter, box, percent(taste.played), c.muted, RIGHT)


class AppealChart(ChannelChart):
    def words(self, taste: Taste) -> str:
        name, appeal = shortened(taste.channel.name), taste.appeal
        if appeal is None:
            return f"{name}: not estimated."
        likely = f"very likely {appeal.low:.0%} to {appeal.high:.0%}"
        return f"{name}: you hear about {appeal.mean:.0%} of a track, {likely}."

    def paint_scale(self, painter: QPainter, box: QRectF) -> None:
        draw_text(painter, box, "skipped", colours().muted, LEFT)
        draw_text(painter, box, "heard out", colours().muted, RIGHT)

    def paint_row(self, painter: QPainter, box: QRectF, taste: Taste) -> None:
        c, middle, length = colours(), box.center().y(), box.width() - 10
        draw_box(painter, QRectF(0, middle - 0.5, box.width(), 1), c.line, 0)
        if appeal := taste.appeal:
            colour, spread = c.channel(taste.channel.colour), length * (appeal.high - appeal.low)
            band = QRectF(length * appeal.low, middle - 5, spread + 10, 10)
            draw_box(painter, band, faded(colour, 0.3))
            draw_dot(painter, 5 + length * appeal.mean, middle, 4.5, colour)


class FollowsChart(ChannelChart):
    """In a channel's row, a larger disc is a channel that more often came next."""

    def words(self, taste: Taste) -> str:
        names = {each.channel.id: shortened(each.channel.name) for each in self.rows}
        usual = sorted(names.keys() & taste.follows, key=lambda id_: -taste.follows[id_])[:3]
        then = ", ".join(f"{names[id_]} {percent(taste.follows[id_])}" for id_ in usual)
        return f"After {shortened(taste.channel.name)}: {then or 'nothing yet'}."

    def paint_scale(self, painter: QPainter, box: QRectF) -> None:
        for cell, entry in self._cells(box):
            initials = one_line(entry.name)[: 2 if cell.width() > 21 else 1]
            draw_text(painter, cell, initials, colours().channel(entry.colour), CENTRE)

    def paint_row(self, painter: QPainter, box: QRectF, taste: Taste) -> None:
        c = colours()
        for cell, entry in self._cells(box):
            share, centre = taste.follows.get(entry.id, 0), cell.center()
            radius = max(min(cell.width(), cell.height()) * 0.56 * share**0.5, 1)
            ink = c.channel(entry.colour) if share else c.line
            draw_dot(painter, centre.x(), centre.y(), radius, ink)

    def _cells(self, box: QRectF) -> list[tuple[QRectF, Entry]]:
        shown = self.rows[:MOST_FOLLOWERS]
        width = box.width() / max(len(shown), 6)
        return [
            (QRectF(number * width, box.top(), width, box.height()), each.channel)
            for number, each in enumerate(shown)
        ]


class WeeksChart(Chart):
    weeks: Sequence[Week] = ()

    def show_weeks(self, weeks: Sequence[Week], height: int) -> None:
        self.weeks = weeks
        self.setFixedHeight(min(max(height, 5 * self.line), 14 * self.line))
        self.setAccessibleDescription(" ".join(_week_words(week) for week in weeks if week.plays))
        self.update()

    def words_at(self, place: QPointF) -> str:
        number = int((place.x() - self._scale_width()) // self._pitch())
        return _week_words(self.weeks[number]) if 0 <= number < len(self.weeks) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        c, left, pitch = colours(), self._scale_width(), self._pitch()
        plot = QRectF(left, self.line / 2, self.width() - left, self.height() - 1.5 * self.line - 2)
        with painter_on(self) as painter:
            for share in (0, 0.5, 1):
                y = round(plot.bottom() - share * plot.height())
                draw_box(painter, QRectF(left, y, plot.width(), 1), c.line, 0)
                label = QRectF(0, y - self.line / 2, left - 5, self.line)
                draw_text(painter, label, percent(share), c.muted, RIGHT)
            for number, week in enumerate(self.weeks):
                height, latest = week.heard * plot.height(), number == len(self.weeks) - 1
                bar = QRectF(
                    left + pitch * (number + 0.18), plot.bottom() - height, pitch * 0.64, height
                )
                draw_box(painter, bar, faded(c.accent, 1 if latest else 0.55), 2.5)
            if self.weeks:
                dates, first = (
                    QRectF(left, plot.bottom() + 2, plot.width(), self.line),
                    self.weeks[0],
                )
                draw_text(painter, dates, f"{first.monday.day} {first.monday:%b}", c.muted, LEFT)
                draw_text(painter, dates, "this week", c.muted, RIGHT)

    def _scale_width(self) -> int:
        return self.fontMetrics().horizontalAdvance("100%") + 7

    def _pitch(self) -> float:
        return (self.width() - self._scale_width()) / max(len(self.weeks), 1)


def _week_words(week: Week) -> str:
    heard = f"{percent(week.heard)} heard of {counted(week.plays, 'track')}"
    return f"Week of {week.monday.day} {week.monday:%B}: {heard if week.plays else 'no listening'}."
