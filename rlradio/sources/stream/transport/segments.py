"""The audio and titles in an HLS segment: packed MP3 or AAC, a transport stream, or MP4."""

import io
from collections.abc import Iterator

from rlradio.audio.container import open_container
from rlradio.errors import RadioError
from rlradio.sources.stream.events import Event
from rlradio.sources.stream.formats.mpeg import MpegSplitter, adts_header
from rlradio.sources.stream.titles.metadata import from_id3

_TS_PACKET = 188
_AUDIO_STREAMS = range(0xC0, 0xE0)
_PRIVATE_STREAM = 0xBD
_MP4_BOXES = (b"ftyp", b"styp", b"moof", b"sidx", b"emsg", b"prft", b"free")


class SegmentReader:
    """Keeps its place from one segment to the next, since a frame may lie across two."""

    def __init__(self) -> None:
        self._splitter = MpegSplitter(read_tags=True)
        self._audio_pid: int | None = None

    def read(self, segment: bytes, initialisation: bytes = b"") -> Iterator[Event]:
        if segment[4:8] in _MP4_BOXES:
            return self._mp4(segment, initialisation)
        if set(segment[: 3 * _TS_PACKET : _TS_PACKET]) == {0x47}:
            return self._transport_stream(segment)
        return self._splitter.feed(segment)

    def _transport_stream(self, segment: bytes) -> Iterator[Event]:
        """Streams are told by their own headers. PyAV would probe, and decode, every segment."""
        parts: list[tuple[bool, bytearray]] = []
        tag_pid, tag, chosen = None, bytearray(), False
        for at in range(0, len(segment) - _TS_PACKET + 1, _TS_PACKET):
            packet = segment[at : at + _TS_PACKET]
            pid = int.from_bytes(packet[1:3]) & 0x1FFF
            payload = packet[5 + packet[4] if packet[3] & 0x20 else 4 :]
            if packet[1] & 0x40 and payload.startswith(b"\0\0\1") and len(payload) > 8:
                stream, payload = payload[3], payload[9 + payload[8] :]
                if stream in _AUDIO_STREAMS and not chosen:
                    self._audio_pid, chosen = pid, True
                elif stream == _PRIVATE_STREAM and b"ID3" in payload[:8]:
                    tag_pid, tag = pid, bytearray()
                    payload = payload[payload.index(b"ID3") :]
                    parts.append((True, tag))
            if pid == tag_pid:
                tag += payload
            elif pid == self._audio_pid:
                if not parts or parts[-1][0]:
                    parts.append((False, bytearray()))
                parts[-1][1].extend(payload)
        for is_tag, data in parts:
            if not is_tag:
                yield from self._splitter.feed(bytes(data))
            elif metadata := from_id3(bytes(data)):
                yield metadata

    def _mp4(self, segment: bytes, initialisation: bytes) -> Iterator[Event]:
        import av

        at = 0
        while (size := int.from_bytes(segment[at : at + 4])) >= 8:
            box = segment[at : at + size] if segment[at + 4 : at + 8] == b"emsg" else b""
            start = max(box.find(b"ID3\x03\0"), box.find(b"ID3\x04\0"))
            if start >= 0 and (metadata := from_id3(box[start:])):
                yield metadata
            at += size
        try:
            with open_container(io.BytesIO(initialisation + segment), format="mp4") as container:
                if not container.streams.audio:
                    raise RadioError("The station's HLS stream holds no audio.")
                stream = container.streams.audio[0]
                codec = stream.codec_context.name if stream.codec_context else "unknown"
                if codec != "aac" and not codec.startswith("mp3"):
                    raise RadioError(f"The station's HLS stream is {codec}, not AAC or MP3.")
                config = stream.codec_context.extradata or b""
                packets = [bytes(packet) for packet in container.demux(stream) if packet.size]
        except (av.FFmpegError, UnicodeError):
            raise RadioError("The station sent an HLS segment that cannot be read.") from None
        if codec == "aac":
            packets = [adts_header(config, len(packet)) + packet for packet in packets]
        yield from self._splitter.feed(b"".join(packets))
