"""The connections to stations: which are open, and how each station has been doing."""

from bisect import insort
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf import refill
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.refill import Allowance, Stock
from rlradio.sources.reception import Began, Condition, Ended, Health, Receiver, Recording

FORGIVE_SECONDS = 600
"""After this long a station that failed is tried again, even if another is working."""
BARREN_SECONDS, REST_SECONDS = 1800, 3600
"""A station that sends this much of talk and repeats is left alone for this long."""
FRUITLESS_SECONDS = 3600
"""One that sends this much with no new track, whatever the cause, is closed during a pause."""
TRACK_BYTES = 8_000_000
"""The least room to keep for the track that a station is sending."""

Connect = Callable[..., Receiver]
"""Takes what `StreamReceiver` takes."""


@dataclass(eq=False)
class Line:
    """One station, whether or not it is open."""

    channel: str
    station: Station
    receiver: Receiver | None = None
    trouble: Health | None = None
    """Its last failure, until it is heard from again."""
    receiving: bool = False
    changed_at: float = float("-inf")
    rests_until: float = float("-inf")
    delivered: int = 0
    barren_seconds: float = 0.0
    fruitless_seconds: float = 0.0
    at_boundary: bool = False
    """A track has just ended, so hanging up now wastes nothing."""
    arriving: Recording | None = None
    largest: float = 0.0
    """The bytes of its largest recent piece."""

    @property
    def works(self) -> bool:
        return self.receiver is not None and self.trouble is None

    @property
    def is_fruitless(self) -> bool:
        return self.fruitless_seconds > FRUITLESS_SECONDS

    @property
    def arrived(self) -> int:
        return self.arriving.size if self.arriving else 0

    @property
    def need(self) -> float:
        """The room to keep for it on the shelf."""
        return max(TRACK_BYTES, 1.5 * self.largest, 1.5 * self.arrived)


class Lines:
    def __init__(
        self,
        scheduler: Scheduler,
        connect: Connect,
        folder: Path,
        notes: StationNotes,
        on_event: Callable[[Line, Began | Ended | None], None],
    ) -> None:
        self._scheduler, self._connect, self._on_event = scheduler, connect, on_event
        self._folder, self._notes = folder, notes
        self.keeps_talk: dict[str, bool] = {}
        self._closed_bytes = 0
        self.by_channel: dict[str, list[Line]] = {}
        self.by_hand: Line | None = None

    def all(self) -> list[Line]:
        return [line for lines in self.by_channel.values() for line in lines]

    def sending(self, recording: Recording | None) -> Line | None:
        return next((line for line in self.all() if recording and line.arriving is recording), None)

    @property
    def any_open(self) -> bool:
        return bool(self._open_lines())

    @property
    def received_bytes(self) -> int:
        lines = [*self.all(), self.by_hand]
        return self._closed_bytes + sum(
            line.receiver.received_bytes for line in lines if line and line.receiver
        )

    def set_channels(self, channels: Collection[Channel], *, keep_talk: bool) -> None:
        talk = {channel.id: channel.talk or keep_talk for channel in channels}
        old = {(line.station, self.keeps_talk[line.channel]): line for line in self.all()}
        self.keeps_talk, self.by_channel = talk, {}
        for channel in channels:
            lines = self.by_channel[channel.id] = []
            for station in channel.stations:
                if (station, talk[channel.id]) in old:
                    lines.append(old.pop((station, talk[channel.id])))
                elif not station.is_folder:
                    lines.append(Line(channel.id, station))
        for line in old.values():
            self.hang_up(line)

    def tune(self, station: Station | None, channel: str = "") -> None:
        """Hold one station open uncut, in place of any other connection to it."""
        if self.by_hand:
            self.hang_up(self.by_hand)
        self.by_hand = Line(channel, station) if station else None
        if self.by_hand:
            for line in self.all():
                if self._same_station(line, self.by_hand):
                    self.hang_up(line)
            self._open(self.by_hand)

    def balance(
        self, stocks: Mapping[str, Stock], allowed: Allowance, playing: Line | None
    ) -> None:
        """Open and close stations by the rules of `refill`."""
        most = max(allowed.streams - (self.by_hand is not None), 0)
        self._close_unwanted(stocks, allowed, playing)
        self._close_overflowing(allowed, playing)
        self._open_wanted(stocks, allowed, most)
        surplus = sorted(self._open_lines(), key=lambda line: (line is not playing, not line.works))
        for line in surplus[most:]:
            self.hang_up(line)

    def rival(self, stocks: Mapping[str, Stock]) -> float:
        """The highest demand among the channels that are well and have no connection."""
        idle = [c for c in stocks if not any(e.receiver or e.trouble for e in self.by_channel[c])]
        return max((stocks[channel].demand for channel in idle), default=0)

    def leave(self, line: Line, seconds: float) -> None:
        """Hang up, and stay away for so long."""
        self.hang_up(line)
        line.rests_until = line.changed_at + seconds

    def hang_up(self, line: Line) -> None:
        if line.receiver:
            line.receiver.close()
            self._closed_bytes += line.receiver.received_bytes
            line.largest = max(line.largest, line.arrived)
            line.receiver, line.receiving, line.arriving = None, False, None
            line.changed_at = self._scheduler.monotonic()

    def close(self) -> None:
        self.tune(None)
        for line in self.all():
            self.hang_up(line)

    def _close_unwanted(
        self, stocks: Mapping[str, Stock], allowed: Allowance, playing: Line | None
    ) -> None:
        total, saver, busy = allowed.total, allowed.saver, self._open_lines()
        rival = self.rival(stocks)
        for line in busy:
            if line is playing:
                continue
            if line.barren_seconds > BARREN_SECONDS:
                self._rest(line)
            elif line.channel not in stocks or (allowed.paused and line.is_fruitless):
                self.hang_up(line)
            elif line.trouble:
                if not refill.wants_stream(self._counted(stocks[line.channel]), total, saver=saver):
                    self.hang_up(line)
            elif line.at_boundary and (
                not allowed.has_room([each.need for each in busy if each.works])
                or refill.may_hang_up(
                    self._counted(stocks[line.channel]), total, line.delivered, rival, saver=saver
                )
            ):
                self.hang_up(line)
            line.at_boundary = False

    def _close_overflowing(self, allowed: Allowance, playing: Line | None) -> None:
        """What is arriving never pushes out what is whole. The least is wasted first."""
        sending = [line for line in self._open_lines() if line.arriving]
        for line in sorted(sending, key=lambda line: line.arrived):
            sizes = [each.arrived for each in sending if each.arriving]
            if line is not playing and not allowed.has_room(sizes):
                self.hang_up(line)

    def _open_wanted(self, stocks: Mapping[str, Stock], allowed: Allowance, most: int) -> None:
        hopeful, busy = list(map(self._counted, stocks.values())), self._open_lines()
        # A station that is failing gives its place to one that is not.
        failing = [line for line in busy if line.trouble]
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
        return replace(stock, streams=sum(line.works for line in self.by_channel[stock.channel]))

    def _open_lines(self) -> list[Line]:
        return [line for line in self.all() if line.receiver]

    @staticmethod
    def _same_station(one: Line, other: Line) -> bool:
        return not set(one.station.mirrors).isdisjoint(other.station.mirrors)

    def _is_suspect(self, line: Line) -> bool:
        recently = self._scheduler.monotonic() - line.changed_at < FORGIVE_SECONDS
        return line.trouble is not None and recently

    def _best_closed(self, channel: str, busy: list[Line], allowed: Allowance) -> Line | None:
        """The station left alone the longest. One that failed comes last."""
        lines, now = self.by_channel[channel], self._scheduler.monotonic()
        needs = [line.need for line in busy if line.works]
        busy = [*busy, *filter(None, [self.by_hand])]
        has_one = any(line.works for line in lines)
        closed = [
            line
            for line in lines
            if line.rests_until <= now
            and not (allowed.paused and line.is_fruitless)
            and allowed.has_room([line.need, *needs])
            and not (has_one and self._is_suspect(line))
            and not any(self._same_station(line, other) for other in busy)
        ]
        return min(closed, key=lambda line: (self._is_suspect(line), line.changed_at), default=None)

    def _open(self, line: Line) -> None:
        def report(event: Began | Ended | Health) -> None:
            self._scheduler.post(lambda: self._heard(line, receiver, event))

        if not self._is_suspect(line):
            line.trouble = None
        line.delivered, line.at_boundary = 0, False
        line.receiver = receiver = self._connect(
            line.station,
            self._folder,
            report,
            habits=self._notes.habits(line.station.id),
            talk=self.keeps_talk.get(line.channel, False),
            uncut=line is self.by_hand,
        )

    def _rest(self, line: Line) -> None:
        self.leave(line, REST_SECONDS)
        line.barren_seconds = 0
        line.trouble = Health(Condition.RETRYING, "It has sent no new music for half an hour.")

    def _heard(self, line: Line, receiver: Receiver, event: Began | Ended | Health) -> None:
        if not isinstance(event, Health):
            if isinstance(event, Began) and receiver is line.receiver:
                line.arriving = event.recording
            elif event.recording is line.arriving:
                line.largest, line.arriving = max(0.8 * line.largest, line.arrived), None
            self._on_event(line, event)
        elif receiver is line.receiver:
            line.receiving = event.condition is Condition.RECEIVING
            if event.condition is not Condition.CONNECTING:
                line.trouble = None if line.receiving else event
            self._on_event(line, None)
