"""Writing one piece to its file, and telling the shelf."""

import errno
import uuid
from array import array
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rlradio.sources.reception import Began, Ended, Outcome, Recording, Report
from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.formats.mpeg import self_contained
from rlradio.sources.stream.formats.ogg import OggWriter
from rlradio.sources.stream.frame_buffer import FrameBuffer
from rlradio.sources.stream.titles.reader import Label
from rlradio.sources.stream.titles.style import Kind

MAX_TRACK_BYTES = 400 << 20
MAX_TRACK_SECONDS = 90 * 60.0
PLAYABLE_SECONDS = 0.5

_RESERVOIR_FRAMES = 24


class TrackWriter:
    """Owns one `Recording` and its file, which holds the audio from `start` on."""

    def __init__(
        self,
        buffer: FrameBuffer,
        start: float,
        folder: Path,
        report: Report,
        *,
        has_start: bool,
        follows: str | None,
        runs_on: bool,
    ) -> None:
        assert buffer.format
        name = uuid.uuid4().hex
        path = folder / f"{name}{buffer.format.suffix}"
        self.recording = Recording(
            path, has_start=has_start, follows=follows, runs_on=runs_on, id=name
        )
        self.began = False
        self._buffer, self._report = buffer, report
        self._start = self._written_to = start
        self._ogg: OggWriter | None = None
        self._sizes = array("q", [0])
        """Of the file after each frame."""

    def name(self, label: Label, *, talk: bool) -> None:
        """A slogan is no name for music, but on a talk station it is often the programme's."""
        if not (label.kind is Kind.SONG or (talk and label.kind is Kind.SLOGAN)):
            label = Label.blank()
        recording, sent, reading = self.recording, label.sent, label.reading
        with recording.grown:
            recording.text, recording.album = sent.text, sent.album or reading.album
            recording.artist, recording.title = reading.artist, reading.title
            recording.art_url, recording.art_data = sent.art_url, sent.art_data

    def cut_at(self, end: float) -> None:
        """Make the file hold the audio up to `end`, which may mean shrinking it."""
        if end < self._written_to:
            dropped = len(self._buffer.between(end, self._written_to))
            del self._sizes[len(self._sizes) - dropped :]
            self._publish(end)
            with self.recording.path.open("r+b") as file:
                file.truncate(self._sizes[-1])
        else:
            self.write_to(end)

    def write_to(self, end: float) -> None:
        path = self.recording.path
        if frames := self._buffer.between(self._written_to, end):
            parts = self._parts(frames)
            if not self.began:
                path.parent.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                raise FileNotFoundError(errno.ENOENT, "its file was deleted")
            with path.open("ab") as file:
                file.write(b"".join(parts))
            for part in parts:
                self._sizes.append(self._sizes[-1] + len(part))
            self._publish(end)
            if not self.began:
                self.began = True
                self._report(Began(self.recording))

    def end(self, outcome: Outcome) -> None:
        """Never fails, and may be called twice."""
        if self.recording.outcome:
            return
        with self.recording.grown:
            self.recording.outcome = outcome
            self.recording.grown.notify_all()
        if self.began:
            self._report(Ended(self.recording))
        else:
            with suppress(OSError):  # A first write that failed may have left something.
                self.recording.path.unlink()

    def _parts(self, frames: Sequence[Frame]) -> list[bytes]:
        format = frames[0].format
        if format.headers:
            self._ogg = self._ogg or OggWriter(self._buffer.before(self._start, 1))
            return [self._ogg.pack(frame) for frame in frames]
        parts = [frame.packets[0] for frame in frames]
        if not self.began:
            before = [f.packets[0] for f in self._buffer.before(self._start, _RESERVOIR_FRAMES)]
            # Each frame's sound overlaps the one before, so a seamless join needs that one too.
            opening = [before.pop(), parts[0]] if before and self.recording.runs_on else parts[:1]
            if format.codec == "mp3":
                opening[0] = self_contained(opening[0], before)
            parts[0] = b"".join(opening)
        return parts

    def _publish(self, end: float) -> None:
        self._written_to = end
        with self.recording.grown:
            self.recording.size = self._sizes[-1]
            self.recording.seconds = end - self._start
            self.recording.grown.notify_all()
