"""Puts a piece of a broadcast into a proper file, without encoding it again."""

from collections.abc import Mapping
from pathlib import Path

import av

from rlradio.audio.container import open_container
from rlradio.errors import RadioError


def remux(source: Path, stem: Path, tags: Mapping[str, str]) -> Path:
    """The new file, which holds the tags and its true length. It is `stem` with a suffix."""
    # Bare AAC frames have no place for either.
    target = stem.with_name(stem.name + (".m4a" if source.suffix == ".aac" else source.suffix))
    try:
        with (
            open_container(source) as old,
            av.open(target, "w", container_options={"fflags": "+bitexact"}) as new,
        ):
            stream = new.add_stream_from_template(old.streams.audio[0])
            new.metadata.update(tags)
            stream.metadata.update(tags)
            start = None
            for packet in old.demux(audio=0):
                if packet.pts is not None:
                    start = max(packet.pts, 0) if start is None else start
                    packet.pts = packet.dts = packet.pts - start
                    packet.stream = stream
                    new.mux(packet)
    except OSError:  # A full disk is no fault of the song's.
        raise
    except (av.FFmpegError, IndexError) as error:
        raise RadioError(f"{source.name} is damaged.") from error
    return target
