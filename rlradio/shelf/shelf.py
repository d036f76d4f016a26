"""The tracks in hand, within limits of size and age."""

import logging
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rlradio.artists import song_key
from rlradio.audio.measurement import Measurement
from rlradio.errors import RadioError
from rlradio.scheduler import Scheduler, Timer
from rlradio.shelf import cache
from rlradio.shelf.track import Track
from rlradio.sources.reception import Outcome

MAX_AGE_SECONDS = 14 * 86_400
SPEECH_SECONDS = 3600
"""A station's talk is soon out of date."""
HEARD_KEPT = 12
"""For Back, and for replaying from the history."""
FRAGMENT_SECONDS = 1800
"""How long to keep part of a song, which is only a last resort."""
REPEAT_SECONDS = 3 * 3600
"""Repeats and banned tracks outlast a refill, or a station that loops would never be left."""
DISK_LANE, CLOSE_SECONDS = "disk", 3

Measure = Callable[[Path, float | None, float], Measurement]
"""Takes a file, the most seconds of it to read, and where to start."""

log = logging.getLogger(__name__)


class Shelf:
    """Owns every track and the files of those that are cached. After it is made, it leaves all
    work on a drive to other threads. `on_change` is told of each track of which more is known,
    and `on_rename` of the old artist and title when a station's words are read anew."""

    def __init__(
        self,
        folder: Path,
        scheduler: Scheduler,
        measure: Measure,
        on_change: Callable[[Track | None], None],
        on_rename: Callable[[Track, str, str], None],
    ) -> None:
        self.folder, self.trouble = folder, ""
        self._scheduler, self._measure, self._on_change = scheduler, measure, on_change
        self._on_rename = on_rename
        self._tracks = {track.id: track for track in cache.load(folder)}
        self._wanted: set[Track] = set()
        self._pinned: frozenset[Track] = frozenset()
        self._in_use: set[Track] = set()
        """Both of those together."""
        self.talk_heard_at: dict[str, float] = {}
        """When each channel's talk last played. Its tracks do not stay to tell."""
        self._measuring: dict[Track, Timer] = {}
        self._checking: dict[str, float] = {}
        """When each drive was asked that has yet to answer."""
        self.unplayable: frozenset[tuple[Path, float]] = frozenset()
        """The listener's own files that can be read, but hold no music at that offset."""
        try:
            cache.check_writable(folder)
        except OSError as error:
            self.trouble = (
                f"{folder} cannot be written ({error.strerror}), "
                "so new tracks are kept only until RLradio closes."
            )
            self._scratch = TemporaryDirectory(prefix="rlradio-", ignore_cleanup_errors=True)
            self.folder = Path(self._scratch.name, "shelf")

    def __iter__(self) -> Iterator[Track]:
        """Oldest first."""
        return iter(list(self._tracks.values()))

    def __contains__(self, track: Track) -> bool:
        return self._tracks.get(track.id) is track

    def get(self, track_id: str) -> Track | None:
        return self._tracks.get(track_id)

    def is_in_use(self, track: Track) -> bool:
        return track in self._in_use

    def checking_since(self, drive: str) -> float | None:
        return self._checking.get(drive)

    def playable(self) -> list[Track]:
        """The tracks that may be chosen, with their names up to date."""
        self.refresh()
        offered = (t for t in self if not (t.traits.live or t.traits.requested))
        return [track for track in offered if track.traits.drive not in self._checking]

    def requests(self) -> list[Track]:
        """What the listener has asked for and not yet heard, in order."""
        return [track for track in self if track.traits.requested and track.reached is None]

    def kept_size(self, channels: Container[str]) -> int:
        """The bytes that an arriving track may not push out."""
        return sum(
            t.size
            for t in self
            if t in self._in_use or (t.is_whole and t.reached is None and t.channel in channels)
        )

    # What sources do

    def add(self, track: Track) -> None:
        log.debug("%s comes from station %s, for %s", track, track.station, track.channel)
        self._tracks[track.id] = track

    def refresh(self) -> None:
        """What an arriving track is called, and whether it has its start, can be settled late."""
        for track in self._tracks.values():
            if track.recording:
                self._copy_recording(track)

    def finish(self, track: Track) -> None:
        """Its recording has ended."""
        recording = track.recording
        assert recording
        self._copy_recording(track)
        _change(track, recording=None, seconds=recording.seconds, size=recording.size)
        _change(track, has_end=recording.outcome is Outcome.WHOLE)
        _change(track, not_music=recording.outcome is Outcome.JUNK)
        log.debug("%s has arrived: %.0f s, %s", track, track.seconds, recording.outcome)
        if track not in self:
            self.discard(track, "it was no longer wanted")
        self._on_change(track)

    def measure(
        self, track: Track, *, keep_talk: bool, then: Callable[[], None] | None = None
    ) -> None:
        """Decode a whole track, to learn its sound and whether it is music."""

        def measured(sound: Measurement | RadioError) -> None:
            self._measuring.pop(track, None)
            if isinstance(sound, RadioError) or sound.loudness is None:
                _change(track, not_music=track.traits.screened or isinstance(sound, Measurement))
                self.reject(track)
            elif sound.is_speech and not keep_talk:
                _change(track, not_music=True)
            else:
                sound = replace(sound, talk_in=0.0, talk_out=0.0) if keep_talk else sound
                _change(track, measurement=sound, sounds_spoken=False)
                self._keep(track)
            log.debug("%s is measured: %s", track, "music" if track.measurement else "not music")
            if then:
                then()
            self._on_change(track)

        job = partial(
            self._measure, track.path, track.seconds if track.ends_early else None, track.offset
        )
        self._measuring[track] = self._scheduler.work(_measuring_lane(track), job, measured)

    def sample(self, track: Track, seconds: float, then: Callable[[Measurement], bool]) -> None:
        """Measure the opening of an arriving track. `then` answers whether it is unwanted talk."""

        def sampled(sound: Measurement | RadioError) -> None:
            if isinstance(sound, Measurement) and sound.loudness is not None and track.recording:
                _change(track, sounds_spoken=then(sound))
                self._on_change(track)

        job = partial(self._measure, track.path, seconds, 0.0)
        self._scheduler.work(_measuring_lane(track), job, sampled)

    def rename(self, track: Track, artist: str, title: str, album: str) -> None:
        if (artist, title) != (track.artist, track.title):
            self._set_names(track, artist, title, is_same_song=True)
            _change(track, album=track.album or album)
            self._keep(track)
            self._on_change(None)

    def set_art(self, track: Track, art: Path | None) -> None:
        _change(track, art=art)
        self._keep(track)
        self._on_change(None)

    def mark_talk(self, track: Track) -> None:
        _change(track, not_music=True)
        self._on_change(track)

    def set_resume(self, track: Track, position: float) -> None:
        _change(track, resume_at=position)

    def assign(self, stations: Mapping[int, tuple[str, str]]) -> None:
        """Give each track its station's channel and name, and discard those of any other."""
        for track in self:
            if its := stations.get(track.station):
                _change(track, channel=its[0], station_name=its[1])
            elif not track.traits.live:
                self.discard(track, "its station is gone")

    # What playing does

    def mark_heard(self, track: Track, position: float) -> None:
        if track.reached is None and track.traits.cached:
            self._on_disk(cache.delete, [cache.label_of(track.path)])
        _change(track, reached=position, played_at=self._scheduler.now())
        if track.traits.talk:
            self.talk_heard_at[track.channel] = track.played_at

    def mark_unheard(self, track: Track) -> None:
        _change(track, reached=None)
        self._keep(track)

    def pass_over(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            _change(track, passed_over=track.passed_over + 1)

    def use(self, tracks: set[Track]) -> None:
        """Keep the files of these, which are playing or wanted for Back, and release the rest."""
        self._wanted, tracks = tracks, tracks | self._pinned
        released, self._in_use = self._in_use - tracks, tracks
        for track in released:
            if track not in self or track.traits.live:
                self.discard(track, "it is no longer in use")

    def drop_requests(self) -> None:
        for track in self.requests():
            self.discard(track, "something else was asked for")

    def pin(self, tracks: frozenset[Track]) -> None:
        """Keep these too, in place of those pinned before, until they have been copied."""
        self._pinned = tracks
        self.use(self._wanted)

    def reject(self, track: Track) -> None:
        """It could not be decoded, through its own fault or that of its drive."""
        self.discard(track, "it cannot be decoded")
        self.check_drive(track)

    def check_drive(self, failed: Track) -> None:
        """Offer nothing from the drive of a track that failed, until its files have been tried."""
        if (drive := failed.traits.drive) in self._checking:
            return
        tracks = [t for t in self if t.traits.drive == drive and not t.recording]
        paths = {track.path for track in (*tracks, failed)}

        def checked(readable: set[Path] | RadioError) -> None:
            del self._checking[drive]
            readable = set() if isinstance(readable, RadioError) else readable
            if failed not in self and failed.path in readable and not failed.traits.cached:
                self.unplayable |= {(failed.path, failed.offset)}
            for track in tracks:
                if track.path not in readable:
                    self.discard(track, "its file cannot be read")
            self._on_change(None)

        self._checking[drive] = self._scheduler.monotonic()
        self._scheduler.work(f"read {drive}", partial(cache.readable, paths), checked)

    # Making room

    def discard(self, track: Track, why: str) -> None:
        if self._tracks.pop(track.id, None):
            log.debug("%s leaves the shelf: %s", track, why)
        if measuring := self._measuring.pop(track, None):
            measuring.cancel()
        if track.traits.cached:
            audio = [] if track.recording or track in self._in_use else [track.path]
            self._on_disk(cache.delete, [cache.label_of(track.path), *audio])

    def tidy(
        self,
        *,
        most_bytes: int,
        patience: int,
        is_fresh: Callable[[Track], bool],
        channels: Container[str],
    ) -> None:
        """Evict what is stale, or was passed over `patience` times; then make the rest fit,
        keeping the tracks of `channels` to the last."""
        settled = [t for t in self if not (t.recording or t.traits.live or t in self._in_use)]
        heard = sorted((t for t in settled if t.reached is not None), key=lambda t: -t.played_at)
        for track in heard[HEARD_KEPT:]:
            self.discard(track, "it was heard a while ago")
        spare, stock, now = [], defaultdict(list), self._scheduler.now()
        for track in settled:
            if track.reached is None:
                wanted = track.is_whole and is_fresh(track)
                spared = REPEAT_SECONDS if track.is_whole else FRAGMENT_SECONDS
                lifetime = MAX_AGE_SECONDS if wanted else spared
                lifetime = min(lifetime, SPEECH_SECONDS) if track.is_speech else lifetime
                stale = track.traits.cached and now - track.arrived_at > lifetime
                if stale or track.not_music or track.passed_over >= patience:
                    self.discard(track, "it is old, passed over or not music")
                elif wanted:
                    stock[track.channel].append(track)
                else:
                    spare.append(track)
        # Every channel's deepest track goes before any channel's second deepest.
        deepest = [(depth, t) for tracks in stock.values() for depth, t in enumerate(tracks)]
        deepest.sort(key=lambda pair: -pair[0])
        spare += [track for _, track in deepest if track.channel not in channels]
        size = sum(t.recording.size if t.recording else t.size for t in self if not t.traits.live)
        self._evict([*reversed(heard[:HEARD_KEPT]), *spare], size - most_bytes)
        # What is arriving pushes none of these out, or the shelf could be refilled for ever.
        kept = [track for _, track in deepest if track.channel in channels]
        self._evict(kept, self.kept_size(channels) - most_bytes)

    def close(self) -> None:
        for measuring in self._measuring.values():
            measuring.cancel()
        self._scheduler.finish(DISK_LANE, CLOSE_SECONDS)

    def _copy_recording(self, track: Track) -> None:
        recording = track.recording
        assert recording
        artist, title, text = recording.artist, recording.title, recording.text
        if (artist, title) != (track.artist, track.title):
            self._set_names(track, artist, title, is_same_song=text == track.text)
        _change(track, album=recording.album, text=text, has_start=recording.has_start)

    def _set_names(self, track: Track, artist: str, title: str, *, is_same_song: bool) -> None:
        log.debug("%s is renamed %s - %s", track, artist, title)
        was = track.artist, track.title
        _change(track, artist=artist, title=title, key=song_key(artist, title))
        if is_same_song:
            self._on_rename(track, *was)

    def _evict(self, tracks: list[Track], excess: int) -> None:
        for track in tracks:
            if excess > 0 and track.traits.cached:
                excess -= track.size
                self.discard(track, "room is short")

    def _keep(self, track: Track) -> None:
        """Make an unheard track outlive the process."""
        if track.is_ready and track.traits.cached and track in self:
            self._on_disk(cache.write_label, track.path, track.as_data())

    def _on_disk(self, change: Callable[..., None], *values: object) -> None:
        self._scheduler.work(DISK_LANE, partial(change, *values))


def _measuring_lane(track: Track) -> str:
    return f"measure {track.traits.drive}"


def _change(track: Track, **fields: object) -> None:
    vars(track).update(fields)
