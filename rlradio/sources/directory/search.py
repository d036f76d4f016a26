"""The questions that are put to the directory."""

import math
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.model import fold
from rlradio.sources.directory.cache import ReplyCache
from rlradio.sources.directory.client import DirectoryClient, Reply, find_servers
from rlradio.sources.directory.listing import Listing, distinct, listing_from
from rlradio.sources.directory.ranking import ranked
from rlradio.sources.genres import Genre, genre_of, known_genre

MAX_RESULTS = 1000
MAX_PAGES = 5
SEARCH_CACHE_SECONDS = 600
GENRE_CACHE_SECONDS = 3 * 86_400
URGENT_CACHE_SECONDS = 60
"""For a channel that has no station that answers."""
GENRE_PAGE = 200
ENOUGH_FOR_A_GENRE = 60
"""With this many stations in hand, a genre's other spellings are not asked for."""

_WORKING_AND_POPULAR_FIRST = {"hidebroken": "true", "order": "votes", "reverse": "true"}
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


class Directory:
    """Owns the cached answers. Its calls wait for the network, so they need a worker thread."""

    def __init__(
        self,
        server: str = "",
        resolver: Callable[[], list[str]] = find_servers,
        *,
        cache: Path | None = None,
    ) -> None:
        """With no `server`, those that `resolver` names are tried in a random order. Answers
        about genres are kept in the folder `cache`, and what is typed only in memory."""
        self._client = DirectoryClient(server, resolver)
        self._cache = ReplyCache(cache) if cache else None
        self._ask_once = lru_cache(32)(lambda query, _period: self._client.ask(dict(query)))

    def search(
        self, name: str = "", tag: str = "", country: str = "", limit: int = 50
    ) -> list[Listing]:
        """Working stations that match all that is given, the most voted for first. `tag` is a
        genre in any spelling, and `country` a name or a two-letter code."""
        filters = {"name": name.strip()} | _country_filter(country)
        tags = [_tag_filter(each) for each in genre_of(tag).tags] if tag.strip() else [{}]
        return _merged([e for each in tags for e in self._pages(filters | each, limit)], limit)

    def find(self, text: str, country: str = "", limit: int = 50) -> list[Listing]:
        """Stations that have `text` in their name, as their genre, or in their town or region."""
        found = self.search(text, "", country, limit)
        if known_genre(text):
            found += self.search("", text, country, limit)
        elif words := " ".join(text.split()):
            where = _country_filter(country)
            found += self._pages(where | _tag_filter(words.lower()), limit)
            nearby = self._pages(where | {"state": words.title()}, limit)
            # A server ignores a filter that it does not know.
            found += (each for each in nearby if fold(words) in fold(each.region))
        return _merged(found, limit, exact_name=text)

    def stations_for(self, genre: Genre, *, urgent: bool = False) -> list[Listing]:
        """Those that may be chosen unasked, the most promising first. Only the genre's tags are
        sent. While the directory is down, its last answer serves however old it is."""
        max_age = URGENT_CACHE_SECONDS if urgent else GENRE_CACHE_SECONDS
        found: list[Listing] = []
        for tag in genre.tags:
            try:
                found += _listings(self._tagged(tag, max_age))
            except RadioError:
                if not found:
                    raise
                break
            if len(found) >= ENOUGH_FOR_A_GENRE:
                break
        return ranked(distinct(found), genre)

    def _tagged(self, tag: str, max_age: float) -> Reply:
        question = f"{self._client.server} {tag}"
        if self._cache and (fresh := self._cache.get(question, max_age)):
            return fresh
        query = _tag_filter(tag) | _WORKING_AND_POPULAR_FIRST | {"limit": str(GENRE_PAGE)}
        try:
            reply = self._client.ask(query)
        except RadioError:
            if self._cache and (stale := self._cache.get(question, math.inf)):
                return stale
            raise
        del reply.records[GENRE_PAGE:]
        if self._cache:
            self._cache.put(question, reply)
        return reply

    def _pages(self, filters: dict[str, str], limit: int) -> list[Listing]:
        """Up to `limit` playable stations, which may take more than one page."""
        limit = max(0, min(limit, MAX_RESULTS))
        query = {key: value for key, value in filters.items() if value} | _WORKING_AND_POPULAR_FIRST
        period = time.monotonic() // SEARCH_CACHE_SECONDS

        def listed() -> Iterator[Listing]:
            for page in range(MAX_PAGES):
                paging = {"limit": str(limit), "offset": str(page * limit)}
                reply = self._ask_once(tuple((query | paging).items()), period)
                yield from _listings(reply)
                if len(reply.records) < limit:
                    return

        return list(islice(distinct(listed()), limit))


def _listings(reply: Reply) -> Iterator[Listing]:
    return filter(None, (listing_from(r, public_only=reply.public_only) for r in reply.records))


def _merged(found: list[Listing], limit: int, exact_name: str = "") -> list[Listing]:
    name = fold(exact_name)
    found = sorted(found, key=lambda each: (fold(each.station.name) != name, -each.votes))
    return list(distinct(found))[: max(0, min(limit, MAX_RESULTS))]


def _tag_filter(tag: str) -> dict[str, str]:
    """Whole tags only, or `rock` would find `barock`."""
    return {"tag": tag, "tagExact": "true"}


def _country_filter(country: str) -> dict[str, str]:
    words = " ".join(country.lower().split())
    code = _COUNTRY_CODES.get(words, words.upper())
    # The directory capitalises every word of a country's name, and may mind the case.
    return {"countrycode": code} if len(code) == 2 else {"country": words.title()}
