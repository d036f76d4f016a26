"""Reading Ogg Vorbis, Opus and FLAC, chained or not, and writing any stretch as its own file."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rlradio.errors import RadioError
from rlradio.sources.stream.events import Event, Format, Frame, Label
from rlradio.sources.stream.titles import tagged_label, title_text

MAX_PACKET_BYTES = 4 << 20

_PAGE = struct.Struct("<4sBBqIIIB")
_CHECKSUM = slice(22, 26)
_CONTINUED, _FIRST, _LAST = 1, 2, 4
_MAX_PAGE_SECONDS = 12
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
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
    label: Label | None = None
    """Until it has been sent, just before the first audio."""
    granule: int | None = 0
    """None after missing pages, as when a server sends the headers and then joins the live link."""


class OggSplitter:
    """Bytes in, a label for each link and its frames out, the same however they are chunked."""

    def __init__(self, encoding: str | None = None) -> None:
        self._encoding = encoding
        self._rest = b""
        self._link: _Link | None = None

    def feed(self, chunk: bytes) -> Iterator[Event]:
        data, at = self._rest + chunk, 0
        while (start := data.find(b"OggS\0", at)) >= 0 and len(data) - start >= _PAGE.size:
            body = start + _PAGE.size + data[start + _PAGE.size - 1]
            end = body + sum(data[start + _PAGE.size : body])
            if end > len(data):
                break
            page = data[start:end]
            if intact := page[_CHECKSUM] == _checksum(page):
                yield from self._page(page)
            at = end if intact else start + 1
        self._rest = data[start if start >= 0 else max(at, len(data) - 4) :]

    def _page(self, page: bytes) -> Iterator[Event]:
        _, _, flags, granule, serial, sequence, _, count = _PAGE.unpack_from(page)
        lacing, body = page[_PAGE.size : _PAGE.size + count], page[_PAGE.size + count :]
        if flags & _FIRST and body.startswith((_VORBIS, _OPUS, _FLAC)):
            self._link = _Link(serial, sequence - 1)
        link = self._link
        if link is None or link.serial != serial:
            return
        if sequence != link.sequence + 1:
            link.granule, link.partial = None, None if flags & _CONTINUED else b""
        link.sequence = sequence
        packets = _packets(link, lacing, body)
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
        opens = link.label is not None
        if link.label:
            yield replace(link.label, exact=measured)
            link.label = None
        if measured:
            yield Frame(link.format, tuple(packets), samples, opens, bool(flags & _LAST))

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
            # The count of headers becomes one; frame sizes, length and MD5 become unknown.
            sound = int.from_bytes(first[27:35]) >> 36
            info = first[17:21] + bytes(6) + (sound << 36).to_bytes(8) + bytes(16)
            tags = b"\x84" + len(_NO_COMMENTS).to_bytes(3) + _NO_COMMENTS
            head = first[:7] + b"\0\x01fLaC\0\0\0\x22" + info
            link.format = Format(".oga", "flac", sound >> 8, (sound >> 5 & 7) + 1, (head, tags))
        if link.format is None or not 1000 <= link.format.rate <= 768_000:
            raise RadioError("The station sends Ogg with damaged headers.")
        link.label = _label(comments, self._encoding)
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
            start = self._pages([first], _FIRST) + self._pages(others)
        self._granule += frame.samples
        return start + self._pages(packets)

    def _pages(self, packets: Sequence[bytes], flags: int = 0) -> bytes:
        lacing = b"".join(b"\xff" * (len(p) // 255) + bytes([len(p) % 255]) for p in packets)
        body, pages = b"".join(packets), b""
        # Any overflow goes first, since only the last page's granule position is known.
        count = len(lacing) % 255 or 255
        while lacing:
            table, lacing = lacing[:count], lacing[count:]
            granule = -1 if lacing else self._granule
            head = _PAGE.pack(b"OggS", 0, flags, granule, 1, self._sequence, 0, count)
            page = bytearray(head + table + body[: sum(table)])
            page[_CHECKSUM] = _checksum(page)
            pages += page
            body, count = body[sum(table) :], 255
            flags = _CONTINUED if table[-1] == 255 else 0
            self._sequence += 1
        return pages


def _packets(link: _Link, lacing: bytes, body: bytes) -> list[bytes]:
    """Those that end on this page."""
    packets, start, end = [], 0, 0
    for size in lacing:
        end += size
        if size < 255:
            if link.partial is not None and (packet := link.partial + body[start:end]):
                packets.append(packet)
            link.partial, start = b"", end
    if link.partial is not None:
        link.partial += body[start:]
        if len(link.partial) > MAX_PACKET_BYTES:
            raise RadioError(f"The station sends an Ogg packet over {MAX_PACKET_BYTES >> 20} MB.")
    return packets


def _label(comments: bytes, encoding: str | None) -> Label:
    """After the vendor's name and a count, each comment is a length and then NAME=value."""
    tags: dict[bytes, list[str]] = {b"artist": [], b"title": []}
    at = 8 + int.from_bytes(comments[:4], "little")
    for _index in range(min(int.from_bytes(comments[at - 4 : at], "little"), 200)):
        end = at + 4 + int.from_bytes(comments[at : at + 4], "little")
        name, _, value = comments[at + 4 : min(end, at + 2048)].partition(b"=")
        if name.lower() in tags:
            tags[name.lower()].append(title_text(value, encoding))
        at = end
    return tagged_label(", ".join(tags[b"artist"]), ", ".join(tags[b"title"]))


def _checksum(page: bytes | bytearray) -> bytes:
    """Ogg's CRC is zlib's with the bits of every byte reversed, and no inversion."""
    blanked = page[: _CHECKSUM.start] + bytes(4) + page[_CHECKSUM.stop :]
    crc = zlib.crc32(blanked.translate(_REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return crc.to_bytes(4).translate(_REVERSED_BITS)
