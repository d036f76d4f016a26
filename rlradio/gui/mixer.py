"""The sliders. Only the rows in view exist, so 50,000 channels cost what nine do."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QScrollBar, QWidget

from rlradio.gui.buttons import Button, Look, Menu
from rlradio.gui.catalogue import Catalogue, Entry
from rlradio.gui.forms import field
from rlradio.gui.labels import STRETCH, Text, column, heading, holder, row
from rlradio.gui.link import Link
from rlradio.gui.mixer_row import MixerRow
from rlradio.gui.mixes import offer_mixes, same_mix, with_share
from rlradio.gui.sliders import Slider
from rlradio.gui.theme import font
from rlradio.radio import commands as cmd

NAMES_FITTED = 50
FEW = 12
"""With more channels there is a search field, and those above zero come first."""


class Rows(QWidget):
    wants_options = Signal(object, QPoint)
    wants_replacement = Signal(str)
    let_go = Signal()

    def __init__(self, link: Link, catalogue: Catalogue) -> None:
        super().__init__()
        self._link, self._catalogue = link, catalogue
        self.entries: Sequence[Entry] = ()
        self.mix: Mapping[str, float] = link.status.sliders
        self._moving, self._others, self._unconfirmed = "", dict[str, float](), 0
        self.bar = QScrollBar(self)
        self.bar.setAccessibleName("Channels")
        self.bar.valueChanged.connect(self.refresh)
        self._rows: list[MixerRow] = []
        self._row_height = self._add_row().height()
        self.setMinimumHeight(3 * self._row_height)

    @property
    def is_held(self) -> bool:
        return any(each.slider.isSliderDown() for each in self._rows)

    def follow(self) -> None:
        # A status from before the listener's last move would pull the slider back.
        sliders = self._link.status.sliders
        if not self._unconfirmed and not same_mix(sliders, self.mix):
            self.mix, self._moving = sliders, ""
        self.refresh()

    def arrange(self) -> None:
        fitting = max(self.height() // self._row_height, 1)
        while len(self._rows) < min(fitting, len(self.entries)):
            self._add_row()
        self.bar.setRange(0, max(len(self.entries) - fitting, 0))
        self.bar.setPageStep(fitting)
        self.bar.setVisible(self.bar.maximum() > 0)
        self.bar.setGeometry(self.width() - 10, 0, 10, self.height())
        pitch = min(self.height() / min(fitting, len(self.entries) or 1), 1.3 * self._row_height)
        metrics = self._rows[0].name.fontMetrics()
        widths = [
            metrics.horizontalAdvance(entry.name[:40]) for entry in self.entries[:NAMES_FITTED]
        ]
        names = min(max([60, *widths]) + 10, round(0.32 * self.width()))
        for number, each in enumerate(self._rows):
            each.name.setFixedWidth(names)
            each.setGeometry(0, round(number * pitch), self.width() - 12, self._row_height)
        self.refresh()

    def refresh(self) -> None:
        status, played = self._link.status, self._catalogue.played
        playing = status.playing and status.playing.channel and status.playing.channel.id
        shown = self.entries[self.bar.value() : self.bar.value() + self.bar.pageStep()]
        marked = bool(played) and not status.rules.blind
        states = status.channels.values()
        outage = len(states) > 2 and all(state.in_trouble for state in states)
        for each, entry in zip(self._rows, shown, strict=False):
            share = self.mix.get(entry.id, 0)
            each.show_channel(
                entry,
                share,
                played.get(entry.id, 0) if marked and share else None,
                status.channels.get(entry.id),
                playing=entry.id == playing,
                editable=not status.rules.blind,
                outage=outage,
            )
        for number, each in enumerate(self._rows):
            each.setVisible(number < len(shown))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.is_held:
            self.bar.wheelEvent(event)

    def _add_row(self) -> MixerRow:
        new = MixerRow()
        new.setParent(self)
        new.slider.valueChanged.connect(partial(self._move, new))
        new.slider.sliderReleased.connect(self.let_go, Qt.ConnectionType.QueuedConnection)
        new.slider.stepped.connect(partial(self._step, len(self._rows)))
        corner = new.options.rect().bottomLeft()
        new.options.clicked.connect(
            lambda: self.wants_options.emit(new.entry, new.options.mapTo(self, corner))
        )
        new.replace.clicked.connect(lambda: self.wants_replacement.emit(new.entry.id))
        if self._rows:
            last: QWidget = self._rows[-1].replace
            for part in (new.slider, new.options, new.replace):
                self.setTabOrder(last, last := part)
        self._rows.append(new)
        return new

    def _move(self, moved: MixerRow, value: int) -> None:
        channel = moved.entry.id
        if channel != self._moving:  # Kept, so that going to 100% and back loses nothing.
            self._moving = channel
            self._others = {c: share for c, share in self.mix.items() if c != channel}
        mix = self.mix = with_share(self._others, channel, value / 100)
        self._unconfirmed += 1
        self._link.send(cmd.SetMix(mix), self._confirmed, self._confirmed)
        self.refresh()

    def _confirmed(self, refusal: str | None) -> None:
        self._unconfirmed -= 1
        if refusal:
            self._link.complain(refusal)

    def _step(self, number: int, by: int) -> None:
        if 0 <= number + by < len(self._rows) and self._rows[number + by].isVisible():
            self._rows[number + by].slider.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.bar.setValue(self.bar.value() + by)


class Mixer(QFrame):
    wants_channel = Signal()

    def __init__(self, link: Link, catalogue: Catalogue) -> None:
        super().__init__()
        self._link, self._catalogue = link, catalogue
        self.setObjectName("card")
        self._list_is_due = False
        self.rows = Rows(link, catalogue)
        self.rows.let_go.connect(lambda: self._list() if self._list_is_due else self.rows.refresh())
        self.finder = field("Find a channel")
        self.finder.setClearButtonEnabled(True)
        self.finder.textChanged.connect(self._search)
        self._empty = Text(tone="muted", wrap=True)
        mixes = Button("Mixes", icon="mix", look=Look.QUIET).opens(self._offer_mixes)
        self._add = Button("Add", self.wants_channel.emit, "add", key="Ctrl+O")
        self._add.setAccessibleDescription("Add a channel")
        self.freedom = Slider("Freedom, from following my sliders to adapting freely")
        self.freedom.valueChanged.connect(lambda value: link.set(freedom=value))
        ends = [Text(end, "muted", font(0.92)) for end in ("Follow my sliders", "Adapt freely")]
        self._freedom = holder(row(ends[0], self.freedom, ends[1], margins=(8, 2, 14, 0)))
        self._legend = Text("|  really played", "muted", font(0.85))
        head = row(
            heading("Your mix"), 8, self.finder, STRETCH, self._legend, 8, mixes, self._add, gap=4
        )
        head.setContentsMargins(8, 0, 12, 0)
        head.setStretch(2, 20)
        self._empty.setContentsMargins(8, 8, 8, 0)
        body = column(head, self._empty, self.rows, self._freedom, gap=6, margins=(12, 12, 4, 12))
        body.setStretch(2, 1)
        self.setLayout(body)
        link.changed.connect(self._follow)
        catalogue.changed.connect(self._list)
        catalogue.played_changed.connect(self._follow)
        self._list()
        self._follow()

    def _follow(self) -> None:
        status = self._link.status
        self._add.setVisible(not status.rules.blind)
        self._legend.setVisible(bool(self._catalogue.played) and not status.rules.blind)
        self._freedom.setVisible(status.agent == "adaptive")
        self.freedom.show_value(status.settings.freedom)
        before = self.rows.mix
        self.rows.follow()
        if self.rows.mix is not before:  # Not by the listener's hand, so rows may change places.
            self._list()

    def _search(self) -> None:
        self._list()
        self.rows.bar.setValue(0)

    def _list(self) -> None:
        self._list_is_due = self.rows.is_held
        if self._list_is_due:  # Or the slider in hand could become another channel's.
            return
        count, mix = len(self._catalogue.entries), self.rows.mix
        self.finder.setVisible(count > FEW)
        self.finder.setPlaceholderText(f"Find among {count:,}")
        found = self._catalogue.matching(self.finder.text() if count > FEW else "")
        if count > FEW:
            found = [e for e in found if e.id in mix] + [e for e in found if e.id not in mix]
        self._empty.setText(
            "No channel has that name." if count else "Add a stream or a folder of music to begin."
        )
        self._empty.setVisible(not found)
        self.rows.entries = found
        self.rows.arrange()

    def _offer_mixes(self, menu: Menu) -> None:
        offer_mixes(menu, self, self._link, self._catalogue)
