"""A bounded folder of covers."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rlradio.covers.pictures import thumbnail
from rlradio.files import replacing

SIDE = 600
MAX_BYTES = 64 << 20


class CoverCache:
    """Owns one folder, and drops the covers used longest ago. Any thread may use it."""

    def __init__(self, folder: Path, side: int = SIDE, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._side, self._max_bytes = folder, side, max_bytes
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def keep(self, picture: bytes | None) -> Path | None:
        """The file of a picture's cover. None if it is no picture, or cannot be stored."""
        return self.get(picture, lambda: picture) if picture else None

    def get(self, key: bytes, load: Callable[[], bytes | None]) -> Path | None:
        """As `keep`, but `load` is called only if nothing is kept under `key`."""
        name = self._folder / hashlib.blake2b(key, digest_size=16).hexdigest()
        for path in (name.with_suffix(".jpg"), name.with_suffix(".png")):
            with suppress(OSError):
                os.utime(path)
                return path
        if not (picture := load()) or not (small := thumbnail(picture, self._side)):
            return None
        data, suffix = small
        try:
            # Without its parents, which may be a study's that has been withdrawn.
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._make_room(len(data))
            with replacing(name.with_suffix(suffix)) as scratch:
                scratch.write_bytes(data)
        except OSError:
            return None
        return name.with_suffix(suffix)

    def _make_room(self, wanted: int) -> None:
        files = []
        with os.scandir(self._folder) as entries:
            for entry in filter(os.DirEntry.is_file, entries):
                with suppress(FileNotFoundError):  # Another thread has just dropped it.
                    files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        excess = sum(size for _, size, _ in files) + wanted - self._max_bytes
        for _, size, path in sorted(files):
            if excess <= 0:
                return
            Path(path).unlink(missing_ok=True)
            excess -= size
