"""Live listening: all that a connection brings, in one file for as long as that can be."""

from pathlib import Path

from rlradio.sources.reception import Outcome, Report
from rlradio.sources.stream.cutting import track_writer
from rlradio.sources.stream.cutting.track_writer import PLAYABLE_SECONDS, TrackWriter
from rlradio.sources.stream.events import Frame, Metadata
from rlradio.sources.stream.frame_buffer import FrameBuffer
from rlradio.sources.stream.titles.reader import Label, TitleReader

_FLUSH_SECONDS = 10.0


class UncutRecorder:
    """Owns the file of a live connection, whose name follows the titles."""

    def __init__(self, folder: Path, report: Report, titles: TitleReader) -> None:
        self.buffer = FrameBuffer()
        self._folder, self._report, self._titles = folder, report, titles
        self._label = Label.blank()
        self._writer: TrackWriter | None = None
        self._start = self._flushed_at = 0.0

    def add_metadata(self, metadata: Metadata) -> None:
        self._label = self._titles.read(metadata, self.buffer.now)
        if self._writer:
            self._writer.name(self._label, talk=True)

    def add_frame(self, frame: Frame) -> None:
        at, last = self.buffer.now, self._writer
        if last and (
            frame.format != self.buffer.format
            or last.recording.size > track_writer.MAX_TRACK_BYTES
            or last.recording.seconds > track_writer.MAX_TRACK_SECONDS
        ):
            last.write_to(at)
            last.end(Outcome.WHOLE)
            self._writer = None
        self.buffer.append(frame)
        if self._writer is None:
            self._start = at
            self._writer = TrackWriter(
                self.buffer,
                at,
                self._folder,
                self._report,
                has_start=False,
                follows=last.recording.id if last else None,
                runs_on=last is not None,
            )
            self._writer.name(self._label, talk=True)
        if at - self._flushed_at > _FLUSH_SECONDS:
            self.flush()

    def flush(self) -> None:
        self._flushed_at = self.buffer.now
        if self._titles.take_correction() and self._writer:
            self._writer.name(self._label, talk=True)
        if self._writer and self.buffer.now - self._start >= PLAYABLE_SECONDS:
            self._writer.write_to(self.buffer.now)
            self.buffer.trim(self.buffer.now)

    def finish(self, *, cleanly: bool) -> None:
        try:
            self.flush()
        finally:
            self.abandon()

    def abandon(self) -> None:
        if self._writer:
            self._writer.end(Outcome.BROKEN)
