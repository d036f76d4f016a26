"""Finding the frames of plain FLAC (RFC 9639). They are stored as Ogg FLAC, which can be cut."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rlradio.sources.stream.events import Event, Format, Frame, Metadata
from rlradio.sources.stream.formats.ogg import flac_format
from rlradio.sources.stream.titles.metadata import flac_picture, from_vorbis_comments

MAX_FRAME_BYTES = 1 << 20
MAX_METADATA_BYTES = 4 << 20

_MAX_HEADER_BYTES = 16
_STREAM_START = re.compile(rb"fLaC[\0\x80]\0\0\x22")
_SYNC = re.compile(rb"\xff[\xf8\xf9]|" + _STREAM_START.pattern)
_COMMENTS, _PICTURE = 4, 6
_RATES = (0, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000)
_DEPTHS = (0, 8, 12, 0, 16, 20, 24, 32)


class _Header(NamedTuple):
    sound: tuple[int, int, int]
    """Rate, channels and bits. Where one is 0, only the stream's own header tells it."""
    samples: int
    number: int
    next_number: int


class FlacSplitter:
    """Bytes in, frames and tags out, the same however they are chunked.

    A frame does not state its length: it ends where the header with the next number begins.
    """

    def __init__(self, encoding: str | None = None) -> None:
        self._encoding = encoding
        self._rest = bytearray()
        self._searched = 1
        """No header that ends the first frame of `_rest` lies before this."""
        self._format: Format | None = None

    def feed(self, chunk: bytes) -> Iterator[Event]:
        self._rest += chunk
        while len(data := self._rest) >= _MAX_HEADER_BYTES:
            event: Event | None = None
            if _STREAM_START.match(data):
                used, event = self._stream_header(data)
            elif header := _header(data, 0):
                used, event = self._frame(data, header)
            else:
                found = _SYNC.search(data, 1)
                used = found.start() if found else len(data) - len("fLaC...")
            if not used:
                return
            del data[:used]
            self._searched = 1
            if event:
                yield event

    def _frame(self, data: bytearray, header: _Header) -> tuple[int, Frame | None]:
        """The bytes used, which are none while the frame's end has not come."""
        last = min(len(data) - _MAX_HEADER_BYTES, MAX_FRAME_BYTES)
        for found in _SYNC.finditer(data, self._searched):
            if (at := found.start()) > last:
                break
            if data[at] != 0xFF or _follows(header, _header(data, at)):
                self._format = self._format or _format_of(header)
                return at, self._format and Frame(self._format, (bytes(data[:at]),), header.samples)
        self._searched = max(1, last + 1)
        return (last if last == MAX_FRAME_BYTES else 0), None

    def _stream_header(self, data: bytearray) -> tuple[int, Metadata | None]:
        metadata, picture, at, is_last = Metadata(), b"", len("fLaC"), False
        blocks = []
        while not is_last:
            end = at + 4 + int.from_bytes(data[at + 1 : at + 4])
            if at + 4 <= len(data) and end > MAX_METADATA_BYTES:
                break  # The search for a frame passes over the rest.
            if end > len(data):
                return 0, None
            blocks.append((data[at] & 127, slice(at + 4, end)))
            at, is_last = end, data[at] > 127
        for kind, span in blocks:
            if kind == _COMMENTS:
                metadata = from_vorbis_comments(bytes(data[span]), self._encoding)
            elif kind == _PICTURE:
                picture = picture or flac_picture(bytes(data[span]))
        # A server repeats the header to each new listener, so only a later one marks a song.
        exact, self._format = self._format is not None, flac_format(bytes(data[8:42]))
        return at, replace(metadata, art_data=picture or metadata.art_data, exact=exact)


def looks_like_flac(head: bytes) -> bool:
    return bool(_STREAM_START.search(head))


def _follows(header: _Header, after: _Header | None) -> bool:
    """Audio can look like a header, but hardly with the right number. A few frames may be lost."""
    if after is None or after.sound != header.sound:
        return False
    step = header.next_number - header.number
    return not after.number or 0 <= after.number - header.next_number < 64 * step


def _format_of(header: _Header) -> Format | None:
    """For a stream that was joined after its header."""
    rate, channels, bits = header.sound
    if not (rate >= 1000 and bits and header.samples >= 16):
        return None
    sound = rate << 44 | channels - 1 << 41 | bits - 1 << 36
    return flac_format((16).to_bytes(2) + b"\xff\xff" + bytes(6) + sound.to_bytes(8) + bytes(16))


def _header(data: bytearray, at: int) -> _Header | None:
    head = bytes(data[at : at + _MAX_HEADER_BYTES])
    size_code, rate_code, layout, depth = head[2] >> 4, head[2] & 15, head[3] >> 4, head[3] >> 1 & 7
    invalid = not size_code or rate_code == 15 or layout > 10 or depth == 3 or head[3] & 1
    ones = 8 - (head[4] ^ 255).bit_length()  # The number is coded as UTF-8 codes a letter.
    if head[0] != 0xFF or head[1] & 0xFE != 0xF8 or invalid or ones in (1, 8):
        return None
    number, end = head[4] & 127 >> ones, 4 + max(1, ones)
    for byte in head[5:end]:
        number = number << 6 | byte & 63
    samples = 192 if size_code == 1 else (144 if size_code < 6 else 1) << size_code
    if size_code in (6, 7):
        samples, end = 1 + int.from_bytes(head[end : end + size_code - 5]), end + size_code - 5
    if rate_code < len(_RATES):
        rate = _RATES[rate_code]
    else:
        length, unit = {12: (1, 1000), 13: (2, 1), 14: (2, 10)}[rate_code]
        rate, end = unit * int.from_bytes(head[end : end + length]), end + length
    if _crc8(head[: end + 1]):
        return None
    sound = rate, layout + 1 if layout < 8 else 2, _DEPTHS[depth]
    return _Header(sound, samples, number, number + (samples if head[1] & 1 else 1))


def _crc8(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ 7 * (crc >> 7)) & 255
    return crc
