"""Liked songs out of RLradio: as tagged files, or as a list."""

import csv
import filecmp
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.liked.songs import LikedSong
from rlradio.tables import guard
from rlradio.words import counted

MAX_NAME_BYTES = 200
COLUMNS = ("artist", "title", "album", "liked_at", "seconds", "file")


def save_copies(songs: Sequence[LikedSong], folder: Path) -> str:
    """Copy the songs that have audio, never over a file that is there, and say what was done."""
    folder.mkdir(parents=True, exist_ok=True)
    done = Counter[str]()
    for song in songs:
        if song.file is None or song.is_part or not song.file.is_file():
            done["had no audio of their own to copy"] += 1
            continue
        with TemporaryDirectory(dir=folder, prefix=".rlradio-") as scratch:
            try:
                tagged = _tagged(song, song.file, Path(scratch))
            except RadioError:
                done["could not be read"] += 1
            else:
                done["" if _put(tagged, folder, _file_name(song)) else "were there already"] += 1
    rest = "".join(f" {number:,} {why}." for why, number in done.items() if why)
    return f"Saved {counted(done[''], 'song')} to {folder}.{rest}"


def as_row(song: LikedSong) -> dict[str, object]:
    when = song.liked_at and datetime.fromtimestamp(round(song.liked_at), UTC).isoformat()
    seconds, file = song.seconds and round(song.seconds), song.file and str(song.file)
    return dict(
        zip(COLUMNS, (song.artist, song.title, song.album, when, seconds, file), strict=True)
    )


def export_list(songs: Sequence[LikedSong], file: Path) -> None:
    """As CSV that a spreadsheet opens, and that playlist importers take."""
    if file.suffix.lower() != ".csv":
        raise RadioError(f"The list is written as CSV, so {file.name} should end in .csv.")
    with (
        replacing(file) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as text,
    ):
        rows = (list(as_row(song).values())[:-1] for song in songs)
        cells = ([guard(c) if isinstance(c, str) else c for c in row] for row in rows)
        csv.writer(text).writerows([COLUMNS[:-1], *cells])


def _tagged(song: LikedSong, source: Path, scratch: Path) -> Path:
    from mediafile import MediaFile

    from rlradio.audio.remux import remux

    if not song.size:  # The listener's own file already has its tags.
        return Path(shutil.copyfile(source, scratch / f"song{source.suffix}"))
    copy = remux(source, scratch / "song", {"artist": song.artist, "title": song.title})
    if song.album or song.art:
        with suppress(Exception):  # It has its artist and title even if these cannot be added.
            tags = MediaFile(copy)
            tags.update({"album": song.album, "art": song.art and song.art.read_bytes()})
            tags.save()
    return copy


def _file_name(song: LikedSong) -> str:
    """Safe on any system, since the folder may be a USB stick."""
    from pathvalidate import sanitize_filename

    name = " - ".join(filter(None, (song.artist, song.title)))
    safe = sanitize_filename(name, "_", "universal", MAX_NAME_BYTES, fs_encoding="utf-8")
    return safe.strip(" .-") or "Song"


def _put(file: Path, folder: Path, name: str) -> bool:
    """False if the same song is there already."""
    for number in count(1):
        target = folder / f"{name}{f' ({number})' if number > 1 else ''}{file.suffix}"
        try:
            target.touch(exist_ok=False)
        except FileExistsError:
            if target.is_file() and filecmp.cmp(file, target, shallow=False):
                break
        else:
            file.replace(target)
            return True
    return False
