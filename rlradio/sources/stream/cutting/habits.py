"""What a station does time and again, learned across connections and kept as JSON data."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rlradio.model import fold
from rlradio.sources.stream.cutting.pending_cuts import TRACK_SECONDS
from rlradio.sources.stream.cutting.track_writer import MAX_TRACK_SECONDS
from rlradio.sources.stream.events import Frame, Kind, Label

SHORTEST_PREROLL_SECONDS = 2.5
OPENING_SECONDS = 45.0
"""The longest preroll that can be learned."""

_KEPT_OPENINGS = 4
_KEPT_TITLES = 16
_WEB_SITE = re.compile(r"https?://|\bwww\.|\w\.(com|net|org|fm)\b", re.IGNORECASE)


def digest(text: str) -> str:
    """Stands for a title or an address, so that habits hold no password and no station's text."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


class Slogans:
    """Tells the station's own titles from those of songs."""

    def __init__(self, habits: dict[str, Any], names: Iterable[str]) -> None:
        self._habits = habits
        self._names = {fold(name) for name in names if name.strip()}
        self._shown = ""
        self._shown_at = 0.0
        self._earlier_seconds = 0.0
        """For which the title on show was already up on the connections before."""

    def judge(self, label: Label, now: float) -> Label:
        """Note that a title has come, and say what it is."""
        key = digest(label.key) if label.kind is Kind.SONG else ""
        if key != self._shown:
            if self._shown:
                showing = [self._shown, now - self._shown_at >= TRACK_SECONDS]
                earlier = self._habits.get("titles", [])
                earlier = earlier[:-1] if earlier and earlier[-1][0] == self._shown else earlier
                self._habits["titles"] = [*earlier, showing][-_KEPT_TITLES:]
            last_key, seconds = self._habits.get("unchanged", ("", 0.0))
            self._earlier_seconds = seconds if key == last_key and not self._shown else 0.0
            self._shown, self._shown_at = key, now
        if not key:
            return label
        text = f"{label.artist} - {label.title}" if label.artist else label.title
        if fold(text) in self._names or key == self._habits.get("frozen") or self._recurs(key):
            return replace(label, kind=Kind.SLOGAN)
        named = any(f" {name} " in f" {fold(text)} " for name in self._names)
        return replace(label, doubtful=named or bool(_WEB_SITE.search(text)))

    def frozen(self, now: float) -> bool:
        """Whether the title on show has outlasted any piece of music."""
        if not self._shown:
            return False
        seconds = self._earlier_seconds + now - self._shown_at
        self._habits["unchanged"] = [self._shown, round(seconds)]
        if seconds > MAX_TRACK_SECONDS:
            self._habits["frozen"] = self._shown
        return seconds > MAX_TRACK_SECONDS

    def _recurs(self, key: str) -> bool:
        """It comes a third time, with songs between, on a station whose songs do not repeat."""
        history = self._habits.get("titles", [])
        keys = [title for title, _ in history]
        if keys.count(key) - (keys[-1:] == [key]) < 2:
            return False
        songs = [title for title, long in history if long and title != key]
        between = [title for title, long in history[keys.index(key) :] if long and title != key]
        return len(between) >= 2 and len(set(songs)) == len(songs) >= 3


class PrerollDetector:
    """Finds audio that opens one connection after another, by a byte for each frame."""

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
