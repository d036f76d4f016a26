"""The connections to stations: which are open, and how each station has been doing."""

import json
from bisect import insort
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rlradio.files import replacing
from rlradio.model import Channel, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf import refill
from rlradio.shelf.refill import Stock
from rlradio.sources.reception import Began, Condition, Ended, Health, Receiver

FORGIVE_SECONDS = 600
"""After this long a station that failed is tried again, even if another is working."""
BARREN_SECONDS, REST_SECONDS = 1800, 3600
"""A station that sends this much with no new track in it is left alone for this long."""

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
    at_boundary: bool = False
    """A track has just ended, so hanging up now wastes nothing."""
    memory: dict[str, Any] = field(default_factory=dict)
    """What is kept about it across restarts."""

    @property
    def works(self) -> bool:
        return self.receiver is not None and self.trouble is None


class Lines:
    def __init__(
        self,
        scheduler: Scheduler,
        connect: Connect,
        folder: Path,
        on_event: Callable[[Line, Began | Ended | None], None],
    ) -> None:
        self._scheduler, self._connect, self._on_event = scheduler, connect, on_event
        self._folder, self._memory_file = folder, folder.with_name("stations.json")
        self._memories: dict[str, dict[str, Any]] = {}
        with suppress(OSError, ValueError, TypeError):
            stored = dict(json.loads(self._memory_file.read_bytes()))
            self._memories = {station: dict(memory) for station, memory in stored.items()}
        self.keeps_talk: dict[str, bool] = {}
        self._closed_bytes = 0
        self.by_channel: dict[str, list[Line]] = {}
        self.by_hand: Line | None = None

    def all(self) -> list[Line]:
        return [line for lines in self.by_channel.values() for line in lines]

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
                    lines.append(self._line(channel.id, station))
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
        self,
        stocks: Mapping[str, Stock],
        *,
        most: int,
        room: int,
        saver: bool,
        playing: Line | None,
    ) -> None:
        """Open and close stations by the rules of `refill`. At most `most` stay open, and
        the disk has `room` for so many."""
        total = sum(stock.level for stock in stocks.values())
        most -= self.by_hand is not None
        room = min(room, most)

        def stock(channel: str) -> Stock:
            working = sum(line.works for line in self.by_channel[channel])
            return replace(stocks[channel], streams=working)

        idle = [c for c in stocks if not any(e.receiver or e.trouble for e in self.by_channel[c])]
        rival = max((stocks[channel].demand for channel in idle), default=0)
        for line in self._open_lines():
            if line is playing:
                continue
            if line.barren_seconds > BARREN_SECONDS:
                self._rest(line)
            elif line.channel not in stocks:
                self.hang_up(line)
            elif line.trouble:
                if not refill.wants_stream(stock(line.channel), total, saver=saver):
                    self.hang_up(line)
            elif line.at_boundary and (
                len(self._open_lines()) > room
                or refill.may_hang_up(
                    stock(line.channel), total, line.delivered, rival, saver=saver
                )
            ):
                self.hang_up(line)
            line.at_boundary = False

        hopeful, busy = [stock(channel) for channel in stocks], self._open_lines()
        # A station that is failing gives its place to one that is not.
        failing = [line for line in busy if line.trouble]
        hopeful.sort(key=lambda each: each.urgency)
        while hopeful and (len(busy) < room or (failing and len(busy) == room)):
            needy = hopeful.pop()
            if not refill.wants_stream(needy, total, saver=saver):
                continue
            best = self._best_closed(needy.channel, busy)
            if best is None or (len(busy) == room and self._is_suspect(best)):
                continue
            if len(busy) == room:
                busy.remove(given_up := failing.pop())
                self.hang_up(given_up)
            self._open(best)
            busy.append(best)
            insort(hopeful, stock(needy.channel), key=lambda each: each.urgency)
        surplus = sorted(self._open_lines(), key=lambda line: (line is not playing, not line.works))
        for line in surplus[max(most, 0) :]:
            self.hang_up(line)

    def hang_up(self, line: Line) -> None:
        if line.receiver:
            line.receiver.close()
            self._closed_bytes += line.receiver.received_bytes
            line.receiver, line.receiving = None, False
            line.changed_at = self._scheduler.monotonic()

    def save(self) -> None:
        copied = {
            station: memory | {"habits": dict(memory.get("habits", {}))}
            for station, memory in self._memories.items()
            if memory
        }
        with suppress(OSError), replacing(self._memory_file) as scratch:
            scratch.write_text(json.dumps(copied))

    def close(self) -> None:
        self.tune(None)
        for line in self.all():
            self.hang_up(line)
        self.save()

    def _line(self, channel: str, station: Station) -> Line:
        return Line(channel, station, memory=self._memories.setdefault(str(station.id), {}))

    def _open_lines(self) -> list[Line]:
        return [line for line in self.all() if line.receiver]

    @staticmethod
    def _same_station(one: Line, other: Line) -> bool:
        return not set(one.station.mirrors).isdisjoint(other.station.mirrors)

    def _is_suspect(self, line: Line) -> bool:
        recently = self._scheduler.monotonic() - line.changed_at < FORGIVE_SECONDS
        return line.trouble is not None and recently

    def _best_closed(self, channel: str, busy: list[Line]) -> Line | None:
        """The station left alone the longest. One that failed comes last."""
        lines, now = self.by_channel[channel], self._scheduler.monotonic()
        busy = [*busy, *filter(None, [self.by_hand])]
        has_one = any(line.works for line in lines)
        closed = [
            line
            for line in lines
            if line.rests_until <= now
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
            habits=line.memory.setdefault("habits", {}),
            talk=self.keeps_talk.get(line.channel, False),
            uncut=line is self.by_hand,
        )

    def _rest(self, line: Line) -> None:
        self.hang_up(line)
        line.barren_seconds, line.rests_until = 0, line.changed_at + REST_SECONDS
        line.trouble = Health(Condition.RETRYING, "It has sent no new music for half an hour.")

    def _heard(self, line: Line, receiver: Receiver, event: Began | Ended | Health) -> None:
        if not isinstance(event, Health):
            self._on_event(line, event)
        elif receiver is line.receiver:
            line.receiving = event.condition is Condition.RECEIVING
            if event.condition is not Condition.CONNECTING:
                line.trouble = None if line.receiving else event
            self._on_event(line, None)
