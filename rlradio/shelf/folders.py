"""The source that plays the listener's folders and playlists, shuffled or in order."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from rlradio.artists import main_artist
from rlradio.errors import RadioError
from rlradio.library.order import Walk
from rlradio.library.shortlist import Scope
from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.library import NOTE_SECONDS, OWN_FILE, Library, blank_track, resume_point
from rlradio.shelf.pickers import InOrderPicker, Pick, Picker, Place, ShufflePicker, Wanted
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, SavePlace, StationHealth
from rlradio.shelf.track import Track

WINDOW = 3
"""Songs of a folder on the shelf at a time."""
SHUFFLED_WINDOW = 6
"""So many give the agent a choice. Each past WINDOW waits until the others are measured."""
ARTIST_SPACING = 3
"""Plays after which a shuffle would rather not have the same artist again."""
RETRY_SECONDS, SCANNING_RETRY_SECONDS = 10, 1
HANG_SECONDS = 20
_NO_MUSIC = "The folder holds no music that can be played."


@dataclass(eq=False)
class _Folder:
    blank: Track
    scope: Scope | None
    """None if it plays in order."""
    picker: Picker
    after: Place | None = None
    reading_since: float | None = None
    sought: object = None
    """The artist last looked for, and the track then playing. Each gets one try."""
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
        library: Library,
        walk: Walk,
        drive_of: Callable[[str], str],
        save_place: SavePlace,
        on_change: Callable[[], None],
    ) -> None:
        self._shelf, self._scheduler, self._library = shelf, scheduler, library
        self._walk, self._drive_of = walk, drive_of
        self._save_place, self._on_change = save_place, on_change
        self._folders: dict[int, _Folder] = {}
        self._playing: Track | None = None

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        self._folders = {
            station.id: self._folder(channel, station, places.get(station.id) or {})
            for channel in channels
            for station in channel.stations
            if station.is_folder
        }

    def refill(self, demand: Demand) -> float | None:
        self._playing, waits = demand.playing, []
        for folder in self._folders.values():
            for track in filter(demand.filter.is_banned, self._window(folder)):
                self._shelf.discard(track, "it is banned")
            if folder.blank.channel in demand.shares:
                self._draw(folder, demand)
            self._save(folder, demand.position // NOTE_SECONDS * NOTE_SECONDS)
            if folder.trouble or self._busy_since(folder) is not None:
                waits.append(self._retry_seconds(folder))
        return None if demand.paused else min(waits, default=None)

    def health(self) -> dict[int, StationHealth]:
        return {id_: self._health(folder) for id_, folder in self._folders.items()}

    def close(self) -> None:
        for folder in self._folders.values():
            self._save(folder, (self._playing and self._playing.reached) or 0)
        self._folders = {}

    def _health(self, folder: _Folder) -> StationHealth:
        since, path = self._busy_since(folder), folder.blank.path
        if since is not None and self._scheduler.monotonic() - since > HANG_SECONDS:
            return StationHealth(Activity.FAILING, f"The folder {path} does not answer.")
        if folder.trouble == _NO_MUSIC and self._library.scanner.is_scanning(path):
            return StationHealth(Activity.READING)
        if folder.trouble:
            return StationHealth(Activity.FAILING, folder.trouble)
        return StationHealth(Activity.READY if since is None else Activity.READING)

    def _busy_since(self, folder: _Folder) -> float | None:
        if folder.reading_since is not None:
            return folder.reading_since
        return self._shelf.checking_since(folder.blank.traits.drive)

    def _retry_seconds(self, folder: _Folder) -> float:
        is_scanning = self._library.scanner.is_scanning(folder.blank.path)
        return SCANNING_RETRY_SECONDS if is_scanning else RETRY_SECONDS

    def _folder(self, channel: Channel, station: Station, place: Any) -> _Folder:
        root = Path(station.mirrors[0])
        scope = Scope(root, station.genre, spoken=channel.talk) if station.shuffle else None
        if (known := self._folders.get(station.id)) and known.scope == scope:
            return known
        for track in self._window(known) if known else ():
            self._shelf.discard(track, "its folder now plays another way")
        traits = replace(OWN_FILE, drive=self._drive_of(station.mirrors[0]), in_order=True)
        blank = blank_track(channel, station, traits)
        picker: Picker = InOrderPicker(blank, self._walk)
        if scope:
            blank = replace(blank, traits=replace(traits, in_order=False))
            picker = ShufflePicker(blank, scope, self._library, spoken=picker)
        folder = _Folder(blank, scope, picker)
        if not known:
            with suppress(TypeError, KeyError):
                self._restore(folder, place)
        return folder

    def _restore(self, folder: _Folder, place: Any) -> None:
        if place.get("shuffled", False) != bool(folder.scope):
            return
        if after := place["after"]:
            folder.after = Place(Path(after), place.get("offset"))
        # Even a shuffled folder has a place if it holds only audiobooks.
        traits = replace(folder.blank.traits, in_order=not folder.scope or bool(after))
        tracks = [Track.from_data(data, traits) for data in place["waiting"]]
        if left := place.get("left"):
            tracks.insert(0, Track.from_data(left, replace(traits, repeat_seconds=0)))
        for track in tracks:
            self._shelve(folder, track)
            self._library.restore_art(track)

    def _window(self, folder: _Folder) -> list[Track]:
        own = (track for track in self._shelf if track.station == folder.blank.station)
        return [track for track in own if track.reached is None and not track.traits.requested]

    def _shelve(self, folder: _Folder, track: Track) -> None:
        leave_shuffle = partial(self._shelf.mark_talk, track)
        is_for_music = folder.scope and not folder.scope.spoken and not track.traits.in_order
        self._shelf.add(track)
        self._library.measure(track, on_talk=leave_shuffle if is_for_music else None)

    def _save(self, folder: _Folder, position: float) -> None:
        """A long piece that is playing is stored too, to come first at the next launch."""
        window, playing, left = self._window(folder), self._playing, None
        is_own = playing and playing.station == folder.blank.station
        if playing and is_own and playing.resume_at is not None:
            left = replace(playing, resume_at=resume_point(playing, position))
        shown = [(t.id, t.measurement is None, t.resume_at) for t in (left, *window) if t]
        if (mark := (folder.after, shown)) != folder.saved:
            folder.saved, after = mark, folder.after
            place = {
                "shuffled": bool(folder.scope),
                "after": after and str(after.file),
                "offset": after and after.offset,
                "left": left and left.as_data(),
                "waiting": [track.as_data() for track in window],
            }
            self._save_place(folder.blank.station, place)

    def _draw(self, folder: _Folder, demand: Demand) -> None:
        window, now = self._window(folder), self._scheduler.monotonic()
        is_resting = now < folder.next_try and (folder.trouble or window)
        has_time = folder.scope and all(track.measurement for track in window)
        is_full = len(window) >= (SHUFFLED_WINDOW if has_time else WINDOW)
        artist = main_artist(demand.model.artist) if demand.model and folder.scope else ""
        if artist and all(main_artist(track.artist) != artist for track in window):
            is_full = is_full and folder.sought == (artist, demand.playing)
        if self._busy_since(folder) is not None or is_resting or is_full:
            return
        folder.sought = artist, demand.playing

        def drawn(pick: Pick | RadioError | None) -> None:
            folder.reading_since = None
            folder.trouble = str(pick) if isinstance(pick, RadioError) else ""
            if not isinstance(pick, Pick):
                folder.trouble = folder.trouble or ("" if window else _NO_MUSIC)
                folder.next_try = self._scheduler.monotonic() + self._retry_seconds(folder)
            elif folder in self._folders.values():
                folder.after = pick.place
                self._shelve(folder, replace(pick.track, arrived_at=self._scheduler.now()))
            self._on_change()

        artists = {main_artist(track.artist) for track in window}
        artists |= demand.filter.latest_artists(ARTIST_SPACING)
        wanted = Wanted(
            after=folder.after,
            waiting={(track.path, track.offset) for track in window},
            nearby={*(track.key for track in window), *artists} - {""},
            unplayable=self._shelf.unplayable,
            filter=demand.filter,
            listener=demand.listener,
            lifts=demand.artist_lifts() if folder.scope else {},
            artist=artist,
        )
        folder.reading_since, root, lane = (
            now,
            folder.blank.path,
            f"read {folder.blank.traits.drive}",
        )
        # A shuffle needs the index. Otherwise it serves only for searching, and can wait.
        if folder.scope:
            self._library.refresh(root, lane)
        self._scheduler.work(lane, partial(_pick, folder.picker, wanted, self._library), drawn)
        if not folder.scope and folder.after:
            self._library.refresh(root, lane)


def _pick(picker: Picker, wanted: Wanted, library: Library) -> Pick | None:
    if (pick := picker(wanted)) is None:
        return None
    return pick._replace(track=library.completed(pick.track, pick.album, wanted.listener))
