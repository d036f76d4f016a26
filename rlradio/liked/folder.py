"""The folder in which one listener's liked songs are kept: for each a label, and for a radio song
its audio and cover too. Whether a song is liked is the database's to say.

Everything here waits for the disk.
"""

import json
import shutil
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from rlradio.artists import song_key
from rlradio.files import replacing
from rlradio.paths import listener_folder

UNLIKED_SECONDS = 86_400
"""For how long an unliked song's audio is kept, in case that was a mistake."""
_LABEL, _UNLIKED = ".label", ".unliked"


@dataclass(frozen=True, slots=True)
class KeptSong:
    key: str
    label: Path
    liked_at: float
    size: int
    """Of its copy. A file of the listener's own is not copied, and counts for nothing."""
    track: dict[str, Any]
    """As `Track.as_data` gives it."""


def folder_of(data: Path, listener: str) -> Path:
    return listener_folder(data, listener) / "liked"


def load(folder: Path) -> dict[str, KeptSong]:
    songs = {}
    for label in folder.glob(f"*{_LABEL}"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            song = _song(label, json.loads(label.read_bytes()))
            songs[song.key] = song
    return songs


def keep(folder: Path, track: dict[str, Any], *, copy: bool, now: float) -> KeptSong:
    """The label is written last, so a crash leaves no song that only seems whole."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = sha256(_key(track).encode(errors="replace")).hexdigest()[:24]
    label, stored = folder / f"{name}{_LABEL}", track | {"liked_at": now, "art": None}
    if copy:
        stored["path"] = _copied(Path(track["path"]), label)
    with suppress(OSError):
        stored["art"] = track["art"] and _copied(Path(track["art"]), label)
    with replacing(label) as scratch:
        scratch.write_text(json.dumps(stored | {"copied": copy}), "utf-8")
    return _song(label, stored | {"copied": copy})


def sweep(folder: Path, liked: Container[str], now: float) -> dict[str, KeptSong]:
    """Delete the songs that have been unliked for a day, and give the rest."""
    songs = load(folder)
    for key, song in list(songs.items()):
        note = song.label.with_suffix(_UNLIKED)
        with suppress(OSError, ValueError):
            if key in liked:
                note.unlink(missing_ok=True)
            elif not note.exists():
                note.write_text(str(now), "ascii")
            elif now - float(note.read_bytes()) > UNLIKED_SECONDS:
                del songs[key]
                for file in folder.glob(f"{song.label.stem}.*"):
                    file.unlink()
    return songs


def _key(track: dict[str, Any]) -> str:
    return song_key(track["artist"], track["title"], track["origin"])


def _copied(source: Path, label: Path) -> str:
    """Only the name is stored, so that the data folder can be moved."""
    target = label.with_suffix(source.suffix)
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)
    return target.name


def _song(label: Path, stored: dict[str, Any]) -> KeptSong:
    art = stored["art"] and str(label.parent / stored["art"])
    track = stored | {"path": str(label.parent / stored["path"]), "art": art}
    size = int(stored["size"]) if stored["copied"] else 0
    return KeptSong(_key(stored), label, float(stored["liked_at"]), size, track)
