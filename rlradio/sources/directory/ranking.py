"""Which of a genre's listed stations to try first. All of it is pure."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from urllib.parse import urlsplit

from rlradio.model import HIGHEST_KBPS, Standing, Station, fold
from rlradio.sources.directory.listing import Listing
from rlradio.sources.genres import Genre, known_genre, spelling_key
from rlradio.sources.lists.entries import address_key

LOWEST_KBPS = 48

# SomaFM, Zeno.fm, Radio France, NRK, laut.fm, DI.fm and RadioTunes are reported to restrict
# third-party players. They can be searched for, but are never chosen unasked.
_RESTRICTED_HOSTS = re.compile(
    r"(?:^|[.-])(?:somafm|zeno\.fm|zenolive|zenomedia|radiofrance|fipradio|francemusique|nrk"
    r"|laut\.fm|lautfm|di\.fm|radiotunes|audioaddict)(?:$|[.-])"
)
_RESTRICTED_NAMES = re.compile(
    r"\b(?:soma ?fm|zeno ?fm|radio france|france (?:musique|inter|culture|bleu|info)|nrk|laut ?fm"
    r"|digitally imported|radio ?tunes)\b|^(?:fip|di fm)\b"
)
_FORMAT_WORDS = re.compile(
    r"\b(?:(?:32|48|64|96|128|160|192|256|320)(?: ?k(?:bps|bits?|b)?(?: s)?)?"
    r"|mp3|aacp?|ogg|opus|flac|hls|hq|hd|lq|low|high|mobile)\b"
)


def ranked(listings: Iterable[Listing], genre: Genre) -> list[Listing]:
    """Those that may be chosen unasked, the most promising first."""
    allowed = [listing for listing in listings if not is_restricted(listing)]
    allowed.sort(key=lambda listing: _promise(listing, genre), reverse=True)
    # A station is often listed once for each of its formats, which all play the same songs.
    programmes: dict[tuple[str, str], Listing] = {}
    for listing in allowed:
        programmes.setdefault((_programme(listing.station), listing.country), listing)
    return list(programmes.values())


def newcomers(
    listings: Iterable[Listing], known: Collection[Station], elsewhere: Collection[Station] = ()
) -> list[Station]:
    """The stations that a channel may gain, in order. It has or has left out the `known` ones,
    and other channels have those `elsewhere`."""
    taken, shared = _addresses(known), _addresses(elsewhere)
    refused = {_programme(each) for each in known if each.standing is Standing.REFUSED}
    present = {_programme(each) for each in known if each.standing is not Standing.DROPPED}
    new = [
        replace(station, standing=Standing.AUTOMATIC)
        for station in (listing.station for listing in listings)
        if taken.isdisjoint(_addresses([station])) and _programme(station) not in refused
    ]
    # One that is here under another address comes last: it helps only if that address is dead.
    return sorted(new, key=lambda s: _programme(s) in present or bool(shared & _addresses([s])))


def is_restricted(listing: Listing) -> bool:
    hosts = [urlsplit(mirror).hostname or "" for mirror in listing.station.mirrors]
    hosts += re.findall(r"://([\w.-]+)", listing.homepage.lower())
    return any(map(_RESTRICTED_HOSTS.search, hosts)) or bool(
        _RESTRICTED_NAMES.search(fold(listing.station.name))
    )


def _programme(station: Station) -> str:
    return " ".join(_FORMAT_WORDS.sub("", fold(station.name)).split())


def _addresses(stations: Iterable[Station]) -> set[str]:
    return {address_key(mirror) for station in stations for mirror in station.mirrors}


def _promise(listing: Listing, genre: Genre) -> tuple[bool, bool, float]:
    """Not talk, then a fitting bit rate, then votes weighed by how much of it is this genre."""
    tagged = set(filter(None, map(known_genre, listing.tags))) - {genre}
    talks = not genre.talk and any(other.talk for other in tagged)
    fits = listing.bitrate <= HIGHEST_KBPS and (genre.talk or not 0 < listing.bitrate < LOWEST_KBPS)
    named = any(spelling_key(tag) in spelling_key(listing.station.name) for tag in genre.tags)
    # The most voted for are often general stations that list every genre.
    focus = named - 1.5 * math.log1p(len(tagged))
    return not talks, fits, math.log1p(min(listing.votes, 10**9)) + focus
