"""Leaving the demo for real stations."""

from PySide6.QtWidgets import QWidget

from rlradio.gui.dialogs.form import Form
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Switch
from rlradio.gui.widgets.labels import Label
from rlradio.radio import commands as cmd
from rlradio.radio.status import DOWNLOAD_NOTICE
from rlradio.settings import change_settings, load_settings


def leave_demo(parent: QWidget, client: RadioClient) -> None:
    """The real radio connects at once, so a newcomer is first told what it downloads."""
    path = client.program.own.settings

    def leave(_: object = None) -> None:
        client.send(cmd.SetDemo(False))

    def ask() -> None:
        def agree(form: Form) -> None:
            changes = {"data_saver": "on"} if saver.isChecked() else {}
            client.write(lambda: change_settings(path, welcomed=True, **changes), leave)
            form.finish()

        saver, notice = Switch("Use the data saver"), Label(DOWNLOAD_NOTICE, wrap=True)
        Form(parent, client, "Play real stations", notice, saver, verb="Play", submit=agree)

    client.write(lambda: load_settings(path)[0], lambda own: leave() if own.welcomed else ask())
