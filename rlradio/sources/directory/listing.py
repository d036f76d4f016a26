"""What the directory says of one station."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rlradio.model import Station
from rlradio.sources.genres import tags_say_talk
from rlradio.sources.lists.entries import Entry, address_key, check_entries, plain_name
from rlradio.sources.lists.tree_formats import record_entry

MAX_TAGS = 50
MAX_KBPS = 10_000
FIELDS = frozenset(
    ("name", "url", "url_resolved", "homepage", "favicon", "tags", "votes", "stationuuid"),
) | {"country", "countrycode", "state", "codec", "bitrate"}
"""Those of a record that are read."""


@dataclass(frozen=True, slots=True)
class Listing:
    station: Station
    tags: tuple[str, ...] = ()
    country: str = ""
    codec: str = ""
    region: str = ""
    """A town, state or province, as whoever listed it wrote."""
    votes: int = 0
    homepage: str = ""
    uuid: str = ""

    @property
    def bitrate(self) -> int:
        return self.station.kbps


def listing_from(record: Mapping[str, Any], *, public_only: bool) -> Listing | None:
    """None if RLradio cannot play it. Any field may be missing, null or of the wrong type."""

    def text(field: str) -> str:
        return value if isinstance(value := record.get(field), str) else ""

    def number(field: str) -> int:
        return max(value, 0) if isinstance(value := record.get(field), int) else 0

    stations = check_entries([record_entry(record)], folders=False).stations
    if not stations:
        return None
    logos = check_entries([Entry("logo", (text("favicon"),))], folders=False).stations
    # Some stations are listed in bit/s.
    kbps = number("bitrate") // (1000 if number("bitrate") > MAX_KBPS else 1)
    kbps = kbps if kbps <= MAX_KBPS else 0
    logo = logos[0].mirrors[0] if logos else ""
    tags = tuple(filter(None, map(plain_name, text("tags").split(",", MAX_TAGS)[:MAX_TAGS])))
    talk = tags_say_talk(tags)
    return Listing(
        replace(stations[0], logo=logo, public_only=public_only, kbps=kbps, talk=talk),
        tags,
        plain_name(text("country") or text("countrycode").upper()),
        plain_name(text("codec")).replace("UNKNOWN", ""),
        plain_name(text("state")),
        number("votes"),
        plain_name(text("homepage")),
        text("stationuuid"),
    )


def distinct(listings: Iterable[Listing]) -> Iterator[Listing]:
    """Each station once. Pages repeat, and so do those who submit stations."""
    seen: set[str] = set()
    for listing in listings:
        marks = {listing.uuid, *map(address_key, listing.station.mirrors)} - {""}
        if seen.isdisjoint(marks):
            seen |= marks
            yield listing
