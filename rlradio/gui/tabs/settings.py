"""The Settings tab. Each change counts at once."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QSpinBox, QSystemTrayIcon, QWidget

from rlradio.gui.buttons import Switch
from rlradio.gui.desktop import Desktop
from rlradio.gui.forms import field
from rlradio.gui.labels import STRETCH, Part, Text, column, holder, row, scrolling
from rlradio.gui.link import Link
from rlradio.gui.tabs.page import Page
from rlradio.gui.theme import font
from rlradio.gui.words import shortened
from rlradio.learning import agent_names
from rlradio.playback.player import Device
from rlradio.radio import commands as cmd
from rlradio.settings import FIELDS

AGENTS = {
    "adaptive": "Adaptive",
    "rlearning": "R-Learning, as published",
    "sliders": "The sliders alone",
}
SAVER = {"auto": "When metered", "on": "Always", "off": "Never"}
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class Choice(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)

    def offer(self, options: Mapping[str, str]) -> None:
        self.clear()
        for value, words in options.items():
            self.addItem(shortened(words, 60), value)

    def show_value(self, value: str) -> None:
        if self.findData(value) < 0:  # An unplugged device, or an agent that is gone.
            self.addItem(shortened(value, 60), value)
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QSpinBox):
    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SettingsPage(Page):
    def __init__(self, link: Link, desktop: Desktop) -> None:
        super().__init__(link)
        self._shows: dict[str, Callable[[Any], None]] = {}
        self._agent = self._choice("agent", "Chosen by", AGENTS)
        self._device = self._choice("output_device", "Output", {"": "The system’s choice"})
        self._agent_line, self._used = holder(_named(self._agent)), Text(tone="muted", wrap=True)
        # Whatever bears on what a study plays is the study's to set.
        self._ads = self._switch("skip_ads", "Skip ads, jingles and talk")
        sound = _group(
            "Music",
            self._agent_line,
            _named(self._device),
            _named(self._number("fade_ms", "Fade", " ms", 50)),
            self._switch("even_loudness", "Even out the loudness"),
            self._ads,
        )
        data = _group(
            "Data",
            _named(self._choice("data_saver", "Data saver", SAVER)),
            _named(self._number("daily_cap_mb", "Its daily cap", " MB", 50)),
            _named(self._number("shelf_mb", "Shelf size", " MB", 50)),
            self._used,
        )
        self._server = field("Directory", "Any Radio Browser server")
        self._server.editingFinished.connect(self._set_server)
        tray = Switch("Play on in the tray when closed", desktop.set_keeps_playing)
        tray.setChecked(desktop.keeps_playing)
        window = _group(
            "Desktop",
            _named(self._choice("theme", "Colours", THEMES)),
            _named(self._server),
            self._switch("notifications", "Announce each track"),
            tray,
        )
        groups = row(sound, data, window, gap=32, margins=(10, 6, 10, 0))
        for number in range(3):
            groups.setStretch(number, 1)
        self.setLayout(column(scrolling(groups)))
        tray.setVisible(QSystemTrayIcon.isSystemTrayAvailable())
        link.read(lambda _: agent_names(), self._take_agents)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.link.send(cmd.GetDevices(), self._take_devices)

    def refresh(self) -> None:
        status = self.link.status
        for name, show in self._shows.items():
            show(getattr(status.settings, name))
        if not self._server.hasFocus():
            self._server.setText(_shown_address(status.settings.directory_server))
        self._agent_line.setVisible(not status.rules.blind)
        self._agent.setEnabled(not status.rules.agent)
        if status.rules.agent and not status.rules.blind:
            self._agent.show_value(status.rules.agent)
        self._ads.setVisible(not status.rules.blind)
        cap = status.settings.daily_cap_mb
        saver = f" of {cap:,} MB. The data saver is on: two streams at most." * status.saving_data
        self._used.setText(f"Used today: {status.bytes_today / 1e6:,.0f}{saver or ' MB.'}")

    def _choice(self, setting: str, name: str, options: Mapping[str, str]) -> Choice:
        choice = Choice(name)
        choice.offer(options)
        choice.activated.connect(lambda: self.link.set(**{setting: choice.currentData()}))
        self._shows[setting] = choice.show_value
        return choice

    def _number(self, setting: str, name: str, unit: str, step: int) -> Number:
        number = Number(suffix=unit, singleStep=step)
        number.setKeyboardTracking(False)
        number.setAccessibleName(name)
        number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        number.setRange(*FIELDS[setting].metadata["within"])
        number.valueChanged.connect(lambda value: self.link.set(**{setting: value}))
        self._shows[setting] = number.show_value
        return number

    def _switch(self, setting: str, name: str) -> Switch:
        switch = Switch(name, lambda on: self.link.set(**{setting: on}))
        self._shows[setting] = switch.setChecked
        return switch

    def _set_server(self) -> None:
        if self._server.isModified():
            self._server.setModified(False)
            self.link.set(directory_server=self._server.text())

    def _take_agents(self, names: list[str]) -> None:
        self._agent.offer({name: AGENTS.get(name, name) for name in names})
        self.refresh()

    def _take_devices(self, devices: list[Device]) -> None:
        self._device.offer({"": "The system’s choice"} | {d.id: d.name for d in devices if d.id})
        self.refresh()


def _shown_address(address: str) -> str:
    if not address:  # The usual case, which is spared loading libcurl.
        return ""
    from rlradio.sources.http import without_password

    return without_password(address)


def _named(widget: QWidget) -> QBoxLayout:
    label = Text(widget.accessibleName())
    label.setFixedWidth(label.fontMetrics().horizontalAdvance("0") * 12)
    widget.setFixedHeight(label.fontMetrics().height() + 14)
    line = row(label, widget)
    line.setStretch(1, 1)
    return line


def _group(title: str, *parts: Part) -> Part:
    return column(Text(title, face=font(bold=True)), *parts, STRETCH, gap=6)
