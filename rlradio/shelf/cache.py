"""The shelf's folder. A track outlives the process once its label is written beside its audio.

Everything here waits for the disk.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from rlradio.files import delete_file, replacing
from rlradio.shelf.track import Track, Traits

LABEL = ".label"


def load(folder: Path) -> list[Track]:
    """The labelled tracks, oldest first. What a crash left unfinished is cleared away."""
    files, found = set(folder.glob("*")), []
    for label in [file for file in files if file.suffix == LABEL]:
        with suppress(OSError, ValueError, TypeError, KeyError):
            data = json.loads(label.read_bytes()) | {"path": label.with_suffix("")}
            track = Track.from_data(data, Traits())
            if track.path.stat().st_size == track.size:
                found.append(track)
                files -= {label, track.path}
    delete(files)
    return sorted(found, key=lambda track: track.arrived_at)


def check_writable(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


def label_of(audio: Path) -> Path:
    return audio.with_name(audio.name + LABEL)


def write_label(audio: Path, data: dict[str, object]) -> None:
    with suppress(OSError):  # The track is still good for this run.
        with audio.open("r+b") as file:
            os.fsync(file.fileno())
        with replacing(label_of(audio)) as scratch:
            scratch.write_text(json.dumps(data))


def delete(files: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):
            delete_file(file)


def readable(files: Iterable[Path]) -> set[Path]:
    found = set()
    for file in files:
        with suppress(OSError), file.open("rb") as opened:
            opened.read(1)
            found.add(file)
    return found
