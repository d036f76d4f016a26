"""Fills the shelf from stations and folders, and has each track measured."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, Protocol

from rlradio.audio.measurement import Measurement
from rlradio.errors import RadioError
from rlradio.model import Channel
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf.folder_feed import RETRY_SECONDS, WINDOW, FolderFeed
from rlradio.shelf.lines import Line, Lines
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.refill import (
    MAX_STREAMS,
    SAVER_RESERVE,
    SAVER_STREAMS,
    Allowance,
    Stock,
    may_abandon,
)
from rlradio.shelf.shelf import Shelf, write_label
from rlradio.shelf.sources import Sources
from rlradio.shelf.track import Track
from rlradio.sources.reception import Began, Ended, Outcome

PATIENCE, SAVER_PATIENCE = 8, 20
"""How often a track may be passed over for a newer one of its channel."""
SAMPLE_AT = (3, 20)
"""Seconds of an arriving track at which to listen to it, while there is nothing whole."""


class Taboo(Protocol):
    def is_banned(self, track: Track) -> bool: ...

    def is_recent(self, track: Track) -> bool: ...


class Supply:
    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        sources: Sources,
        taboo: Taboo,
        on_change: Callable[[Track | None], None],
    ) -> None:
        self.shelf, self._scheduler, self._sources = shelf, scheduler, sources
        self._taboo, self._on_change = taboo, on_change
        self.notes = StationNotes(shelf.folder.with_name("stations.json"))
        self.lines = Lines(scheduler, sources.connect, shelf.folder, self.notes, self._received)
        self.feeds: dict[int, FolderFeed] = {}
        self.live: list[Track] = []
        """What the station tuned by hand has sent and is yet to be played."""
        self.is_sampling = False
        self.free_bytes = 0
        self._arriving: dict[str, Track] = {}
        self._sampled: dict[Track, int] = {}

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, place: Callable[[int], Any]
    ) -> None:
        self.lines.set_channels(channels, keep_talk=not settings.skip_ads)
        present = {station.id: (c.id, station) for c in channels for station in c.stations}
        self.feeds = {id_: feed for id_, feed in self.feeds.items() if id_ in present}
        for id_, (channel, station) in present.items():
            if station.is_folder and id_ not in self.feeds:
                self.feeds[id_] = FolderFeed(channel, station, place(id_))
                for track in self.feeds[id_].restored:
                    self._shelve(track)
        for track in self.shelf:
            if present.get(track.station, ("",))[0] != track.channel:
                self.shelf.discard(track)

    def refill(
        self,
        demand: Mapping[str, float],
        settings: Settings,
        *,
        saver: bool,
        offline: bool,
        paused: bool,
        playing: Track | None,
    ) -> None:
        """Bring the connections and the folders' windows into line with what is wanted."""
        for track in self._arriving.values():
            track.catch_up()
        most_bytes = settings.shelf_mb * 10**6
        self.shelf.tidy(
            self._scheduler.now(),
            most_bytes=most_bytes,
            patience=SAVER_PATIENCE if saver else PATIENCE,
            is_fresh=self._is_fresh,
            channels=demand,
        )
        stocks = self._stocks(demand)
        self.free_bytes = most_bytes - self.shelf.kept_size(demand)
        allowed = Allowance(
            streams=0 if offline else SAVER_STREAMS if saver else MAX_STREAMS,
            free=self.free_bytes,
            total=sum(stock.level for stock in stocks.values()),
            saver=saver,
            paused=paused,
        )
        if saver and self.lines.rival(stocks):
            self._abandon_skipped(playing)
        live_on = self.lines.sending(playing.recording) if playing else None
        self.lines.balance(stocks, allowed, live_on)
        for feed, tracks in self.windows().items():
            if feed.channel in demand:
                self._feed(feed, tracks)
        thin = SAVER_RESERVE if saver else 1
        self.is_sampling = sum(stock.fresh for stock in stocks.values()) <= thin and any(
            self._sampled.get(track, 0) < len(SAMPLE_AT) for track in self._arriving.values()
        )
        if self.is_sampling:
            self._sample_arriving()

    def windows(self) -> dict[FolderFeed, list[Track]]:
        """The files that each folder has on offer."""
        waiting: dict[FolderFeed, list[Track]] = {feed: [] for feed in self.feeds.values()}
        for track in self.shelf:
            if track.reached is None and (feed := self.feeds.get(track.station)):
                waiting[feed].append(track)
        return waiting

    def _abandon_skipped(self, playing: Track | None) -> None:
        for track in self._arriving.values():
            if track.reached is None or track is playing or not track.has_start:
                continue
            usual, since = self.notes.usual_seconds(track), self._scheduler.now() - track.played_at
            if may_abandon(track.available, usual, since) and (
                line := self.lines.sending(track.recording)
            ):
                self.lines.leave(line, usual - track.available)
                self.shelf.discard(track)

    def _is_fresh(self, track: Track) -> bool:
        return not (self._taboo.is_banned(track) or self._taboo.is_recent(track))

    def _is_new(self, track: Track) -> bool:
        twins = (each for each in self.shelf if each.key == track.key and each is not track)
        return track.reached is not None or (
            self._is_fresh(track) and not (track.key and any(twins))
        )

    def _stocks(self, demand: Mapping[str, float]) -> dict[str, Stock]:
        held, fresh, seen = Counter[str](), Counter[str](), set[str]()
        for track in self.shelf:
            if track.is_whole and track.reached is None and not track.in_folder:
                held[track.channel] += 1
                fresh[track.channel] += self._is_fresh(track) and track.key not in seen
                seen.add(track.key or track.id)
        return {
            channel: Stock(channel, share, fresh[channel], held[channel], 0)
            for channel, share in demand.items()
            if self.lines.by_channel.get(channel)
        }

    def _feed(self, feed: FolderFeed, window: list[Track]) -> None:
        for track in filter(self._taboo.is_banned, window):
            self.shelf.discard(track)
        waiting = [track.path for track in window if track in self.shelf]
        resting = self._scheduler.monotonic() < feed.next_try and (feed.trouble or waiting)
        if feed.busy or resting or len(waiting) >= WINDOW:
            return

        def drawn(track: Track | RadioError | None) -> None:
            feed.busy = False
            feed.trouble = str(track) if isinstance(track, RadioError) else ""
            if not isinstance(track, Track):
                feed.next_try = self._scheduler.monotonic() + RETRY_SECONDS
            elif self.feeds.get(feed.station.id) is feed:
                feed.after, track.arrived_at = track.path, self._scheduler.now()
                self._shelve(track)
            self._on_change(None)

        feed.busy, taboo = True, self._taboo
        draw = partial(feed.draw, self._sources.walk, waiting, taboo.is_banned, taboo.is_recent)
        self._scheduler.work("folders", draw, drawn)

    def _received(self, line: Line, event: Began | Ended | None) -> None:
        track = None
        if isinstance(event, Began):
            self._began(line, event)
        elif isinstance(event, Ended):
            track = self._ended(line, event)
        self._on_change(track)

    def _began(self, line: Line, event: Began) -> None:
        recording = event.recording
        track = self._arriving[recording.id] = Track(
            id=recording.id,
            channel=line.channel,
            station=line.station.id,
            station_name=line.station.name,
            path=recording.path,
            artist=recording.artist,
            title=recording.title,
            arrived_at=self._scheduler.now(),
            recording=recording,
            has_start=recording.has_start,
            has_end=False,
            follows=recording.follows,
            runs_on=recording.runs_on,
        )
        if line is self.lines.by_hand:
            self.live.append(track)
            for stale in self.live[:-2]:  # It has been paused for hours.
                self.live.remove(stale)
                self.shelf.discard(stale)
        elif line in self.lines.by_channel.get(line.channel, ()):
            self.shelf.add(track)

    def _ended(self, line: Line, event: Ended) -> Track:
        recording = event.recording
        track = self._arriving.pop(recording.id)
        self._sampled.pop(track, None)
        track.catch_up()
        track.recording, track.seconds, track.size = None, recording.seconds, recording.size
        track.has_end = recording.outcome is Outcome.WHOLE
        track.not_music = recording.outcome is Outcome.JUNK
        line.barren_seconds += track.seconds if track.not_music else 0
        line.fruitless_seconds += 0 if track.is_whole else track.seconds
        if track not in self.shelf:
            if track not in self.live and track not in self.shelf.in_use:
                self.shelf.discard(track)
        elif track.is_whole:
            line.delivered += 1
            line.at_boundary = True
            self._measure(track, line)
        else:
            line.at_boundary = track.has_end
            for older in self.shelf:  # One fragment a station is last resort enough.
                spare = not older.is_whole and not older.recording and older is not track
                if spare and older.station == track.station and older not in self.shelf.in_use:
                    self.shelf.discard(older)
        return track

    def _shelve(self, track: Track) -> None:
        self.shelf.add(track)
        if track.measurement is None:
            self._measure(track, None)

    def _measure(self, track: Track, line: Line | None) -> None:
        def job() -> Measurement | None:
            return self._sources.measure(track.path, None) if track in self.shelf else None

        def measured(sound: Measurement | RadioError | None) -> None:
            if sound is None:
                return
            if isinstance(sound, RadioError) or sound.loudness is None:
                track.not_music = True
                self.reject(track)
            elif not track.in_folder and self._is_talk(track, sound):
                track.not_music = True
            else:
                track.measurement, track.sounds_spoken = sound, False
                self.notes.note_whole(track, sound.seconds, sound.loudness)
                self.keep(track)
            if line and (track.not_music or not self._is_new(track)):
                line.barren_seconds += track.seconds
                line.fruitless_seconds += track.seconds
            elif line:
                line.barren_seconds = line.fruitless_seconds = 0
            self._on_change(track)

        self._scheduler.work("measure", job, measured)

    def reject(self, track: Track) -> None:
        """It cannot be played. If it is a file of the listener's, it is not drawn again."""
        self.shelf.discard(track)
        if (feed := self.feeds.get(track.station)) and track.path.exists():
            feed.unplayable.add(track.path)

    def keep(self, track: Track) -> None:
        """Make an unheard track outlive the process."""

        def written(_: object) -> None:
            if track.reached is not None:
                self.shelf.take(track, track.played_at)

        if track.is_ready and not track.in_folder and track in self.shelf:
            self._scheduler.work("disk", lambda: write_label(track), written)

    def _is_talk(self, track: Track, sound: Measurement) -> bool:
        return sound.is_speech and not self.lines.keeps_talk.get(track.channel)

    def _sample_arriving(self) -> None:
        """These are what Next will play, so learn how loud they are and whether they are talk."""
        for track in self._arriving.values():
            stage = sum(track.available >= seconds for seconds in SAMPLE_AT)
            if stage > self._sampled.get(track, 0):
                self._sampled[track] = stage
                job = partial(self._sources.measure, track.path, SAMPLE_AT[-1])
                self._scheduler.work("measure", job, partial(self._sample_heard, track, stage))

    def _sample_heard(self, track: Track, stage: int, sound: Measurement | RadioError) -> None:
        if isinstance(sound, RadioError) or sound.loudness is None or not track.recording:
            return
        self.notes.note_opening(track, sound.loudness, sound.peak)
        if stage == len(SAMPLE_AT) and track in self.shelf:
            track.sounds_spoken = self._is_talk(track, sound)
        self._on_change(track)
