"""Turning one connection's frames and labels into recordings, a song in each."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.sources.reception import Condition, Health, Outcome, Report
from rlradio.sources.stream.boundaries.finder import REACH_SECONDS
from rlradio.sources.stream.boundaries.silence import (
    CHECK_SECONDS,
    SilenceDetector,
    ends_abruptly,
    ends_quietly,
)
from rlradio.sources.stream.cutting import track_writer
from rlradio.sources.stream.cutting.pending_cuts import PendingCuts
from rlradio.sources.stream.cutting.pieces import InterruptedPiece, Piece
from rlradio.sources.stream.cutting.prerolls import (
    OPENING_SECONDS,
    SHORTEST_PREROLL_SECONDS,
    PrerollDetector,
)
from rlradio.sources.stream.cutting.track_writer import PLAYABLE_SECONDS, TrackWriter
from rlradio.sources.stream.events import Frame, Metadata
from rlradio.sources.stream.frame_buffer import FrameBuffer
from rlradio.sources.stream.titles.reader import Label, TitleReader
from rlradio.sources.stream.titles.slogans import JINGLE_SECONDS, TRACK_SECONDS
from rlradio.sources.stream.titles.style import Kind

MAX_AD_SECONDS = 300.0
SILENCE = "The station is sending only silence."

_FIRST_TITLE_SECONDS = 5.0
_GIVE_UP_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class CutterContext:
    """What stays the same from one connection to the next."""

    folder: Path
    report: Report
    habits: dict[str, Any]
    talk: bool
    interrupted: InterruptedPiece


class Cutter:
    """Owns the piece under way on one connection.

    Audio goes to the current file at once. A cut shrinks that file and begins the next.
    """

    def __init__(
        self,
        context: CutterContext,
        titles: TitleReader,
        prerolls: PrerollDetector,
        *,
        is_file: bool = False,
    ) -> None:
        self.buffer = FrameBuffer()
        self.songs = 0
        """How many changes to a song's title there have been."""
        self.receiving = Health(Condition.RECEIVING)
        """What to report when sound comes back after dead air."""
        self._context, self._titles, self._prerolls = context, titles, prerolls
        self._is_file = is_file
        self._cuts = PendingCuts(self.buffer, titles, context.habits)
        self._silence = SilenceDetector(self.buffer)
        self._piece: Piece | None = None
        self._resume_at = 0.0
        """Where the next piece starts, while there is none."""
        self._label: Label | None = None
        """The latest."""
        self._joining = True
        """Nothing yet tells where in a song the connection opened."""
        self._last_song: Label | None = None
        self._last_id: str | None = None
        self._ad_ends = float("inf")
        self._check_at = CHECK_SECONDS
        self._dead_air = self._link_closed = self._saw_ad = False

    def add_metadata(self, metadata: Metadata) -> None:
        now, last = self.buffer.now, self._label
        label = self._label = self._titles.read(metadata, now)
        self._revise()
        self._ad_ends = float("inf")
        if label.kind is Kind.AD:
            self._ad_ends = now + min(metadata.seconds or MAX_AD_SECONDS, MAX_AD_SECONDS)
        same = last is not None and (last.kind, last.key) == (label.kind, label.key)
        if same and not (label.exact and label.kind is Kind.BLANK):
            return
        self.songs += label.kind is Kind.SONG
        if (piece := self._piece) is None:
            return
        if now > piece.open_until or self._cuts.pending or label.exact:
            self._cuts.add(label, piece.label)
        elif label.kind is Kind.AD or not piece.began:
            self._end(piece.start, Outcome.JUNK)
            self._begin(label, piece.start, piece.has_start or self._starts(label, piece.start))
        elif label.kind is Kind.SONG:
            has_start = not self._joining and not self._is_last_song(label)
            piece.rename(label, has_start=has_start or (self._joining and piece.has_start))

    def add_frame(self, frame: Frame) -> None:
        at = self.buffer.now
        spliced_in = frame.out_of_step and self._opened_with_clip()
        if spliced_in:
            self._prerolls.learn()
        elif self.buffer.format and frame.format != self.buffer.format:
            self._change_format()
        if self._prerolls.add(frame, at, self._label) or spliced_in:
            self._drop_preroll(at)
        self.buffer.append(frame)
        self._link_closed = frame.closes_link
        if self.buffer.now > self._ad_ends + 2 and self._label:
            self._end_ad()
        if self._cuts.pending:
            self._settle()
        if self._piece is None and not self._dead_air:
            self._open()
        if self._piece and not self._piece.began:
            self.flush()
        if self.buffer.now >= self._check_at:
            self._check_at = self.buffer.now + CHECK_SECONDS
            self.flush()
            self._check_silence()
            self._check_length()
            self.buffer.trim(self._undecided_since())

    def flush(self) -> None:
        """Write what has come, but for what may well be an ad or a jingle."""
        if self._titles.take_correction():
            self._revise()
        piece, pending = self._piece, self._cuts.pending
        if piece is None or piece.writer is None:
            return
        end = next((c.at for c in pending if c.label.kind is Kind.AD), self.buffer.now)
        brief = pending and piece.has_start and pending[0].at - piece.start < JINGLE_SECONDS
        if piece.began or (end - piece.start >= PLAYABLE_SECONDS and not brief):
            piece.writer.write_to(end)

    def finish(self, *, cleanly: bool) -> None:
        """The connection is over. A server that closes `cleanly` may do so at a break."""
        try:
            self._settle(closing=True)
            if cleanly and self._is_file:
                self._end(self.buffer.now, Outcome.WHOLE)
            elif self._piece and cleanly:
                ended = self._link_closed or ends_quietly(self.buffer)
                abrupt = not ended and ends_abruptly(self.buffer)
                if self._context.interrupted.may_be_break(abrupt=abrupt, lone=self.songs <= 1):
                    self._interrupt(self.buffer.now, ended=ended)
            self._end(self.buffer.now, Outcome.BROKEN)
        finally:
            self.abandon()

    def abandon(self) -> None:
        """End the piece under way without touching the disk."""
        self._prerolls.save()
        if self._piece and self._piece.writer:
            self._piece.writer.end(Outcome.BROKEN)
        self._piece = None

    def _undecided_since(self) -> float:
        if (piece := self._piece) is None:
            return self._resume_at
        unwritten = self.buffer.now if piece.began else piece.start
        return min([unwritten, *(change.since for change in self._cuts.pending)])

    def _open(self) -> None:
        """Begin where there was no piece: on connecting, or after dead air or a new format."""
        if self._prerolls.playing:
            return
        label, waited = self._label, self.buffer.now - self._resume_at
        if waited < _FIRST_TITLE_SECONDS and (
            label is None or self._context.interrupted.awaits_title(label, late=not self._joining)
        ):
            return
        label = label or Label.blank()
        piece = self._begin(label, self._resume_at, self._starts(label, self._resume_at))
        if label.kind is Kind.BLANK or (piece.start > 0 and not label.exact):
            piece.open_until = piece.start + REACH_SECONDS

    def _starts(self, label: Label, at: float) -> bool:
        """Whether a piece that begins here begins with its song."""
        if label.kind is Kind.AD:
            self._saw_ad = True  # Behind a preroll, a song is already under way.
            return False
        after_break = self._context.interrupted.settle(label)
        if self._joining:
            opens_link = label.exact and (at > 0 or label.kind is Kind.SONG) and not self._saw_ad
            return after_break or opens_link or self._is_file
        return not self._is_last_song(label)

    def _is_last_song(self, label: Label) -> bool:
        return label.kind is Kind.SONG and bool(
            self._last_song and self._last_song.key == label.key
        )

    def _revise(self) -> None:
        """The latest title may have shown what the earlier ones meant."""
        if (piece := self._piece) is None:
            return
        # If the title before was a slogan, this one may only have come back in mid-song.
        rotates = bool(self._titles.style.rotation.overlays)
        if (before := piece.before) and rotates and not before.proven:
            piece.has_start &= not (before.overlay or before.doubtful or self._titles.is_new_to_us)
        piece.publish()

    def _begin(self, label: Label, at: float, has_start: bool, *, runs_on: bool = False) -> Piece:
        context = self._context
        between_songs = label.kind is Kind.SLOGAN and self._last_song and not runs_on
        file = None
        if label.kind is not Kind.AD and (context.talk or not between_songs):
            file = TrackWriter(
                self.buffer,
                at,
                context.folder,
                context.report,
                has_start=has_start,
                follows=self._last_id,
                runs_on=runs_on,
            )
        self._piece = Piece(label, at, has_start, file, talk=context.talk)
        return self._piece

    def _end(self, at: float, outcome: Outcome) -> None:
        if (piece := self._piece) is None:
            return
        outcome = piece.stop(at, outcome)
        self._forget(piece, at, outcome)
        if piece.writer:
            piece.writer.end(outcome)

    def _interrupt(self, at: float, *, ended: bool) -> None:
        if piece := self._piece:
            outcome = piece.stop(at, Outcome.WHOLE)
            self._forget(piece, at, outcome)
            self._context.interrupted.hold(piece, outcome, ended=ended)

    def _forget(self, piece: Piece, at: float, outcome: Outcome) -> None:
        self._piece, self._resume_at = None, at
        if piece.writer and piece.began:
            self._last_id = piece.writer.recording.id
        elif at - piece.start > PLAYABLE_SECONDS:
            self._last_id = None  # Or a live listener's overshoot would be taken off the next song.
        if piece.writer and outcome is not Outcome.JUNK:
            # An untitled opening may be an unmarked ad, with a song already under way behind it.
            if piece.label.kind is Kind.SONG or at > OPENING_SECONDS:
                self._joining = False
            if piece.label.kind is Kind.SONG:
                self._last_song = piece.label

    def _settle(self, *, closing: bool = False) -> None:
        while (piece := self._piece) and (cut := self._cuts.next_cut(piece, closing=closing)):
            self._end(cut.at, Outcome.WHOLE)
            new = self._begin(cut.label, cut.at, self._starts(cut.label, cut.at))
            new.starts_audibly = cut.is_audible
            if cut.is_audible:
                self._titles.note_cut(cut.label)
            elif piece.label.kind is not Kind.AD and not piece.has_start:
                new.before = piece.label
                self._revise()

    def _end_ad(self) -> None:
        """Its stated length is over, and no title has come."""
        at, self._ad_ends = self._ad_ends, float("inf")
        self._label = Label.blank()
        if self._piece:
            self._cuts.add(self._label, self._piece.label, at)

    def _change_format(self) -> None:
        """A title that came a little before is that of the audio from here."""
        self._cuts.drop_since(self.buffer.now - REACH_SECONDS)
        self._settle(closing=True)
        self._end(self.buffer.now, Outcome.WHOLE)
        self._resume_at = self.buffer.now

    def _opened_with_clip(self) -> bool:
        """Whether all so far is one short file, played to its end."""
        short = SHORTEST_PREROLL_SECONDS <= self.buffer.now < TRACK_SECONDS - 1
        opening = self._joining and self._piece is not None and self._piece.began
        return short and opening and not ends_abruptly(self.buffer)

    def _drop_preroll(self, at: float) -> None:
        """Whatever titles it bore, the broadcast is joined only here."""
        had_start = self._piece is not None and self._piece.has_start and not self._piece.start
        self._cuts.drop_since(0)
        self._end(at, Outcome.JUNK)
        self._resume_at, self._joining, self._last_song = at, True, None
        if had_start:
            self._context.interrupted.expect_start()

    def _check_silence(self) -> None:
        silence = self._silence
        silence.check()
        if silence.since is not None and silence.dead and not self._dead_air:
            self._dead_air = True
            self._cuts.drop_since(silence.since - REACH_SECONDS)
            self._settle(closing=True)
            if piece := self._piece:
                at = max(piece.start, self.buffer.floor(silence.since + 0.1))
                if at - piece.start < 1:
                    self._end(at, Outcome.JUNK)
                self._interrupt(at, ended=False)
                if self._label and self._label.key != piece.label.key:
                    self._context.interrupted.end(Outcome.WHOLE)
            self._context.report(Health(Condition.RETRYING, SILENCE))
        elif self._dead_air and silence.since is None:
            self._dead_air = False
            self._resume_at = self.buffer.floor(silence.returned_at - 0.02)
            self._context.report(self.receiving)
        if silence.seconds > (_GIVE_UP_SECONDS if silence.heard_sound else _GIVE_UP_SECONDS / 4):
            raise RadioError(SILENCE)

    def _check_length(self) -> None:
        """Cut what no title will: an untitled stream, a frozen title, a file at its limit."""
        piece, now = self._piece, self.buffer.now
        if piece is None or piece.label.kind is Kind.AD or self._silence.since is not None:
            return
        label = piece.label
        frozen = self._titles.is_frozen(now) and label.kind is Kind.SONG
        stale = frozen or now - piece.start > track_writer.MAX_TRACK_SECONDS
        # A station whose one title names itself has no titles.
        only_name = label.doubtful and self.songs == 1 and not piece.has_start
        full = (
            piece.writer is not None and piece.writer.recording.size > track_writer.MAX_TRACK_BYTES
        )
        if self._cuts.pending and not (stale or full):
            return
        if (label.kind is Kind.SONG or self._is_file) and not (stale or only_name or full):
            return
        at = piece.quiet_point(self.buffer, urgent=stale or full)
        if at is not None:
            heard = piece.writer is not None
            self._end(at, Outcome.BROKEN if stale else Outcome.WHOLE)
            if stale or only_name:
                label = replace(label, reading=label.reading._replace(kind=Kind.SLOGAN))
            self._begin(label if heard else Label.blank(), at, has_start=True, runs_on=heard)
