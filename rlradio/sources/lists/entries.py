"""What every list format yields, and how its entries become stations or refusals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os.path import isdir
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from rlradio.model import MAX_NAME, Station
from rlradio.sources.http import without_password
from rlradio.sources.names import safe_name

MAX_ENTRIES = 200_000
MAX_ADDRESS = 4096

SCHEME = r"[A-Za-z][A-Za-z0-9+.-]{1,15}://"
_SCHEME = re.compile(SCHEME)
# Controls, lone surrogates, non-characters, and the marks that reverse the text around them.
_UNPRINTABLE = re.compile(
    "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One station as its list spells it, unchecked."""

    name: str
    addresses: tuple[str, ...]
    encoding: str = ""


@dataclass(frozen=True, slots=True)
class Refused:
    entry: str
    """Its name and address, without any password."""
    reason: str


@dataclass(frozen=True, slots=True)
class StationList:
    stations: tuple[Station, ...]
    refused: tuple[Refused, ...]


def check_entries(entries: Iterable[Entry], *, folders: bool = True) -> StationList:
    """Sort entries into stations and refusals. A station keeps the mirrors that can be played."""
    stations, refused = [], []
    for entry in entries:
        name = plain_name(entry.name)
        mirrors: dict[str, None] = {}
        for given in entry.addresses or ("",):
            # icy:// is how some players spell Shoutcast over plain HTTP.
            address = re.sub("(?i)^icyx?://", "http://", given.strip())
            if (reason := _fault(address)) is None:
                scheme, rest = address.split(":", 1)
                mirrors[f"{scheme.lower()}:{rest.replace(' ', '%20')}"] = None
            elif folders and len(entry.addresses) == 1 and (folder := _folder(address)):
                mirrors[folder] = None
            else:
                shown = plain_name(_without_login(address))
                label = f"{name} ({shown})" if name and shown else name or shown
                refused.append(Refused(label, reason))
        if mirrors:
            name = _name_of(name, tuple(mirrors))
            stations.append(Station(name, tuple(mirrors), _known_encoding(entry.encoding)))
    return StationList(tuple(stations), tuple(refused))


def plain_name(text: str) -> str:
    """One short line of printable text. Players often use the address, password and all."""
    text = " ".join(_UNPRINTABLE.sub(" ", text[:MAX_ADDRESS]).split())
    return (_without_login(text) if "://" in text else text)[:MAX_NAME].rstrip()


def address_key(url: str) -> str:
    """Equal for two spellings of one stream: HTTP or HTTPS, with or without a login, and so on."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError:
        return url
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return url.rstrip("/\\") or url
    host = parts.hostname.rstrip(".")
    if port not in (None, 80 if parts.scheme == "http" else 443):
        host += f":{port}"
    # Shoutcast serves the same stream at /, /; and /;stream.mp3.
    path = re.sub(r"/(;[^/]*|,)$", "", parts.path).rstrip("/")
    path = quote(unquote(path, errors="surrogateescape"), errors="surrogatepass")
    return f"{host}{path}?{parts.query}".removesuffix("?")


def _fault(address: str) -> str | None:
    """Why an address cannot be played."""
    if not address:
        return "It has no address."
    if len(address) > MAX_ADDRESS:
        return f"Its address is over {MAX_ADDRESS:,} characters long."
    if address[:5].lower() == "file:" or not _SCHEME.match(address):
        if re.match(r"([^/]*@)?[\w-]+(\.[\w-]+)+[:/]", address):
            return "Its address does not begin with http:// or https://."
        return "It is neither a stream nor a folder here. For music files, add their folder."
    if (scheme := address.split(":", 1)[0].lower()) not in ("http", "https"):
        return f"RLradio plays HTTP and HTTPS streams, not {scheme}://."
    try:
        parts = urlsplit(address)
        sound = parts.hostname and " " not in parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    return None if sound and not _UNPRINTABLE.search(address) else "Its address is malformed."


def _folder(address: str) -> str | None:
    """The folder on this computer that an entry names. Network shares are not even looked at."""
    if address[:8].lower() == "file:///":
        from urllib.request import url2pathname

        address = url2pathname(address[7:])
    local = not re.match(r"[/\\]{2}", address) and Path(address).is_absolute()
    return str(Path(address)) if local and isdir(address) else None  # noqa: PTH112 (never raises)


def _without_login(text: str) -> str:
    """Text that may be a malformed address, less all that could be its user and password."""
    front, at, back = text.rpartition("@")
    scheme = _SCHEME.search(front)
    kept = front[: scheme.end()] if scheme else ""
    bare = kept + back if at and ":" in front[len(kept) :] else text
    return without_password(bare[:MAX_ADDRESS])


def _name_of(given: str, mirrors: tuple[str, ...]) -> str:
    if "://" in mirrors[0]:
        return safe_name(given, mirrors)[:MAX_NAME]
    return given or plain_name(Path(mirrors[0]).name) or mirrors[0]


def _known_encoding(name: str) -> str | None:
    try:
        return name if name and b"abcd".decode(name, "replace") else None
    except (LookupError, ValueError):
        return None
