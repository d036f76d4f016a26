"""The songs in an audio file, named by its tags, its cue sheet or else its path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rlradio.library.cue_sheets import CueSheet, CueTrack, parse_cue_sheet
from rlradio.library.genres import is_spoken_genre
from rlradio.library.tags import name_text, read_tags
from rlradio.model import fold

LONG_SECONDS = 20 * 60
"""A piece this long resumes where it was left."""

_DISC_FOLDER = re.compile(r"(?i)(?:cd|dis[ck])[ _.-]*([0-9]{1,2})\b.*")
_UNKNOWN = re.compile(
    r"(?i)\W*(?:unknown|(?:unknown|no) (?:artist|album|title|genre))\W*(?:\(.*\))?"
)
_NAMELESS = re.compile(
    r"(?:\d+ )*(?:(?:audio ?)?track|piste|pista|titel|traccia|faixa|spur|untitled|трек|дорожка)?"
    r"[ \d]*"
)
_LEADING_NUMBER = re.compile(r"^(?:0[0-9]{1,2}[.)]?|[0-9]{1,3}[.)])\s+(?=\S)")
_TRACK_NUMBER = re.compile(r"(?:[0-9]-)?[0-9]{1,2}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Song:
    """A file, or the stretch of one that a cue sheet names."""

    path: Path
    start: float = 0.0
    end: float | None = None
    """None where it runs to the end of the file."""
    seconds: float
    artist: str = ""
    title: str
    album: str = ""
    album_artist: str = ""
    genre: str = ""
    year: int = 0
    disc: int = 0
    track: int = 0
    spoken: bool = False
    """Part of an audiobook or a podcast."""
    id: int = 0
    """Given by the index, as is `album_id`."""
    album_id: int = 0

    @property
    def origin(self) -> str:
        """Tells it from its namesakes, where artist and title cannot: as for `Track 01.mp3`."""
        if self.artist and not _NAMELESS.fullmatch(fold(self.title)):
            return ""
        depth = 3 if _DISC_FOLDER.fullmatch(self.path.parent.name) else 2
        parts = self.path.parent.parts[-depth:]
        return name_text("/".join((*parts, self.path.stem)))

    @property
    def resumes(self) -> bool:
        return self.spoken or self.seconds >= LONG_SECONDS


def album_folder(file: Path) -> Path:
    """The file's folder or, where that is one disc of several, the folder above."""
    return file.parent.parent if _DISC_FOLDER.fullmatch(file.parent.name) else file.parent


def read_songs(path: Path, sheets: Sequence[tuple[Path, CueSheet]] = ()) -> list[Song]:
    """`sheets` are the cue sheets in its folder. Raises RadioError if it holds no audio."""
    tags = read_tags(path)
    artist, title = known(tags.artist) or known(tags.album_artist), tags.title
    if not (artist and title):
        named_artist, title = names_in(title or name_text(path.stem))
        artist = artist or named_artist
    disc_folder = _DISC_FOLDER.fullmatch(path.parent.name)
    whole = Song(
        path=path,
        seconds=tags.seconds,
        artist=artist,
        title=title,
        album=known(tags.album),
        album_artist=known(tags.album_artist),
        genre=known(tags.genre),
        year=tags.year,
        disc=tags.disc or (int(disc_folder[1]) if disc_folder else 0),
        track=tags.track,
        spoken=tags.spoken or path.suffix.lower() == ".m4b",
    )
    sheet, tracks = _cue_tracks(path, sheets, tags.cue_sheet)
    tracks = list({t.start: t for t in tracks if (t.start or 0) < tags.seconds}.values())
    divided = len(tracks) > 1 or (tracks and not tags.title)
    songs = _divided(whole, sheet, tracks) if divided else [whole]
    return [replace(song, spoken=True) if _is_spoken(song) else song for song in songs]


def known(name: str) -> str:
    """Rippers write "Unknown Artist" and the like where they have no name."""
    return "" if _UNKNOWN.fullmatch(name) else name


def names_in(stem: str) -> tuple[str, str]:
    """Artist and title in `A - T`, `01 - T`, `01. A - T` or `A - Album - 01 - T`."""
    parts = re.split(r" [-–—] ", stem.replace("_", " ") if "_-_" in stem else stem)
    if len(parts) == 1:
        return "", stem
    numbers = [at for at, part in enumerate(parts[:-1]) if _TRACK_NUMBER.fullmatch(part)]
    if numbers and numbers[0] > 0:
        parts = [parts[0], *parts[numbers[0] + 1 :]]
    elif numbers:
        parts = parts[1:] if len(parts) > 2 else ["", parts[1]]
    artist = _LEADING_NUMBER.sub("", parts[0])
    if not parts[-1].strip() or (
        artist and _NAMELESS.fullmatch(fold(artist)) and not artist.isdecimal()
    ):
        return "", stem
    return artist, " - ".join(parts[1:])


def _cue_tracks(
    path: Path, sheets: Sequence[tuple[Path, CueSheet]], embedded: str
) -> tuple[CueSheet, list[CueTrack]]:
    """Sheets often name the WAV that was ripped, or a name that the file has since lost."""
    stem = fold(name_text(path.stem)) if sheets else ""
    for _, sheet in sheets:
        named = {name for name in {t.file for t in sheet.tracks} if fold(Path(name).stem) == stem}
        if named:
            return sheet, [track for track in sheet.tracks if track.file in named]
    for file, sheet in sheets:
        if file.stem in (path.stem, path.name) and len({t.file for t in sheet.tracks}) == 1:
            return sheet, sheet.tracks
    sheet = parse_cue_sheet(embedded)
    return sheet, sheet.tracks if len({track.file for track in sheet.tracks}) == 1 else []


def _divided(whole: Song, sheet: CueSheet, tracks: list[CueTrack]) -> list[Song]:
    tracks.sort(key=lambda track: track.start or 0)
    album_artist = known(sheet.fields.get("PERFORMER", "")) or whole.album_artist or whole.artist
    year, disc = (re.match("[0-9]{1,4}", sheet.fields.get(n, "")) for n in ("DATE", "DISCNUMBER"))
    return [
        replace(
            whole,
            start=track.start or 0.0,
            end=end,
            seconds=(end or whole.seconds) - (track.start or 0.0),
            artist=known(track.fields.get("PERFORMER", "")) or album_artist,
            title=track.fields.get("TITLE") or f"Track {track.number:02}",
            album=known(sheet.fields.get("TITLE", "")) or whole.album or whole.title,
            album_artist=album_artist,
            genre=track.fields.get("GENRE") or sheet.fields.get("GENRE") or whole.genre,
            year=int(year[0]) if year else whole.year,
            disc=int(disc[0]) if disc else whole.disc,
            track=track.number,
        )
        for track, end in zip(tracks, [*(later.start for later in tracks[1:]), None], strict=True)
    ]


def _is_spoken(song: Song) -> bool:
    folders = song.path.parent.parts[-3:]
    return is_spoken_genre(song.genre) or any(map(is_spoken_genre, folders))
