"""Opens audio and decodes it frame by frame, for measuring and for playing."""

from collections.abc import Iterator
from io import RawIOBase
from pathlib import Path

import av
from av.container import InputContainer

from rlradio.audio.container import open_container
from rlradio.errors import RadioError

MAX_READ_ERRORS = 100
"""In a row. Past this the rest of the file is taken to be unreadable."""
WARM_UP_SECONDS = 0.5
"""A decoder needs the frames just before the first one wanted."""

# Only formats that hold their own audio. FFmpeg would follow an HLS, DASH or concat list to
# other files and hosts, whatever the file's name says.
_FORMATS = "mp3,aac,loas,ogg,flac,wav,w64,aiff,caf,au,mov,matroska,mpegts,asf,flv,ape,wv,tta,"
_FORMATS += "mpc,mpc8,ac3,eac3,dts,dsf,iff,tak,amr,rm,oma,mlp,truehd,voc"
_OPTIONS = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
# FFmpeg would read five seconds ahead to learn what one frame tells.
_OPTIONS |= {"analyzeduration": "100000"}
# It would spend 20 ms searching a 16-bit WAV file for DTS, which the first packets give away.
_OPTIONS |= {"max_probe_packets": "4"}


def open_audio(path: Path, growing: RawIOBase | None = None) -> InputContainer:
    """Read `path`, through `growing` if it is still arriving."""
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise RadioError(f"There is no file at {path}.")
        return open_container(growing or f"file:{path.absolute()}", container_options=_OPTIONS)
    except PermissionError as error:
        raise RadioError(f"{path} cannot be read: permission denied.") from error
    except (av.FFmpegError, OSError) as error:
        raise RadioError(f"{path.name} is not audio in a known format.") from error


def decode_from(
    container: InputContainer, start: float, *, seekable: bool
) -> Iterator[tuple[float, av.AudioFrame]]:
    """Frames from just before `start` on, each with its time as a count of samples gives it."""
    early, clock = start - WARM_UP_SECONDS, 0.0
    packets = _packets(container)
    if seekable and early > 5 and container.streams.audio:
        stream = container.streams.audio[0]
        origin, unit = stream.start_time or 0, stream.time_base or 1
        container.seek(origin + int(early / unit), stream=stream)
        if (first := next(packets, None)) is None or first.pts is None:
            return
        clock = float((first.pts + (first.duration or 0) - origin) * unit)
    for packet in packets:
        if early > 5 and clock < early and packet.duration and packet.time_base:
            clock += float(packet.duration * packet.time_base)
            continue
        for frame in _decoded(packet):
            yield clock, frame
            clock += frame.samples / frame.sample_rate


def _packets(container: InputContainer) -> Iterator["av.Packet[av.AudioStream]"]:
    stream = next((s for s in container.streams.audio if s.codec_context is not None), None)
    if stream is None:
        return
    stream.codec_context.thread_count = 1
    if stream.codec_context.name == "flac":  # Unchecked, a damaged frame decodes as loud noise.
        stream.codec_context.options = {"err_detect": "crccheck+explode"}
    errors = 0
    while errors < MAX_READ_ERRORS:
        try:
            for packet in container.demux(stream):
                errors = 0
                yield packet
        except av.FFmpegError:
            errors += 1
        else:
            return


def _decoded(packet: "av.Packet[av.AudioStream]") -> list[av.AudioFrame]:
    try:
        return packet.decode()
    except av.FFmpegError:
        return []  # A damaged frame, which a player passes over too.
