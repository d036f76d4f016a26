"""Reading Ogg Vorbis, Opus and FLAC, chained or not, and writing any stretch as its own file."""
# mypy: allow-untyped-calls

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from mutagen.ogg import OggPage

from rlradio.errors import RadioError
from rlradio.sources.stream.events import Event, Format, Frame, Metadata
from rlradio.sources.stream.titles.metadata import from_vorbis_comments

MAX_PACKET_BYTES = 4 << 20

_PAGE_HEADER_BYTES = 27
_MAX_SEGMENTS = 255
_SMALL_PAGE_BYTES = 480
"""No page of this size can have over _MAX_SEGMENTS, which mutagen does not check."""
_MAX_PAGE_SECONDS = 12
_RATES = range(1000, 768_001)
_VORBIS, _OPUS, _FLAC = b"\x01vorbis", b"OpusHead", b"\x7fFLAC"
_NO_COMMENTS = b"\x07\0\0\0RLradio\0\0\0\0"


@dataclass(slots=True)
class _Link:
    serial: int
    sequence: int = -1
    partial: bytes | None = b""
    """A packet that runs on to the next page. None if its start was missed."""
    headers: list[bytes] = field(default_factory=list)
    format: Format | None = None
    metadata: Metadata | None = None
    """Until it has been sent, just before the first audio."""
    granule: int | None = 0
    """None after missing pages, as when a server sends the headers and then joins the live link."""


class OggSplitter:
    """Bytes in, the tags of each link and its frames out, the same however they are chunked."""

    def __init__(self, encoding: str | None = None) -> None:
        self._encoding = encoding
        self._rest = b""
        self._link: _Link | None = None

    def feed(self, chunk: bytes) -> Iterator[Event]:
        data, at = self._rest + chunk, 0
        while (start := data.find(b"OggS\0", at)) >= 0:
            table = start + _PAGE_HEADER_BYTES
            body = table + sum(data[table - 1 : table])
            end = body + sum(data[table:body])
            if end > len(data):
                break
            if page := _intact_page(data[start:end]):
                yield from self._page(page)
            at = end if page else start + 1
        self._rest = data[start if start >= 0 else max(at, len(data) - 4) :]

    def _page(self, page: OggPage) -> Iterator[Event]:
        if page.first and page.packets and page.packets[0].startswith((_VORBIS, _OPUS, _FLAC)):
            self._link = _Link(page.serial, page.sequence - 1)
        link, granule = self._link, page.position
        if link is None or link.serial != page.serial:
            return
        if page.sequence != link.sequence + 1:
            link.granule, link.partial = None, None if page.continued else b""
        link.sequence = page.sequence
        packets = _whole_packets(link, page)
        while packets and link.format is None:
            link.headers.append(packets.pop(0))
            self._read_headers(link)
        if link.format and link.format.codec == "flac":
            packets = [packet for packet in packets if packet.startswith(b"\xff")]
        if link.format is None or not packets or granule < 0:
            return
        samples = 0 if link.granule is None else granule - link.granule
        link.granule = granule
        # Only the step between two granule positions tells a page's length.
        measured = 0 < samples <= _MAX_PAGE_SECONDS * link.format.rate
        opens = link.metadata is not None
        if link.metadata:
            yield replace(link.metadata, exact=measured)
            link.metadata = None
        if measured:
            yield Frame(link.format, tuple(packets), samples, opens, page.last)

    def _read_headers(self, link: _Link) -> None:
        """The format keeps no tags, so that links from one encoder compare equal."""
        first, *others = link.headers
        if len(others) < (2 if first.startswith(_VORBIS) else 1):
            return
        if first.startswith(_VORBIS) and len(first) >= 30:
            comments = others[0][7:]
            headers = (first, b"\x03vorbis" + _NO_COMMENTS + b"\x01", others[1])
            rate = int.from_bytes(first[12:16], "little")
            link.format = Format(".ogg", "vorbis", rate, first[11], headers)
        elif first.startswith(_OPUS) and len(first) >= 19:
            comments = others[0][8:]
            link.format = Format(
                ".opus", "opus", 48000, first[9], (first, b"OpusTags" + _NO_COMMENTS)
            )
        elif first.startswith(_FLAC) and len(first) >= 51:
            comments = others[0][4:]
            link.format = flac_format(first[17:51])
        if link.format is None or link.format.rate not in _RATES:
            raise RadioError("The station sends Ogg with damaged headers.")
        link.metadata = from_vorbis_comments(comments, self._encoding)
        link.headers.clear()


class OggWriter:
    """Pages the frames afresh, so that the file's time starts at zero."""

    def __init__(self, before: Sequence[Frame]) -> None:
        self._before = before
        self._sequence = 0
        self._granule = 0

    def pack(self, frame: Frame) -> bytes:
        packets, start = frame.packets, b""
        if not self._sequence:
            first, *others = frame.format.headers
            if frame.format.codec == "opus" and not frame.opens_link:
                first = first[:10] + bytes(2) + first[12:]  # Mid-link there is nothing to skip.
            if frame.format.codec == "vorbis" and self._before and not frame.opens_link:
                packets = (self._before[-1].packets[-1], *packets)  # A first packet only primes.
            start = self._pages([first]) + self._pages(others)
        self._granule += frame.samples
        return start + self._pages(packets)

    def _pages(self, packets: Sequence[bytes]) -> bytes:
        if sum(len(packet) // 255 + 1 for packet in packets) <= _MAX_SEGMENTS:
            pages = [OggPage()]
            pages[0].packets = list(packets)
        else:
            pages = OggPage.from_packets(packets, default_size=_SMALL_PAGE_BYTES)
        for page in pages:
            page.serial, page.sequence, page.first = 1, self._sequence, not self._sequence
            page.position = self._granule if page is pages[-1] else -1  # The others' is unknown.
            self._sequence += 1
        return b"".join(page.write() for page in pages)


def _intact_page(data: bytes) -> OggPage | None:
    """Writing a page out again computes its checksum, which reading does not check."""
    page = OggPage(io.BytesIO(data))
    return page if page.write() == data else None


def _whole_packets(link: _Link, page: OggPage) -> list[bytes]:
    """The packets that end on this page, the first joined to its start on the pages before."""
    if not page.packets:
        return []
    first, *others = page.packets
    packets = [None if link.partial is None else link.partial + first, *others]
    link.partial = b"" if page.complete else packets.pop()
    if link.partial and len(link.partial) > MAX_PACKET_BYTES:
        raise RadioError(f"The station sends an Ogg packet over {MAX_PACKET_BYTES >> 20} MB.")
    return [packet for packet in packets if packet]


def flac_format(info: bytes) -> Format:
    """From FLAC's STREAMINFO block. Frame sizes, length and MD5 become unknown, as a cut's are."""
    sound = int.from_bytes(info[10:18]) >> 36
    if sound >> 8 not in _RATES:
        raise RadioError("The station sends FLAC with a damaged header.")
    info = info[:4] + bytes(6) + (sound << 36).to_bytes(8) + bytes(16)
    head = _FLAC + b"\1\0\0\1fLaC\0\0\0\x22" + info
    tags = b"\x84" + len(_NO_COMMENTS).to_bytes(3) + _NO_COMMENTS
    return Format(".oga", "flac", sound >> 8, (sound >> 5 & 7) + 1, (head, tags))
