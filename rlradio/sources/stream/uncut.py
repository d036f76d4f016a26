"""Tuning by hand: all that a connection brings, in one file for as long as that can be."""

from pathlib import Path

from rlradio.sources.reception import Outcome, Report
from rlradio.sources.stream import spool
from rlradio.sources.stream.events import Frame, Label
from rlradio.sources.stream.spool import PLAYABLE_SECONDS, Spool
from rlradio.sources.stream.tape import Tape

_FLUSH_SECONDS = 10.0


class Uncut:
    def __init__(self, folder: Path, report: Report) -> None:
        self.tape = Tape()
        self._folder, self._report = folder, report
        self._label = Label()
        self._spool: Spool | None = None
        self._start = self._flushed_at = 0.0

    def add_label(self, label: Label) -> None:
        self._label = label
        if self._spool:
            self._spool.name(label, talk=True)

    def add_frame(self, frame: Frame) -> None:
        at, last = self.tape.now, self._spool
        if last and (
            frame.format != self.tape.format
            or last.recording.size > spool.MAX_TRACK_BYTES
            or last.recording.seconds > spool.MAX_TRACK_SECONDS
        ):
            last.write_to(at)
            last.end(Outcome.WHOLE)
            self._spool = None
        self.tape.append(frame)
        if self._spool is None:
            self._start = at
            self._spool = Spool(
                self.tape,
                at,
                self._folder,
                self._report,
                has_start=False,
                follows=last.recording.id if last else None,
                runs_on=last is not None,
            )
            self._spool.name(self._label, talk=True)
        if at - self._flushed_at > _FLUSH_SECONDS:
            self.flush()

    def flush(self) -> None:
        self._flushed_at = self.tape.now
        if self._spool and self.tape.now - self._start >= PLAYABLE_SECONDS:
            self._spool.write_to(self.tape.now)
            self.tape.wind(self.tape.now)

    def finish(self, *, cleanly: bool) -> None:
        try:
            self.flush()
        finally:
            self.abandon()

    def abandon(self) -> None:
        if self._spool:
            self._spool.end(Outcome.BROKEN)
