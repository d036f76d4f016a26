"""The source that fills the shelf from internet stations."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from rlradio.audio.measurement import Measurement
from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.shelf import refill
from rlradio.shelf.connections import Connect, Connections
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.refill import Allowance, Stock
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.source import Activity, Demand, StationHealth
from rlradio.shelf.station_art import StationArt
from rlradio.shelf.station_connection import StationConnection
from rlradio.shelf.stations.judge import StationJudge
from rlradio.shelf.stations.record import Content
from rlradio.shelf.stations.renamer import Renamer
from rlradio.shelf.stations.talk import TalkDetector
from rlradio.shelf.track import Track, Traits
from rlradio.sources.reception import Began, Condition, Ended, Health, Recording

SAMPLE_AT = (3, 20)
"""Seconds of an arriving track at which to measure it, while there is nothing whole."""
EXPLAIN_JUNK, EXPLAIN_ANY, EXPLAIN_BREAK = 60, 900, 10
"""Seconds of junk, of anything but a new song, and of a break, after which a station says so."""


class StreamSource:
    """Owns the connections, and turns what they record into tracks."""

    def __init__(
        self,
        shelf: Shelf,
        scheduler: Scheduler,
        connect: Connect,
        notes: StationNotes,
        judge: StationJudge,
        art: StationArt,
        talk: TalkDetector,
        renamer: Renamer,
        on_named: Callable[[Station], None],
        on_change: Callable[[], None],
    ) -> None:
        self._shelf, self._scheduler, self._notes = shelf, scheduler, notes
        self._judge, self._art, self._on_change = judge, art, on_change
        self._talk, self._renamer = talk, renamer
        self.is_burst = False
        self.connections = Connections(
            scheduler, connect, shelf.folder, notes, judge, self._received, on_named
        )
        self._arriving: dict[str, Track] = {}
        self._samples_taken: dict[Track, int] = {}
        self._demand: Demand | None = None

    def set_channels(
        self, channels: Collection[Channel], settings: Settings, places: Mapping[int, Any]
    ) -> None:
        self.connections.set_channels(channels, keep_talk=not settings.skip_ads)
        for connection in self.connections.all():
            self._renamer.take_correction(connection.station)

    def refill(self, demand: Demand) -> float | None:
        self._talk.sample(track for track in self._arriving.values() if track.station)
        for each in self.connections.all():
            wanted = self.connections.is_talk_channel(each.channel)
            self.connections.set_talk(
                each, self._talk.is_talk(each.station, in_talk_channel=wanted)
            )
        self._demand, stocks, saver = demand, self._stocks(demand), demand.saver
        presses = 0 if saver or demand.paused else demand.presses
        in_hand = [t for t in self._shelf if _is_in_hand(t, demand)] if presses else []
        by_channel = Counter(track.channel for track in in_hand)
        self.is_burst = refill.is_burst(self.is_burst, presses, by_channel, demand.shares)
        most = refill.SAVER_STREAMS if saver else refill.MAX_STREAMS
        allowed = Allowance(
            streams=0 if demand.offline else most,
            free=demand.free_bytes,
            total=sum(stock.level for stock in stocks.values()),
            saver=saver,
            paused=demand.paused,
            burst=self.is_burst,
        )
        kept = {*demand.pinned, *filter(None, [demand.playing])}
        if saver and self.connections.rival(stocks):
            self._abandon_skipped(kept)
        held = [conn for track in kept if (conn := self.connections.sending(track.recording))]
        if not self.is_burst:
            needed = [
                track.recording
                for track in self._arriving.values()
                if self._shelf.is_in_use(track) or _is_in_hand(track, demand)
            ]
            self.connections.close_extras(stocks, allowed, needed)
        self.connections.balance(stocks, allowed, held)
        for track in self._arriving.values():
            if connection := self.connections.sending(track.recording):
                self._art.look(track, connection, saver=saver)
        is_thin = sum(s.fresh for s in stocks.values()) <= (refill.SAVER_RESERVE if saver else 1)
        if is_thin and self._sample_arriving():
            return 1
        return 10 if self.connections.any_open else None

    def health(self) -> dict[int, StationHealth]:
        return {each.station.id: self._health(each) for each in self.connections.all()}

    def close(self) -> None:
        self.connections.close()

    def _health(self, connection: StationConnection) -> StationHealth:
        trouble, demand = connection.trouble, self._demand
        if trouble:
            activity = Activity.DEAD if trouble.condition is Condition.DEAD else Activity.FAILING
        elif connection.receiver:
            activity = Activity.RECEIVING if connection.receiving else Activity.CONNECTING
        elif demand and demand.capped:
            activity = Activity.CAPPED
        else:
            is_too_big = demand and connection.room_needed > demand.free_bytes
            activity = Activity.NO_ROOM if is_too_big else Activity.QUEUED
        cause = trouble.detail if trouble else ""
        return StationHealth(activity, cause, remote=True, note=self._why_nothing(connection))

    def _why_nothing(self, connection: StationConnection) -> str:
        arriving = self._arriving.get(connection.arriving.id) if connection.arriving else None
        junk, without_track = connection.junk_seconds, connection.seconds_without_track
        if not connection.is_talk and (junk > EXPLAIN_JUNK or without_track > EXPLAIN_ANY):
            return f"It has sent no new song lately, only {connection.waste}."
        if arriving and arriving.sounds_spoken:
            return "It is sending talk just now."
        since = self._scheduler.monotonic() - connection.heard_at
        is_break = connection.receiving and not arriving and since > EXPLAIN_BREAK
        return "It is in a break just now." if is_break else ""

    def _stocks(self, demand: Demand) -> dict[str, Stock]:
        held, fresh, seen = Counter[str](), Counter[str](), set[str]()
        for track in self._shelf:
            if track.is_whole and track.reached is None and track.traits.cached:
                held[track.channel] += 1
                fresh[track.channel] += demand.filter.is_fresh(track) and track.key not in seen
                seen.add(track.key or track.id)
        return {
            channel: Stock(channel, share, fresh[channel], held[channel], 0)
            for channel, share in demand.shares.items()
            if self.connections.of_channel(channel)
        }

    def _abandon_skipped(self, kept: Collection[Track]) -> None:
        for track in self._arriving.values():
            if track.reached is None or track in kept or not track.has_start:
                continue
            usual, since = self._notes.usual_seconds(track), self._scheduler.now() - track.played_at
            if refill.may_abandon(track.available, usual, since) and (
                connection := self.connections.sending(track.recording)
            ):
                self.connections.leave(connection, usual - track.available)
                self._shelf.discard(track, "it was skipped while it arrived")

    def _received(self, connection: StationConnection, event: Began | Ended | Health) -> None:
        if isinstance(event, Began):
            self._began(connection, event.recording)
        elif isinstance(event, Ended):
            self._ended(connection, self._arriving.pop(event.recording.id))
        elif event.condition is Condition.RECEIVING and connection.station.id:
            self._talk.note_answer(connection.station, event.genre, is_file=event.is_file)
        self._on_change()

    def _began(self, connection: StationConnection, recording: Recording) -> None:
        track = self._arriving[recording.id] = Track(
            id=recording.id,
            channel=connection.channel,
            station=connection.station.id,
            station_name=connection.station.name,
            path=recording.path,
            traits=Traits(live=connection is self.connections.live, talk=connection.is_talk),
            text=recording.text,
            artist=recording.artist,
            title=recording.title,
            arrived_at=self._scheduler.now(),
            recording=recording,
            has_start=recording.has_start,
            has_end=False,
            follows=recording.follows,
            runs_on=recording.runs_on,
        )
        if track.traits.live or connection in self.connections.of_channel(connection.channel):
            self._shelf.add(track)
            self._renamer.review(connection.station)

    def _ended(self, connection: StationConnection, track: Track) -> None:
        self._samples_taken.pop(track, None)
        self._art.look(track, connection, saver=self._demand is None or self._demand.saver)
        self._art.forget(track)
        self._shelf.finish(track)
        waste = "ads and jingles" if track.not_music else "parts of songs"
        if track.traits.talk:
            connection.count_piece(track.seconds, "talk", useless=False)
            self._judge.note_piece(connection.station, Content.JUNK, track.seconds, track.size)
            if track.reached is None:
                self._shelf.discard(track, "it is no longer on the air")
        elif track not in self._shelf or track.traits.live:
            connection.count_piece(track.seconds, waste, useless=track.not_music)
        elif track.is_whole:
            connection.count_delivery()
            self.connections.note_turn(connection)
            measured = partial(self._measured, connection, track)
            keep_talk = connection.keeps_talk or self._talk.is_file(connection.station)
            self._shelf.measure(track, keep_talk=keep_talk, then=measured)
        else:
            connection.count_piece(
                track.seconds, waste, useless=track.not_music, ended=track.has_end
            )
            for older in self._shelf:  # One fragment a station is last resort enough.
                is_spare = not (older.is_whole or older.recording or self._shelf.is_in_use(older))
                if is_spare and older.station == track.station and older is not track:
                    self._shelf.discard(older, "there is a newer fragment")

    def _measured(self, connection: StationConnection, track: Track) -> None:
        if (sound := track.measurement) and sound.loudness is not None:
            self._notes.note_whole(track, sound.seconds, sound.loudness)
        self._talk.note_whole(track)
        has_twin = track.key and any(t.key == track.key and t is not track for t in self._shelf)
        is_fresh = self._demand and self._demand.filter.is_fresh(track) and not has_twin
        if track.not_music or not (is_fresh or track.reached is not None):
            waste = "talk" if track.not_music else "songs that are banned or were heard lately"
            connection.count_piece(track.seconds, waste, useless=True)
            content = Content.JUNK if track.not_music else Content.REPEAT
        else:
            connection.count_new_song()
            content = Content.SONG if track.title and not track.runs_on else Content.UNNAMED
        self._judge.note_piece(connection.station, content, track.seconds, track.size)

    def _sample_arriving(self) -> bool:
        """These are what Next will play, so learn how loud they are and whether they are talk.
        Answers whether any has samples still to come."""
        for track in self._arriving.values():
            due = sum(track.available >= seconds for seconds in SAMPLE_AT)
            if due > self._samples_taken.get(track, 0):
                self._samples_taken[track] = due
                sampled = partial(self._sampled, track, due == len(SAMPLE_AT))
                self._shelf.sample(track, SAMPLE_AT[-1], sampled)
        return any(self._samples_taken.get(t, 0) < len(SAMPLE_AT) for t in self._arriving.values())

    def _sampled(self, track: Track, is_last: bool, sound: Measurement) -> bool:
        if sound.loudness is not None:
            self._notes.note_opening(track, sound.loudness, sound.peak)
        connection = self.connections.sending(track.recording)
        return (
            is_last and sound.is_speech and connection is not None and not connection.wants_speech
        )


def _is_in_hand(track: Track, demand: Demand) -> bool:
    """Whether Next could start it, from its beginning, as a new song."""
    goes_on = track.has_end or track.recording is not None
    is_music = not (track.not_music or track.sounds_spoken or track.traits.live)
    is_new = track.reached is None and demand.filter.is_fresh(track)
    return track.has_start and goes_on and is_music and is_new
