"""The tracks in hand, kept on disk across restarts and within limits of size and age."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from rlradio.files import replacing
from rlradio.shelf.track import Track

MAX_AGE_SECONDS = 14 * 86_400
HEARD_KEPT = 12
"""For Back, and for replaying from the history."""
FRAGMENT_SECONDS = 1800
"""How long to keep part of a song, which is only a last resort."""
REPEAT_SECONDS = 3 * 3600
"""Repeats and banned tracks outlast a refill, or a station that loops would never be left."""
LABEL = ".label"


class Shelf:
    """A track outlives the process only once its label is written, which is when it is whole."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.trouble = folder, ""
        self._scratch: TemporaryDirectory[str] | None = None
        self.in_use: set[Track] = set()
        """Playing, or wanted for Back: never evicted."""
        self._tracks: dict[str, Track] = {}

    def __iter__(self) -> Iterator[Track]:
        """Oldest first."""
        return iter(list(self._tracks.values()))

    def __contains__(self, track: Track) -> bool:
        return self._tracks.get(track.id) is track

    def get(self, track_id: str) -> Track | None:
        return self._tracks.get(track_id)

    @property
    def size(self) -> int:
        return sum(each.recording.size if each.recording else each.size for each in self)

    def kept_size(self, channels: Container[str]) -> int:
        """The bytes that an arriving track may not push out."""
        return sum(
            track.size
            for track in self
            if not (track.recording or track.in_folder)
            and (
                track in self.in_use
                or (track.is_whole and track.reached is None and track.channel in channels)
            )
        )

    def load(self) -> None:
        """Take up the labelled tracks, and clear away what a crash left unfinished."""
        files, found = set(self.folder.glob("*")), []
        for label in [file for file in files if file.suffix == LABEL]:
            with suppress(OSError, ValueError, TypeError, KeyError):
                track = Track.from_data(json.loads(label.read_bytes()))
                track.path = label.with_suffix("")
                if track.path.stat().st_size == track.size:
                    found.append(track)
                    files -= {label, track.path}
        for track in sorted(found, key=lambda track: track.arrived_at):
            self.add(track)
        for file in files:
            _delete(file)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self.folder).close()
        except OSError as error:
            self.trouble = (
                f"{self.folder} cannot be written ({error.strerror}), "
                "so new tracks are kept only until RLradio closes."
            )
            self._scratch = TemporaryDirectory(prefix="rlradio-", ignore_cleanup_errors=True)
            self.folder = Path(self._scratch.name, "shelf")

    def add(self, track: Track) -> None:
        self._tracks[track.id] = track

    def take(self, track: Track, now: float) -> None:
        """It is being played, so it will not be offered as unheard again."""
        track.reached, track.played_at = track.reached or 0.0, now
        if not track.in_folder:
            _delete(_label(track))

    def use(self, tracks: set[Track]) -> None:
        """Keep these from now on. One that was kept only for being in use goes."""
        released, self.in_use = self.in_use - tracks, tracks
        for track in released:
            if track not in self:
                self.discard(track)

    def discard(self, track: Track) -> None:
        self._tracks.pop(track.id, None)
        if not track.in_folder:
            _delete(_label(track))
            if track.recording is None:  # Otherwise its receiver still has the file.
                _delete(track.path)

    def discard_missing(self) -> None:
        for track in self:
            if not track.path.exists():
                self.discard(track)

    def tidy(
        self,
        now: float,
        *,
        most_bytes: int,
        patience: int,
        is_fresh: Callable[[Track], bool],
        channels: Container[str],
    ) -> None:
        """Evict what is stale, or was passed over `patience` times; then make the rest fit,
        keeping the tracks of `channels` to the last."""
        settled = [each for each in self if not each.recording and each not in self.in_use]
        heard = sorted((t for t in settled if t.reached is not None), key=lambda t: -t.played_at)
        for track in heard[HEARD_KEPT:]:
            self.discard(track)
        spare, stock = [], defaultdict(list)
        for track in settled:
            if track.reached is None:
                wanted = track.is_whole and is_fresh(track)
                spared = REPEAT_SECONDS if track.is_whole else FRAGMENT_SECONDS
                lifetime = MAX_AGE_SECONDS if wanted else spared
                stale = not track.in_folder and now - track.arrived_at > lifetime
                if stale or track.not_music or track.passed_over >= patience:
                    self.discard(track)
                elif wanted:
                    stock[track.channel].append(track)
                else:
                    spare.append(track)
        # Every channel's deepest track goes before any channel's second deepest.
        deepest = [(depth, t) for tracks in stock.values() for depth, t in enumerate(tracks)]
        deepest.sort(key=lambda pair: -pair[0])
        spare += [track for _, track in deepest if track.channel not in channels]
        self._evict([*reversed(heard[:HEARD_KEPT]), *spare], self.size - most_bytes)
        # What is arriving pushes none of these out, or the shelf could be refilled for ever.
        kept = [track for _, track in deepest if track.channel in channels]
        self._evict(kept, self.kept_size(channels) - most_bytes)

    def _evict(self, tracks: list[Track], excess: int) -> None:
        for track in tracks:
            if excess > 0 and not track.in_folder:
                excess -= track.size
                self.discard(track)


def write_label(track: Track) -> None:
    """Make a whole track outlive the process. It waits for the disk."""
    with suppress(OSError):  # The track is still good for this run.
        with track.path.open("r+b") as audio:
            os.fsync(audio.fileno())
        with replacing(_label(track)) as scratch:
            scratch.write_text(json.dumps(track.as_data()))


def _label(track: Track) -> Path:
    return track.path.with_name(track.path.name + LABEL)


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
