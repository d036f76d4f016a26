"""Keeps the next few files of a folder on the shelf, in order, and remembers the place."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.shelf.track import Track
from rlradio.sources.folders import read_tags

WINDOW = 3
"""Files on offer at a time."""
LOOK_AHEAD = 30
"""Files to look through for one that was not heard lately."""
RETRY_SECONDS = 10

Walk = Callable[[Path, Path | None], Iterator[Path]]


class FolderFeed:
    def __init__(self, channel: str, station: Station, place: Any) -> None:
        self.channel, self.station = channel, station
        self.after: Path | None = None
        self.restored: list[Track] = []
        self.unplayable: set[Path] = set()
        self.busy = False
        self.trouble = ""
        self.next_try = float("-inf")
        with suppress(TypeError, KeyError):
            self.restored = [Track.from_data(data) for data in place["waiting"]]
            self.after = place["after"] and Path(place["after"])

    def place(self, waiting: Collection[Track]) -> dict[str, Any]:
        return {"after": self.after and str(self.after), "waiting": [t.as_data() for t in waiting]}

    def draw(
        self,
        walk: Walk,
        waiting: Collection[Path],
        is_banned: Callable[[Track], bool],
        is_recent: Callable[[Track], bool],
    ) -> Track | None:
        """The next file, going round at the end; None if all are waiting. It reads the disk."""
        tracks = (track for track in self._onward(walk, waiting) if not is_banned(track))
        repeat = None
        for track in islice(tracks, LOOK_AHEAD):
            if not is_recent(track):
                return track
            repeat = repeat or track
        if repeat is None and not waiting:
            raise RadioError("The folder holds no music that can be played.")
        return repeat

    def _onward(self, walk: Walk, waiting: Collection[Path]) -> Iterator[Track]:
        folder, first = Path(self.station.mirrors[0]), None
        for path in chain(walk(folder, self.after), walk(folder, None) if self.after else ()):
            if path == first:
                return
            first = first or path
            if path in waiting or path in self.unplayable:
                continue
            with suppress(RadioError):
                tags = read_tags(path)
                yield Track(
                    channel=self.channel,
                    station=self.station.id,
                    station_name=self.station.name,
                    path=path,
                    artist=tags.artist,
                    title=tags.title,
                    seconds=tags.seconds,
                    in_folder=True,
                )
