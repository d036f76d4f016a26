"""A folder or playlist in order: by name, and within an album by disc and track."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rlradio.library.scan import FolderReader, with_readers
from rlradio.library.songs import Song
from rlradio.model import fold
from rlradio.sources.folders import Listing, natural_order, walk

MAX_SORTED_FILES = 200
"""A larger folder plays by name, since all its tags would have to be read before its first song."""
_LEAST_OF_AN_ALBUM = 3


def by_disc_and_track(songs: list[Song]) -> list[Song]:
    """The songs of one album. They go by name unless their numbers settle the order."""
    named = sorted(songs, key=lambda song: ([*map(natural_order, song.path.parts)], song.start))
    numbers = {(song.disc or 1, song.track): song for song in named if song.track}
    return [numbers[key] for key in sorted(numbers)] if len(numbers) == len(named) else named


def in_order(root: Path, after: Path | None = None) -> Iterator[tuple[Path, list[Song]]]:
    """The songs of each file in turn, with the place to give as `after` to go on behind them.

    Places are the folder's files in the order of their names, whichever songs play there.
    """
    if os.path.isfile(root):  # noqa: PTH113 (never raises)
        from rlradio.sources.playlists import playlist_files

        files = playlist_files(root)
        for file, reader in with_readers(files[files.index(after) + 1 if after in files else 0 :]):
            yield Path(file), reader.songs(Path(file)) if reader.stamp(file) else []
        return
    open_folders: dict[Path, tuple[FolderReader, dict[Path, list[Song]]]] = {}
    for place in walk(root, after):
        if place.parent not in open_folders:
            open_folders = {f: kept for f, kept in open_folders.items() if f in place.parents}
            listing = Listing(place.parent)
            reader = FolderReader(listing)
            open_folders[place.parent] = reader, _arranged(listing, reader)
        reader, arranged = open_folders[place.parent]
        yield place, arranged[place] if place in arranged else reader.songs(place)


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
