"""The study that the listener has joined, if any."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from rlradio.gui.state.client import LatestRead, RadioClient

if TYPE_CHECKING:
    from rlradio.research.study.participation import Participation, Stage


class StudyWatcher(QObject):
    """Owns the last reading of the study and its stage."""

    changed = Signal()
    needs_attention = Signal()
    """A survey or the handing back has fallen due."""

    def __init__(self, client: RadioClient, parent: QObject) -> None:
        super().__init__(parent)
        self._client, self._reading = client, LatestRead(client)
        self.current: tuple[Participation, Stage] | None = None
        client.follow(self._refresh)

    def _refresh(self) -> None:
        # The radio reloads whenever a study's stage may have changed.
        self._reading.want(self._client.setup_key, lambda _: self._read(), self._take)

    def _read(self) -> tuple[Participation, Stage] | None:
        own = self._client.program.own
        if self._client.is_demo or not own.studies.exists():
            return None
        from rlradio.research.study.participation import Participation

        study = Participation.current(own)
        return (study, study.stage()) if study else None

    def _take(self, now: tuple[Participation, Stage] | None) -> None:
        before, self.current = self.current, now
        self.changed.emit()
        if now and (not before or before[1] != now[1]):
            study, stage = now
            if stage.step not in ("listening", "pause") and not study.record.handed_back_at:
                self.needs_attention.emit()
