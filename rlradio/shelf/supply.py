"""Keeps the shelf stocked from every source, by what the agent has lately wanted."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.backends import Backends
from rlradio.shelf.folders import FolderSource
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, SavePlace, Source, StationHealth
from rlradio.shelf.streams import StreamSource

PATIENCE, SAVER_PATIENCE = 8, 20
"""How often a track may be passed over for a newer one of its channel."""
TILT_STEP = 0.15
LEAST_TILT = 0.3
"""A channel out of favour now may be wanted again long before a station could deliver."""
MUTED_SHARE = 0.02
"""Stands in for the slider of a channel at zero that a study explores."""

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
    ) -> None:
        self._shelf = shelf
        self.notes = StationNotes(shelf.folder.with_name("stations.json"), scheduler)
        streams = StreamSource(shelf, scheduler, backends.connect, self.notes, on_named, on_change)
        self.connections = streams.connections
        self._sources: list[Source] = [
            streams,
            FolderSource(shelf, scheduler, backends.walk, backends.drive_of, save_place, on_change),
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
        self._shelf.assign({s.id: (c.id, s.name) for c in channels for s in c.stations})

    def note_chances(self, chances: Mapping[str, float], sliders: Mapping[str, float]) -> None:
        """Take in what the agent would choose if every channel had a track."""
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
        self._shelf.tidy(
            most_bytes=self._most_bytes,
            patience=SAVER_PATIENCE if demand.saver else PATIENCE,
            is_fresh=demand.filter.is_fresh,
            channels=demand.shares,
        )
        demand = replace(demand, free_bytes=self._most_bytes - self._shelf.kept_size(demand.shares))
        waits, faults, self._faults = [], self._faults, {}
        for source in self._sources:
            try:
                waits.append(source.refill(demand))
            except Exception as error:
                self._faults[source] = f"Something went wrong ({error})."
                if source not in faults:
                    log.exception("A source failed")
        return [wait for wait in waits if wait is not None]

    def health(self) -> dict[int, StationHealth]:
        return {
            station: StationHealth(Activity.FAILING, fault) if fault else health
            for source in self._sources
            for fault in [self._faults.get(source)]
            for station, health in source.health().items()
        }

    def close(self) -> None:
        for source in self._sources:
            source.close()
        self.notes.save()
        self._shelf.close()
