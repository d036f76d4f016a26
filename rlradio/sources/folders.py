"""Music folders: their audio files in playing order, and the tags of each."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.text import decode_text

AUDIO_SUFFIXES = frozenset(
    {".aac", ".ac3", ".aif", ".aifc", ".aiff", ".ape", ".flac", ".m4a", ".m4b", ".mp2", ".mp3"}
    | {".mpc", ".oga", ".ogg", ".opus", ".spx", ".tta", ".wav", ".wma", ".wv"}
)
MAX_DEPTH = 64

# Each field as ID3, Vorbis comments and APEv2, MP4 and ASF name it; the album's artist comes last.
_ARTIST = ("TPE1", "artist", "©ART", "Author", "TPE2", "albumartist", "aART", "WM/AlbumArtist")
_TITLE = ("TIT2", "title", "©nam", "Title")
_DIGITS = re.compile(r"([0-9]+)")


@dataclass(frozen=True, slots=True)
class Tags:
    artist: str
    title: str
    seconds: float


def walk(folder: Path, after: Path | None = None) -> Iterator[Path]:
    """The audio files under a folder, depth first, in natural order, beginning behind `after`.

    A folder is listed only when its turn comes. `after` need not exist any more.
    """
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        raise RadioError(f"The folder {folder} is missing. Is its drive connected?") from None
    except OSError as error:
        raise RadioError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    inside = after is not None and after.is_relative_to(folder)
    return _walk(folder, after.relative_to(folder).parts if after and inside else (), ())


def _walk(folder: Path, after: tuple[str, ...], above: tuple[Path, ...]) -> Iterator[Path]:
    try:
        trail = (*above, folder.resolve())
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(".")]
    except OSError:
        return
    entries.sort(key=lambda entry: _natural(entry.name))
    place = _natural(after[0]) if after else None
    for entry in entries:
        if place is not None and _natural(entry.name) < place:
            continue
        resuming = bool(after) and entry.name == after[0]
        path = folder / entry.name
        try:
            is_folder, is_file = entry.is_dir(), entry.is_file()
            if is_folder and entry.is_symlink() and _leads_back(path.resolve(), trail):
                continue
        except OSError:
            continue
        if is_folder and len(trail) < MAX_DEPTH:
            yield from _walk(path, after[1:] if resuming else (), trail)
        elif is_file and not resuming and path.suffix.lower() in AUDIO_SUFFIXES:
            yield path


def _leads_back(target: Path, trail: tuple[Path, ...]) -> bool:
    """Whether a link would loop, or repeat files that the walk reaches anyway.

    This is judged from the path alone, so a resumed walk agrees with a whole one.
    """
    return any(target.is_relative_to(step) or step.is_relative_to(target) for step in trail)


def _natural(name: str) -> tuple[str, str]:
    """Sorts 2 before 10, `Suite.mp3` before `Suite 2.mp3`, and ignores case but for ties."""
    stem, dot, suffix = name.casefold().rpartition(".")
    words = stem if f"{dot}{suffix}" in AUDIO_SUFFIXES else name.casefold()
    return _DIGITS.sub(lambda number: number[0].zfill(20), words), name


def read_tags(path: Path) -> Tags:
    """A file's artist, title and length. Without a title tag, the title is the file's name."""
    import mutagen

    try:
        audio = mutagen.File(path)
    except Exception as error:  # Damaged files make mutagen raise more than its own errors.
        raise RadioError(f"{_printable(path.name)} cannot be read as audio: {error}") from error
    if audio is None or not getattr(audio.info, "length", 0) > 0:
        raise RadioError(f"{_printable(path.name)} holds no audio.")
    tags = audio.tags or (_riff_info(path) if "audio/wav" in audio.mime else {})
    title = _field(tags, _TITLE) or _printable(path.stem)
    return Tags(_field(tags, _ARTIST), title, float(audio.info.length))


def _riff_info(path: Path) -> dict[str, str]:
    """Most WAV files keep their tags in an INFO chunk, which mutagen does not read."""
    import av

    from rlradio.audio.container import open_container

    try:
        with path.open("rb") as file, open_container(file, format="wav") as wav:
            return {name: _printable(text) for name, text in wav.metadata.items()}
    except (av.FFmpegError, OSError):
        return {}


def _field(tags: Any, names: tuple[str, ...]) -> str:
    for name in names:
        try:
            value = tags[name]
        except (KeyError, ValueError):  # Vorbis comments refuse MP4's names outright.
            continue
        parts = value if isinstance(value, list) else str(value).split("\0")
        distinct = dict.fromkeys(" ".join(str(part).split()) for part in parts)
        if text := ", ".join(filter(None, distinct)):
            return text
    return ""


def _printable(name: str) -> str:
    """A file name as text that a label or a database accepts, whatever its bytes."""
    return decode_text(name.encode(errors="surrogateescape"))
