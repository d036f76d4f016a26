"""Keeps the shelf stocked from every source, by what the agent has lately wanted."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rlradio.covers.cache import CoverCache
from rlradio.library.index import Index
from rlradio.model import Channel, Standing, Station
from rlradio.paths import Paths
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf import refill
from rlradio.shelf.backends import Backends
from rlradio.shelf.folders import FolderSource
from rlradio.shelf.library import Library
from rlradio.shelf.liked import LikedSource
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.requests import RequestSource
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, SavePlace, Source, StationHealth
from rlradio.shelf.station_art import StationArt
from rlradio.shelf.stations.judge import Appeals, StationJudge
from rlradio.shelf.stations.keeper import ChangeStations, StationKeeper
from rlradio.shelf.stations.renamer import KnownSongs, Renamer
from rlradio.shelf.stations.talk import TalkDetector
from rlradio.shelf.streams import StreamSource

PATIENCE, SAVER_PATIENCE = 8, 20
"""How often a track may be passed over for a newer one of its channel."""
TILT_STEP = 0.15
LEAST_TILT = 0.3
"""A channel out of favour now may be wanted again long before a station could deliver."""
MUTED_SHARE = 0.02
"""Stands in for the slider of a channel at zero that a study explores, or that is asked for."""

log = logging.getLogger(__name__)


class Supply:
    """Owns the sources. One that raises costs only its own stations, which then say so."""

    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        backends: Backends,
        save_place: SavePlace,
        on_named: Callable[[Station], None],
        on_change: Callable[[], None],
        *,
        appeals: Appeals,
        known_songs: Callable[[], KnownSongs],
        paths: Paths,
        folder_channels: Callable[[], Sequence[Channel]],
        change_stations: ChangeStations | None,
        on_liked_trouble: Callable[[str], object] | None,
    ) -> None:
        """Without `change_stations`, as in a study, every channel keeps the stations it has.
        Without `on_liked_trouble`, no liked song is kept."""
        self._shelf, self._scheduler = shelf, scheduler
        self.notes = StationNotes(shelf.folder.with_name("stations.json"), scheduler)
        covers = CoverCache(paths.covers)
        library = self.library = Library(
            Index(paths.library), covers, shelf, scheduler, folder_channels
        )
        self.requests = RequestSource(shelf, scheduler, library)
        art = StationArt(shelf, scheduler, covers)
        judge = self.judge = StationJudge(self.notes, appeals)
        talk = TalkDetector(self.notes, scheduler, backends.measure, on_change)
        self.renamer = Renamer(shelf, scheduler, self.notes, known_songs)
        streams = self._streams = StreamSource(
            shelf,
            scheduler,
            backends.connect,
            self.notes,
            judge,
            art,
            talk,
            self.renamer,
            on_named,
            on_change,
        )
        self.connections = streams.connections
        find = partial(backends.find_stations, paths.directory)
        self._keeper = change_stations and StationKeeper(
            self.connections, judge, scheduler, find, change_stations, on_change
        )
        self._pressed_at = deque[float](maxlen=len(refill.BURST_FROM))
        self.liked = LikedSource(shelf, scheduler, paths.data, on_change, on_liked_trouble)
        self._sources: list[Source] = [
            streams,
            library,
            FolderSource(
                shelf, scheduler, library, backends.walk, backends.drive_of, save_place, on_change
            ),
            self.requests,
            self.liked,
        ]
        self._faults: dict[Source, str] = {}
        self._most_bytes = 0
        self._choices_seen = 0
        self._tilt: dict[str, float] = {}
        """How many times its slider the agent has lately wanted each channel."""

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        self._most_bytes = settings.shelf_mb * 10**6
        for source in self._sources:
            source.set_channels(channels, settings, places)
        if self._keeper:
            self._keeper.set_channels(channels, settings.directory_server)
        self._shelf.assign(
            {
                station.id: (channel.id, station.name)
                for channel in channels
                for station in (*channel.sources, *channel.left_out)
                if station.standing is not Standing.REFUSED  # A dropped one's songs stay.
            }
        )

    def note_press(self) -> None:
        self._pressed_at.append(self._scheduler.monotonic())

    def note_chances(self, chances: Mapping[str, float], sliders: Mapping[str, float]) -> None:
        """Take in what the agent would choose if every channel had a track."""
        self.judge.note_verdict()
        self._choices_seen += 1
        step = max(TILT_STEP, 1 / (1 + self._choices_seen))
        self._tilt = {
            c: (1 - step) * self._tilt.get(c, 1) + step * chances.get(c, 0) / share
            for c, share in sliders.items()
        }

    def shares(self, channels: Collection[str], sliders: Mapping[str, float]) -> dict[str, float]:
        """For `Demand.shares`."""
        wanted = {
            c: sliders.get(c, MUTED_SHARE) * (LEAST_TILT + self._tilt.get(c, 1)) for c in channels
        }
        total = sum(wanted.values())
        return {channel: weight / total for channel, weight in wanted.items()}

    def refill(self, demand: Demand) -> list[float]:
        """Answers in how many seconds the sources want to be called again."""
        self._shelf.refresh()
        pinned = frozenset(track for track in self._shelf if self.liked.wants(track, demand.filter))
        self._shelf.pin(pinned)
        self._shelf.tidy(
            most_bytes=self._most_bytes,
            patience=SAVER_PATIENCE if demand.saver else PATIENCE,
            is_fresh=demand.filter.is_fresh,
            channels=demand.shares,
        )
        since = self._scheduler.monotonic() - refill.BURST_SECONDS
        demand = replace(
            demand,
            pinned=pinned,
            free_bytes=self._most_bytes - self._shelf.kept_size(demand.shares),
            presses=sum(at > since for at in self._pressed_at),
        )
        waits, faults, self._faults = [], self._faults, {}
        for source in self._sources:
            try:
                waits.append(source.refill(demand))
            except Exception as error:
                self._faults[source] = f"Something went wrong ({error})."
                if source not in faults:
                    log.exception("A source failed")
        if self._keeper and not demand.offline:
            streams = refill.MAX_STREAMS if self._streams.is_burst else 0
            wanted = {
                channel: 0 if self.connections.is_talk_channel(channel) else round(streams * share)
                for channel, share in demand.shares.items()
            }
            playing = self.connections.sending(demand.playing.recording if demand.playing else None)
            waits.append(self._keeper.review(wanted, playing))
        return [wait for wait in waits if wait is not None]

    def health(self) -> dict[int, StationHealth]:
        return {
            station: StationHealth(Activity.FAILING, fault) if fault else health
            for source in self._sources
            for fault in [self._faults.get(source)]
            for station, health in source.health().items()
        }

    def searches(self) -> Mapping[str, StationHealth]:
        """How the search for stations stands, of each channel that has none that answers."""
        return self._keeper.health() if self._keeper else {}

    def close(self) -> None:
        for source in self._sources:
            source.close()
        self.notes.save()
        self._shelf.close()
