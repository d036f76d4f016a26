"""Gives each track from a station its cover."""

from functools import partial
from pathlib import Path

from rlradio.covers.cache import CoverCache
from rlradio.covers.stations import Address, SentArt, StationCovers
from rlradio.errors import RadioError
from rlradio.scheduler import Scheduler
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.station_connection import StationConnection
from rlradio.shelf.track import Track


class StationArt:
    """Owns what was last asked for each arriving track. Art is fetched as a track arrives, played
    or not, so a station learns nothing from it."""

    def __init__(self, shelf: Shelf, scheduler: Scheduler, covers: CoverCache) -> None:
        self._shelf, self._scheduler, self._covers = shelf, scheduler, StationCovers(covers)
        self._asked: dict[Track, SentArt] = {}

    def look(self, track: Track, connection: StationConnection, *, saver: bool) -> None:
        """Call it again while the track arrives, since a station may name its cover late."""
        recording, station = track.recording, connection.station
        if recording is None or track not in self._shelf:
            return
        art = SentArt(
            recording.art_data,
            Address("" if saver else recording.art_url, connection.is_public),
            Address(station.logo, station.public_only),
        )

        def found(cover: Path | RadioError | None) -> None:
            if isinstance(cover, Path):
                self._shelf.set_art(track, cover)

        if art and art != self._asked.get(track):
            self._asked[track] = art
            job = partial(self._covers.find, art, self._scheduler.monotonic())
            self._scheduler.work("covers", job, found)

    def forget(self, track: Track) -> None:
        self._asked.pop(track, None)
