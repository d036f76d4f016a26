"""The list of liked songs, as the window and the commands show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from rlradio.artists import mark_key, song_key
from rlradio.liked import folder
from rlradio.liked.folder import KeptSong
from rlradio.model import Mark, MarkKind
from rlradio.paths import Paths


@dataclass(frozen=True, slots=True)
class LikedSong:
    """Of a song that never arrived whole, only the names are known."""

    key: str
    mark: Mark
    """The like itself, for taking it away or giving it back."""
    album: str = ""
    liked_at: float | None = None
    seconds: float | None = None
    file: Path | None = None
    art: Path | None = None
    size: int = 0
    """The bytes that it takes of the room for liked songs. 0 for a file of the listener's own."""
    is_part: bool = False
    """Its file holds a whole album."""

    @property
    def artist(self) -> str:
        return self.mark.artist

    @property
    def title(self) -> str:
        return self.mark.title


def liked_songs(paths: Paths, listener: str, marks: Iterable[Mark]) -> list[LikedSong]:
    """The newest first. It reads the disk."""
    kept = folder.load(folder.folder_of(paths.data, listener))
    by_name = {song_key(each.track["artist"], each.track["title"]): each for each in kept.values()}
    likes = {mark_key(mark)[1]: mark for mark in marks if mark.kind is MarkKind.LIKE}
    songs = [
        _described(its, mark)
        if (its := kept.get(key) or by_name.get(key))
        else LikedSong(key, mark)
        for key, mark in likes.items()
    ]
    return sorted(songs, key=lambda song: (-(song.liked_at or 0), song.key))


def unliked_songs(paths: Paths, listener: str, marks: Iterable[Mark]) -> list[LikedSong]:
    """Those whose audio is still kept, so that the like can be given back."""
    liked = {song.key for song in liked_songs(paths, listener, marks)}
    return [
        _described(
            each, Mark(MarkKind.LIKE, *map(each.track.__getitem__, ("artist", "title", "origin")))
        )
        for key, each in folder.load(folder.folder_of(paths.data, listener)).items()
        if key not in liked
    ]


def _described(kept: KeptSong, mark: Mark) -> LikedSong:
    track = kept.track
    return LikedSong(
        kept.key,
        mark,
        album=track["album"],
        liked_at=kept.liked_at,
        seconds=track["seconds"],
        file=Path(track["path"]),
        art=Path(track["art"]) if track["art"] else None,
        size=kept.size,
        is_part=bool(track["offset"] or track["ends_early"]),
    )
