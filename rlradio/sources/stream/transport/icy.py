"""Parting Shoutcast's and Icecast's titles from the audio that they interrupt."""

from collections.abc import Iterable, Iterator

from rlradio.sources.stream.events import Metadata
from rlradio.sources.stream.titles.metadata import from_icy


def split_icy(
    chunks: Iterable[bytes], interval: int, encoding: str | None = None
) -> Iterator[bytes | Metadata]:
    """After every `interval` bytes of audio come a length byte and 16 times that of metadata.

    The first block always gives metadata, so that nobody waits for a title that is not coming.
    """
    audio_left = interval
    block = last = b""
    for chunk in chunks:
        at = 0
        while at < len(chunk):
            if audio_left:
                audio = chunk[at : at + audio_left]
                audio_left -= len(audio)
                at += len(audio)
                yield audio
                continue
            size = 1 + 16 * (block[0] if block else chunk[at])
            part = chunk[at : at + size - len(block)]
            block += part
            at += len(part)
            if len(block) < size:
                break
            if block != last and (metadata := from_icy(block[1:], encoding)):
                yield metadata
            elif not last:
                yield Metadata()
            last, block, audio_left = block, b"", interval
