"""The strip above the cards: who is listening, the sleep timer and the volume."""

import math
import time
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from rlradio.gui.buttons import Button, Look, Menu, Switch, icon_button
from rlradio.gui.forms import Form
from rlradio.gui.labels import STRETCH, Text, row
from rlradio.gui.link import Link
from rlradio.gui.listeners import ListenerBar
from rlradio.gui.sliders import Slider
from rlradio.radio import commands as cmd
from rlradio.radio.status import DOWNLOAD_NOTICE
from rlradio.settings import change_settings, load_settings

SLEEP_MINUTES = (15, 30, 45, 60, 90, 120)


class TopBar(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._leave = Button("Leave the demo", self._leave_demo)
        self.sleep = Button("Sleep", icon="sleep", look=Look.QUIET, key="S").opens(
            self._offer_sleep
        )
        self.sleep.setCheckable(True)
        self.sleep.clicked.connect(self._follow)
        self._countdown = QTimer(self, interval=15_000)
        self._countdown.timeout.connect(self._follow)
        self.mute = icon_button("Mute", "volume", self._toggle_mute, "M")
        self.volume = Slider("Volume")
        self.volume.setFixedWidth(120)
        self.volume.valueChanged.connect(self._set_volume)
        self.menu = icon_button("Menu", "menu", key="F10")
        sound = row(self.mute, self.volume, gap=0)
        self.setLayout(row(ListenerBar(link), STRETCH, self._leave, self.sleep, sound, self.menu))
        link.changed.connect(self._follow)
        self._follow()

    def turn_volume(self, by: int) -> None:
        self.volume.setValue(self.volume.value() + by)

    def _follow(self) -> None:
        status = self._link.status
        self._leave.setVisible(self._link.program.workspace.is_demo)
        self.mute.rename(*(("Unmute", "muted") if status.muted else ("Mute", "volume")))
        self.volume.show_value(0 if status.muted else status.settings.volume)
        self.sleep.setChecked(status.sleep_at is not None)
        if status.sleep_at is None:
            self.sleep.rename("Sleep")
            self._countdown.stop()
        else:
            minutes = max(math.ceil((status.sleep_at - time.monotonic()) / 60), 1)
            self.sleep.rename(f"Sleep in {minutes} min")
            self._countdown.start()

    def _toggle_mute(self) -> None:
        self._link.send(cmd.SetMuted(not self._link.status.muted))

    def _set_volume(self, volume: int) -> None:
        self._link.set(volume=volume)
        if self._link.status.muted:
            self._link.send(cmd.SetMuted(False))

    def _offer_sleep(self, menu: Menu) -> None:
        for minutes in SLEEP_MINUTES:
            menu.item(f"Fade out in {minutes} minutes", partial(self._set_sleep, 60 * minutes))
        if self._link.status.sleep_at is not None:
            menu.addSeparator()
            menu.item("Cancel the timer", partial(self._set_sleep, None))

    def _set_sleep(self, seconds: float | None) -> None:
        self._link.send(cmd.SetSleepTimer(seconds))

    def _leave_demo(self) -> None:
        """The real radio connects at once, so a newcomer first hears what it downloads."""
        link, path = self._link, self._link.program.own.settings

        def leave(_: object = None) -> None:
            link.send(cmd.SetDemo(False))

        def ask() -> None:
            def agree(form: Form) -> None:
                changes = {"data_saver": "on"} if saver.isChecked() else {}
                link.write(lambda: change_settings(path, welcomed=True, **changes), leave)
                form.finish()

            saver, notice = Switch("Use the data saver"), Text(DOWNLOAD_NOTICE, wrap=True)
            Form(self, link, "Play real stations", notice, saver, verb="Play", submit=agree)

        link.write(lambda: load_settings(path)[0], lambda own: leave() if own.welcomed else ask())
