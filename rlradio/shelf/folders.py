"""The source that plays folders in order, and remembers the place in each."""

import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, SavePlace, StationHealth
from rlradio.shelf.track import Track, Traits
from rlradio.shelf.track_filter import TrackFilter
from rlradio.sources.folders import read_tags

WINDOW = 3
"""Files of a folder on the shelf at a time."""
LOOK_AHEAD = 30
"""Files to look through for one that was not heard lately."""
RETRY_SECONDS = 10
HANG_SECONDS = 20
FOLDER = Traits(
    cached=False,
    screened=False,
    exact_length=False,
    in_order=True,
    repeat_seconds=3600,  # Or a small folder would fall silent for the day.
)

Walk = Callable[[Path, Path | None], Iterator[Path]]


@dataclass(eq=False)
class _Folder:
    blank: Track
    """What all its tracks have in common. Its path is the folder's."""
    after: Path | None = None
    """The last file drawn."""
    reading_since: float | None = None
    trouble: str = ""
    next_try: float = float("-inf")
    saved: object = None
    """Stands for the place that was last stored."""


class FolderSource:
    """Owns the place in each folder, and why one cannot be read."""

    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        walk: Walk,
        drive_of: Callable[[str], str],
        save_place: SavePlace,
        on_change: Callable[[], None],
    ) -> None:
        self._shelf, self._scheduler, self._walk, self._drive_of = shelf, scheduler, walk, drive_of
        self._save_place, self._on_change = save_place, on_change
        self._folders: dict[int, _Folder] = {}

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        self._folders = {
            station.id: self._folders.get(station.id) or self._open(channel, station, places)
            for channel in channels
            for station in channel.stations
            if station.is_folder
        }

    def refill(self, demand: Demand) -> float | None:
        for folder in self._folders.values():
            for track in filter(demand.filter.is_banned, self._window(folder)):
                self._shelf.discard(track, "it is banned")
            if folder.blank.channel in demand.shares:
                self._draw(folder, demand.filter)
            self._save(folder)
        is_failing = any(
            f.trouble or self._busy_since(f) is not None for f in self._folders.values()
        )
        return RETRY_SECONDS if is_failing and not demand.paused else None

    def health(self) -> dict[int, StationHealth]:
        return {id_: self._health(folder) for id_, folder in self._folders.items()}

    def close(self) -> None:
        for folder in self._folders.values():
            self._save(folder)
        self._folders = {}

    def _health(self, folder: _Folder) -> StationHealth:
        since, path = self._busy_since(folder), folder.blank.path
        if since is not None and self._scheduler.monotonic() - since > HANG_SECONDS:
            return StationHealth(Activity.FAILING, f"The folder {path} does not answer.")
        if folder.trouble:
            return StationHealth(Activity.FAILING, folder.trouble)
        return StationHealth(Activity.READY if since is None else Activity.READING)

    def _busy_since(self, folder: _Folder) -> float | None:
        if folder.reading_since is not None:
            return folder.reading_since
        return self._shelf.checking_since(folder.blank.traits.drive)

    def _open(self, channel: Channel, station: Station, places: Mapping[int, Any]) -> _Folder:
        path, place = Path(station.mirrors[0]), places.get(station.id) or {}
        traits = replace(FOLDER, drive=self._drive_of(station.mirrors[0]))
        id_, name = station.id, station.name
        blank = Track(channel=channel.id, station=id_, station_name=name, path=path, traits=traits)
        folder = _Folder(blank)
        with suppress(TypeError, KeyError):
            for track in [Track.from_data(data, traits) for data in place["waiting"]]:
                self._shelve(track)
            folder.after = place["after"] and Path(place["after"])
        return folder

    def _window(self, folder: _Folder) -> list[Track]:
        return [t for t in self._shelf if t.station == folder.blank.station and t.reached is None]

    def _shelve(self, track: Track) -> None:
        self._shelf.add(track)
        if track.measurement is None:
            self._shelf.measure(track, keep_talk=True)

    def _save(self, folder: _Folder) -> None:
        window = self._window(folder)
        mark = (folder.after, [(track.id, track.measurement is None) for track in window])
        if mark != folder.saved:
            folder.saved, after = mark, folder.after and str(folder.after)
            place = {"after": after, "waiting": [track.as_data() for track in window]}
            self._save_place(folder.blank.station, place)

    def _draw(self, folder: _Folder, allowed: TrackFilter) -> None:
        waiting, now = {track.path for track in self._window(folder)}, self._scheduler.monotonic()
        is_resting = now < folder.next_try and (folder.trouble or waiting)
        if self._busy_since(folder) is not None or is_resting or len(waiting) >= WINDOW:
            return

        def drawn(track: Track | RadioError | None) -> None:
            folder.reading_since = None
            folder.trouble = str(track) if isinstance(track, RadioError) else ""
            if not isinstance(track, Track):
                folder.next_try = self._scheduler.monotonic() + RETRY_SECONDS
            elif folder in self._folders.values():
                folder.after = track.path
                self._shelve(replace(track, arrived_at=self._scheduler.now()))
            self._on_change()

        folder.reading_since, blank = now, folder.blank
        files = _files_after(self._walk, blank, folder.after, waiting | self._shelf.unplayable)
        job = partial(_next_track, files, allowed, may_find_none=bool(waiting))
        self._scheduler.work(f"read {blank.traits.drive}", job, drawn)


def _next_track(
    files: Iterator[Track], allowed: TrackFilter, *, may_find_none: bool
) -> Track | None:
    """The first that was not heard lately, or else the first. It reads the drive."""
    repeat = None
    for track in islice((each for each in files if not allowed.is_banned(each)), LOOK_AHEAD):
        if not allowed.is_recent(track):
            return track
        repeat = repeat or track
    if repeat is None and not may_find_none:
        raise RadioError("The folder holds no music that can be played.")
    return repeat


def _files_after(
    walk: Walk, blank: Track, after: Path | None, but: Collection[Path]
) -> Iterator[Track]:
    """Once round the folder."""
    first = None
    for path in chain(walk(blank.path, after), walk(blank.path, None) if after else ()):
        if path == first:
            return
        first = first or path
        if path not in but:
            with suppress(RadioError):
                tags = read_tags(path)
                named = replace(blank, artist=tags.artist, title=tags.title, seconds=tags.seconds)
                yield replace(named, path=path, id=uuid.uuid4().hex)
