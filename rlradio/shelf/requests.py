"""The songs and albums of the library that the listener asks for by name."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rlradio.errors import RadioError
from rlradio.library.channels import source_of
from rlradio.library.search import album_songs, find_song
from rlradio.model import Channel
from rlradio.scheduler import Scheduler, Timer
from rlradio.settings import Settings
from rlradio.shelf.cache import readable
from rlradio.shelf.library import OWN_FILE, Library, blank_track, track_of
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Demand, StationHealth
from rlradio.shelf.track import Track

MAX_SONGS = 300
"""Of one album."""
MEASURED_AHEAD = 2


class RequestSource:
    """Owns the request that is being read. Its tracks wait on the shelf, in order."""

    def __init__(self, shelf: Shelf, scheduler: Scheduler, library: Library) -> None:
        self._shelf, self._scheduler, self._library = shelf, scheduler, library
        self._reading: Timer | None = None
        self._measured: set[Track] = set()

    def request(
        self, album: int, song: int, listener: str, done: Callable[[Track | RadioError], None]
    ) -> None:
        """One song, or an album from that song on; either id may be 0. `done` gets the first."""

        def read(tracks: list[Track] | RadioError) -> None:
            if reading is not self._reading:
                return
            self._reading = None
            if not isinstance(tracks, RadioError):
                self._shelf.drop_requests()
                for track in tracks:
                    self._shelf.add(track)
            done(tracks if isinstance(tracks, RadioError) else tracks[0])

        job = partial(_tracks, self._library, album, song, listener)
        reading = self._reading = self._scheduler.work("request", job, read)

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        pass

    def refill(self, demand: Demand) -> None:
        soon = {demand.playing, *self._shelf.requests()[:MEASURED_AHEAD]}
        due = [track for track in self._shelf if track in soon and track.traits.requested]
        for track in due:
            if track not in self._measured:
                self._library.measure(track)
        self._measured = {track for track in (*self._measured, *due) if track in self._shelf}

    def health(self) -> dict[int, StationHealth]:
        return {}

    def close(self) -> None:
        self._reading = None


def _tracks(library: Library, album_id: int, song_id: int, listener: str) -> list[Track]:
    index = library.index
    album = album_songs(index, album_id) if album_id else find_song(index, song_id)
    first = next((at for at, song in enumerate(album) if song.id == song_id), 0)
    if not (songs := album[first : first + MAX_SONGS]):
        raise RadioError("That music is no longer in the library.")
    if not readable([songs[0].path]):
        raise RadioError(f"{songs[0].path} cannot be read. Is its drive connected?")
    channel, station = source_of(songs[0], index, library.folder_channels())
    blank = blank_track(
        channel, station, replace(OWN_FILE, drive=station.mirrors[0], requested=True)
    )
    # The whole album takes the first song's cover, so that it need not wait for the rest.
    head = library.completed(track_of(songs[0], blank), tuple(album), listener)
    blank = replace(blank, art=head.art, album_level=head.album_level)
    rest = [library.recalled(track_of(song, blank), listener) for song in songs[1:]]
    tracks = [head, *rest]
    # An audiobook goes on in the chapter where it was left.
    begun = [at for at, track in enumerate(tracks) if track.resume_at and songs[at].spoken]
    return tracks if song_id or not begun else tracks[begun[-1] :]
