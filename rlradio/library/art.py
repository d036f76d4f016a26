"""Finds the cover of a music file: in its tags, or else beside it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rlradio.covers.cache import CoverCache
from rlradio.covers.pictures import MAX_BYTES
from rlradio.library.songs import album_folder
from rlradio.library.tags import embedded_picture

_NAMES = ("cover", "folder", "front", "album", "albumart")
_PICTURE = re.compile(r"(?i)([^.].*)\.(jpe?g|png|webp|gif|bmp)")
_NOT_THE_FRONT = re.compile(r"back|inlay|inside|booklet|spectr|artist|fanart")


def cover_of(file: Path, covers: CoverCache) -> Path | None:
    return next(filter(None, map(covers.keep, _pictures(file))), None)


def _pictures(file: Path) -> Iterator[bytes | None]:
    yield embedded_picture(file)
    for folder in dict.fromkeys((file.parent, album_folder(file))):
        for picture in _picture_files(folder, file.stem.casefold()):
            with suppress(OSError), picture.open("rb") as opened:
                yield opened.read(min(picture.stat().st_size, MAX_BYTES + 1))


def _picture_files(folder: Path, stem: str) -> list[Path]:
    """One named as the song is, then those with a usual name, then a folder's only picture."""
    try:
        stems = _stems_in(folder, folder.stat().st_mtime_ns)
    except OSError:
        return []
    fronts = sorted(path for path, name in stems.items() if not _NOT_THE_FRONT.search(name))
    exact = [path for name in (stem, *_NAMES) for path in stems if stems[path] == name]
    hinted = [path for path in fronts if re.search(r"cover|front", stems[path])]
    return (exact or hinted or (fronts if len(stems) == 1 else []))[:3]


@lru_cache(maxsize=8)
def _stems_in(folder: Path, _changed_at: int) -> dict[Path, str]:
    """Cached, for a library that keeps thousands of songs in one folder."""
    with os.scandir(folder) as entries:
        return {
            Path(entry): named[1].casefold()
            for entry in entries
            if (named := _PICTURE.fullmatch(entry.name)) and entry.is_file()
        }
