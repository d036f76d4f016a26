"""The demo's channels: folders whose pieces are composed as they are needed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.model import Channel, Station
from rlradio.paths import Paths
from rlradio.sources.folders import walk

if TYPE_CHECKING:
    from rlradio.shelf.backends import Backends

PIECES = 40
"""Of each genre, before they come round again."""


def demo_channels(paths: Paths) -> list[Channel]:
    from rlradio.defaults import default_channels

    return [
        Channel(c.id, c.name, (Station("Generated", (str(_music(paths) / c.id),)),))
        for c in default_channels()
    ]


def demo_backends(paths: Paths) -> "Backends":
    from rlradio.shelf.backends import Backends

    # One thread composes for all nine folders, since each piece takes tens of megabytes.
    def drive_of(folder: str) -> str:
        return "demo" if Path(folder).parent == _music(paths) else folder

    return Backends(walk=partial(_walk_or_compose, paths), drive_of=drive_of)


def _walk_or_compose(paths: Paths, folder: Path, after: Path | None) -> Iterator[Path]:
    if folder.parent != _music(paths):
        yield from walk(folder, after)
        return
    from rlradio.audio.demo import write_piece

    for number in range(int(after.parent.name) + 1 if after else 1, PIECES + 1):
        own = folder / str(number)
        own.mkdir(parents=True, exist_ok=True)
        yield next(walk(own), None) or write_piece(folder.name, number, own)


def _music(paths: Paths) -> Path:
    return paths.cache / "music"
