"""Finding the frames of MP3 and of AAC in ADTS, and making an MP3 frame stand alone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rlradio.sources.stream.events import Event, Format, Frame
from rlradio.sources.stream.titles.metadata import from_id3

MAX_TAG_BYTES = 4 << 20

_HEADER_BYTES = 10
_FRAMES_TO_SYNC = 3
_SYNC = re.compile(rb"\xff|ID3")
_ID3 = re.compile(rb"ID3[\x02-\x04]\x00.([\x00-\x7f]{4})", re.DOTALL)
_AAC_RATES = (96000, 88200, 64000, 48000, 44100, 32000, 24000, 22050, 16000, 12000, 11025, 8000)
_LAYER_2_KBPS = (0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384)
_LAYER_3_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_LOW_RATE_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)


class _Header(NamedTuple):
    format: Format
    size: int
    samples: int


class MpegSplitter:
    """Bytes in, frames out, the same however they are chunked. Anything else is passed over."""

    def __init__(self, *, read_tags: bool = False) -> None:
        self._read_tags = read_tags
        self._rest = b""
        self._format: Format | None = None
        """That of the last frame, while the next is expected straight after it."""

    def feed(self, chunk: bytes) -> Iterator[Event]:
        data, at = self._rest + chunk, 0
        while len(data) - at >= _HEADER_BYTES:
            if header := _header(data, at):
                if len(data) - at < header.size:
                    break
                in_step = header.format == self._format
                real = in_step or _begins_run(data, at, header.format)
                if real is None:
                    break
                if real:
                    packet = data[at : at + header.size]
                    if not _describes_file(packet, header.format):
                        yield Frame(
                            header.format, (packet,), header.samples, out_of_step=not in_step
                        )
                    self._format = header.format
                    at += header.size
                    continue
            elif size := _tag_size(data, at):
                if len(data) - at < size:
                    break
                if self._read_tags and (metadata := from_id3(data[at : at + size])):
                    yield metadata
                at += size
                continue
            self._format = None
            found = _SYNC.search(data, at + 1)
            at = found.start() if found else len(data) - len("ID")
        self._rest = data[at:]


def self_contained(packet: bytes, before: Sequence[bytes]) -> bytes:
    """An MP3 frame rebuilt to hold the bytes that it, and those after it, borrow from `before`.

    A frame's data may begin up to 511 bytes back, in the "reservoir". Cut off from that, a decoder
    mutes a file's first frames. The rebuilt frame takes a higher bit rate to make room.
    """
    side_info, own = _parts(packet)
    side, bits = int.from_bytes(side_info), 8 * len(side_info)
    mpeg_1, mono = packet[1] & 8, packet[3] >> 6 == 3
    pointer_bits = 9 if mpeg_1 else 8
    borrowed = side >> (bits - pointer_bits)
    if not borrowed:
        return packet
    channels = 1 if mono else 2
    first, step = ((18 if mono else 20), 59) if mpeg_1 else (8 + channels, 63)
    granules = range(channels * (2 if mpeg_1 else 1))
    used = (sum(side >> (bits - first - step * n - 12) & 0xFFF for n in granules) + 7) // 8
    reservoir = b"".join(_parts(earlier)[1] for earlier in before)
    data = reservoir[-borrowed:] + own
    side &= (1 << (bits - pointer_bits)) - 1
    # If its own data are lost or cannot fit, it is muted and only carries those of the next.
    for new_side, length in [(side, used)] * (len(reservoir) >= borrowed) + [(0, 0)]:
        lent = data[length:][1 - (1 << pointer_bits) :]
        for bitrate in range(packet[2] >> 4, 15):
            head = bytes((0xFF, packet[1] | 1, bitrate << 4 | packet[2] & 15, packet[3]))
            header = _mpeg_header(head)
            assert header
            body = head + new_side.to_bytes(len(side_info)) + data[:length]
            if len(body) + len(lent) <= header.size:
                return body + lent.rjust(header.size - len(body), b"\0")
    return packet


def adts_header(config: bytes, payload_bytes: int) -> bytes:
    """What a raw AAC frame needs in front, given the AudioSpecificConfig of its MP4 file."""
    bits = int.from_bytes(config[:2])
    kind, rate, channels = bits >> 11, bits >> 7 & 15, bits >> 3 & 15
    profile = kind - 1 if 1 <= kind <= 4 else 1  # HE-AAC travels as its low-complexity core.
    fields = 0xFFF1 << 40 | profile << 38 | rate << 34 | (channels & 7) << 30
    return (fields | (payload_bytes + 7 & 0x1FFF) << 13 | 0x1FFC).to_bytes(7)


def _parts(packet: bytes) -> tuple[bytes, bytes]:
    """The side information and the main data of an MP3 frame."""
    mono = packet[3] >> 6 == 3
    start = 4 if packet[1] & 1 else 6
    end = start + ((17 if mono else 32) if packet[1] & 8 else (9 if mono else 17))
    return packet[start:end], packet[end:]


def _describes_file(packet: bytes, format: Format) -> bool:
    """A Xing frame, passed on from the station's own file, would give ours that file's length."""
    if format.codec != "mp3" or packet[6:13] != bytes(7):
        return False
    return _parts(packet)[1].startswith((b"Xing", b"Info", b"VBRI"))


def _begins_run(data: bytes, at: int, format: Format) -> bool | None:
    """Audio data can look like one header, but not like several in step. None if too soon."""
    for _ in range(_FRAMES_TO_SYNC):
        if len(data) - at < _HEADER_BYTES:
            return None
        header = _header(data, at)
        if header is None or header.format != format:
            return False
        at += header.size
    return True


def _tag_size(data: bytes, at: int) -> int:
    if not (tag := _ID3.match(data, at)):
        return 0
    size = _HEADER_BYTES + sum(byte << 7 * n for n, byte in enumerate(reversed(tag[1])))
    return size if size <= MAX_TAG_BYTES else 0


def _header(data: bytes, at: int) -> _Header | None:
    if data[at] != 0xFF:
        return None
    if data[at + 1] & 0xF6 != 0xF0:
        return _mpeg_header(data[at : at + 4])
    bits = int.from_bytes(data[at : at + 7])
    format, size = _aac_format(bits >> 34 & 15, bits >> 30 & 7), bits >> 13 & 0x1FFF
    return _Header(format, size, 1024 * (1 + (bits & 3))) if format and size > 7 else None


@lru_cache(maxsize=128)
def _aac_format(rate: int, channels: int) -> Format | None:
    return Format(".aac", "aac", _AAC_RATES[rate], channels) if rate < len(_AAC_RATES) else None


@lru_cache(maxsize=256)
def _mpeg_header(head: bytes) -> _Header | None:
    version, layer = head[1] >> 3 & 3, 4 - (head[1] >> 1 & 3)
    bitrate, rate_index, padding = head[2] >> 4, head[2] >> 2 & 3, head[2] >> 1 & 1
    if head[1] < 0xE0 or version == 1 or layer in (1, 4) or bitrate in (0, 15) or rate_index == 3:
        return None
    rate = (44100, 48000, 32000)[rate_index] >> {3: 0, 2: 1, 0: 2}[version]
    table = _LOW_RATE_KBPS if version != 3 else _LAYER_3_KBPS if layer == 3 else _LAYER_2_KBPS
    samples = 576 if layer == 3 and version != 3 else 1152
    format = Format(f".mp{layer}", f"mp{layer}", rate, 1 if head[3] >> 6 == 3 else 2)
    return _Header(format, samples * 125 * table[bitrate] // rate + padding, samples)
