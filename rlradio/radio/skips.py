"""The skips that Back can undo."""

from dataclasses import replace

from rlradio.model import Play
from rlradio.radio.current_play import CurrentPlay
from rlradio.shelf.track import Track

MOST_STEPS = 10
"""Fewer than the heard tracks that the shelf keeps."""


class SkipHistory:
    """Owns the run of skips since a track last ended in any other way, each with its row."""

    def __init__(self) -> None:
        self._skips: list[tuple[CurrentPlay, Play | None]] = []

    @property
    def latest(self) -> Track | None:
        return self._skips[-1][0].track if self._skips else None

    def push(self, skipped: CurrentPlay, row: Play | None) -> None:
        """A track that is skipped again as a stopgap keeps its first skip, the verdict."""
        same = [skip for skip in self._skips if skip[0].track is skipped.track]
        others = [skip for skip in self._skips if skip[0].track is not skipped.track]
        latest = same[0] if same and skipped.stopgap else (skipped, row)
        self._skips = [*others, latest][-MOST_STEPS:]

    def pop(self) -> tuple[CurrentPlay, Play | None]:
        """Going back further than this is the listener's choice, and no longer the agent's draw."""
        latest = self._skips.pop()
        self._skips = [
            (replace(play, decision=replace(play.decision, alternatives=(), chosen=None)), row)
            for play, row in self._skips
        ]
        return latest

    def clear(self) -> None:
        self._skips = []
