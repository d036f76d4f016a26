"""Reading a station's titles as they come, and remembering them from one run to the next."""

import zlib
from collections import deque
from dataclasses import dataclass
from typing import Any

from rlradio.model import Station
from rlradio.sources.reception import CORRECTION, SWAPPED
from rlradio.sources.stream.events import Metadata
from rlradio.sources.stream.titles.slogans import Showing, is_on_time
from rlradio.sources.stream.titles.style import Kind, Reading, Style, learn_style
from rlradio.sources.stream.titles.wording import KnownSongs

FROZEN_SECONDS = 90 * 60.0
"""No piece of music lasts longer under one title."""

_KEPT_SHOWINGS = 60
_KEPT_CHARACTERS = 20_000
_KEPT_LABELS = 24
_RELEARN_SECONDS = 2.0
_SONGS_TO_SEE_EVERY_SLOGAN = 5


def digest(text: str) -> str:
    """Stands for a title or an address, so that the habits hold no password."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def remembered_style(habits: dict[str, Any], station: Station, known: KnownSongs) -> Style:
    """What the titles kept in a station's habits show. Any thread may ask."""
    return learn_style(
        [Showing(*showing) for showing in habits.get("showings", [])],
        (habits.get("name", ""), station.name),
        known,
        swapped=habits.get(CORRECTION),
        was_swapped=habits.get(SWAPPED, False),
    )


@dataclass(eq=False, slots=True)
class Label:
    """One title that came, and what it means. Its `TitleReader` revises it as more titles come."""

    sent: Metadata
    reading: Reading
    overlay: bool = False
    """It is of the sort that shows while a song plays on, or came just when such a one was due."""
    proven: bool = False
    """It has behaved as no slogan of this station does."""
    seconds: float = 0.0
    """For which it was up. Zero while it still is."""
    on_schedule: bool = False

    @classmethod
    def blank(cls) -> "Label":
        return cls(Metadata(), Reading(Kind.BLANK))

    @property
    def kind(self) -> Kind:
        return self.reading.kind

    @property
    def key(self) -> str:
        return self.reading.key

    @property
    def exact(self) -> bool:
        return self.sent.exact

    @property
    def doubtful(self) -> bool:
        """Of a song's title: it may yet turn out to be a slogan."""
        return self.reading.doubtful or self.overlay


class TitleReader:
    """Owns one connection's labels, and the record of titles in the station's habits."""

    def __init__(self, habits: dict[str, Any], station: Station, name: str = "") -> None:
        """`name` is what the station calls itself."""
        self._habits, self._station = habits, station
        if name:
            habits["name"] = name
        self.style = self._learned()
        self._showings = [Showing(*showing) for showing in habits.get("showings", [])]
        self._labels: deque[Label] = deque(maxlen=_KEPT_LABELS)
        self._shown_at = self._key_shown_at = 0.0
        self._learned_at = -_RELEARN_SECONDS
        self._earlier_seconds = 0.0
        """For which the title that is up was already up on the connections before."""

    @property
    def is_new_to_us(self) -> bool:
        """So few songs have been seen that the station may well have slogans that have not."""
        return len(self.style.rotation.songs) < _SONGS_TO_SEE_EVERY_SLOGAN

    def read(self, sent: Metadata, now: float) -> Label:
        """Note that metadata has come, `now` seconds into the connection, and say what it means."""
        last = self._labels[-1] if self._labels else None
        label = Label(sent, self._reading(sent))
        if last and (last.sent.text, last.kind) == (sent.text, label.kind):
            last.sent = sent  # The cover may come after the title.
            return last
        self._end_showing(now)
        self._labels.append(label)
        self._shown_at = now
        if label.key:
            at_cut = last is None or last.kind is Kind.AD
            self._showings.append(Showing(sent.text, 0.0, at_cut))
            self._learn(now)
        if last is None or last.key != label.key:
            self._note_change(label, last, now)
        return label

    def take_correction(self) -> bool:
        """Whether the shelf has changed the order of the names, and the labels with it."""
        changed = self._order != (self._habits[SWAPPED], self._habits.get(CORRECTION))
        if changed:
            self._relearn()
        return changed

    def note_cut(self, label: Label) -> None:
        """The audio was heard to change where this title came."""
        for index in reversed(range(len(self._showings))):
            if self._showings[index].title == label.sent.text:
                self._showings[index] = self._showings[index]._replace(at_cut=True)
                return

    def is_frozen(self, now: float) -> bool:
        """Whether the title that is up has outlasted any piece of music."""
        if not self._labels or not (key := self._labels[-1].key):
            return False
        seconds = self._earlier_seconds + now - self._key_shown_at
        self._habits["unchanged"] = [digest(key), round(seconds)]
        if seconds > FROZEN_SECONDS:
            self._habits["frozen"] = digest(key)
        return seconds > FROZEN_SECONDS

    def close(self, now: float) -> None:
        self._end_showing(now)
        self._save()

    def _note_change(self, label: Label, last: Label | None, now: float) -> None:
        key, seconds = self._habits.get("unchanged", ("", 0.0))
        self._earlier_seconds = seconds if last is None and key == digest(label.key) else 0.0
        if last and last.kind is Kind.SONG and label.key:
            usual = self.style.rotation.title_seconds
            label.on_schedule = is_on_time(now - self._key_shown_at, usual)
            self._revise(label)
        self._key_shown_at = now

    def _end_showing(self, now: float) -> None:
        if self._labels and not (last := self._labels[-1]).seconds:
            last.seconds = max(0.1, round(now - self._shown_at, 1))
            if self._showings and self._showings[-1][:2] == (last.sent.text, 0):
                self._showings[-1] = self._showings[-1]._replace(seconds=last.seconds)

    def _learn(self, now: float) -> None:
        """Titles that come faster than anyone could read them are not learned from."""
        if now - self._learned_at < _RELEARN_SECONDS and len(self._showings) > 1:
            self._showings[-2:-1] = [] if self._showings[-2].seconds < 1 else self._showings[-2:-1]
            return
        self._learned_at = now
        self._relearn()

    def _relearn(self) -> None:
        self._save()
        self.style = self._learned()
        for label in self._labels:
            self._revise(label)

    def _learned(self) -> Style:
        style = remembered_style(self._habits, self._station, {})
        self._order = style.wording.swapped, self._habits.get(CORRECTION)
        self._habits[SWAPPED] = style.wording.swapped
        return style

    def _save(self) -> None:
        del self._showings[:-_KEPT_SHOWINGS]
        while sum(len(showing.title) for showing in self._showings) > _KEPT_CHARACTERS:
            del self._showings[0]
        self._habits["showings"] = [list(showing) for showing in self._showings]

    def _revise(self, label: Label) -> None:
        rotation = self.style.rotation
        label.reading = self._reading(label.sent)
        like_a_song = not label.reading.doubtful and (
            label.seconds > rotation.longest_expected
            or (is_on_time(label.seconds, rotation.title_seconds) and not label.on_schedule)
        )
        label.proven = label.kind is Kind.SONG and (label.key in rotation.songs or like_a_song)
        label.overlay = label.key in rotation.overlays or (label.on_schedule and not label.proven)

    def _reading(self, sent: Metadata) -> Reading:
        if sent.is_ad:
            return Reading(Kind.AD)
        reading = self.style.read(sent.text)
        frozen = reading.key and digest(reading.key) == self._habits.get("frozen")
        return reading._replace(kind=Kind.SLOGAN) if frozen else reading
