"""The outside world as the shelf uses it, so that a simulation can stand in for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rlradio.audio.measurement import Measurement
from rlradio.library.order import Walk
from rlradio.model import Station
from rlradio.shelf.connections import Connect
from rlradio.shelf.shelf import Measure
from rlradio.shelf.stations.keeper import StationSearch
from rlradio.sources.folders import walk
from rlradio.sources.reception import Receiver

if TYPE_CHECKING:
    from rlradio.sources.directory import Directory


# These are imported when first used, so that a stocked shelf plays sooner.
def _connect(*arguments: Any, **options: Any) -> Receiver:
    from rlradio.sources.stream.receiver import StreamReceiver

    return StreamReceiver(*arguments, **options)


def _measure(path: Path, max_seconds: float | None, start: float) -> Measurement:
    from rlradio.audio.measure import measure

    return measure(path, max_seconds=max_seconds, start=start)


def _find_stations(cache: Path, search: StationSearch) -> list[Station]:
    from rlradio.sources.directory import newcomers
    from rlradio.sources.genres import genre_of

    directory = _directory(search.server, cache)
    listed = directory.stations_for(genre_of(search.tag), urgent=search.is_urgent)
    return newcomers(listed, search.known, search.elsewhere)


@lru_cache(1)
def _directory(server: str, cache: Path) -> "Directory":
    """Kept, since it knows which server answers and how often it has been asked."""
    from rlradio.sources.directory import Directory

    return Directory(server, cache=cache)


@dataclass(frozen=True, slots=True)
class Backends:
    connect: Connect = _connect
    measure: Measure = _measure
    find_stations: Callable[[Path, StationSearch], list[Station]] = _find_stations
    walk: Walk = walk
    drive_of: Callable[[str], str] = str
    """Folders with the same answer take turns on one thread. By default none do."""
