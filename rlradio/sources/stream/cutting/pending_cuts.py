"""Deciding what a change of title means: a cut, and where, or nothing at all."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rlradio.sources.stream.boundaries.finder import REACH_SECONDS, SLACK_SECONDS, BoundaryFinder
from rlradio.sources.stream.events import Kind, Label
from rlradio.sources.stream.frame_buffer import FrameBuffer

if TYPE_CHECKING:
    from rlradio.sources.stream.boundaries.gaps import Boundary

JINGLE_SECONDS = 20.0
TRACK_SECONDS = 30.0

_REACH = REACH_SECONDS + SLACK_SECONDS
_DOUBT_SECONDS = 60.0
_HASTY_SECONDS = 2.5
_SPLICE_SECONDS = 2.6
"""A splice shows only once the new sound has been steady for some two seconds."""
_COST_A_SECOND = 0.06
_UNNAMED = (Kind.BLANK, Kind.SLOGAN)


@dataclass(slots=True)
class Mark:
    label: Label
    at: float
    due: float
    """When to think about it next."""
    boundaries: "list[Boundary] | None" = None
    """All that are within reach, once that much audio has come."""


@dataclass(frozen=True, slots=True)
class Cut:
    at: float
    label: Label


class PendingCuts:
    """The changes of title that have not yet become cuts."""

    def __init__(self, buffer: FrameBuffer, habits: dict[str, Any]) -> None:
        self.pending: list[Mark] = []
        self._buffer = buffer
        self._finder = BoundaryFinder(buffer, habits)
        self._interrupted = ""
        """The last song that a passing title interrupted."""

    def add(self, label: Label, playing: Label, at: float | None = None) -> None:
        now = self._buffer.now if at is None else at
        last = self.pending[-1] if self.pending else None
        hasty = last is not None and not last.label.exact and now - last.at < _HASTY_SECONDS
        if hasty and label.kind not in _UNNAMED:
            now = self.pending.pop().at  # A station that clears its title before it sets the next.
        returns = label.kind is Kind.SONG and label.key == playing.key
        # What came between was no slogan if it was an ad, or if this title looks more like one.
        if returns and not any(
            mark.label.kind is Kind.AD
            or (playing.doubtful and mark.label.kind is Kind.SONG and not mark.label.doubtful)
            for mark in self.pending
        ):
            self._interrupted = label.key if self.pending else self._interrupted
            self.pending.clear()
            return
        now = self._buffer.now if label.exact else now
        self.pending.append(Mark(label, now, now if label.exact else now + SLACK_SECONDS))
        first = self.pending[0]
        first.due, first.boundaries = min(first.due, self.pending[-1].due), None

    def drop_since(self, time: float) -> None:
        self.pending = [mark for mark in self.pending if mark.at < time]

    def next_cut(
        self, playing: Label, start: float, *, whole: bool, closing: bool = False
    ) -> Cut | None:
        """Settle the oldest mark that is ready. With `closing`, no more audio will come.

        The piece under way began at `start`, and is `whole` if that was its song's start.
        """
        while self.pending and (closing or self._buffer.now >= self.pending[0].due):
            mark = self.pending[0]
            if self._must_wait(mark, playing, start, whole) and not closing:
                return None
            at = self._place(mark, playing, start)
            self.pending.pop(0)
            if at is not None:
                return Cut(max(start, self._buffer.floor(at)), mark.label)
        return None

    def _must_wait(self, mark: Mark, playing: Label, start: float, whole: bool) -> bool:
        label, waited = mark.label, self._buffer.now - mark.at
        in_song, following = playing.kind is Kind.SONG, self._next_named()
        # A slogan, or a blank, may be shown over a song that has not ended.
        passing = in_song and label.kind in _UNNAMED
        if label.exact:
            hold = TRACK_SECONDS if passing and label.key and not following else 0.0
        elif waited < _REACH:
            # Whoever listens live is only seconds behind, and would hear on past a late cut.
            early = waited < _SPLICE_SECONDS
            look = self._finder.sure_gap if early else self._finder.sure_splice
            if waited < 2 * _SPLICE_SECONDS and not passing and (plain := look(mark.at, start)):
                mark.boundaries = [plain]
                return False
            hold = _SPLICE_SECONDS if early else _REACH
        elif following and waited < following.at - mark.at + _REACH < 2.5 * _REACH:
            hold = following.at - mark.at + _REACH  # Two titles so close may claim the same gap.
        elif passing:
            hold = 0.0 if following else _DOUBT_SECONDS
        elif label.kind is Kind.SONG and in_song and whole and not self._sure(mark, start):
            # The music goes straight on, so this too may be a slogan, until it lasts like a song.
            alone = label.doubtful and not following
            hold = _DOUBT_SECONDS if alone else TRACK_SECONDS - SLACK_SECONDS
        else:
            hold = 0.0
        mark.due = mark.at + hold + 0.01
        return waited < hold

    def _place(self, mark: Mark, playing: Label, start: float) -> float | None:
        """Where the mark cuts, or None if the piece goes on."""
        kind = mark.label.kind
        if mark.label.exact:
            return mark.at
        if kind in _UNNAMED and playing.kind in _UNNAMED:
            return None
        following = self._next_named()
        apart = following.at - mark.at if following else float("inf")
        if kind in _UNNAMED and playing.kind is Kind.SONG and not self._sure(mark, start):
            jingle = kind is Kind.SLOGAN and apart < TRACK_SECONDS
            if not jingle or self._interrupted == playing.key:
                return None
        if candidates := self._in_reach(mark, start):
            return self._choose(mark, candidates, apart)
        if Kind.AD in (kind, playing.kind):
            return mark.at  # Servers splice ads in themselves, and know where.
        return self._finder.crossfade(mark.at, start, apart)

    def _choose(self, mark: Mark, candidates: "list[Boundary]", apart: float) -> float | None:
        """`apart` is the time to the next title, which a jingle makes short."""

        def later(first: "Boundary") -> "list[Boundary]":
            return [other for other in mark.boundaries or [] if other.since > first.at]

        def merit(first: "Boundary") -> float:
            # Titles that are both late, or both early, are as far apart as their gaps.
            paired = any(other.distance(first.at + apart) < 2.5 for other in later(first))
            return first.strength + paired - _COST_A_SECOND * first.distance(mark.at)

        best, kind = max(candidates, key=merit), mark.label.kind
        claim = REACH_SECONDS if kind is Kind.BLANK else best.distance(mark.at)
        if kind is not Kind.AD and not later(best) and best.distance(mark.at + apart) < claim:
            return None  # There is one gap for two titles, and it is the second's.
        if kind is Kind.SONG:
            self._finder.note_lag(mark.at - best.at)
        return best.at

    def _next_named(self) -> Mark | None:
        return next((m for m in self.pending[1:] if m.label.kind not in _UNNAMED), None)

    def _sure(self, mark: Mark, start: float) -> bool:
        return any(boundary.sure for boundary in self._in_reach(mark, start))

    def _in_reach(self, mark: Mark, start: float) -> "list[Boundary]":
        if mark.boundaries is None:
            mark.boundaries = self._finder.boundaries(mark.at, start)
        return [b for b in mark.boundaries if b.distance(mark.at) <= _REACH]
