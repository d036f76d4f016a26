"""A local audio file as chunks of samples, decoded once and in bounded memory."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from rlradio.errors import RadioError

Floats = NDArray[np.float32]

CHUNK_SECONDS = 6
EXCERPT_RATE = 16_000
RATES = range(1_000, 768_001)
MAX_READ_ERRORS = 100
"""In a row. Past this the rest of the file is taken to be unreadable."""

# Only formats that hold their own audio. FFmpeg would follow an HLS, DASH or concat list to
# other files and hosts, whatever the file's name says.
_FORMATS = "mp3,aac,loas,ogg,flac,wav,w64,aiff,caf,au,mov,matroska,mpegts,asf,flv,ape,wv,tta,"
_FORMATS += "mpc,mpc8,ac3,eac3,dts,dsf"


@dataclass(frozen=True, slots=True)
class Chunk:
    """Up to CHUNK_SECONDS of sound."""

    samples: Floats
    """One row for mono, and two for everything else, mixed down as a stereo output would."""
    rate: int

    @property
    def seconds(self) -> float:
        return float(self.samples.shape[1] / self.rate)

    def excerpt(self) -> Floats:
        """In mono at EXCERPT_RATE."""
        mono = self.samples.mean(axis=0, keepdims=True)
        frame = av.AudioFrame.from_ndarray(mono, format="fltp", layout="mono")
        frame.sample_rate = self.rate
        return _converted(frame, "mono", EXCERPT_RATE)[0]  # type: ignore[no-any-return]


def read_chunks(path: Path, max_seconds: float | None = None) -> Generator[Chunk, None, None]:
    """Everything in the file that can be decoded. The rate may change between chunks."""
    left = float("inf") if max_seconds is None else max_seconds
    with _open(path) as container, closing(_frames(container)) as frames:
        for frame in _joined(frames):
            rate = frame.sample_rate
            if rate not in RATES:
                raise RadioError(f"{path.name} claims a sample rate of {rate} Hz: it is damaged.")
            samples = _converted(frame, "mono" if frame.layout.nb_channels == 1 else "stereo", rate)
            if not np.isfinite(samples.sum()):
                np.nan_to_num(samples, copy=False, posinf=0, neginf=0)
            if left * rate <= samples.shape[1]:
                yield Chunk(samples[:, : max(1, round(left * rate))], rate)
                return
            left -= samples.shape[1] / rate
            yield Chunk(samples, rate)


def _open(path: Path) -> InputContainer:
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise RadioError(f"There is no file at {path}.")
        return av.open(
            f"file:{path.absolute()}",
            container_options={"protocol_whitelist": "file", "format_whitelist": _FORMATS},
            metadata_errors="ignore",
        )
    except PermissionError as error:
        raise RadioError(f"{path} cannot be read: permission denied.") from error
    except (av.FFmpegError, OSError) as error:
        raise RadioError(f"{path.name} is not audio in a known format.") from error


def _frames(container: InputContainer) -> Generator[av.AudioFrame, None, None]:
    stream = next((s for s in container.streams.audio if s.codec_context is not None), None)
    if stream is None:
        return
    stream.codec_context.thread_count = 1
    errors = 0
    while errors < MAX_READ_ERRORS:
        try:
            for packet in container.demux(stream):
                errors = 0
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    continue  # A damaged frame, which a player passes over too.
        except av.FFmpegError:
            errors += 1
        else:
            return


def _joined(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Codec frames last some 25 ms. Joining them in C leaves Python one step for each chunk."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        try:
            queue.write(frame)
        except ValueError:  # The rate or the channels changed.
            if rest := queue.read():
                yield rest
            queue = av.AudioFifo()
            queue.write(frame)
        while whole := queue.read(CHUNK_SECONDS * frame.sample_rate):
            yield whole
    if rest := queue.read():
        yield rest


def _converted(frame: av.AudioFrame, layout: str, rate: int) -> Floats:
    frame.pts = None
    resampler = av.AudioResampler("fltp", layout, rate, options={"filter_size": "12"}, threads=1)
    parts = [part.to_ndarray() for part in resampler.resample(frame)]
    if len(parts) == 1:
        return np.asarray(parts[0], np.float32)
    return np.hstack([np.zeros((av.AudioLayout(layout).nb_channels, 0), np.float32), *parts])
