"""Finds the plays that two services both recorded, as when Spotify scrobbles to Last.fm."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Protocol, TypeVar

from rlradio.artists import song_key

SAME_PLAY_SECONDS = 600
"""One service dates a play by its start, another by its end."""


class Dated(Protocol):
    @property
    def artist(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def ended(self) -> float: ...


A = TypeVar("A", bound=Dated)
B = TypeVar("B", bound=Dated)


def same_plays(ours: Iterable[A], theirs: Iterable[B]) -> list[tuple[A, B]]:
    """Each play is in one pair at most, so a song played twice running still counts twice."""
    waiting: defaultdict[str, list[B]] = defaultdict(list)
    for other in sorted(theirs, key=lambda play: -play.ended):
        waiting[song_key(other.artist, other.title)].append(other)
    pairs = []
    for play in sorted(ours, key=lambda play: play.ended) if waiting else ():
        others = waiting.get(song_key(play.artist, play.title))
        while others and others[-1].ended < play.ended - SAME_PLAY_SECONDS:
            others.pop()
        if others and others[-1].ended <= play.ended + SAME_PLAY_SECONDS:
            pairs.append((play, others.pop()))
    return pairs
