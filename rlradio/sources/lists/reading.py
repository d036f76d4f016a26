"""Telling a list's format by its content, and reading it. Nothing here touches the network."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import urljoin

from rlradio.errors import RadioError
from rlradio.sources.folders import AUDIO_SUFFIXES
from rlradio.sources.lists import line_formats, tree_formats
from rlradio.sources.lists.entries import MAX_ENTRIES, SCHEME, Entry, StationList, check_entries
from rlradio.text import decode_text

MAX_BYTES = 128 * 2**20
MAX_LINES = 2_000_000

_NO_LIST = "It is not a station list (M3U, PLS, XSPF, ASX, OPML, CSV, JSON, Goodvibes, Rhythmbox)."
_WEB_PAGE = re.compile(r"(?i)<(!doctype\s+html|html|head|body)\b")
_XML_ROOTS = "playlist|asx|opml|stations|result|bookmarks|rhythmdb"
_XML = re.compile(rf"(?i)<(\?xml|!|(\w+:)?({_XML_ROOTS})\b)")
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[\]{]')
_LINE = re.compile(r"[^\r\n]+")
_AUDIO = "|".join(map(re.escape, AUDIO_SUFFIXES))
# What makes bare lines a playlist: an address, or the path of a sound file or another list.
_BARE_ENTRY = re.compile(rf"(?i){SCHEME}|file:|[^<>]*({_AUDIO}|\.m3u8?|\.pls)$|/\S+$")


def read_list(path: Path) -> StationList:
    """The stations in a file, and the entries that cannot be played, each with the reason."""
    return check_entries(read_entries(path))


def read_entries(path: Path) -> list[Entry]:
    try:
        with path.open("rb") as file:
            _check_size(size := path.stat().st_size)
            return _entries(file.read(size or MAX_BYTES + 1))  # A pipe has no size.
    except OSError as error:
        raise RadioError(f"{path} cannot be read: {error.strerror}.") from error
    except RadioError as error:
        raise RadioError(f"{path.name} cannot be imported. {error}") from None


def parse_list(data: bytes) -> StationList:
    return check_entries(_entries(data))


def playlist_addresses(data: bytes, base_url: str) -> list[str]:
    """The absolute addresses in the playlist that `base_url` answered with, in order.

    They may have any scheme: the caller decides which to follow.
    """
    addresses: dict[str, None] = {}
    for entry in _entries(data):
        for address in filter(None, map(str.strip, entry.addresses)):
            try:
                addresses[address if re.match(SCHEME, address) else urljoin(base_url, address)] = (
                    None
                )
            except ValueError:
                continue  # One malformed line does not spoil the mirrors beside it.
    if not addresses:
        raise RadioError("The playlist holds no address.")
    return list(addresses)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise RadioError(f"It is over the limit of {MAX_BYTES >> 20} MB.")


def _entries(data: bytes) -> list[Entry]:
    _check_size(len(data))
    text = decode_text(data).strip("\0\x1a \t\r\n")
    entries = list(islice(_parse(text), MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        raise RadioError(f"It has more than {MAX_ENTRIES:,} entries.")
    if not entries:
        raise RadioError("It holds no stations.")
    return entries


def _parse(text: str) -> Iterator[Entry]:
    if "\0" in text:
        raise RadioError(_NO_LIST)
    if (
        text.startswith("<")
        and _WEB_PAGE.search(text, 0, 500)
        and "<opml" not in text[:500].lower()
    ):
        raise RadioError("It is a web page, not a station list.")
    if _XML.match(text):
        return tree_formats.xml_entries(text)
    if _JSON.match(text):
        return tree_formats.json_entries(text)
    return _parse_lines(text)


def _parse_lines(text: str) -> Iterator[Entry]:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise RadioError(f"It has more than {MAX_LINES:,} lines.")
    # Tabs stay, since a leading one is a table's empty first cell.
    rows = [row for line in _LINE.findall(text) if (row := line.strip("\ufeff \xa0")).strip()]
    lines = [row.strip() for row in rows]
    if not lines:
        raise RadioError("It is empty.")
    tags = {line[:7].upper() for line in lines if line.startswith("#")}
    if "#EXT-X-" in tags:
        raise RadioError(
            "It is an HLS playlist: the pieces of one stream, not a station list. "
            "Add the address it came from as a station."
        )
    if tags & {"#EXTM3U", "#EXTINF"}:
        return line_formats.parse_m3u(lines)
    if line_formats.is_pls(lines):
        return line_formats.parse_pls(lines)
    if separator := line_formats.csv_separator(rows):
        return line_formats.parse_csv(rows, separator)
    if any(map(_BARE_ENTRY.match, lines)):
        return line_formats.parse_m3u(lines)
    raise RadioError(_NO_LIST)
