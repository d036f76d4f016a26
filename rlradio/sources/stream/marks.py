"""Deciding what a change of title means: a cut, and where, or nothing at all."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from rlradio.sources.stream.events import Kind, Label
from rlradio.sources.stream.tape import Tape

if TYPE_CHECKING:
    from rlradio.sources.stream.gaps import Boundary

REACH_SECONDS = 10.0
"""How early or late a title may be."""
JINGLE_SECONDS = 20.0
TRACK_SECONDS = 30.0

_SLACK_SECONDS = 1.5
"""A title waits for the next ICY block, which makes it later still."""
_CONTEXT_SECONDS = 3.0
_DOUBT_SECONDS = 60.0
_SURE = 2.5
_COST_A_SECOND = 0.03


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


class Marks:
    """The changes of title that have not yet become cuts."""

    def __init__(self, tape: Tape) -> None:
        self.pending: list[Mark] = []
        self._tape = tape
        self._interrupted = ""
        """The last song that a passing title interrupted."""

    def add(self, label: Label, playing: Label, at: float | None = None) -> None:
        now = self._tape.now if at is None else at
        if self.pending and not self.pending[-1].label.exact and now - self.pending[-1].at < 2.5:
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
        now = self._tape.now if label.exact else now
        self.pending.append(Mark(label, now, now if label.exact else now + _SLACK_SECONDS))
        self.pending[0].due = min(self.pending[0].due, self.pending[-1].due)

    def drop_since(self, time: float) -> None:
        self.pending = [mark for mark in self.pending if mark.at < time]

    def next_cut(
        self, playing: Label, start: float, *, whole: bool, closing: bool = False
    ) -> Cut | None:
        """Settle the oldest mark that is ready. With `closing`, no more audio will come.

        The piece under way began at `start`, and is `whole` if that was its song's start.
        """
        while self.pending and (closing or self._tape.now >= self.pending[0].due):
            mark = self.pending[0]
            if self._must_wait(mark, playing, start, whole) and not closing:
                return None
            at = self._place(mark, playing, start)
            self.pending.pop(0)
            if at is not None:
                return Cut(max(start, self._tape.floor(at)), mark.label)
        return None

    def _must_wait(self, mark: Mark, playing: Label, start: float, whole: bool) -> bool:
        label, waited = mark.label, self._tape.now - mark.at
        in_song = playing.kind is Kind.SONG
        # A slogan, or a blank, may be shown over a song that has not ended.
        passing = in_song and label.kind in (Kind.SLOGAN, Kind.BLANK)
        if label.exact:
            hold = TRACK_SECONDS if in_song and label.kind is Kind.SLOGAN else 0.0
        elif waited < REACH_SECONDS + _SLACK_SECONDS:
            mark.due = mark.at + REACH_SECONDS + _SLACK_SECONDS + 0.01
            if passing or waited > 2 * _SLACK_SECONDS:
                return True
            from rlradio.sources.stream.gaps import gaps
            from rlradio.sources.stream.sound import listen

            sound = listen(self._tape, mark.at - REACH_SECONDS - _CONTEXT_SECONDS, self._tape.now)
            found = [gap for gap in (gaps(sound) if sound else []) if gap.at > start + 1]
            if len(found) != 1 or found[0].strength < _SURE or found[0].at > self._tape.now - 0.1:
                return True
            if found[0].distance(mark.at) > _SLACK_SECONDS:
                return True
            mark.boundaries = found
            return False
        elif passing:
            hold = 0.0 if self._next_named() else _DOUBT_SECONDS
        elif label.kind is Kind.SONG and in_song and whole and not self._clear(mark, start):
            # The music goes straight on, so this too may be a slogan, until it lasts like a song.
            hold = _DOUBT_SECONDS if label.doubtful and len(self.pending) == 1 else TRACK_SECONDS
        else:
            hold = 0.0
        mark.due = mark.at + hold + 0.01
        return waited < hold

    def _place(self, mark: Mark, playing: Label, start: float) -> float | None:
        """Where the mark cuts, or None if the piece goes on."""
        kind = mark.label.kind
        if mark.label.exact:
            return mark.at
        unnamed = (Kind.BLANK, Kind.SLOGAN)
        if kind in unnamed and playing.kind in unnamed:
            return None
        following = self._next_named()
        apart = following.at - mark.at if following else float("inf")
        every = self._boundaries(mark, start)

        def paired(first: "Boundary") -> bool:
            """Titles that are both late, or both early, are as far apart as their gaps."""
            return first.clear and any(
                other.clear and other.since > first.at and other.distance(first.at + apart) < 2.5
                for other in every
            )

        best = max(
            self._in_reach(mark, start),
            key=lambda b: b.strength + paired(b) - _COST_A_SECOND * b.distance(mark.at),
            default=None,
        )
        clear = best is not None and best.clear
        if best and clear and following and not paired(best) and kind is not Kind.AD:
            theirs = best.distance(following.at)
            last = not any(other.clear and other.since > best.at for other in every)
            if last and theirs <= (REACH_SECONDS if kind is Kind.BLANK else best.distance(mark.at)):
                return None  # There is one gap for two titles, and it is the second's.
        if kind in unnamed and playing.kind is Kind.SONG and not clear:
            jingle = kind is Kind.SLOGAN and apart < TRACK_SECONDS
            if not jingle or self._interrupted == playing.key:
                return None
        # Servers splice ads in themselves, so a marker is moved only by a clear boundary.
        spliced = Kind.AD in (kind, playing.kind)
        return best.at if best and (clear or not spliced) else mark.at

    def _next_named(self) -> Mark | None:
        return next((m for m in self.pending[1:] if m.label.kind in (Kind.SONG, Kind.AD)), None)

    def _clear(self, mark: Mark, start: float) -> bool:
        return any(boundary.clear for boundary in self._in_reach(mark, start))

    def _in_reach(self, mark: Mark, start: float) -> "list[Boundary]":
        reach = REACH_SECONDS + _SLACK_SECONDS
        return [b for b in self._boundaries(mark, start) if b.distance(mark.at) <= reach]

    def _boundaries(self, mark: Mark, start: float) -> "list[Boundary]":
        from rlradio.sources.stream.gaps import changes, gaps
        from rlradio.sources.stream.sound import listen

        if mark.boundaries is None:
            around = REACH_SECONDS + _SLACK_SECONDS + _CONTEXT_SECONDS
            sound = listen(self._tape, mark.at - around, mark.at + 2 * around)
            mark.boundaries = (gaps(sound) + changes(sound)) if sound else []
        return [boundary for boundary in mark.boundaries if boundary.since > start + 1]
