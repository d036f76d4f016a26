"""Music folders: their audio files in the order of their names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rlradio.errors import RadioError

AUDIO_SUFFIXES = frozenset(
    {".aac", ".ac3", ".aif", ".aifc", ".aiff", ".alac", ".amr", ".ape", ".au", ".caf", ".dff"}
    | {".dsf", ".dts", ".eac3", ".ec3", ".flac", ".m4a", ".m4b", ".m4r", ".mka", ".mlp", ".mp1"}
    | {".mp2", ".mp3", ".mp4", ".mpa", ".mpc", ".oga", ".ogg", ".oma", ".opus", ".ra", ".rf64"}
    | {".snd", ".spx", ".tak", ".thd", ".tta", ".voc", ".w64", ".wav", ".weba", ".webm", ".wma"}
    | {".wv"}
)
MAX_DEPTH = 64
_SYSTEM_FOLDERS = ("$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle")
_DIGITS = re.compile(r"([0-9]+)")


def is_audio_name(name: str) -> bool:
    return name[name.rfind(".") :].lower() in AUDIO_SUFFIXES


def check_folder(folder: Path) -> None:
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        raise RadioError(f"The folder {folder} is missing. Is its drive connected?") from None
    except OSError as error:
        raise RadioError(f"The folder {folder} cannot be read: {error.strerror}.") from error


class Listing:
    """The visible entries of one folder, in no order. One that cannot be read has none."""

    def __init__(self, folder: Path, above: "Listing | None" = None) -> None:
        self.folder = folder
        self.audio: list[os.DirEntry[str]] = []
        self.cue_sheets: list[os.DirEntry[str]] = []
        self.folders: list[os.DirEntry[str]] = []
        self._trail: tuple[str, ...] = above._trail if above else ()
        with suppress(OSError), os.scandir(folder) as entries:
            self._trail += (os.path.realpath(folder),)
            for entry in entries:
                with suppress(OSError):
                    self._add(entry)

    def _add(self, entry: os.DirEntry[str]) -> None:
        if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
            return
        if entry.is_dir():
            loops = entry.is_symlink() and _leads_back(Path(os.path.realpath(entry)), self._trail)
            if not loops and len(self._trail) < MAX_DEPTH:
                self.folders.append(entry)
        elif is_audio_name(entry.name) and entry.is_file():
            self.audio.append(entry)
        elif entry.name.lower().endswith(".cue") and entry.is_file():
            self.cue_sheets.append(entry)

    def below(self, entry: os.DirEntry[str]) -> "Listing":
        return Listing(Path(entry), self)


def walk(folder: Path, after: Path | None = None) -> Iterator[Path]:
    """The audio files under a folder, depth first, in natural order, beginning behind `after`.

    A folder is listed only when its turn comes. `after` need not exist any more.
    """
    check_folder(folder)
    inside = after is not None and after.is_relative_to(folder)
    return _walk(Listing(folder), after.relative_to(folder).parts if after and inside else ())


def _walk(listing: Listing, after: tuple[str, ...]) -> Iterator[Path]:
    place = natural_order(after[0]) if after else None
    entries = {natural_order(entry.name): entry for entry in listing.audio + listing.folders}
    for key in sorted(key for key in entries if place is None or key >= place):
        if (entry := entries[key]).is_dir():
            yield from _walk(listing.below(entry), after[1:] if key == place else ())
        elif key != place:
            yield Path(entry)


def _leads_back(target: Path, trail: tuple[str, ...]) -> bool:
    """Whether a link would loop, or repeat files that the walk reaches anyway.

    This is judged from the path alone, so a resumed walk agrees with a whole one.
    """
    return any(target.is_relative_to(step) or Path(step).is_relative_to(target) for step in trail)


def natural_order(name: str) -> tuple[str, str]:
    """Sorts 2 before 10, `Suite.mp3` before `Suite 2.mp3`, and ignores case but for ties."""
    stem, dot, suffix = name.casefold().rpartition(".")
    words = stem if f"{dot}{suffix}" in AUDIO_SUFFIXES else name.casefold()
    return _DIGITS.sub(lambda number: number[0].zfill(20), words), name
