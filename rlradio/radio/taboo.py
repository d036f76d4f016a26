"""What must not be played: what the listener has banned, and what was heard lately."""

from collections.abc import Callable, Iterable

from rlradio.model import Mark, MarkKind, fold, track_key
from rlradio.shelf.track import Track

REMEMBERED = 300
STATION_SECONDS = 12 * 3600
FOLDER_SECONDS = 3600
"""Shorter, or a small folder would fall silent for the day whatever its slider says."""


class Taboo:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.marks: frozenset[Mark] = frozenset()
        self._keys: set[tuple[MarkKind, str]] = set()
        self._played: dict[str, float] = {}

    def set_marks(self, marks: Iterable[Mark]) -> None:
        self.marks = frozenset(marks)
        self._keys = {(mark.kind, mark.key) for mark in self.marks}

    def has(self, mark: Mark) -> bool:
        return (mark.kind, mark.key) in self._keys

    def set_played(self, oldest_first: Iterable[tuple[str, str, float]]) -> None:
        self._played = {}
        for artist, title, when in oldest_first:
            self.note(track_key(artist, title), when)

    def note(self, key: str, when: float) -> None:
        if key:
            self.forget(key)
            self._played[key] = when
            if len(self._played) > REMEMBERED:
                del self._played[next(iter(self._played))]

    def forget(self, key: str) -> None:
        self._played.pop(key, None)

    @property
    def latest(self) -> str:
        return next(reversed(self._played), "")

    def played_at(self, track: Track) -> float:
        return self._played.get(track.key, float("-inf"))

    def is_banned(self, track: Track) -> bool:
        return bool(self._keys) and (
            (MarkKind.BAN_TRACK, track.key) in self._keys
            or (MarkKind.BAN_ARTIST, fold(track.artist)) in self._keys
        )

    def is_recent(self, track: Track) -> bool:
        soon = FOLDER_SECONDS if track.in_folder else STATION_SECONDS
        return self._now() - self.played_at(track) < soon
