"""The Taste page's charts. Every figure that they draw is also written out, and spoken."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from rlradio.gui.pages.taste.figures import ChannelTaste, Week
from rlradio.gui.theme import colours, faded
from rlradio.gui.widgets.drawing import LEFT, RIGHT, draw_box, draw_dot, draw_text, painter_on
from rlradio.gui.words import for_tooltip, percent, shortened
from rlradio.words import counted, one_line


class Chart(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.line = self.fontMetrics().height() + 12
        self.figure = self.fontMetrics().horizontalAdvance("100%") + 8
        """The width of a percentage."""

    def words_at(self, place: QPointF) -> str:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            words = self.words_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), for_tooltip(words), self)
            return True
        return super().event(event)


class ChannelsChart(Chart):
    """A line of headings, then a line for each channel."""

    HEADINGS = ("Channel", "How much you hear", "Played, beside its slider", "Most often next")
    WIDTHS = (0.19, 0.29, 0.31, 0.21)
    rows: Sequence[ChannelTaste] = ()

    def show_rows(self, rows: Sequence[ChannelTaste]) -> None:
        self.rows = rows
        self.setFixedHeight(self.line * (len(rows) + 1))
        self.setAccessibleDescription(" ".join(map(_channel_words, rows)))
        self.update()

    def words_at(self, place: QPointF) -> str:
        number = int(place.y() // self.line) - 1
        return _channel_words(self.rows[number]) if 0 <= number < len(self.rows) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        with painter_on(self) as painter:
            for cell, heading in zip(self._cells(0), self.HEADINGS, strict=True):
                draw_text(painter, cell, heading, c.muted)
            draw_box(painter, QRectF(0, self.line - 2, self.width(), 1), c.line, 0)
            for number, taste in enumerate(self.rows, 1):
                name, heard, played, following = self._cells(number)
                if name.top() > event.rect().bottom() or name.bottom() < event.rect().top():
                    continue
                draw_dot(painter, 4, name.center().y(), 4, c.channel(taste.channel.colour))
                draw_text(painter, name.adjusted(16, 0, 0, 0), one_line(taste.channel.name), c.text)
                self._paint_appeal(painter, heard, taste)
                self._paint_played(painter, played, taste)
                draw_text(painter, following, one_line(taste.often_next), c.muted)

    def _cells(self, line: int) -> list[QRectF]:
        cells, left = [], 0.0
        for share in self.WIDTHS:
            cells.append(QRectF(left, line * self.line, share * self.width() - 22, self.line))
            left += share * self.width()
        return cells

    def _paint_appeal(self, painter: QPainter, box: QRectF, taste: ChannelTaste) -> None:
        c, middle, length = colours(), box.center().y(), box.width() - self.figure - 10
        if appeal := taste.appeal:
            colour, spread = c.channel(taste.channel.colour), length * (appeal.high - appeal.low)
            draw_box(painter, QRectF(box.left(), middle - 0.5, length + 10, 1), c.line, 0)
            band = QRectF(box.left() + length * appeal.low, middle - 5, spread + 10, 10)
            draw_box(painter, band, faded(colour, 0.3))
            draw_dot(painter, box.left() + 5 + length * appeal.mean, middle, 5, colour)
        draw_text(painter, box, percent(appeal.mean) if appeal else "–", c.text, RIGHT)

    def _paint_played(self, painter: QPainter, box: QRectF, taste: ChannelTaste) -> None:
        c, middle = colours(), box.center().y()
        most = max(max(each.slider, each.played or 0) for each in self.rows) or 1
        length = (box.width() - self.figure - 2) / most
        bar = QRectF(box.left(), middle - 4, length * (taste.played or 0), 8)
        draw_box(painter, bar, c.channel(taste.channel.colour))
        draw_box(painter, QRectF(box.left() + length * taste.slider, middle - 8, 2, 16), c.text)
        played = "–" if taste.played is None else percent(taste.played)
        draw_text(painter, box, played, c.text, RIGHT)


class WeeksChart(Chart):
    weeks: Sequence[Week] = ()

    def show_weeks(self, weeks: Sequence[Week]) -> None:
        self.weeks = weeks
        self.setFixedHeight(6 * self.line)
        self.setAccessibleDescription(" ".join(_week_words(week) for week in weeks if week.plays))
        self.update()

    def words_at(self, place: QPointF) -> str:
        number = int((place.x() - self.figure) // self._pitch())
        return _week_words(self.weeks[number]) if 0 <= number < len(self.weeks) else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        c, left, pitch = colours(), self.figure, self._pitch()
        plot = QRectF(left, self.line / 2, self.width() - left, self.height() - 1.5 * self.line)
        with painter_on(self) as painter:
            for share in (0, 0.5, 1):
                y = round(plot.bottom() - share * plot.height())
                draw_box(painter, QRectF(left, y, plot.width(), 1), c.line, 0)
                label = QRectF(0, y - self.line / 2, left - 6, self.line)
                draw_text(painter, label, percent(share), c.muted, RIGHT)
            for number, week in enumerate(self.weeks):
                height, latest = week.heard * plot.height(), number == len(self.weeks) - 1
                x = left + pitch * (number + 0.22)
                bar = QRectF(x, plot.bottom() - height, pitch * 0.56, height)
                draw_box(painter, bar, faded(c.accent, 1 if latest else 0.6), 4)
            if self.weeks:
                dates = QRectF(left + pitch * 0.22, plot.bottom(), pitch * 11.56, self.line)
                first = self.weeks[0].monday
                draw_text(painter, dates, f"{first.day} {first:%b}", c.muted, LEFT)
                draw_text(painter, dates, "This week", c.muted, RIGHT)

    def _pitch(self) -> float:
        return (self.width() - self.figure) / max(len(self.weeks), 1)


def _channel_words(taste: ChannelTaste) -> str:
    played = "" if taste.played is None else f", played {percent(taste.played)}"
    words = f"{shortened(taste.channel.name)}: slider {percent(taste.slider)}{played}."
    if appeal := taste.appeal:
        likely = f"very likely {appeal.low:.0%} to {appeal.high:.0%}"
        words += f" You hear about {appeal.mean:.0%} of a song, {likely}."
    return words + f" Most often next: {shortened(taste.often_next)}." * bool(taste.often_next)


def _week_words(week: Week) -> str:
    heard = f"{percent(week.heard)} heard of {counted(week.plays, 'song')}"
    return f"Week of {week.monday.day} {week.monday:%B}: {heard if week.plays else 'no listening'}."
