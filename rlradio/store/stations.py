"""Stations as rows of their table, and telling which are the same."""

from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Row

from rlradio.model import Standing, Station

_PLAIN = (
    "name",
    "encoding",
    "logo",
    "public_only",
    "kbps",
    "talk",
    "swap_names",
    "shuffle",
    "genre",
)
"""The fields that are stored just as they are."""


def as_row(channel: str, station: Station) -> dict[str, Any]:
    row = {"channel": channel, "mirrors": station.mirrors, "standing": station.standing.value}
    return row | {name: getattr(station, name) for name in _PLAIN}


def as_station(row: Row[Any]) -> Station:
    plain = {name: getattr(row, name) for name in _PLAIN}
    return Station(id=row.id, mirrors=tuple(row.mirrors), standing=Standing(row.standing), **plain)


def unknown(sources: Iterable[Station], present: Iterable[Station]) -> Iterator[Station]:
    """Those of `sources` that share no address with a station present, or with one another."""
    known = {key for station in present for key in _keys(station)}
    for station in sources:
        if known.isdisjoint(its := _keys(station)):
            known |= its
            yield station


def matching(sources: Iterable[Station], present: Iterable[Station]) -> list[Station]:
    """Those `present` that share an address with one of `sources`."""
    if not (present := list(present)):
        return []
    wanted = {key for station in sources for key in _keys(station)}
    return [station for station in present if not wanted.isdisjoint(_keys(station))]


def _keys(station: Station) -> set[str]:
    from rlradio.sources.lists import address_key

    if station.is_folder:
        return {f"{station.genre} {station.mirrors[0]}"}
    return set(map(address_key, station.mirrors))
