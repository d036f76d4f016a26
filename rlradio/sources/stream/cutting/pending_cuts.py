"""Deciding what a change of title means: a cut, and where, or nothing at all."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rlradio.sources.stream.boundaries.finder import REACH_SECONDS, SLACK_SECONDS, BoundaryFinder
from rlradio.sources.stream.cutting.pieces import Piece
from rlradio.sources.stream.frame_buffer import FrameBuffer
from rlradio.sources.stream.titles.reader import Label, TitleReader
from rlradio.sources.stream.titles.slogans import (
    JINGLE_SECONDS,
    LONGEST_SLOGAN_SECONDS,
    TRACK_SECONDS,
)
from rlradio.sources.stream.titles.style import Kind

if TYPE_CHECKING:
    from rlradio.sources.stream.boundaries.gaps import Boundary

_REACH = REACH_SECONDS + SLACK_SECONDS
_HASTY_SECONDS = 2.5
_SPLICE_SECONDS = 2.6
"""A splice shows only once the new sound has been steady for some two seconds."""
_SHORT_SECONDS = 15.0
"""A title that is up for less is more often a jingle's than a slogan."""
_NEAR_SECONDS = 4.0
_RECHECK_SECONDS = 2.0
_COST_A_SECOND = 0.06
_UNNAMED = (Kind.BLANK, Kind.SLOGAN)


@dataclass(slots=True)
class TitleChange:
    label: Label
    at: float
    due: float
    """When to consider it next."""
    since: float
    """The earliest time at which the title might have come, had no slogan been up."""
    boundaries: "list[Boundary] | None" = None
    """All that are near, once that much audio has come."""


@dataclass(frozen=True, slots=True)
class Cut:
    at: float
    label: Label
    is_audible: bool
    """It lies at a gap or splice. Any other cut is an estimate."""


class PendingCuts:
    """Owns the changes of title that have not yet become cuts.

    A change with no gap or splice near it may be only a slogan shown over the song. It waits until
    the song's title comes back, which undoes it, or until it has lasted as no slogan does.
    """

    def __init__(self, buffer: FrameBuffer, titles: TitleReader, habits: dict[str, Any]) -> None:
        self.pending: list[TitleChange] = []
        self._buffer, self._titles = buffer, titles
        self._finder = BoundaryFinder(buffer, habits)

    def add(self, label: Label, playing: Label, at: float | None = None) -> None:
        now = self._buffer.now if at is None else at
        last = self.pending[-1] if self.pending else None
        hasty = last is not None and not last.label.exact and now - last.at < _HASTY_SECONDS
        if hasty and label.kind not in _UNNAMED and not label.exact:
            now = self.pending.pop().at  # A station that clears its title before it sets the next.
        if label.kind is Kind.SONG and self._undo_since_last(label, playing):
            return
        self.pending.append(TitleChange(label, now, now + SLACK_SECONDS * (not label.exact), now))
        first = self.pending[0]
        first.due, first.boundaries = min(first.due, self.pending[-1].due), None

    def drop_since(self, time: float) -> None:
        self.pending = [change for change in self.pending if change.at < time]

    def next_cut(self, piece: Piece, *, closing: bool = False) -> Cut | None:
        """Settle the oldest change that is ready. With `closing`, no more audio will come."""
        while self.pending and (closing or self._buffer.now >= self.pending[0].due):
            change = self.pending[0]
            if not closing and (wait := self._seconds_to_wait(change, piece)) > 0:
                change.due = self._buffer.now + wait + 0.01
                return None
            at = self._place(change, piece)
            self.pending.pop(0)
            if at is not None:
                near = change.boundaries or []
                audible = any(b.sure and b.distance(at) < SLACK_SECONDS for b in near)
                return Cut(max(piece.start, self._buffer.floor(at)), change.label, audible)
        return None

    def _undo_since_last(self, label: Label, playing: Label) -> bool:
        """If this title is coming back, forget the changes since it was last up."""
        labels = [playing, *(change.label for change in self.pending)]
        for index, earlier in enumerate(labels):
            # What came between was no slogan if it was an ad, or if this looks more like one.
            if earlier.key == label.key and not any(
                between.kind is Kind.AD
                or (earlier.doubtful and between.kind is Kind.SONG and not between.doubtful)
                for between in labels[index + 1 :]
            ):
                del self.pending[index:]
                return True
        return False

    def _seconds_to_wait(self, change: TitleChange, piece: Piece) -> float:
        label, waited = change.label, self._buffer.now - change.at
        in_song, following = piece.label.kind is Kind.SONG, self._next_named()
        passing = in_song and (label.kind in _UNNAMED or label.overlay)
        if self._is_plain(change, piece):
            return 0.0
        if waited < _REACH:
            # Whoever listens live is only seconds behind, and would hear on past a late cut.
            early = waited < _SPLICE_SECONDS
            look = self._finder.sure_gap if early else self._finder.sure_splice
            soon = SLACK_SECONDS <= waited < 2 * _SPLICE_SECONDS
            if soon and not passing and (plain := look(change.at, piece.start)):
                change.boundaries = [plain]
                return 0.0
            return min(s for s in (SLACK_SECONDS, _SPLICE_SECONDS, _REACH) if s > waited) - waited
        if following and (left := following.at + _REACH - self._buffer.now) > 0:
            return left  # The two titles may claim the same gap.
        if label.kind in _UNNAMED:
            return LONGEST_SLOGAN_SECONDS - waited if passing and not following else 0.0
        if label.kind is Kind.AD or not in_song or (not passing and self._is_sure(change, piece)):
            return 0.0
        # The music goes straight on, so the song's title may yet come back.
        decided = self._has_lasted(change, piece) or (
            following and (self._is_sure(following, piece) or self._has_lasted(following, piece))
        )
        return 0.0 if decided or waited > LONGEST_SLOGAN_SECONDS + 5 else _RECHECK_SECONDS

    def _is_plain(self, change: TitleChange, piece: Piece) -> bool:
        """Whether it is tied to its frame and cannot be a slogan, so that the audio has no say."""
        label, style = change.label, self._titles.style
        if not label.exact or change.since < change.at:
            return False
        if piece.label.kind is not Kind.SONG or label.kind in (Kind.AD, Kind.BLANK):
            return not piece.label.overlay
        return label.kind is Kind.SONG and style.is_steady and not label.doubtful

    def _has_lasted(self, change: TitleChange, piece: Piece) -> bool:
        """Whether the title has been up for longer than a slogan would be."""
        label, style = change.label, self._titles.style
        if label.proven or label.kind is Kind.AD:
            return True
        seconds = label.seconds or self._buffer.now - change.at
        if label.doubtful:
            return seconds > LONGEST_SLOGAN_SECONDS
        if style.is_steady:  # Less is at stake for a piece that was joined midway.
            return seconds >= (TRACK_SECONDS - SLACK_SECONDS if piece.has_start else _REACH)
        return seconds > style.rotation.longest_expected

    def _place(self, change: TitleChange, piece: Piece) -> float | None:
        """Where the change cuts, or None if the piece goes on."""
        label, playing, following = change.label, piece.label, self._next_named()
        if self._is_plain(change, piece):
            # An ad's cue stands between two segments, and the ad may have begun just before.
            gaps = self._in_reach(change, piece) if label.kind is Kind.AD else []
            return min([change.at, *(b.at for b in gaps if b.sure and change.at - b.at < 3)])
        if label.kind in _UNNAMED and playing.kind in _UNNAMED:
            return None
        apart = following.at - change.at if following else float("inf")
        if playing.kind is Kind.SONG and self._is_shown_over_song(change, piece, apart):
            for after in self.pending[1:2]:
                if self._may_have_delayed(label, after.label):
                    after.since, after.boundaries = change.since, None
            return None
        late = change.since < change.at
        is_near = late and any(boundary.sure for boundary in self._in_reach(change, piece))
        if late and not is_near and (ends := self._while_waiting(change)):
            return max(ends)
        if label.exact and not late:
            return change.at
        brief = 0 < playing.seconds < JINGLE_SECONDS and change.at - piece.start < TRACK_SECONDS
        if brief and piece.has_start and not playing.overlay:
            return self._end_of_jingle(change, piece)
        found = self._in_reach(change, piece)
        if Kind.AD in (label.kind, playing.kind):
            # Without a gap it is at the marker: servers splice ads in themselves, and know where.
            return self._choose(change, found, apart) if found else change.at
        if plain := [b for b in found if b.sure and self._needs_no_proof(b, change, apart)]:
            return self._choose(change, plain, apart)
        end = self._finder.lags.song_start(change.at + apart) - SLACK_SECONDS
        return self._finder.crossfade(change.since, change.at, piece.start, end, found)

    def _needs_no_proof(self, boundary: "Boundary", change: TitleChange, apart: float) -> bool:
        """Far from where the title puts it, a splice may be a new chord, and a gap a rest."""
        lag = 0.0 if change.label.exact else self._finder.lags.steady
        miss = boundary.distance(change.at - (lag or 0))
        if boundary.like_a_breath:
            return miss < _NEAR_SECONDS / 2
        if miss < _NEAR_SECONDS:
            return True
        has_rival = apart < TRACK_SECONDS or change.since < change.at  # It may be another title's.
        return lag is None and (has_rival or boundary.since < boundary.at)

    def _is_shown_over_song(self, change: TitleChange, piece: Piece, apart: float) -> bool:
        """Whether the song plays on under this title. `apart` is the time to the next named one."""
        label, style, following = change.label, self._titles.style, self._next_named()
        if label.kind is Kind.AD or (label.kind is Kind.SONG and self._has_lasted(change, piece)):
            return False
        ends_audibly = following is not None and self._is_sure(following, piece)
        if label.kind is Kind.SONG and not label.overlay and self._is_sure(change, piece):
            return False
        gaps = (b for b in self._in_reach(change, piece) if b.sure)
        if own := [b.at for b in gaps if self._needs_no_proof(b, change, apart)]:
            if not (label.overlay and following):
                return False
            # With a gap at each end it has audio of its own, whatever it usually does.
            return not any(b.sure and b.since > min(own) for b in self._in_reach(following, piece))
        if label.overlay or label.kind is Kind.BLANK:
            return True
        if apart < TRACK_SECONDS:
            # A jingle left on is a smaller loss than an ending cut off.
            return ends_audibly or not (style.is_steady or apart < _SHORT_SECONDS)
        if label.kind is Kind.SLOGAN:
            return True
        return ends_audibly or bool(style.rotation.overlays) or (label.doubtful and bool(following))

    def _may_have_delayed(self, slogan: Label, after: Label) -> bool:
        """Whether the station is one that keeps to its rotation, even when a new song begins."""
        rotation = self._titles.style.rotation
        full_length = slogan.seconds > rotation.overlay_seconds - 2 * SLACK_SECONDS
        is_jingle = after.kind is not Kind.SONG and not after.overlay
        return slogan.overlay and full_length and not rotation.is_prompt and not is_jingle

    def _end_of_jingle(self, change: TitleChange, piece: Piece) -> float:
        """A jingle lasts as long as its title did. The song after it must not lose its start."""
        lags, seconds = self._finder.lags, piece.label.seconds
        expected, earliest = lags.song_start(change.at), piece.start + seconds - 2 * SLACK_SECONDS
        latest = expected + 2 * SLACK_SECONDS
        if lags.steady is None and piece.starts_audibly:
            expected, latest = piece.start + seconds, piece.start + seconds + 2 * SLACK_SECONDS
        elif lags.steady is None:
            latest = change.at + _REACH
        ends = [b for b in self._in_reach(change, piece) if b.sure and earliest < b.at]
        ends = [boundary for boundary in ends if boundary.since < latest]
        return min(ends, key=lambda b: b.distance(expected)).at if ends else expected

    def _choose(self, change: TitleChange, found: "list[Boundary]", apart: float) -> float | None:
        """`apart` is the time to the next title, which a jingle makes short."""

        def later(first: "Boundary") -> "list[Boundary]":
            return [other for other in change.boundaries or [] if other.since > first.at]

        def merit(first: "Boundary") -> float:
            # Titles that are both late, or both early, are as far apart as their gaps.
            paired = any(other.distance(first.at + apart) < 2.5 for other in later(first))
            return first.strength + paired - _COST_A_SECOND * first.distance(change.at)

        best, kind = max(found, key=merit), change.label.kind
        is_between = best.since > change.at + _NEAR_SECONDS  # A song must not lose its start.
        claim = _REACH if kind is Kind.BLANK or is_between else best.distance(change.at)
        if kind is not Kind.AD and not later(best) and best.distance(change.at + apart) < claim:
            return None  # There is one gap for two titles, and it is the second's.
        if kind is Kind.SONG:
            self._finder.lags.note({change.at - best.at: 0.0})
        return best.at

    def _next_named(self) -> TitleChange | None:
        return next((c for c in self.pending[1:] if c.label.kind not in _UNNAMED), None)

    def _is_sure(self, change: TitleChange, piece: Piece) -> bool:
        near = self._in_reach(change, piece)
        return any(boundary.sure for boundary in near) or bool(self._while_waiting(change))

    def _while_waiting(self, change: TitleChange) -> list[float]:
        """Where a song may have ended while a slogan was up, and this title waited its turn."""
        earliest = change.since - _REACH
        return [b.at for b in change.boundaries or [] if b.sure and earliest < b.at < change.at]

    def _in_reach(self, change: TitleChange, piece: Piece) -> "list[Boundary]":
        if change.boundaries is None:
            change.boundaries = self._finder.boundaries(change.since, change.at, piece.start)
        return [b for b in change.boundaries if b.distance(change.at) <= _REACH]
