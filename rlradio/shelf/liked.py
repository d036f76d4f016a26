"""The source that keeps the songs which the listener likes, and plays them as a channel."""

import random
import uuid
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.liked import folder
from rlradio.liked.folder import KeptSong
from rlradio.model import LIKED_CHANNEL, LIKED_STATION, Channel, MarkKind
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.library import OWN_FILE
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, StationHealth
from rlradio.shelf.track import Track
from rlradio.shelf.track_filter import TrackFilter

WINDOW = 4
"""Liked songs on the shelf at a time."""
RETRY_SECONDS = 60
"""Before a song that could not be kept, or played, is tried again."""
LANE, CLOSE_SECONDS = "liked", 5


class LikedSource:
    """Owns the listener's folder of liked songs. Any track on the shelf that is liked and whole is
    kept, so a song that was liked when it was joined midway is kept when it next comes round."""

    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        data: Path,
        on_change: Callable[[], None],
        on_trouble: Callable[[str], object] | None,
    ) -> None:
        """Without `on_trouble` it keeps and plays nothing."""
        self._shelf, self._scheduler, self._data = shelf, scheduler, data
        self._on_change, self._on_trouble, self._is_on = (
            on_change,
            on_trouble or str,
            bool(on_trouble),
        )
        self._listener, self._most_bytes, self._has_channel = "", 0, False
        self._filter = TrackFilter(frozenset(), {}, 0)
        self._songs: dict[str, Track] | None = None
        """What is in the folder, liked or not, by key. None until it has been read."""
        self._copying: dict[str, Track] = {}
        self._resting: dict[str, float] = {}
        """When each song may be tried again."""
        self._offered: dict[str, Track] = {}
        self._linked: set[Path] = set()
        """Own files that were kept in this run. Two copies of a song must not take turns."""
        self.revision = 0

    def wants(self, track: Track, allowed: TrackFilter) -> bool:
        """Whether the track must go on arriving, and stay on the shelf, until it is kept."""
        if not (self._listener and allowed.is_liked(track)):
            return False
        kept = (self._songs or {}).get(track.key)
        has_moved = kept and not (kept.size or track.traits.cached) and kept.path != track.path
        has_moved = has_moved and track.path not in self._linked
        can_be_whole = track.has_start and (track.has_end or track.recording is not None)
        is_song = can_be_whole and not (track.not_music or track.traits.live)
        is_due = self._resting.get(track.key, 0) <= self._scheduler.monotonic()
        return bool(kept is None or has_moved) and is_song and is_due

    def has(self, key: str) -> bool:
        """Whether the song's audio is kept."""
        return key in (self._songs or {})

    def request(self, key: str) -> None:
        """Put a liked song on the shelf as one that was asked for."""
        if (song := (self._songs or {}).get(key)) is None:
            raise RadioError("Only the name of that song is known. It is kept when it next plays.")
        self._shelf.drop_requests()
        self._shelve(replace(song, traits=replace(song.traits, requested=True)))

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        self._has_channel = any(channel.id == LIKED_CHANNEL for channel in channels)
        if settings.liked_mb * 10**6 != self._most_bytes:
            self._most_bytes, self._resting = settings.liked_mb * 10**6, {}

    def refill(self, demand: Demand) -> None:
        self._filter = demand.filter
        if self._is_on and demand.listener != self._listener:
            self._load(demand.listener)
        if self._songs is not None:
            for track in self._shelf:
                is_settled = track.has_end and (track.measurement or not track.traits.screened)
                if (
                    is_settled
                    and track.key not in self._copying
                    and self.wants(track, demand.filter)
                ):
                    self._keep(track)
        self._offer()

    def health(self) -> dict[int, StationHealth]:
        if self._songs is None and self._listener:
            health = StationHealth(Activity.READING)
        elif any(
            track.reached is None and track in self._shelf for track in self._offered.values()
        ):
            health = StationHealth(Activity.READY)
        else:
            health = StationHealth(Activity.FAILING, "No liked song can be played yet.")
        return {LIKED_STATION.id: health}

    def close(self) -> None:
        self._scheduler.finish(LANE, CLOSE_SECONDS)

    def _load(self, listener: str) -> None:
        def loaded(kept: dict[str, KeptSong] | RadioError) -> None:
            if listener == self._listener and not isinstance(kept, RadioError):
                self._songs = {key: _as_track(song) for key, song in kept.items()}
                self._on_change()

        self._listener, self._songs, self._copying = listener, None, {}
        if listener:
            liked = {key for kind, key in self._filter.marks if kind is MarkKind.LIKE}
            where, now = folder.folder_of(self._data, listener), self._scheduler.now()
            self._scheduler.work(LANE, partial(folder.sweep, where, liked, now), loaded)

    def _keep(self, track: Track) -> None:
        def kept(song: KeptSong | RadioError) -> None:
            if self._copying.pop(track.key, None) is track and self._songs is not None:
                if isinstance(song, RadioError):
                    self._give_up(track, f"“{track.title}” is liked, but cannot be kept. {song}")
                else:
                    self._songs[song.key], self.revision = _as_track(song), self.revision + 1
                    self._on_trouble("")
                    self._on_change()

        songs = (*(self._songs or {}).values(), *self._copying.values())
        used = sum(song.size for song in songs if self._filter.is_liked(song))
        if track.size and used + track.size > self._most_bytes:
            self._give_up(
                track,
                f"Your liked songs fill their {self._most_bytes // 10**6:,} MB, so only the name "
                f"of “{track.title}” is kept. Nothing was deleted. Settings can give them room.",
            )
            return
        self._copying[track.key] = track
        if not track.traits.cached:
            self._linked.add(track.path)
        where, now = folder.folder_of(self._data, self._listener), self._scheduler.now()
        job = partial(folder.keep, where, track.as_data(), copy=track.traits.cached, now=now)
        self._scheduler.work(LANE, job, kept)

    def _give_up(self, track: Track, why: str) -> None:
        self._resting[track.key] = float("inf")
        self._on_trouble(why)

    def _offer(self) -> None:
        """Even at zero, since that costs nothing and a liked song can then be had at once."""
        songs, allowed, now = self._songs or {}, self._filter, self._scheduler.monotonic()
        for key, track in list(self._offered.items()):
            if key not in songs or not allowed.is_liked(track):
                self._shelf.discard(track, "it is not liked")
            if track.reached is not None or track not in self._shelf:
                del self._offered[key]
                if track.reached is None and key in songs and allowed.is_liked(track):
                    self._resting[key] = now + RETRY_SECONDS  # Its drive may be unplugged.
        if not self._has_channel or len(self._offered) >= WINDOW:
            return
        waiting = [
            song
            for key, song in songs.items()
            if key not in self._offered and self._resting.get(key, 0) <= now
            if allowed.is_liked(song) and not allowed.is_banned(song)
        ]
        waiting.sort(key=lambda song: (allowed.played_at(song), random.random()))
        for song in waiting[: WINDOW - len(self._offered)]:
            self._offered[song.key] = self._shelve(song)

    def _shelve(self, song: Track) -> Track:
        track = replace(song, id=uuid.uuid4().hex, arrived_at=self._scheduler.now(), size=0)
        self._shelf.add(track)
        if track.measurement is None:
            self._shelf.measure(track, keep_talk=True)
        self._on_change()
        return track


def _as_track(song: KeptSong) -> Track:
    # A file of the listener's own may be on a drive that hangs, and its copies are not.
    traits = replace(OWN_FILE, drive=str(Path(song.track["path"]).parent))
    return replace(
        Track.from_data(song.track, traits),
        channel=LIKED_CHANNEL,
        station=LIKED_STATION.id,
        station_name=LIKED_STATION.name,
        size=song.size,
        follows=None,
        album_level=None,
        resume_at=None,
    )
