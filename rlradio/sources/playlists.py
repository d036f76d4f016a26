"""Playlists of the listener's own files, in any format that a station list can have."""

import os
import re
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote
from urllib.request import url2pathname

from rlradio.sources.folders import is_audio_name
from rlradio.sources.lists.entries import SCHEME, Entry
from rlradio.sources.lists.reading import read_entries


def playlist_files(playlist: Path) -> list[Path]:
    """The audio files that it names, in order and each once, whether or not they exist."""
    entries = read_entries(playlist)
    return list(dict.fromkeys(file for entry in entries for file in files_of(entry, playlist)))


def files_of(entry: Entry, playlist: Path) -> list[Path]:
    addresses = filter(is_audio_name, map(str.strip, entry.addresses))
    return [file for address in addresses if (file := _file(address, playlist.parent))]


def _file(address: str, folder: Path) -> Path | None:
    if local := re.match(r"(?i)file:(//(localhost)?)?(?=/)", address):
        address = url2pathname(address[local.end() :])
    # To look at a network share is to contact whatever host the list names.
    if re.match(rf"{SCHEME}|[/\\]{{2}}", address) or "\0" in address:
        return None
    # Windows writes backslashes, XSPF escapes even a relative path, and macOS splits off accents.
    slashed = address.replace("\\", "/")
    plain = unquote(slashed, errors="surrogateescape")
    spellings = dict.fromkeys((address, slashed, plain, normalize("NFC", plain)))
    paths = [os.path.normpath(folder / s) for s in spellings if not re.match(r"[/\\]{2}", s)]
    return Path(paths[0] if len(paths) == 1 else next(filter(os.path.isfile, paths), paths[0]))
