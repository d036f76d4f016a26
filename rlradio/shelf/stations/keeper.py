"""Keeps each genre channel supplied with stations from the directory."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from rlradio.errors import RadioError
from rlradio.model import FIRST_STATIONS, Channel, Standing, Station
from rlradio.scheduler import Scheduler
from rlradio.shelf.connections import Connections
from rlradio.shelf.source import Activity, StationHealth
from rlradio.shelf.station_connection import StationConnection
from rlradio.shelf.stations.judge import StationJudge
from rlradio.shelf.stations.record import Fault

LEAST_USABLE = 3
MOST_KEPT = 12
"""From this many on, a station that is tried out takes the place of the worst."""
MOST_UNPROVEN, MOST_STATIONS = 16, 32
"""A channel stops growing at the first while nothing is received, as the network may be down."""
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 15, 600
STORE_SECONDS = 30
"""How long to wait for a change to come back from the store."""
RETRY_DROPPED_SECONDS = 7 * 86_400
LANE = "directory"

ChangeStations = Callable[[Channel, Sequence[Station], Sequence[int]], None]
"""Stores the stations that a channel gains and the ids of those it drops, then reloads it."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class StationSearch:
    """Of all this, only the tag is sent to the directory."""

    server: str
    tag: str
    known: tuple[Station, ...]
    """Not to be chosen: the channel has them, or they were left out."""
    elsewhere: tuple[Station, ...]
    """Those of the other channels."""
    is_urgent: bool
    """The channel has no station that answers."""


@dataclass
class _Progress:
    """How the search for one channel's stations stands."""

    is_running: bool = False
    again_at: float = -inf
    wait: float = FIRST_WAIT_SECONDS
    trouble: str = ""


class StationKeeper:
    """Owns the searches. It changes only the stations that it chose itself."""

    def __init__(
        self,
        connections: Connections,
        judge: StationJudge,
        scheduler: Scheduler,
        find: Callable[[StationSearch], list[Station]],
        change: ChangeStations,
        on_change: Callable[[], None],
    ) -> None:
        self._connections, self._judge, self._scheduler = connections, judge, scheduler
        self._find, self._change, self._on_change = find, change, on_change
        self._channels: dict[str, Channel] = {}
        self._searches: dict[str, _Progress] = {}
        self._storing_until: dict[str, float] = {}
        self._server = ""

    def set_channels(self, channels: Collection[Channel], server: str) -> None:
        before, self._channels = self._channels, {each.id: each for each in channels if each.tag}
        unchanged = {id_ for id_, each in self._channels.items() if before.get(id_) == each}
        self._storing_until = {c: at for c, at in self._storing_until.items() if c in unchanged}
        kept = unchanged if server == self._server else set()
        self._searches = {
            c: self._searches[c] if c in kept else _Progress() for c in self._channels
        }
        self._server = server

    def review(self, wanted: Mapping[str, int], playing: StationConnection | None) -> float | None:
        """`wanted` has, for each channel in use, how many stations it could open just now.
        Answers in how many seconds to look again."""
        waits, now = [], self._scheduler.monotonic()
        for id_ in self._channels.keys() & wanted.keys():
            if now >= self._storing_until.get(id_, -inf):
                waits.append(self._review(self._channels[id_], wanted[id_], playing))
        return min(filter(None, waits), default=None)

    def health(self) -> dict[str, StationHealth]:
        """Of the search, for each channel that has no station that answers."""
        return {
            id_: StationHealth(
                Activity.FAILING if search.trouble else Activity.SEARCHING, search.trouble, True
            )
            for id_, search in self._searches.items()
            if all(each.trouble for each in self._connections.of_channel(id_))
            and (search.trouble or search.is_running or not self._channels[id_].stations)
        }

    def _review(self, channel: Channel, wanted: int, playing: StationConnection | None) -> float:
        stations, search = self._connections.of_channel(channel.id), self._searches[channel.id]
        faults = {each: self._judge.fault(each.station, talk=channel.talk) for each in stations}
        usable = [each for each in stations if not (each.trouble or faults[each])]
        if failed := [
            each.station for each in _to_drop(faults, len(usable)) if each is not playing
        ]:
            self._store(channel, [], failed)
            return 0
        has_new = any(self._judge.record(each.station).is_new for each in usable)
        least = max(LEAST_USABLE if stations else FIRST_STATIONS, wanted)
        most = MOST_STATIONS if self._connections.any_receiving else MOST_UNPROVEN
        missing = min(max(least - len(usable), not has_new), most - len(stations))
        if missing <= 0 or search.is_running:
            return 0
        is_urgent = all(each.trouble for each in stations)
        if (wait := search.again_at - self._scheduler.monotonic()) > 0:
            return wait if is_urgent else 0
        elsewhere = [e.station for e in self._connections.all() if e.channel != channel.id]
        refused = [s for c in self._channels.values() for s in c.left_out if _is_refused(s)]
        known = (*channel.stations, *channel.left_out, *refused)
        search.is_running = True
        question = StationSearch(self._server, channel.tag, known, tuple(elsewhere), is_urgent)
        job = partial(self._find, question)
        done = partial(self._found, channel, search, missing, is_urgent, len(usable) >= least)
        self._scheduler.work(LANE, job, done)
        return 0

    def _found(
        self,
        channel: Channel,
        search: _Progress,
        missing: int,
        is_urgent: bool,
        is_trial: bool,
        found: list[Station] | RadioError,
    ) -> None:
        if self._searches.get(channel.id) is not search:
            return
        search.is_running = False
        new = [] if isinstance(found, RadioError) else found[:missing]
        new = new or self._second_chances(channel, is_urgent)[:missing]
        if new:
            search.trouble = ""
            self._store(channel, new, self._outdone(channel) if is_trial else [])
        else:
            more = "other " if channel.stations else ""
            nothing = f"The directory lists no {more}station for “{channel.tag}”."
            cause = found if isinstance(found, RadioError) else nothing
            search.trouble = f"{cause} RLradio will ask again later."
            search.again_at = self._scheduler.monotonic() + search.wait
            search.wait = min(2 * search.wait, LONGEST_WAIT_SECONDS)
        self._on_change()

    def _second_chances(self, channel: Channel, is_urgent: bool) -> list[Station]:
        """Those dropped long ago or, if the channel has nothing else, at any time."""
        dropped = {s: self._judge.record(s).dropped_at for s in channel.left_out}
        latest = inf if is_urgent else self._scheduler.now() - RETRY_DROPPED_SECONDS
        due = [s for s, at in dropped.items() if at < latest and not _is_refused(s)]
        return sorted(due, key=dropped.__getitem__)

    def _outdone(self, channel: Channel) -> list[Station]:
        """The station that makes room for a new one's trial, if the channel has many."""
        stations = self._connections.of_channel(channel.id)
        if len(stations) < MOST_KEPT:
            return []
        ratings = self._connections.ratings(channel.id)
        idle = [each for each in stations if _is_automatic(each) and not each.receiver]
        return [e.station for e in sorted(idle, key=lambda each: ratings[each].worth)[:1]]

    def _store(self, channel: Channel, new: list[Station], dropped: list[Station]) -> None:
        log.debug("Channel %s gains %d stations and drops %d", channel.id, len(new), len(dropped))
        for station in new:
            self._judge.start_afresh(station)
        for station in dropped:
            self._judge.note_dropped(station, self._scheduler.now())
        self._storing_until[channel.id] = self._scheduler.monotonic() + STORE_SECONDS
        self._change(channel, new, [station.id for station in dropped])


def _to_drop(
    faults: Mapping[StationConnection, Fault | None], usable: int
) -> list[StationConnection]:
    """A poor station is better than none, so each stays until others can take its place."""
    return [
        each
        for each, fault in faults.items()
        if fault and _is_automatic(each) and usable >= (1 if fault is Fault.DEAD else 2)
    ]


def _is_automatic(connection: StationConnection) -> bool:
    return connection.station.standing is Standing.AUTOMATIC


def _is_refused(station: Station) -> bool:
    return station.standing is Standing.REFUSED
