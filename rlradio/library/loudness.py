"""How loud an album is, estimated soon enough that its first song need not wait."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rlradio.errors import RadioError
from rlradio.library.songs import Song

EXCERPTS = 32
EXCERPT_SECONDS = 1.5
PEAK_MARGIN_DB = 6.0
"""Allowed for the peaks that fall between the excerpts."""


class Level(NamedTuple):
    loudness: float
    """LUFS."""
    peak: float
    """dBFS."""


@lru_cache(maxsize=16)
def album_level(songs: tuple[Song, ...]) -> Level | None:
    """From excerpts spread evenly over the whole album. None if they are all silent."""
    from rlradio.audio.decode import read_chunks
    from rlradio.audio.levels import Levels

    levels, total = Levels(), sum(song.seconds for song in songs)
    whole = total <= EXCERPTS * EXCERPT_SECONDS
    spacing = total / EXCERPTS
    at = spacing / 2
    for song in songs:
        stretches = [(song.start, song.seconds)] if whole else []
        while not whole and at < song.seconds:
            stretches.append((song.start + at, EXCERPT_SECONDS))
            at += spacing
        at -= song.seconds
        for start, seconds in stretches:
            with suppress(RadioError):
                for chunk in read_chunks(song.path, seconds, start):
                    levels.add(chunk)
    if not levels.seconds or levels.loudness is None:
        return None
    return Level(levels.loudness, levels.peak if whole else min(levels.peak + PEAK_MARGIN_DB, 0))
