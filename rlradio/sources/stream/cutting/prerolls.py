"""Finding an unmarked ad that opens one connection after another."""

import zlib
from typing import Any

from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.titles.reader import Label, digest
from rlradio.sources.stream.titles.slogans import TRACK_SECONDS
from rlradio.sources.stream.titles.style import Kind

SHORTEST_PREROLL_SECONDS = 2.5
OPENING_SECONDS = 45.0
"""The longest preroll that can be learned."""

_KEPT_OPENINGS = 4


class PrerollDetector:
    """Owns the fingerprints, a byte for each frame, of how a station's connections have opened."""

    def __init__(self, habits: dict[str, Any]) -> None:
        self._habits = habits
        self._earlier: list[str] = habits.get("openings", [])
        self._alike = [bytes.fromhex(opening) for opening in self._earlier]
        self._known = [bytes.fromhex(preroll) for preroll in habits.get("prerolls", [])]
        self._last = self._alike[-1] if self._alike else None
        self._last_titles = set(habits.get("opening_titles", []))
        self._titles: set[str] = set()
        self._label: Label | None = None
        self._heard = bytearray()
        self._saved_at = 0.0

    @property
    def playing(self) -> bool:
        """All so far is part of a known preroll."""
        return bool(self._known)

    @property
    def repeated(self) -> bool:
        """So far this connection is the last one over again, with no other title."""
        return self._last in self._alike and self._titles <= self._last_titles

    def add(self, frame: Frame, at: float, label: Label | None) -> bool:
        """Whether this frame, which starts at `at`, is the first after a preroll."""
        titled = label is not None and label.kind is Kind.SONG
        if label and titled and label is not self._label:
            self._titles.add(digest(label.key))
        self._label = label
        if at > OPENING_SECONDS:
            self._known = []
            return False
        index, mark = len(self._heard), zlib.crc32(frame.packets[-1]) & 255
        was_known, comparable = self.playing, any(len(o) > index for o in self._alike)
        self._known = [known for known in self._known if known[index : index + 1] == bytes([mark])]
        self._alike = [o for o in self._alike if o[index : index + 1] == bytes([mark])]
        # Titled audio that lasts like a track is one, however often it comes.
        fits = at >= SHORTEST_PREROLL_SECONDS and not (titled and at > TRACK_SECONDS - 1)
        found = comparable and not self._alike and fits and not was_known
        if found:
            self.learn()
        self._heard.append(mark)
        if at - self._saved_at > 5:
            self._saved_at = at
            self.save()
        return found or (was_known and not self.playing and index > 0)

    def learn(self) -> None:
        """All so far is a preroll."""
        self._habits["prerolls"] = _with(self._habits.get("prerolls", []), self._heard.hex())

    def save(self) -> None:
        if self._heard:
            self._habits["openings"] = _with(self._earlier, self._heard.hex())
            self._habits["opening_titles"] = sorted(self._titles)[:_KEPT_OPENINGS]


def _with(kept: list[str], new: str) -> list[str]:
    return [*(old for old in kept if old != new), new][-_KEPT_OPENINGS:]
