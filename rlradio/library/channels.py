"""How channels and the library bear on each other."""

from collections.abc import Iterable
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.library.genres import genres_in
from rlradio.library.index import Index
from rlradio.library.search import Genre, is_in
from rlradio.library.songs import Song
from rlradio.library.tags import name_text
from rlradio.model import MAX_NAME, Channel, Station


def roots(channels: Iterable[Channel]) -> list[Path]:
    """The folders and playlists that make up the library."""
    stations = (station for channel in channels for station in channel.stations)
    return list(dict.fromkeys(Path(s.mirrors[0]) for s in stations if s.is_folder))


def genre_channel(genre: Genre) -> tuple[str, tuple[Station, ...]]:
    """The name and the sources of a channel that plays one genre of the library."""
    return f"My {genre.name}"[:MAX_NAME], tuple(
        Station(name_text(root.name) or "Library", (str(root),), shuffle=True, genre=genre.key)
        for root in genre.roots
    )


def source_of(song: Song, index: Index, channels: Iterable[Channel]) -> tuple[Channel, Station]:
    """To which a play of the song is credited: its genre's channel, else its whole folder's."""
    pairs = [
        (channel, station)
        for channel in channels
        for station in channel.stations
        if station.is_folder and is_in(index, song, Path(station.mirrors[0]))
    ]
    if not pairs:
        raise RadioError("That music is in no channel any more.")
    genres = genres_in(song.genre)
    return min(pairs, key=lambda pair: (pair[1].genre not in genres, bool(pair[1].genre)))
