"""A piece of a broadcast while it arrives, and while it waits to learn whether it was whole."""

from rlradio.sources.reception import Outcome
from rlradio.sources.stream.boundaries.silence import QuietPointSearch
from rlradio.sources.stream.cutting.track_writer import PLAYABLE_SECONDS, TrackWriter
from rlradio.sources.stream.frame_buffer import FrameBuffer
from rlradio.sources.stream.titles.reader import Label
from rlradio.sources.stream.titles.slogans import JINGLE_SECONDS
from rlradio.sources.stream.titles.style import Kind

UNTITLED_SECONDS = (150.0, 270.0)
"""The shortest and the longest track of an untitled stream."""

_FIRST_UNTITLED_SECONDS = (50.0, 100.0)
"""The piece that was joined midway will be no track, so it is kept short."""


class Piece:
    """Owns what is known of the audio between two cuts: its label, and whether it has its start."""

    def __init__(
        self, label: Label, start: float, has_start: bool, writer: TrackWriter | None, *, talk: bool
    ) -> None:
        self.start = start
        self.writer = writer
        """None for a piece that is known from its start to be junk."""
        self.open_until = -1.0
        """Until then a new title is this piece's own, come late."""
        self.starts_audibly = False
        """It begins at a gap or splice, and not at an estimate."""
        self.before: Label | None = None
        """The title before, if this one's coming is all that says that a song began here."""
        self._talk = talk
        self._search: QuietPointSearch | None = None
        self.rename(label, has_start=has_start)

    @property
    def began(self) -> bool:
        return self.writer is not None and self.writer.began

    def rename(self, label: Label, *, has_start: bool) -> None:
        self.label, self.has_start, self.open_until = label, has_start, -1.0
        self._taken_for_song = label.kind is Kind.SONG
        self.publish()

    def publish(self) -> None:
        """Bring the recording up to date with the label, which later titles may have revised."""
        if self.writer:
            self.writer.name(self.label, talk=self._talk)
            with self.writer.recording.grown:
                self.writer.recording.has_start = self.has_start

    def stop(self, at: float, outcome: Outcome) -> Outcome:
        """Make the file end at `at`. Returns the outcome, which is junk for a jingle."""
        seconds = at - self.start
        jingle = self.has_start and seconds < (1.0 if self._talk else JINGLE_SECONDS)
        mistaken = self._taken_for_song and self.label.kind is not Kind.SONG
        mistaken = mistaken and self.has_start and not self._talk
        if self.writer is None or ((jingle or mistaken) and outcome is Outcome.WHOLE):
            outcome = Outcome.JUNK
        worth_hearing = outcome is not Outcome.JUNK and seconds >= PLAYABLE_SECONDS
        if self.writer and (self.began or worth_hearing):
            self.writer.cut_at(at)
        return outcome

    def quiet_point(self, buffer: FrameBuffer, *, urgent: bool) -> float | None:
        if self._search is None:
            earliest, latest = UNTITLED_SECONDS
            if not self.has_start and self.label.kind is not Kind.SONG:
                earliest, latest = _FIRST_UNTITLED_SECONDS
            self._search = QuietPointSearch(self.start + earliest, self.start + latest)
        if urgent:
            self._search = QuietPointSearch(buffer.now - 1, buffer.now)
        at = self._search.check(buffer)
        return None if at is None else max(at, self.start)


class InterruptedPiece:
    """Holds the piece that a clean close or dead air stopped, until a title tells if it ended."""

    def __init__(self) -> None:
        self._piece: Piece | None = None
        self._if_whole = Outcome.WHOLE
        self._ended = self._start_expected = self._closes_abruptly = False

    def may_be_break(self, *, abrupt: bool, lone: bool) -> bool:
        """Judge a clean close, of a connection that brought a `lone` title or several.

        One that stops the sound abruptly has cut a song off, unless that is how this server
        ends one song after another.
        """
        usual, self._closes_abruptly = self._closes_abruptly, abrupt and lone
        return not abrupt or (lone and usual)

    def hold(self, piece: Piece, if_whole: Outcome, *, ended: bool) -> None:
        """`ended` says that the audio came to an end, which counts if no title follows."""
        self.settle(None)
        self._piece, self._if_whole, self._ended = piece, if_whole, ended
        if if_whole is Outcome.JUNK:
            self.end(Outcome.JUNK)

    def expect_start(self) -> None:
        """What comes next is known to follow a break."""
        self._start_expected = True

    def awaits_title(self, label: Label, *, late: bool) -> bool:
        """Whether a better title than `label` may be about to come."""
        if self._piece is None or self._piece.label.kind is not Kind.SONG or label.exact:
            return False
        return label.kind is Kind.BLANK or (late and label.key == self._piece.label.key)

    def settle(self, label: Label | None) -> bool:
        """Whether there was a break before `label`. None if nothing follows soon enough to tell."""
        start_expected, self._start_expected = self._start_expected, False
        if self._piece is None:
            return start_expected and label is not None
        before = self._piece.label
        if label is None:
            at_break = False
        elif label.key and not label.overlay:
            at_break = label.key != before.key
        else:
            at_break = before.kind is not Kind.SONG
        goes_on = label is not None and label.kind is Kind.SONG and not at_break
        self.end(Outcome.WHOLE if at_break or (self._ended and not goes_on) else Outcome.BROKEN)
        self._piece = None
        return at_break

    def end(self, outcome: Outcome) -> None:
        if self._piece and self._piece.writer:
            self._piece.writer.end(self._if_whole if outcome is Outcome.WHOLE else outcome)
