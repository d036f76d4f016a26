"""The connections to stations: which are open, and when to open and close them."""

import logging
from bisect import insort
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

from rlradio.model import MAX_NAME, Channel, Standing, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf import refill
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.refill import Allowance, Stock
from rlradio.shelf.station_connection import StationConnection
from rlradio.shelf.stations import choice
from rlradio.shelf.stations.judge import StationJudge
from rlradio.shelf.stations.record import Content
from rlradio.sources.names import is_unnamed, safe_name
from rlradio.sources.reception import Began, Condition, Ended, Health, Outcome, Receiver, Recording
from rlradio.words import one_line

FORGIVE_SECONDS = 600
"""After this long a station that failed is tried again, even if another is working."""
JUNK_SECONDS, REST_SECONDS = 1800, 3600
"""A station that sends this much of talk and repeats is left alone for this long."""

Connect = Callable[..., Receiver]
"""Takes what `StreamReceiver` takes."""

_WASTE: dict[Outcome | None, Content] = {Outcome.JUNK: Content.JUNK, Outcome.BROKEN: Content.BROKEN}

log = logging.getLogger(__name__)


class Connections:
    """Owns which stations are open, by the rules of `refill`."""

    def __init__(
        self,
        scheduler: Scheduler,
        connect: Connect,
        folder: Path,
        notes: StationNotes,
        judge: StationJudge,
        on_event: Callable[[StationConnection, Began | Ended | Health], None],
        on_named: Callable[[Station], None],
    ) -> None:
        """`on_named` is told when a station that had only its host for a name gives its own."""
        self._on_named = on_named
        self._scheduler, self._connect, self._on_event = scheduler, connect, on_event
        self._folder, self._notes, self._judge = folder, notes, judge
        self._talk_channels: set[str] = set()
        self._closed_bytes = 0
        self._by_channel: dict[str, list[StationConnection]] = {}
        self.live: StationConnection | None = None
        """The station that the listener has tuned to."""

    def of_channel(self, channel: str) -> list[StationConnection]:
        return self._by_channel.get(channel, [])

    def all(self) -> list[StationConnection]:
        return [conn for stations in self._by_channel.values() for conn in stations]

    def sending(self, recording: Recording | None) -> StationConnection | None:
        return next((conn for conn in self.all() if recording and conn.arriving is recording), None)

    @property
    def any_open(self) -> bool:
        return bool(self._open_ones())

    @property
    def any_receiving(self) -> bool:
        return any(conn.receiving for conn in self.all())

    def ratings(self, channel: str) -> dict[StationConnection, choice.Rating]:
        stations, talk = self._by_channel[channel], channel in self._talk_channels
        ratings = self._judge.ratings([conn.station for conn in stations], talk=talk)
        return dict(zip(stations, ratings, strict=True))

    def note_turn(self, conn: StationConnection) -> None:
        self._judge.note_turn(
            conn.station, (each.station for each in self.of_channel(conn.channel))
        )

    @property
    def received_bytes(self) -> int:
        stations = [*self.all(), self.live]
        return self._closed_bytes + sum(
            conn.receiver.received_bytes for conn in stations if conn and conn.receiver
        )

    def set_talk(self, conn: StationConnection, is_talk: bool) -> None:
        """Talk is received in another way, so a change means connecting afresh."""
        if conn.is_talk != is_talk:
            log.debug("Station %s is %s", conn.station.id, "talk" if is_talk else "music")
            self.hang_up(conn)
            conn.is_talk, conn.rests_until, conn.trouble = is_talk, float("-inf"), None
            conn.count_new_song()

    def is_talk_channel(self, channel: str) -> bool:
        return channel in self._talk_channels

    def set_channels(self, channels: Collection[Channel], *, keep_talk: bool) -> None:
        old = {_received_as(conn.station, conn.keeps_talk): conn for conn in self.all()}
        self._by_channel = {channel.id: [] for channel in channels}
        self._talk_channels = {channel.id for channel in channels if channel.talk}
        for channel in channels:
            talk = channel.talk or keep_talk
            for station in (each for each in channel.stations if not each.is_folder):
                new = StationConnection(channel.id, station, talk)
                conn = old.pop(_received_as(station, talk), new)
                conn.station = station
                self._by_channel[channel.id].append(conn)
        for conn in old.values():
            self.hang_up(conn)

    def tune(self, station: Station | None, channel: str = "") -> None:
        """Hold one station open uncut, in place of any other connection to it."""
        if self.live:
            self.hang_up(self.live)
        self.live = StationConnection(channel, station) if station else None
        if self.live:
            for conn in self.all():
                if self._same_station(conn, self.live):
                    self.hang_up(conn)
            self._open(self.live)

    def balance(
        self, stocks: Mapping[str, Stock], allowed: Allowance, held: Collection[StationConnection]
    ) -> None:
        """Open and close stations by the rules of `refill`. Those `held` are the last to go."""
        most = max(allowed.streams - (self.live is not None), 0)
        self._close_unwanted(stocks, allowed, held)
        self._close_overflowing(allowed, held)
        self._open_wanted(stocks, allowed, most)
        if self.any_receiving and not (allowed.saver or allowed.burst or allowed.paused):
            self._retry_one(stocks, allowed, most)
        surplus = sorted(self._open_ones(), key=lambda conn: (conn not in held, not conn.works))
        for conn in surplus[most:]:
            self.hang_up(conn)

    def close_extras(
        self, stocks: Mapping[str, Stock], allowed: Allowance, needed: Collection[Recording | None]
    ) -> None:
        """Hang up on the extra ones, except while they send one of the `needed` recordings."""
        for conn in self._open_ones():
            if conn.is_extra and conn.channel in stocks and conn.receiving:
                others = self._counted(stocks[conn.channel])
                if refill.wants_stream(replace(others, streams=others.streams - 1), allowed):
                    conn.is_extra = False
                elif conn.arriving is None or conn.arriving not in needed:
                    self.hang_up(conn)

    def rival(self, stocks: Mapping[str, Stock]) -> float:
        """The highest demand among the channels that are well and have no connection."""
        idle = [c for c in stocks if not any(e.receiver or e.trouble for e in self._by_channel[c])]
        return max((stocks[channel].demand for channel in idle), default=0)

    def leave(self, conn: StationConnection, seconds: float) -> None:
        """Hang up, and stay away for so long."""
        self.hang_up(conn)
        conn.rests_until = conn.changed_at + seconds

    def hang_up(self, conn: StationConnection) -> None:
        if conn.receiver:
            log.debug("Hanging up on station %s", conn.station.id)
            conn.receiver.close()
            self._closed_bytes += conn.receiver.received_bytes
            conn.largest = max(conn.largest, conn.arrived)
            conn.receiver, conn.receiving, conn.arriving = None, False, None
            conn.changed_at = self._scheduler.monotonic()

    def close(self) -> None:
        self.tune(None)
        for conn in self.all():
            self.hang_up(conn)

    def _close_unwanted(
        self, stocks: Mapping[str, Stock], allowed: Allowance, held: Collection[StationConnection]
    ) -> None:
        busy, rival = self._open_ones(), self.rival(stocks)
        for conn in busy:
            if conn in held:
                continue
            if conn.junk_seconds > JUNK_SECONDS:
                self._rest(conn)
            elif conn.channel not in stocks or (allowed.paused and conn.yields_nothing):
                self.hang_up(conn)
            elif conn.trouble:
                is_wanted = refill.wants_stream(self._counted(stocks[conn.channel]), allowed)
                if not (is_wanted or self._awaits_verdict(conn, busy)):
                    self.hang_up(conn)
            elif conn.at_boundary and (
                not allowed.has_room([each.room_needed for each in busy if each.works])
                or refill.may_hang_up(
                    self._counted(stocks[conn.channel]), allowed, conn.delivered, rival
                )
                or (conn.is_extra and not allowed.burst)
                or self._should_move_on(conn, busy, allowed)
            ):
                self.hang_up(conn)
            conn.at_boundary = False

    def _awaits_verdict(self, conn: StationConnection, busy: list[StationConnection]) -> bool:
        """A station that may be replaced is left to retry, until it is known to be down."""
        is_replaceable = conn.station.standing is Standing.AUTOMATIC
        return is_replaceable and not conn.found_down and any(each.works for each in busy)

    def _should_move_on(
        self, conn: StationConnection, busy: list[StationConnection], allowed: Allowance
    ) -> bool:
        if allowed.saver or allowed.burst or conn.delivered < refill.STAY_FOR:
            return False
        closed = [each for each in self._closed(conn.channel, busy, allowed) if not each.trouble]
        return bool(closed) and choice.should_move_on(
            self.ratings(conn.channel), conn, conn.delivered, closed
        )

    def _close_overflowing(self, allowed: Allowance, held: Collection[StationConnection]) -> None:
        """What is arriving never pushes out what is whole. The least is wasted first."""
        sending = [conn for conn in self._open_ones() if conn.arriving]
        for conn in sorted(sending, key=lambda conn: conn.arrived):
            sizes = [each.arrived for each in sending if each.arriving]
            if conn not in held and not allowed.has_room(sizes):
                self.hang_up(conn)

    def _open_wanted(self, stocks: Mapping[str, Stock], allowed: Allowance, most: int) -> None:
        hopeful, busy = list(map(self._counted, stocks.values())), self._open_ones()
        # A station that is failing gives its place to one that is not.
        failing = [conn for conn in busy if conn.trouble]
        hopeful.sort(key=lambda each: each.urgency)
        while hopeful and (len(busy) < most or (failing and len(busy) == most)):
            needy = hopeful.pop()
            if not refill.wants_stream(needy, allowed):
                continue
            best = self._best_closed(needy.channel, busy, allowed)
            if best is None or (len(busy) == most and self._is_suspect(best)):
                continue
            if len(busy) == most:
                busy.remove(given_up := failing.pop())
                self.hang_up(given_up)
            self._open(best)
            best.is_extra = not refill.wants_stream(needy, replace(allowed, burst=False))
            self.note_turn(best)
            busy.append(best)
            insort(hopeful, self._counted(needy), key=lambda each: each.urgency)

    def _retry_one(self, stocks: Mapping[str, Stock], allowed: Allowance, most: int) -> None:
        """Settle whether a station that failed a while ago is back or dead."""
        busy, now = self._open_ones(), self._scheduler.monotonic()
        for conn in self.all() if len(busy) < most else ():
            is_due = conn.channel in stocks and now - conn.changed_at > FORGIVE_SECONDS
            has_failed = is_due and self._judge.record(conn.station).failures
            if has_failed and conn in self._closed(conn.channel, busy, allowed):
                self._open(conn)
                conn.is_extra = True
                return

    def _counted(self, stock: Stock) -> Stock:
        """With its connections as they are now. Talk does not stand in for a station of music."""
        stations = self._by_channel[stock.channel]
        music = [conn for conn in stations if not conn.is_talk]
        streams = sum(conn.works for conn in music or stations)
        return replace(stock, streams=streams, has_songs=bool(music))

    def _open_ones(self) -> list[StationConnection]:
        return [conn for conn in self.all() if conn.receiver]

    @staticmethod
    def _same_station(one: StationConnection, other: StationConnection) -> bool:
        return not set(one.station.mirrors).isdisjoint(other.station.mirrors)

    def _is_suspect(self, conn: StationConnection) -> bool:
        recently = self._scheduler.monotonic() - conn.changed_at < FORGIVE_SECONDS
        return conn.trouble is not None and recently

    def _best_closed(
        self, channel: str, busy: list[StationConnection], allowed: Allowance
    ) -> StationConnection | None:
        """One that failed lately comes last."""
        closed = self._closed(channel, busy, allowed)
        sound = [conn for conn in closed if not self._is_suspect(conn)]
        if len(sound) > 1:
            return choice.next_to_open(self.ratings(channel), sound)
        return min(sound or closed, key=lambda conn: conn.changed_at, default=None)

    def _closed(
        self, channel: str, busy: list[StationConnection], allowed: Allowance
    ) -> list[StationConnection]:
        """The stations of a channel that may be opened."""
        stations, now = self._by_channel[channel], self._scheduler.monotonic()
        needs = [conn.room_needed for conn in busy if conn.works]
        taken = {url for conn in (*busy, self.live) if conn for url in conn.station.mirrors}
        has_one = any(conn.works for conn in stations)
        return [
            conn
            for conn in stations
            if conn.rests_until <= now
            and not (allowed.paused and conn.yields_nothing)
            and allowed.has_room([conn.room_needed, *needs])
            and not (has_one and self._is_suspect(conn))
            and taken.isdisjoint(conn.station.mirrors)
        ]

    def _open(self, conn: StationConnection) -> None:
        def report(event: Began | Ended | Health) -> None:
            self._scheduler.post(lambda: self._reported(conn, receiver, event))

        log.debug("Connecting to station %s", conn.station.id)
        if not self._is_suspect(conn):
            conn.trouble = None
        conn.delivered, conn.at_boundary, conn.found_down = 0, False, False
        conn.receiver = receiver = self._connect(
            conn.station,
            self._folder,
            report,
            habits=self._notes.habits(conn.station),
            talk=conn.wants_speech,
            uncut=conn is self.live,
        )

    def _rest(self, conn: StationConnection) -> None:
        self.leave(conn, REST_SECONDS)
        conn.junk_seconds = 0
        conn.trouble = Health(Condition.RETRYING, "It has sent no new music for half an hour.")

    def _reported(
        self, conn: StationConnection, receiver: Receiver, event: Began | Ended | Health
    ) -> None:
        conn.heard_at = self._scheduler.monotonic()
        if not isinstance(event, Health):
            if isinstance(event, Began) and receiver is conn.receiver:
                conn.arriving = event.recording
            elif event.recording is conn.arriving:
                conn.largest, conn.arriving = max(0.8 * conn.largest, conn.arrived), None
                if content := _WASTE.get(event.recording.outcome):
                    self._judge.note_piece(conn.station, content, event.recording.seconds, 0)
            self._on_event(conn, event)
        elif receiver is conn.receiver:
            log.debug("Station %s: %s %s", conn.station.id, event.condition.name, event.detail)
            conn.receiving = event.condition is Condition.RECEIVING
            if event.condition is not Condition.CONNECTING:
                conn.trouble = None if conn.receiving else event
                self._note_health(conn, event)
            if event.name and is_unnamed(conn.station.name, conn.station.mirrors):
                name = safe_name(one_line(event.name, MAX_NAME - 10), conn.station.mirrors)
                if name != conn.station.name:
                    conn.station = replace(conn.station, name=name)
                    self._on_named(conn.station)
            self._on_event(conn, event)

    def _note_health(self, conn: StationConnection, health: Health) -> None:
        """A failure counts against a station only while another shows that the network is up."""
        if conn.receiving:
            conn.is_public = health.public_only
            self._judge.note_answer(conn.station, health.kbps)
        elif any(e.receiving and (e.is_public or not conn.station.public_only) for e in self.all()):
            gave_up = health.condition is Condition.DEAD
            self._judge.note_failure(conn.station, self._scheduler.now(), gave_up=gave_up)
            conn.found_down = self._judge.record(conn.station).is_down


def _received_as(station: Station, keeps_talk: bool) -> object:
    """A connection stays open through any change that leaves this the same."""
    return station.id, station.mirrors, station.encoding, keeps_talk
