"""A newcomer is told what the radio downloads before it contacts anybody."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rlradio.gui.metered import report_metering
from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.radio import commands as cmd
from rlradio.settings import load_settings


class FirstRun(QObject):
    """Owns the moment at which the radio is allowed to connect."""

    asking_changed = Signal()
    notice_wanted = Signal()
    """The banner must be drawn again: one that was drawn before `begin` did not count."""

    def __init__(self, client: RadioClient, parent: QObject) -> None:
        super().__init__(parent)
        self._client, self._reading = client, LatestRead(client)
        self._holding = False
        self.asking = False
        """Whether the question about genres should fill the window."""
        client.changed.connect(self._refresh)

    def begin(self) -> None:
        """One who already has channels of their own is not asked, but gets a banner."""
        client = self._client
        self._holding = True
        if not (client.status.settings.welcomed or client.is_demo):
            self._set_asking(client.program.store.channels.is_untouched())
        self._refresh()
        self.notice_wanted.emit()

    def notice_was_painted(self) -> None:
        if self._holding and not self.asking:
            self._allow()

    def leave_demo(self) -> None:
        client = self._client

        def leave(welcomed: bool) -> None:
            if not welcomed:
                client.send(cmd.SetMetered(None))
            client.send(cmd.SetDemo(False), lambda _: self.begin(), failed)

        def failed(reason: str) -> None:
            client.show_error(reason)
            self.begin()

        client.write(lambda: load_settings(client.program.own.settings)[0].welcomed, leave)

    def _refresh(self) -> None:
        client = self._client
        if self._holding and (client.status.settings.welcomed or client.is_demo):
            self._set_asking(False)
            self._allow()
        elif self.asking:  # A command may have changed the channels, which answers the question.
            self._reading.want(
                client.setup_key,
                lambda store: store.channels.is_untouched(),
                lambda untouched: self._set_asking(self.asking and untouched),
            )

    def _allow(self) -> None:
        self._holding = False
        self._client.post(partial(report_metering, self._client.program))

    def _set_asking(self, asking: bool) -> None:
        if asking != self.asking:
            self.asking = asking
            self.asking_changed.emit()
