"""The cover of a track from a station: what the station sends with it, or else its logo."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from rlradio.covers.cache import CoverCache
from rlradio.errors import RadioError

MAX_FETCH_BYTES = 2 << 20
RETRY_SECONDS = 3600
"""An address that gave no picture is left alone for this long. Many name only a home page."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    public_only: bool
    """As for `sources.http.fetch`."""


@dataclass(frozen=True, slots=True)
class SentArt:
    """Each is tried in this order, if it is not empty."""

    data: bytes = field(repr=False)
    cover: Address
    logo: Address

    def __bool__(self) -> bool:
        return bool(self.data or self.cover.url or self.logo.url)


class StationCovers:
    """Owns which addresses have lately failed. It waits on the network, and is for one thread."""

    def __init__(self, cache: CoverCache) -> None:
        self._cache = cache
        self._failed_at: dict[Address, float] = {}

    def find(self, art: SentArt, now: float) -> Path | None:
        self._failed_at = {a: at for a, at in self._failed_at.items() if now - at < RETRY_SECONDS}
        if cover := self._cache.keep(art.data):
            return cover
        # One address may show whatever is playing, so only a logo is cached by its address.
        if cover := self._cache.keep(self._fetch(art.cover)):
            return cover
        self._failed_at.setdefault(art.cover, now)
        if not (logo := self._cache.get(art.logo.url.encode(), lambda: self._fetch(art.logo))):
            self._failed_at.setdefault(art.logo, now)
        return logo

    def _fetch(self, address: Address) -> bytes | None:
        from rlradio.sources.http import fetch

        if not address.url or address in self._failed_at:
            return None
        try:
            return fetch(address.url, limit=MAX_FETCH_BYTES, public_only=address.public_only)
        except RadioError as error:
            log.debug("A cover was not fetched: %s", error)
            return None
