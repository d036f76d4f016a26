"""Opening an address, and telling by its content what is there."""

import re
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from rlradio.errors import RadioError
from rlradio.model import MAX_NAME
from rlradio.sources.http import Client, Response, read_all
from rlradio.sources.stream.events import Event, Metadata
from rlradio.sources.stream.formats.flac import FlacSplitter, looks_like_flac
from rlradio.sources.stream.formats.mpeg import MpegSplitter
from rlradio.sources.stream.formats.ogg import OggSplitter
from rlradio.sources.stream.titles.metadata import title_text
from rlradio.sources.stream.transport.hls import HlsStream
from rlradio.sources.stream.transport.hls_playlist import MAX_PLAYLIST_BYTES
from rlradio.sources.stream.transport.icy import split_icy
from rlradio.words import one_line

_SAMPLE_BYTES = 4096
_READ_BYTES = 16_000
_READ_SECONDS = 0.4
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]|\xff[\xe2\xe3\xf0-\xf3\xf8-\xfd].*\0\0\0")
_SERVER_DEFAULT = re.compile(
    r"no name|unspecified( name)?|unnamed server|this is my server name|my station name"
    r"|\(null\)|various|genre|/.*|.*://.*",
    re.IGNORECASE,
)
"""What servers send when nobody has named the stream. A path or an address may hold a secret."""
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_LONGEST_FILE_BYTES = 999_999_999
"""Some servers give a live stream a length too: an enormous one."""
_DASH = re.compile(rb"<(\w+:)?MPD[\s>]")
_WEB_PAGE = re.compile(rb"<(!doctype\s+html|html|body|script|h1)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Broadcast:
    """An open connection to a station: what it says of itself, and what it sends."""

    batches: Iterator[Iterable[Event]]
    """One for each read from the network."""
    name: str = ""
    genre: str = ""
    kbps: int = 0
    is_file: bool = False
    """It has a start and an end, and would be the same if it were fetched again."""


def open_address(
    client: Client, url: str, stop: threading.Event, encoding: str | None
) -> Broadcast | list[str]:
    """The broadcast at an address or, if that is a playlist, the addresses in it."""
    response = client.open(url, "Icy-MetaData: 1")
    head = b""
    for chunk in response.body:
        head += chunk
        if len(head) >= _SAMPLE_BYTES or _is_binary(head):
            break
    if not head:
        raise RadioError("The station closed the connection without sending any audio.")
    body = chain([head], response.body)
    if _is_binary(head) or ("icy-metaint" in response.headers and len(head) >= _SAMPLE_BYTES):
        batches = _batches(response, head, _in_larger_reads(body, stop), encoding)
        return _described(batches, response.headers, encoding)
    if _WEB_PAGE.search(head[:_SAMPLE_BYTES]):
        raise RadioError("The address is a web page, not a stream.")
    if _DASH.search(head[:_SAMPLE_BYTES]):
        raise RadioError(
            "The address is an MPEG-DASH stream, which RLradio cannot play. "
            "Most stations also have an HLS, MP3 or AAC address."
        )
    data = read_all(body, limit=MAX_PLAYLIST_BYTES)
    if b"#EXT-X-" in data.replace(b"\0", b""):
        hls = HlsStream(client, stop, encoding, data, response.url)
        return Broadcast(hls.batches(), is_file=hls.has_ended)
    from rlradio.sources.lists import playlist_addresses

    if addresses := playlist_addresses(data, response.url):
        return addresses
    raise RadioError("The address is a playlist with no stream in it.")


def _described(
    batches: Iterator[Iterable[Event]], headers: dict[str, str], encoding: str | None
) -> Broadcast:
    def text(header: str) -> str:
        value = one_line(title_text(headers.get(header, "").encode("latin-1"), encoding), MAX_NAME)
        return "" if _SERVER_DEFAULT.fullmatch(value) else value

    rate = re.match(r"[0-9]{1,7}", headers.get("icy-br", ""))
    kbps = int(rate[0]) if rate else 0
    kbps = kbps // 1000 if kbps >= 8000 else kbps  # Some state it in bits.
    length = re.fullmatch("[0-9]{1,18}", headers.get("content-length", ""))
    is_live = not length or int(length[0]) > _LONGEST_FILE_BYTES or "icy-metaint" in headers
    return Broadcast(batches, text("icy-name"), text("icy-genre"), kbps, is_file=not is_live)


def _is_binary(head: bytes) -> bool:
    return not head.startswith(_UTF_16) and _BINARY.search(head, 0, _SAMPLE_BYTES) is not None


def _in_larger_reads(body: Iterable[bytes], stop: threading.Event) -> Iterator[bytes]:
    """Servers send a dozen small packets a second, and waking for each costs more than the work."""
    total, read_at = 0, time.monotonic()
    for chunk in body:
        now = time.monotonic()
        elapsed, read_at = now - read_at, now
        total += len(chunk)
        yield chunk
        if total > 2 * _READ_BYTES and len(chunk) < _READ_BYTES:
            stop.wait(min(_READ_SECONDS, elapsed * min(2, _READ_BYTES / len(chunk))))


def _batches(
    response: Response, head: bytes, body: Iterable[bytes], encoding: str | None
) -> Iterator[Iterable[Event]]:
    stated = response.headers.get("icy-metaint", "")
    interval = int(stated) if re.fullmatch("[0-9]{1,9}", stated) else 0
    splitter = _splitter(response, head, interval, encoding)
    has_tags = not isinstance(splitter, MpegSplitter)
    if not interval and not isinstance(splitter, OggSplitter):
        yield [Metadata()]
    # Ogg and FLAC may have their titles in their own tags or in ICY blocks, and leave one empty.
    icy_titles = False
    for part in split_icy(body, interval, encoding) if interval else body:
        if isinstance(part, Metadata):
            icy_titles |= has_tags and part != Metadata()
            if icy_titles or not has_tags:
                yield [part]
        elif icy_titles:
            yield (event for event in splitter.feed(part) if not _is_blank(event))
        else:
            yield splitter.feed(part)


def _splitter(
    response: Response, head: bytes, interval: int, encoding: str | None
) -> MpegSplitter | OggSplitter | FlacSplitter:
    """By the first bytes. One that was joined between its headers goes by its content type."""
    stated = response.headers.get("content-type", "").lower()
    if ("ogg" in stated or "flac" in stated) and any(MpegSplitter().feed(head)):
        stated = ""
    if b"OggS\0" in head[:_SAMPLE_BYTES] or "ogg" in stated:
        return OggSplitter(encoding)
    if looks_like_flac(head[:_SAMPLE_BYTES]) or "flac" in stated:
        return FlacSplitter(encoding)
    return MpegSplitter(read_tags=not interval)


def _is_blank(event: Event) -> bool:
    return isinstance(event, Metadata) and not event.text
