"""The sliders. Only the rows in view exist, so 50,000 channels cost what nine do."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QScrollBar, QWidget

from rlradio.gui.dialogs.add_channel import add_channel
from rlradio.gui.dialogs.channels import offer_options, play_channel
from rlradio.gui.dialogs.mixes import offer_mixes, same_mix, with_share
from rlradio.gui.mixer.row import MixerRow
from rlradio.gui.state.channel_index import ChannelEntry, ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look, Menu
from rlradio.gui.widgets.inputs import field
from rlradio.gui.widgets.labels import Label, heading
from rlradio.gui.widgets.layouts import STRETCH, column, framed, row
from rlradio.gui.widgets.sliders import Slider
from rlradio.radio import commands as cmd
from rlradio.radio.status import Status

FEW = 12
"""With more channels there is a search field, and those above zero come first."""


class MixerRows(QWidget):
    """Owns the mix while the listener moves a slider, until the radio has taken it."""

    let_go = Signal()

    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__()
        self._client, self._index = client, index
        self.entries: Sequence[ChannelEntry] = ()
        self.mix: Mapping[str, float] = client.status.sliders
        self._moving, self._others, self._unconfirmed = "", dict[str, float](), 0
        self.bar = QScrollBar(self)
        self.bar.setAccessibleName("Channels")
        self.bar.valueChanged.connect(self.refresh)
        self._rows: list[MixerRow] = []
        self._row_height = self._add_row().height()
        self.setMinimumHeight(2 * self._row_height)

    @property
    def is_held(self) -> bool:
        return any(each.slider.isSliderDown() for each in self._rows)

    def follow(self) -> None:
        # A status from before the listener's last move would pull the slider back.
        sliders = self._client.status.sliders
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
        pitch = min(self.height() / min(fitting, len(self.entries) or 1), 1.35 * self._row_height)
        for number, each in enumerate(self._rows):
            each.setGeometry(0, round(number * pitch), self.width() - 12, self._row_height)
        self.refresh()

    def refresh(self) -> None:
        status, played = self._client.status, self._index.played
        playing = status.playing and status.playing.channel and status.playing.channel.id
        shown = self.entries[self.bar.value() : self.bar.value() + self.bar.pageStep()]
        marked = bool(played) and not status.rules.blind
        outage = _is_outage(status)
        for each, entry in zip(self._rows, shown, strict=False):
            share, state = self.mix.get(entry.id, 0), status.channels.get(entry.id)
            each.show_channel(
                entry,
                share,
                played.get(entry.id, 0) if marked and share else None,
                state,
                playing=entry.id == playing,
                editable=not status.rules.blind,
                outage=outage and bool(state and state.remote),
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
        new.options.opens(lambda menu: offer_options(self, self._client, new.entry, menu))
        new.play.clicked.connect(lambda: play_channel(self._client, new.entry))
        if self._rows:
            last: QWidget = self._rows[-1].options
            for part in (new.play, new.slider, new.options):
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
        self._client.send(cmd.SetMix(mix), self._confirmed, self._confirmed)
        self.refresh()

    def _confirmed(self, refusal: str | None) -> None:
        self._unconfirmed -= 1
        if refusal:
            self._client.show_error(refusal)

    def _step(self, number: int, by: int) -> None:
        if 0 <= number + by < len(self._rows) and self._rows[number + by].isVisible():
            self._rows[number + by].slider.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.bar.setValue(self.bar.value() + by)


class Mixer(QFrame):
    def __init__(self, client: RadioClient, index: ChannelIndex) -> None:
        super().__init__()
        self._client, self._index = client, index
        self.setObjectName("card")
        self._list_is_due = False
        self.rows = MixerRows(client, index)
        self.rows.let_go.connect(lambda: self._list() if self._list_is_due else self.rows.refresh())
        self.finder = field("Find a channel")
        self.finder.setClearButtonEnabled(True)
        self.finder.textChanged.connect(self._search)
        self._empty = Label(tone="muted", wrap=True)
        mixes = Button("Mixes", icon="mix", look=Look.QUIET).opens(self._offer_mixes)
        self._add = Button("Add", partial(add_channel, self, client), "add", key="Ctrl+O")
        self._add.setAccessibleDescription("Add a channel")
        self.freedom = Slider("Freedom, from following my sliders to adapting freely")
        self.freedom.valueChanged.connect(lambda value: client.set(freedom=value))
        ends = [Label(end, "muted", font(0.9)) for end in ("Follow my sliders", "Adapt freely")]
        scale = row(ends[0], STRETCH, ends[1], margins=(10, 0, 10, 0))
        self._freedom = framed(column(self.freedom, scale, gap=0, margins=(0, 4, 10, 0)))
        head = row(heading("Your mix"), STRETCH, mixes, self._add, gap=2, margins=(8, 0, 12, 2))
        self._outage = Label("No station can be reached just now.", "trouble", wrap=True)
        for note in (self._outage, self._empty):
            note.setContentsMargins(8, 0, 8, 4)
        parts = (
            head,
            self._outage,
            row(6, self.finder, 12, gap=0),
            self._empty,
            self.rows,
            self._freedom,
        )
        body = column(*parts, gap=6, margins=(12, 16, 4, 14))
        body.setStretch(4, 1)
        self.setLayout(body)
        self.setAccessibleName("Your mix")
        client.changed.connect(self._follow)
        index.changed.connect(self._list)
        index.played_changed.connect(self._follow)
        self._list()
        self._follow()

    def _follow(self) -> None:
        status = self._client.status
        self._add.setVisible(not status.rules.blind)
        self._freedom.setVisible(status.agent == "adaptive")
        # When nothing plays, the player says it.
        self._outage.setVisible(_is_outage(status) and not status.offline)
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
        count, mix = len(self._index.entries), self.rows.mix
        self.finder.setVisible(count > FEW)
        self.finder.setPlaceholderText(f"Find among {count:,}")
        found = self._index.matching(self.finder.text() if count > FEW else "")
        if count > FEW:
            found = [e for e in found if e.id in mix] + [e for e in found if e.id not in mix]
        self._empty.setText(
            "No channel has that name." if count else "Add a genre, a station or a folder to begin."
        )
        self._empty.setVisible(not found)
        self.rows.entries = found
        self.rows.arrange()

    def _offer_mixes(self, menu: Menu) -> None:
        offer_mixes(menu, self, self._client, self._index)


def _is_outage(status: Status) -> bool:
    """Whether the network is at fault, and not one channel."""
    remote = [each for each in status.channels.values() if each.remote]
    return len(remote) > 1 and all(each.in_trouble for each in remote)
