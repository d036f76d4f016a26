"""What should not be played: what the listener has banned, and what was heard lately."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from rlradio.artists import artist_keys, song_key
from rlradio.model import MarkKind
from rlradio.shelf.track import Track


@dataclass(frozen=True, slots=True)
class TrackFilter:
    """It never changes, so a worker thread may keep it."""

    marks: Set[tuple[MarkKind, str]]
    """The `mark_key` of each like and ban."""
    played: Mapping[str, float]
    """When each song was last heard, by its key, oldest first."""
    now: float

    @property
    def latest(self) -> str:
        return next(reversed(list(self.played)), "")

    @property
    def liked_artists(self) -> set[str]:
        return {key.partition("|")[0] for kind, key in self.marks if kind is MarkKind.LIKE}

    def latest_artists(self, plays: int) -> set[str]:
        return {key.partition("|")[0] for key in list(self.played)[-plays:]}

    def played_at(self, track: Track) -> float:
        return self.played.get(track.key, float("-inf"))

    def is_liked(self, track: Track) -> bool:
        return self._has(MarkKind.LIKE, track)

    def is_banned(self, track: Track) -> bool:
        return bool(self.marks) and (
            self._has(MarkKind.BAN_TRACK, track)
            or any(
                (MarkKind.BAN_ARTIST, artist) in self.marks
                for artist in artist_keys(track.artist, track.title)
            )
        )

    def is_recent(self, track: Track) -> bool:
        return self.now - self.played_at(track) < track.traits.repeat_seconds

    def is_fresh(self, track: Track) -> bool:
        return not (self.is_banned(track) or self.is_recent(track))

    def _has(self, kind: MarkKind, track: Track) -> bool:
        """A mark with no origin is for every song of that name."""
        by_name = song_key(track.artist, track.title) if track.origin else track.key
        return (kind, track.key) in self.marks or (kind, by_name) in self.marks
