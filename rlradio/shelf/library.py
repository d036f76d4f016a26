"""Makes tracks of the listener's own songs, and notes in the index what becomes of them."""

import uuid
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rlradio.covers.cache import CoverCache
from rlradio.errors import RadioError
from rlradio.library import records
from rlradio.library.art import cover_of
from rlradio.library.channels import roots
from rlradio.library.index import Index
from rlradio.library.loudness import album_level
from rlradio.library.scan import keep_only
from rlradio.library.scanner import Scanner
from rlradio.library.songs import Song
from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Demand, StationHealth
from rlradio.shelf.track import Track, Traits

OWN_FILE = Traits(
    cached=False,
    screened=False,
    exact_length=False,
    repeat_seconds=3600,  # Or a small folder would fall silent for the day.
)
RESUME_MARGIN_SECONDS = 10
"""A piece that is left this near to either end begins again next time."""
NOTE_SECONDS = 30
"""How much of a long piece a crash may lose."""
INDEX_LANE, CLOSE_SECONDS = "index", 1


def blank_track(channel: Channel, station: Station, traits: Traits) -> Track:
    """What all tracks of a folder or playlist have in common. Its path is the folder's."""
    path, name = Path(station.mirrors[0]), station.name
    return Track(
        channel=channel.id, station=station.id, station_name=name, path=path, traits=traits
    )


def track_of(song: Song, blank: Track) -> Track:
    return replace(
        blank,
        id=uuid.uuid4().hex,
        path=song.path,
        offset=song.start,
        ends_early=song.end is not None,
        seconds=song.seconds,
        artist=song.artist,
        title=song.title,
        album=song.album,
        origin=song.origin,
        resume_at=0.0 if song.resumes else None,
    )


def resume_point(track: Track, position: float) -> float:
    end = track.last_note or track.seconds
    return position if RESUME_MARGIN_SECONDS < position < end - RESUME_MARGIN_SECONDS else 0.0


class Library:
    """Owns the index, its scans, and which plays it has been told of. As a source it has no
    stations: it watches the shelf. An index that fails costs only what it would remember."""

    def __init__(
        self,
        index: Index,
        covers: CoverCache,
        shelf: Shelf,
        scheduler: Scheduler,
        folder_channels: Callable[[], Sequence[Channel]],
    ) -> None:
        """`folder_channels` reads the store, and includes the channels at zero."""
        self.index, self.scanner, self.folder_channels = index, Scanner(index), folder_channels
        self._covers, self._shelf, self._scheduler = covers, shelf, scheduler
        self._listener = ""
        self._noted: dict[Track, tuple[str, float]] = {}
        """Who heard each track, and the place to resume at that the index was last given."""

    # For worker threads

    def completed(self, track: Track, album: tuple[Song, ...], listener: str) -> Track:
        """As `recalled`, and with its cover. `album` is played at one gain."""
        level = album_level(album) if len(album) > 1 else None
        track = replace(track, art=cover_of(track.path, self._covers), album_level=level)
        return self.recalled(track, listener)

    def recalled(self, track: Track, listener: str) -> Track:
        """With its sound and where it was left, if the index knows them."""
        with suppress(RadioError):
            sound = records.stored_measurement(self.index, track.path, track.offset)
            track = replace(track, measurement=sound)
            if track.resume_at is not None:
                at = records.resume_point(self.index, listener, track.path, track.offset)
                track = replace(track, resume_at=at)
        return track

    def _kept_cover(self, file: Path, art: Path | None) -> Path | None:
        return art if art is None or art.is_file() else cover_of(file, self._covers)

    def _drop_removed(self) -> None:
        if self.index.path.exists():
            keep_only(self.index, roots(self.folder_channels()))

    # For the radio's thread

    def tidy(self) -> None:
        """Drop from the index the folders that are in no channel any more."""
        self._scheduler.work(INDEX_LANE, self._drop_removed)

    def refresh(self, root: Path, lane: str) -> None:
        job = partial(self.scanner.refresh, root, self._scheduler.monotonic())
        self._scheduler.work(lane, job)

    def rescan(self) -> None:
        def listed(channels: Sequence[Channel] | RadioError) -> None:
            for root in () if isinstance(channels, RadioError) else roots(channels):
                self.scanner.hasten(root)
                self.refresh(root, f"read {root}")

        self._scheduler.work(INDEX_LANE, self.folder_channels, listed)

    def restore_art(self, track: Track) -> None:
        """For a track from an earlier run, since the cache may have lost its cover."""

        def found(art: Path | RadioError | None) -> None:
            if not isinstance(art, RadioError) and art != track.art:
                self._shelf.set_art(track, art)

        job = partial(self._kept_cover, track.path, track.art)
        self._scheduler.work(f"read {track.traits.drive}", job, found)

    def measure(self, track: Track, on_talk: Callable[[], None] | None = None) -> None:
        """Once for each file. `on_talk` is called if it proves to be an audiobook or the like."""

        def stored(is_talk: bool | RadioError) -> None:
            if is_talk is True and on_talk:
                on_talk()

        def measured() -> None:
            if sound := track.measurement:
                job = partial(
                    records.store_measurement, self.index, track.path, track.offset, sound
                )
                self._scheduler.work(INDEX_LANE, job, stored)

        if track.measurement is None:
            self._shelf.measure(track, keep_talk=True, then=measured)
        elif track.measurement.is_speech:  # It may have been measured before it was scanned.
            measured()

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        pass

    def refill(self, demand: Demand) -> None:
        self._listener = demand.listener
        self._note_plays(demand.playing, demand.position)

    def health(self) -> dict[int, StationHealth]:
        return {}

    def close(self) -> None:
        self._note_plays(None, 0)
        self.scanner.close()
        self._scheduler.finish(INDEX_LANE, CLOSE_SECONDS)
        self.index.close()

    def _note_plays(self, playing: Track | None, position: float) -> None:
        own = [track for track in self._shelf if not track.traits.cached]
        noted, self._noted = self._noted, {}
        for track in own:
            if track.reached is None:
                continue
            at = 0.0
            if track.resume_at is not None:
                at = resume_point(track, position if track is playing else track.reached)
            listener, was_at = self._noted[track] = noted.get(track, (self._listener, at))
            if track not in noted or abs(at - was_at) > (NOTE_SECONDS if track is playing else 0):
                self._noted[track] = listener, at
                self._note(track, listener, at, own)

    def _note(self, track: Track, listener: str, resume_at: float, own: list[Track]) -> None:
        song = track.path, track.offset
        for other in own if track.resume_at is not None else ():
            if (other.path, other.offset) == song and other.reached is None:
                self._shelf.set_resume(other, resume_at)
        if listener:
            now = self._scheduler.now()
            job = partial(records.note_play, self.index, listener, *song, now, resume_at)
            self._scheduler.work(INDEX_LANE, job)
