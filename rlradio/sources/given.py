"""A source as a person types or drops it. Nobody is contacted."""

import os
import re
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from rlradio.errors import RadioError
from rlradio.model import MAX_NAME, Station
from rlradio.sources.folders import is_audio_name
from rlradio.sources.genres import known_genre
from rlradio.sources.lists.entries import MAX_ADDRESS, SCHEME, Entry, StationList, check_entries
from rlradio.sources.lists.reading import read_entries
from rlradio.sources.playlists import files_of
from rlradio.words import one_line

_ADDRESS = re.compile(
    rf"{SCHEME}|www\.\S+$|(\S*@)?(localhost|[\w.-]+\.[a-z]{{2,}}|\d+(\.\d+){{3}})(:\d|/)\S*$",
    re.IGNORECASE,
)
_PATH = re.compile(r"file:|(~|\.\.?|[a-z]:)?[/\\]|~$", re.IGNORECASE)


class Kind(Enum):
    ADDRESS = auto()
    PATH = auto()
    GENRE = auto()
    WORDS = auto()
    """A station's name, a town or a rare genre: only the directory can tell."""


def kind_of(text: str) -> Kind:
    """What someone who typed this means. It may look at a drive."""
    text = text.strip()
    if _PATH.match(text):
        return Kind.PATH
    if _ADDRESS.match(text[:MAX_ADDRESS]):
        return Kind.ADDRESS
    if known_genre(text):
        return Kind.GENRE
    return Kind.PATH if os.path.exists(text) else Kind.WORDS  # noqa: PTH110 (never raises)


def stations_from(source: str, *, in_order: bool = False) -> tuple[Station, ...]:
    """Of a stream, the address of a playlist, a folder, or a list of stations or files on disk."""
    return tuple(replace(s, shuffle=s.is_folder and not in_order) for s in _stations(source))


def _stations(source: str) -> tuple[Station, ...]:
    if not re.match(SCHEME, source.strip()) and source.strip():
        # Unlike Path's methods, these never raise.
        path = Path(os.path.realpath(os.path.expanduser(source)))  # noqa: PTH111
        if path.is_file():
            if (listed := sources_in(path)).stations:
                return listed.stations
            cause = "".join(f" {each.entry}: {each.reason}" for each in listed.refused[:1])
            raise RadioError(f"{path} lists no station that can be played.{cause}")
        if path.is_dir():
            source = str(path)
        elif not re.match(r"[^/]*@|[\w-]+(\.[\w-]+)+[:/]", source):
            raise RadioError(f"There is no folder {path}, and a stream begins with http.")
    return (station_at(source, folders=True),)


def sources_in(path: Path) -> StationList:
    """What a list on disk holds. The music files that it names are together one station."""
    if is_audio_name(path.name) or path.suffix.lower() == ".cue":
        raise RadioError(f"Add the folder that holds {path.name}, or a playlist that names it.")
    path = path.absolute()
    entries = read_entries(path)
    files = {entry: files_of(entry, path) for entry in entries}
    if not any(os.path.isfile(file) for named in files.values() for file in named):  # noqa: PTH113
        return check_entries(entries)
    others = check_entries(entry for entry, named in files.items() if not named)
    own = Station(one_line(path.stem, MAX_NAME), (str(path),), shuffle=True)
    return replace(others, stations=(own, *others.stations))


def station_at(address: str, *, folders: bool = False) -> Station:
    checked = check_entries([Entry("", (address,))], folders=folders)
    if checked.refused:
        raise RadioError(f"{checked.refused[0].entry}: {checked.refused[0].reason}")
    return checked.stations[0]
