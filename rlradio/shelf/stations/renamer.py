"""Renaming a station's tracks when more is known of how it words its titles."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.scheduler import Scheduler
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.shelf import Shelf
from rlradio.sources.reception import CORRECTION, SWAPPED

KnownSongs = Mapping[str, Collection[str]]
"""Some titles for each artist that the listener has heard, all folded."""

_LANE = "titles"
_KNOWN_SECONDS = 600


class _Reread(NamedTuple):
    swapped: bool
    names: dict[str, tuple[str, str, str] | None]
    """Artist, title and album by the text as sent. None for one that names no song."""


class Renamer:
    """Keeps the names on the shelf true to each station's wording, and tells its receiver what the
    listener and their history say of the order of the names.

    Titles are read again on a worker's thread, which alone uses `read_known`.
    """

    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        notes: StationNotes,
        read_known: Callable[[], KnownSongs],
    ) -> None:
        self._shelf, self._scheduler, self._notes = shelf, scheduler, notes
        self._read_known = read_known
        self._known: tuple[float, KnownSongs] = (float("-inf"), {})

    def is_swapped(self, station: int) -> bool:
        """As far as its titles show."""
        return bool(self._notes.habits(Station("", (), id=station)).get(SWAPPED))

    def take_correction(self, station: Station) -> None:
        habits = self._notes.habits(station)
        if habits.get(CORRECTION) != station.swap_names:
            habits[CORRECTION] = station.swap_names
            self.review(station)

    def review(self, station: Station) -> None:
        """Call it when a title has come."""
        habits = self._notes.habits(station)
        texts = {t.text for t in self._shelf if t.station == station.id and t.text}
        if texts and station.id:
            job = partial(self._reread, station, dict(habits), texts, self._scheduler.monotonic())
            self._scheduler.work(_LANE, job, partial(self._rename, station))

    def _reread(
        self, station: Station, habits: dict[str, Any], texts: set[str], now: float
    ) -> _Reread:
        from rlradio.sources.stream.titles.reader import remembered_style
        from rlradio.sources.stream.titles.style import Kind

        if now - self._known[0] > _KNOWN_SECONDS:
            self._known = now, self._read_known()
        style = remembered_style(habits, station, self._known[1])
        readings = {text: style.read(text) for text in texts}
        return _Reread(
            style.wording.swapped,
            {t: r[1:4] if r.kind is Kind.SONG else None for t, r in readings.items()},
        )

    def _rename(self, station: Station, reread: _Reread | RadioError) -> None:
        if isinstance(reread, RadioError):
            return
        self._notes.habits(station)[SWAPPED] = reread.swapped
        for track in self._shelf:
            # A track that is still arriving is named by its receiver.
            if track.station == station.id and track.text in reread.names and not track.recording:
                if names := reread.names[track.text]:
                    self._shelf.rename(track, *names)
                elif track.reached is None and not (track.runs_on or track.is_speech):
                    self._shelf.discard(track, "its title has proved to be a slogan")
