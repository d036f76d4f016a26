"""Finding stations in the Radio Browser directory. What is played is never reported to it."""

import random
import re
import socket
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode, urlsplit

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.model import Station, fold
from rlradio.sources.http import fetch
from rlradio.sources.lists.entries import address_key, check_entries, plain_name
from rlradio.sources.lists.tree_formats import record_entry

ALL_SERVERS = "all.api.radio-browser.info"
MAX_RESULTS = 1000
MAX_REPLY = 16 * 2**20
MAX_PAGES = 5
REPLACEMENTS = 10

# SomaFM, Zeno.fm, Radio France, NRK, laut.fm, DI.fm and RadioTunes are reported to restrict
# third-party players. They can be searched for, but are never offered unasked.
_RESTRICTED_HOSTS = re.compile(
    r"(?:^|[.-])(?:somafm|zeno\.fm|zenolive|zenomedia|radiofrance|fipradio|francemusique|nrk"
    r"|laut\.fm|lautfm|di\.fm|radiotunes|audioaddict)(?:$|[.-])"
)
_RESTRICTED_NAMES = re.compile(
    r"\b(?:soma ?fm|zeno ?fm|radio france|france (?:musique|inter|culture|bleu)|nrk|laut ?fm"
    r"|digitally imported|radio ?tunes)\b|^(?:fip|di fm)\b"
)
# Everyday names that are no part of the directory's formal ones, or are part of others too.
_COUNTRY_CODES = {
    "uk": "GB",
    "britain": "GB",
    "great britain": "GB",
    "usa": "US",
    "united states": "US",
    "south korea": "KR",
    "czech republic": "CZ",
    "holland": "NL",
    "ireland": "IE",
    "india": "IN",
    "niger": "NE",
    "oman": "OM",
    "turkey": "TR",
    "vietnam": "VN",
}


@dataclass(frozen=True, slots=True)
class Listing:
    station: Station
    tags: tuple[str, ...]
    country: str
    codec: str
    bitrate: int
    """In kbit/s; 0 where unknown."""


def find_servers() -> list[str]:
    """The directory's servers, by name, since their certificates do not cover bare addresses."""
    try:
        found = socket.getaddrinfo(ALL_SERVERS, 443, proto=socket.IPPROTO_TCP)
    except OSError as error:
        raise RadioError("The station directory cannot be found. Is the network up?") from error
    names = set()
    for address in {str(entry[4][0]) for entry in found}:
        with suppress(OSError):
            names.add(socket.gethostbyaddr(address)[0])
    ours = [name for name in names if name.endswith(".radio-browser.info")]
    return [f"https://{name}" for name in ours or [ALL_SERVERS]]


class Directory:
    """Its calls wait for the network, so keep them off the GUI thread."""

    def __init__(self, server: str = "", resolver: Callable[[], list[str]] = find_servers) -> None:
        """With no `server`, those that `resolver` names are tried in a random order."""
        server = server.strip().rstrip("/").removesuffix("/json")
        url = server if "://" in server else f"https://{server}"
        self._resolver: Callable[[], list[str]] = (lambda: [url]) if server else resolver
        self._servers: list[str] = []

    def search(
        self, name: str = "", tag: str = "", country: str = "", limit: int = 50
    ) -> list[Listing]:
        """Working stations, the most voted for first. `country` is a name or a two-letter code."""
        filters = {"name": name.strip()} | _tag_filter(tag) | _country_filter(country)
        limit = max(0, min(limit, MAX_RESULTS))
        return [listing for listing, _ in islice(self._listings(filters, limit), limit)]

    def replacements(self, tag: str, known: Collection[str]) -> list[Listing]:
        """Stations that may be offered for a dead channel, none of them at a `known` address."""
        if not tag.strip():
            return []
        keys = set(map(address_key, known))
        fresh = (
            listing
            for listing, homepage in self._listings(_tag_filter(tag), 100)
            if keys.isdisjoint(map(address_key, listing.station.mirrors))
            and not _is_restricted(listing.station, homepage)
        )
        return list(islice(fresh, REPLACEMENTS))

    def _listings(self, filters: dict[str, str], page_size: int) -> Iterator[tuple[Listing, str]]:
        """Each playable station once, with its home page. Pages repeat, and so do submitters."""
        query = {key: value for key, value in filters.items() if value}
        query |= {"hidebroken": "true", "order": "votes", "reverse": "true"}
        seen: set[str] = set()
        for page in range(MAX_PAGES):
            records = self._ask(query | {"limit": str(page_size), "offset": str(page * page_size)})
            for record in records:
                if listing := _listing(record):
                    marks = {_text(record, "stationuuid")} - {""}
                    marks.update(map(address_key, listing.station.mirrors))
                    if seen.isdisjoint(marks):
                        seen |= marks
                        yield listing, _text(record, "homepage")
            if len(records) < page_size:
                return

    def _ask(self, query: Mapping[str, str]) -> list[dict[str, Any]]:
        servers = self._servers
        if not servers:
            servers = list(self._resolver())
            random.shuffle(servers)
        self._servers = []  # If all fail, they are looked up afresh next time.
        cause = "It has no servers."
        path = f"/json/stations/search?{urlencode(query, errors='replace')}"
        for index, server in enumerate(servers):
            try:
                records = parse_reply(fetch(server + path, limit=MAX_REPLY, public_only=False))
            except RadioError as error:
                cause = str(error)
            else:
                self._servers = servers[index:] + servers[:index]
                return records
        raise RadioError(f"The station directory is not answering. {cause}")


def parse_reply(data: bytes) -> list[dict[str, Any]]:
    with suppress(DocumentError):
        records = parse_json(data)
        if isinstance(records, list) and all(isinstance(record, dict) for record in records):
            return records
    raise RadioError("Its reply is not a list of stations.")


def _tag_filter(tag: str) -> dict[str, str]:
    """Whole tags only, or `rock` would find `barock`."""
    return {"tag": " ".join(tag.lower().split()), "tagExact": "true"} if tag.strip() else {}


def _country_filter(country: str) -> dict[str, str]:
    words = " ".join(country.lower().split())
    code = _COUNTRY_CODES.get(words, words.upper())
    # The directory capitalises every word of a country's name, and may mind the case.
    return {"countrycode": code} if len(code) == 2 else {"country": words.title()}


def _listing(record: Mapping[str, Any]) -> Listing | None:
    stations = check_entries([record_entry(record)], folders=False).stations
    if not stations:
        return None
    tags = filter(None, map(plain_name, _text(record, "tags").split(",")))
    bitrate = record.get("bitrate")
    return Listing(
        stations[0],
        tuple(tags),
        plain_name(_text(record, "country") or _text(record, "countrycode").upper()),
        plain_name(_text(record, "codec")).replace("UNKNOWN", ""),
        bitrate if isinstance(bitrate, int) and bitrate > 0 else 0,
    )


def _text(record: Mapping[str, Any], field: str) -> str:
    return value if isinstance(value := record.get(field), str) else ""


def _is_restricted(station: Station, homepage: str) -> bool:
    hosts = [urlsplit(mirror).hostname or "" for mirror in station.mirrors]
    hosts += re.findall(r"://([\w.-]+)", homepage.lower())
    return any(map(_RESTRICTED_HOSTS.search, hosts)) or bool(
        _RESTRICTED_NAMES.search(fold(station.name))
    )
