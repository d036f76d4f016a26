"""A folder or playlist in order: by name, and within an album by disc and track."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from rlradio.library.scan import FolderReader
from rlradio.library.songs import Song
from rlradio.model import fold
from rlradio.sources.folders import Listing, natural_order, walk

MAX_SORTED_FILES = 200
"""A larger folder plays by name, since all its tags would have to be read before its first song."""
_LEAST_OF_AN_ALBUM = 3
_RIPPED = re.compile(r"(?i)[0-9\W]*(audio ?)?track\W*[0-9]+")

Walk = Callable[[Path, Path | None], Iterator[Path]]


class Step(NamedTuple):
    place: Path
    """A folder's places are its files in the order of their names, whichever songs play there."""
    songs: list[Song]
    """Of one file. None if it cannot be played."""
    album: tuple[Song, ...]
    """These songs, and those around them that share their album."""


def by_disc_and_track(songs: list[Song]) -> list[Song]:
    """The songs of one album. They go by name unless their numbers settle the order."""
    named = sorted(songs, key=lambda song: ([*map(natural_order, song.path.parts)], song.start))
    numbers = {(song.disc or 1, song.track): song for song in named if song.track}
    return [numbers[key] for key in sorted(numbers)] if len(numbers) == len(named) else named


def in_order(
    root: Path, after: Path | None = None, *, again: bool = False, walk: Walk = walk
) -> Iterator[Step]:
    """Each file of a folder or playlist in turn, from behind the place `after` or `again` at it."""
    if os.path.isfile(root):  # noqa: PTH113 (never raises)
        return _playlist_steps(root, after, again)
    return _folder_steps(chain([after] if after and again else [], walk(root, after)))


def _playlist_steps(playlist: Path, after: Path | None, again: bool) -> Iterator[Step]:
    from rlradio.sources.playlists import playlist_files

    files = playlist_files(playlist)
    passed = files.index(after) + (not again) if after in files else 0
    for folder, run in groupby(files, lambda file: file.parent):
        neighbours = list(run)
        first, passed = passed, max(passed - len(neighbours), 0)
        if first >= len(neighbours):
            continue
        reader = FolderReader(Listing(folder))
        read = neighbours if len(neighbours) <= MAX_SORTED_FILES else []
        songs = {file: reader.songs(file) for file in read}
        for file in neighbours[first:]:
            yield _step(file, songs[file] if read else reader.songs(file), songs)


def _folder_steps(places: Iterator[Path]) -> Iterator[Step]:
    open_folders: dict[Path, tuple[FolderReader, dict[Path, list[Song]]]] = {}
    for place in places:
        if place.parent not in open_folders:
            open_folders = {f: kept for f, kept in open_folders.items() if f in place.parents}
            listing = Listing(place.parent)
            reader = FolderReader(listing)
            open_folders[place.parent] = reader, _arranged(listing, reader)
        reader, arranged = open_folders[place.parent]
        yield _step(place, arranged[place] if place in arranged else reader.songs(place), arranged)


def _step(place: Path, songs: list[Song], beside: dict[Path, list[Song]]) -> Step:
    name = _album_name(songs[0]) if songs else None
    album = [s for file in beside.values() for s in file if name and _album_name(s) == name]
    return Step(place, songs, tuple(album or songs))


def _album_name(song: Song) -> str | None:
    """Songs with a number but no album's name are an album too, as `Track 01.mp3` is."""
    is_rip = song.track or _RIPPED.fullmatch(song.path.stem)
    return song.album or ("untitled" if is_rip else None)


def _arranged(listing: Listing, reader: FolderReader) -> dict[Path, list[Song]]:
    """Each album plays whole where its first file stands. A stray song of one stays put."""
    if len(listing.audio) > MAX_SORTED_FILES:
        return {}
    files = sorted(map(Path, listing.audio), key=lambda file: natural_order(file.name))
    songs = {file: reader.songs(file) for file in files}
    albums: dict[str, list[Song]] = defaultdict(list)
    for first, *_ in filter(None, songs.values()):
        albums[fold(first.album)].append(first)
    order: dict[Path, None] = {}
    for file in files:
        if file not in order and songs[file] and songs[file][0].track:
            album = albums[fold(songs[file][0].album)]
            if len(album) >= _LEAST_OF_AN_ALBUM or len(albums) == 1:
                order |= dict.fromkeys(song.path for song in by_disc_and_track(album))
        order.setdefault(file)
    return {place: songs[file] for place, file in zip(files, order, strict=True)}
