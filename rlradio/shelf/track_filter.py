"""What should not be played: what the listener has banned, and what was heard lately."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from rlradio.model import MarkKind, fold
from rlradio.shelf.track import Track


@dataclass(frozen=True, slots=True)
class TrackFilter:
    """It never changes, so a worker thread may keep it."""

    marks: Set[tuple[MarkKind, str]]
    """The kind and the key of each like and ban."""
    played: Mapping[str, float]
    """When each song was last heard, by its key, oldest first."""
    now: float

    @property
    def latest(self) -> str:
        return next(reversed(list(self.played)), "")

    def played_at(self, track: Track) -> float:
        return self.played.get(track.key, float("-inf"))

    def is_liked(self, track: Track) -> bool:
        return (MarkKind.LIKE, track.key) in self.marks

    def is_banned(self, track: Track) -> bool:
        return bool(self.marks) and (
            (MarkKind.BAN_TRACK, track.key) in self.marks
            or (MarkKind.BAN_ARTIST, fold(track.artist)) in self.marks
        )

    def is_recent(self, track: Track) -> bool:
        return self.now - self.played_at(track) < track.traits.repeat_seconds

    def is_fresh(self, track: Track) -> bool:
        return not (self.is_banned(track) or self.is_recent(track))
