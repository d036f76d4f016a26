"""The connections to stations: which are open, and how each station has been doing."""

import logging
from bisect import insort
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rlradio.model import MAX_NAME, Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf import refill
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.refill import Allowance, Stock
from rlradio.sources.names import is_unnamed, safe_name
from rlradio.sources.reception import Began, Condition, Ended, Health, Receiver, Recording
from rlradio.words import one_line

FORGIVE_SECONDS = 600
"""After this long a station that failed is tried again, even if another is working."""
JUNK_SECONDS, REST_SECONDS = 1800, 3600
"""A station that sends this much of talk and repeats is left alone for this long."""
WITHOUT_TRACK_SECONDS = 3600
"""One that sends this much with no new track, whatever the cause, is closed during a pause."""
TRACK_BYTES = 8_000_000
"""The least room to keep for the track that a station is sending."""

Connect = Callable[..., Receiver]
"""Takes what `StreamReceiver` takes."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class StationConnection:
    """Owns how one station has been doing, whether or not it is open."""

    channel: str
    station: Station
    keeps_talk: bool = False
    receiver: Receiver | None = None
    trouble: Health | None = None
    """Its last failure, until it is heard from again."""
    receiving: bool = False
    changed_at: float = float("-inf")
    rests_until: float = float("-inf")
    delivered: int = 0
    """Whole tracks since it was opened."""
    junk_seconds: float = 0.0
    """Of talk, ads and repeats since its last new song."""
    seconds_without_track: float = 0.0
    """Those, and the seconds of fragments too."""
    at_boundary: bool = False
    """A track has just ended, so hanging up now wastes nothing."""
    arriving: Recording | None = None
    largest: float = 0.0
    """The bytes of its largest recent piece."""

    @property
    def works(self) -> bool:
        return self.receiver is not None and self.trouble is None

    @property
    def yields_nothing(self) -> bool:
        return self.seconds_without_track > WITHOUT_TRACK_SECONDS

    @property
    def arrived(self) -> int:
        return self.arriving.size if self.arriving else 0

    @property
    def room_needed(self) -> float:
        """The room to keep for it on the shelf."""
        return max(TRACK_BYTES, 1.5 * self.largest, 1.5 * self.arrived)

    def count_delivery(self) -> None:
        self.delivered, self.at_boundary = self.delivered + 1, True

    def count_new_song(self) -> None:
        self.junk_seconds = self.seconds_without_track = 0

    def count_piece(self, seconds: float, *, useless: bool, ended: bool = False) -> None:
        """It sent something that is no new song. `ended` if that has just run to its end."""
        self.junk_seconds += seconds if useless else 0
        self.seconds_without_track += seconds
        self.at_boundary |= ended


class Connections:
    """Owns which stations are open, by the rules of `refill`."""

    def __init__(
        self,
        scheduler: Scheduler,
        connect: Connect,
        folder: Path,
        notes: StationNotes,
        on_event: Callable[[StationConnection, Began | Ended | Health], None],
        on_named: Callable[[Station], None],
    ) -> None:
        """`on_named` is told when a station that had only its host for a name gives its own."""
        self._on_named = on_named
        self._scheduler, self._connect, self._on_event = scheduler, connect, on_event
        self._folder, self._notes = folder, notes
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
    def received_bytes(self) -> int:
        stations = [*self.all(), self.live]
        return self._closed_bytes + sum(
            conn.receiver.received_bytes for conn in stations if conn and conn.receiver
        )

    def set_channels(self, channels: Collection[Channel], *, keep_talk: bool) -> None:
        old = {_received_as(conn.station, conn.keeps_talk): conn for conn in self.all()}
        self._by_channel = {channel.id: [] for channel in channels}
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
        self, stocks: Mapping[str, Stock], allowed: Allowance, playing: StationConnection | None
    ) -> None:
        """Open and close stations by the rules of `refill`."""
        most = max(allowed.streams - (self.live is not None), 0)
        self._close_unwanted(stocks, allowed, playing)
        self._close_overflowing(allowed, playing)
        self._open_wanted(stocks, allowed, most)
        surplus = sorted(self._open_ones(), key=lambda conn: (conn is not playing, not conn.works))
        for conn in surplus[most:]:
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
        self, stocks: Mapping[str, Stock], allowed: Allowance, playing: StationConnection | None
    ) -> None:
        total, saver, busy = allowed.total, allowed.saver, self._open_ones()
        rival = self.rival(stocks)
        for conn in busy:
            if conn is playing:
                continue
            if conn.junk_seconds > JUNK_SECONDS:
                self._rest(conn)
            elif conn.channel not in stocks or (allowed.paused and conn.yields_nothing):
                self.hang_up(conn)
            elif conn.trouble:
                if not refill.wants_stream(self._counted(stocks[conn.channel]), total, saver=saver):
                    self.hang_up(conn)
            elif conn.at_boundary and (
                not allowed.has_room([each.room_needed for each in busy if each.works])
                or refill.may_hang_up(
                    self._counted(stocks[conn.channel]), total, conn.delivered, rival, saver=saver
                )
            ):
                self.hang_up(conn)
            conn.at_boundary = False

    def _close_overflowing(self, allowed: Allowance, playing: StationConnection | None) -> None:
        """What is arriving never pushes out what is whole. The least is wasted first."""
        sending = [conn for conn in self._open_ones() if conn.arriving]
        for conn in sorted(sending, key=lambda conn: conn.arrived):
            sizes = [each.arrived for each in sending if each.arriving]
            if conn is not playing and not allowed.has_room(sizes):
                self.hang_up(conn)

    def _open_wanted(self, stocks: Mapping[str, Stock], allowed: Allowance, most: int) -> None:
        hopeful, busy = list(map(self._counted, stocks.values())), self._open_ones()
        # A station that is failing gives its place to one that is not.
        failing = [conn for conn in busy if conn.trouble]
        hopeful.sort(key=lambda each: each.urgency)
        while hopeful and (len(busy) < most or (failing and len(busy) == most)):
            needy = hopeful.pop()
            if not refill.wants_stream(needy, allowed.total, saver=allowed.saver):
                continue
            best = self._best_closed(needy.channel, busy, allowed)
            if best is None or (len(busy) == most and self._is_suspect(best)):
                continue
            if len(busy) == most:
                busy.remove(given_up := failing.pop())
                self.hang_up(given_up)
            self._open(best)
            busy.append(best)
            insort(hopeful, self._counted(needy), key=lambda each: each.urgency)

    def _counted(self, stock: Stock) -> Stock:
        """With its connections as they are now."""
        return replace(stock, streams=sum(conn.works for conn in self._by_channel[stock.channel]))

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
        """The station left alone the longest. One that failed comes last."""
        stations, now = self._by_channel[channel], self._scheduler.monotonic()
        needs = [conn.room_needed for conn in busy if conn.works]
        busy = [*busy, *filter(None, [self.live])]
        has_one = any(conn.works for conn in stations)
        closed = [
            conn
            for conn in stations
            if conn.rests_until <= now
            and not (allowed.paused and conn.yields_nothing)
            and allowed.has_room([conn.room_needed, *needs])
            and not (has_one and self._is_suspect(conn))
            and not any(self._same_station(conn, other) for other in busy)
        ]
        return min(closed, key=lambda conn: (self._is_suspect(conn), conn.changed_at), default=None)

    def _open(self, conn: StationConnection) -> None:
        def report(event: Began | Ended | Health) -> None:
            self._scheduler.post(lambda: self._reported(conn, receiver, event))

        log.debug("Connecting to station %s", conn.station.id)
        if not self._is_suspect(conn):
            conn.trouble = None
        conn.delivered, conn.at_boundary = 0, False
        conn.receiver = receiver = self._connect(
            conn.station,
            self._folder,
            report,
            habits=self._notes.habits(conn.station),
            talk=conn.keeps_talk,
            uncut=conn is self.live,
        )

    def _rest(self, conn: StationConnection) -> None:
        self.leave(conn, REST_SECONDS)
        conn.junk_seconds = 0
        conn.trouble = Health(Condition.RETRYING, "It has sent no new music for half an hour.")

    def _reported(
        self, conn: StationConnection, receiver: Receiver, event: Began | Ended | Health
    ) -> None:
        if not isinstance(event, Health):
            if isinstance(event, Began) and receiver is conn.receiver:
                conn.arriving = event.recording
            elif event.recording is conn.arriving:
                conn.largest, conn.arriving = max(0.8 * conn.largest, conn.arrived), None
            self._on_event(conn, event)
        elif receiver is conn.receiver:
            log.debug("Station %s: %s %s", conn.station.id, event.condition.name, event.detail)
            conn.receiving = event.condition is Condition.RECEIVING
            if event.condition is not Condition.CONNECTING:
                conn.trouble = None if conn.receiving else event
            if event.name and is_unnamed(conn.station.name, conn.station.mirrors):
                name = safe_name(one_line(event.name, MAX_NAME - 10), conn.station.mirrors)
                if name != conn.station.name:
                    conn.station = replace(conn.station, name=name)
                    self._on_named(conn.station)
            self._on_event(conn, event)


def _received_as(station: Station, keeps_talk: bool) -> object:
    """A connection stays open through any change that leaves this the same."""
    return station.id, station.mirrors, station.encoding, keeps_talk
