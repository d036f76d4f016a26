"""The Settings page. Each change counts at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSpinBox, QSystemTrayIcon, QWidget

from rlradio.gui.dialogs.scrobbling import ask_token
from rlradio.gui.pages.page import Page
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Switch
from rlradio.gui.widgets.inputs import Choice, Number, field
from rlradio.gui.widgets.labels import Label, heading
from rlradio.gui.widgets.layouts import column, framed, row, scrolling
from rlradio.gui.words import shortened
from rlradio.learning import agent_names
from rlradio.playback.player import Device
from rlradio.radio import commands as cmd
from rlradio.scrobbling.account import Account, load, sign_out
from rlradio.settings import FIELDS

AGENTS = {
    "adaptive": "Adaptive",
    "rlearning": "R-Learning, as published",
    "sliders": "The sliders alone",
}
SAVER = {"auto": "When metered", "on": "Always", "off": "Never"}
THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class SettingRow(QWidget):
    """A control, with its name and an explanation to its left."""

    def __init__(self, control: QWidget, about: str = "", name: str = "") -> None:
        super().__init__()
        self._control, self._about = control, Label("", "muted", font(0.9), wrap=True)
        if not isinstance(control, Switch | Button):
            control.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 30)
        words = column(Label(name or control.accessibleName()), self._about, gap=0)
        body = row(words, control, gap=16, margins=(0, 8, 0, 8))
        body.setStretch(0, 1)
        self.setLayout(body)
        self.explain(about)

    def explain(self, about: str) -> None:
        self._about.setText(about)
        self._about.setVisible(bool(about))
        self._control.setAccessibleDescription(about)


class SettingsPage(Page):
    def __init__(self, client: RadioClient) -> None:
        super().__init__(client)
        self._shows: dict[str, Callable[[Any], None]] = {}
        """What shows each setting's value, by the setting's name."""
        self._groups = column(gap=8, margins=(8, 0, 8, 8))
        self.arrange("Settings", [], scrolling(self._groups))
        self._add_sound()
        self._add_music()
        self._add_data()
        self._add_scrobbling()
        self._add_desktop()
        self._groups.addStretch(1)
        client.read(lambda _: agent_names(), self._take_agents)

    def _add_sound(self) -> None:
        self._device = self._choice("output_device", "Output", {"": "The system’s choice"})
        self._add_group(
            "Sound",
            SettingRow(self._device),
            SettingRow(self._switch("even_loudness", "Even out the loudness")),
            SettingRow(self._number("fade_ms", "Fade between songs", " ms", 50)),
        )

    def _add_music(self) -> None:
        self._agent = self._choice("agent", "Songs are chosen by", AGENTS)
        self._server = field("Station directory", "Radio Browser")
        self._server.editingFinished.connect(self._set_server)
        self._music = self._add_group(
            "What plays",
            SettingRow(self._switch("skip_ads", "Skip ads, jingles and talk")),
            SettingRow(self._agent),
            SettingRow(self._server, "The address of any Radio Browser server."),
        )

    def _add_data(self) -> None:
        self._cap = SettingRow(self._number("daily_cap_mb", "Its daily limit", " MB", 50))
        self._add_group(
            "Data",
            SettingRow(
                self._choice("data_saver", "Data saver", SAVER),
                "At most two stations at once, and a daily limit.",
            ),
            self._cap,
            SettingRow(
                self._number("shelf_mb", "Room for songs ahead", " MB", 50),
                "Songs are downloaded before they are needed, so that Next is instant.",
            ),
            SettingRow(
                self._number("liked_mb", "Room for liked songs", " MB", 500),
                "When it is full, nothing is deleted, and new likes keep only the name.",
            ),
        )

    def _add_scrobbling(self) -> None:
        self._account: Account | None = None
        self._reading, self._sign_ins = LatestRead(self.client), 0
        self._sign = Button("Sign in…", self._sign_in_or_out)
        self._signed = SettingRow(self._sign, name="Send what you hear to ListenBrainz")
        self._scrobbling = self._add_group("Scrobbling", self._signed)

    def _sign_in_or_out(self) -> None:
        own, listener = self.client.program.own, self.client.status.listener.id
        if self._account:
            self.client.write(lambda: sign_out(own, listener), lambda _: self._account_changed())
        else:
            ask_token(self, self.client, self._account_changed)

    def _account_changed(self) -> None:
        self._sign_ins += 1
        self.refresh()

    def _show_account(self, account: Account | None) -> None:
        self._account = account
        self._sign.rename("Sign out" if account else "Sign in…")
        user = f" as {shortened(account.user)}" if account and account.user else ""
        off = "Off. Any server with the same API will do."
        self._signed.explain(f"Signed in to {account.host}{user}." if account else off)

    def _add_desktop(self) -> None:
        rows = [
            SettingRow(self._choice("theme", "Colours", THEMES)),
            SettingRow(
                self._switch("notifications", "Announce each song"),
                "A notification, while you are in another window.",
            ),
        ]
        if QSystemTrayIcon.isSystemTrayAvailable():
            kept = self.client.preferences
            remember = partial(kept.setValue, "tray")
            tray = Switch("Play on in the tray when closed", remember, bare=True)
            tray.show_value(bool(kept.value("tray", False, bool)))
            rows.append(SettingRow(tray))
        self._add_group("Desktop", *rows)

    def _add_group(self, title: str, *rows: QWidget) -> QWidget:
        parts = [part for each in rows for part in (framed(row(), "rule"), each)][1:]
        panel = framed(column(*parts, gap=0, margins=(14, 2, 14, 2)), "panel")
        group = framed(column(heading(title), panel, gap=6, margins=(0, 0, 0, 10)))
        group.setMaximumWidth(820)
        self._groups.addWidget(group)
        return group

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.client.send(cmd.GetDevices(), self._take_devices)

    def refresh(self) -> None:
        status = self.client.status
        for name, show in self._shows.items():
            show(getattr(status.settings, name))
        if not self._server.hasFocus():
            self._server.setText(_shown_address(status.settings.directory_server))
        # Whatever bears on what a study plays is the study's to set.
        self._music.setVisible(not status.rules.blind)
        self._agent.setEnabled(not status.rules.agent)
        if status.rules.agent and not status.rules.blind:
            self._agent.show_value(status.rules.agent)
        own, listener = self.client.program.own, status.listener.id
        self._scrobbling.setVisible(not (status.guest or status.rules.blind or self.client.is_demo))
        key = listener, self.client.setup_key, self._sign_ins
        self._reading.want(key, lambda _: load(own, listener), self._show_account)
        limit = f" of {status.settings.daily_cap_mb:,}" * status.saving_data
        self._cap.explain(f"Used today: {status.bytes_today / 1e6:,.0f}{limit} MB.")

    def _choice(self, setting: str, name: str, options: Mapping[str, str]) -> Choice:
        choice = Choice(name)
        choice.offer(options)
        choice.activated.connect(lambda: self.client.set(**{setting: choice.currentData()}))
        self._shows[setting] = choice.show_value
        return choice

    def _number(self, setting: str, name: str, unit: str, step: int) -> Number:
        number = Number(suffix=unit, singleStep=step)
        number.setKeyboardTracking(False)
        number.setAccessibleName(name)
        number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        number.setRange(*FIELDS[setting].metadata["within"])
        number.valueChanged.connect(lambda value: self.client.set(**{setting: value}))
        self._shows[setting] = number.show_value
        return number

    def _switch(self, setting: str, name: str) -> Switch:
        switch = Switch(name, lambda on: self.client.set(**{setting: on}), bare=True)
        self._shows[setting] = switch.show_value
        return switch

    def _set_server(self) -> None:
        if self._server.isModified():
            self._server.setModified(False)
            self.client.set(directory_server=self._server.text())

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
