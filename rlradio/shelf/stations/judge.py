"""Keeps each station's record, and joins it with what the agent has learned."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from rlradio.learning import Appeal
from rlradio.model import HIGHEST_KBPS, Channel, Standing, Station
from rlradio.shelf.notes import StationNotes
from rlradio.shelf.stations.choice import Rating
from rlradio.shelf.stations.record import Content, Fault, StationRecord, fault_of, quality_of

USUAL_KBPS = 128
USUAL_HEARD = 0.7
GOOD = 0.92
"""A station that is worth this much of its channel's best is said to earn its place."""

Appeals = Callable[[], Mapping[str, Appeal]]
"""The agent's estimates, by station id as text."""


@dataclass(frozen=True, slots=True)
class StationReport:
    channel: str
    station: Station
    minutes: float
    """Of audio that it is judged by: four hours at most."""
    songs_an_hour: float | None
    """Whole, named and new. None until enough has arrived."""
    junk: float
    """The share of ads, jingles and talk."""
    repeats: float
    kbps: int
    """0 if it is not known."""
    appeal: Appeal | None
    verdict: str


class StationJudge:
    """The one writer of the stations' records, which the notes keep across restarts."""

    def __init__(self, notes: StationNotes, appeals: Appeals) -> None:
        self._notes, self._ask_agent = notes, appeals
        self._appeals: Mapping[str, Appeal] | None = None

    def record(self, station: Station) -> StationRecord:
        return self._notes.record(station.id)

    def note_verdict(self) -> None:
        """The agent's estimates cost milliseconds, so they are fetched only when next needed."""
        self._appeals = None

    def note_piece(self, station: Station, content: Content, seconds: float, size: int) -> None:
        self._keep(station, self.record(station).with_piece(content, seconds, size))

    def note_answer(self, station: Station, stated_kbps: int) -> None:
        self._keep(station, self.record(station).with_answer(stated_kbps))

    def note_failure(self, station: Station, now: float, *, gave_up: bool) -> None:
        self._keep(station, self.record(station).with_failure(now, gave_up=gave_up))

    def note_turn(self, station: Station, among: Iterable[Station]) -> None:
        turn = 1 + max((self.record(each).turn for each in among), default=0)
        self._keep(station, replace(self.record(station), turn=turn))

    def note_dropped(self, station: Station, now: float) -> None:
        self._keep(station, replace(self.record(station), dropped_at=now))

    def start_afresh(self, station: Station) -> None:
        self._keep(station, StationRecord())

    def fault(self, station: Station, *, talk: bool) -> Fault | None:
        return fault_of(self.record(station), talk=talk)

    def kbps(self, station: Station) -> float:
        return self.record(station).kbps or station.kbps or USUAL_KBPS

    def ratings(self, stations: Sequence[Station], *, talk: bool) -> list[Rating]:
        """Of the stations of one channel. One that has not been heard counts as their average."""
        appeals = list(map(self._appeal, stations))
        usual = fmean([appeal.mean for appeal in appeals if appeal] or [USUAL_HEARD])
        ratings = []
        for station, appeal in zip(stations, appeals, strict=True):
            record = self.record(station)
            quality = quality_of(record, self.kbps(station), talk=talk)
            heard, at_best = (appeal.mean, appeal.high) if appeal else (usual, 1)
            ratings.append(Rating(quality * heard, quality * at_best, record.turn))
        return ratings

    def usual_kbps(self, channel: Channel) -> float:
        """The mean of its stations' bit rates. 0 for a channel of folders."""
        rates = [self.kbps(station) for station in channel.stations if not station.is_folder]
        return fmean(rates or [USUAL_KBPS if channel.tag else 0])

    def reports(self, channel: Channel) -> list[StationReport]:
        """The best first, and those that are left out last."""
        streams = [station for station in channel.stations if not station.is_folder]
        rated = dict(zip(streams, self.ratings(streams, talk=channel.talk), strict=True))
        ranked = sorted(rated, key=lambda each: -rated[each].worth)
        good = {each for each in ranked if rated[each].worth >= GOOD * rated[ranked[0]].worth}
        return [self._report(channel, each, each in good) for each in (*ranked, *channel.left_out)]

    def _report(self, channel: Channel, station: Station, is_good: bool) -> StationReport:
        record = self.record(station)
        fault = fault_of(record, talk=channel.talk)
        if station.standing is Standing.REFUSED:
            verdict = "Refused"
        elif station.standing is Standing.DROPPED:
            verdict = f"Dropped: {fault.value if fault else 'others did better'}"
        elif fault:
            verdict = fault.value.capitalize()
        elif record.failures:
            verdict = "Did not answer last time"
        elif record.is_new:
            verdict = "On trial" if record.turn else "Not tried yet"
        elif is_good:
            verdict = "Earns its place"
        else:
            costly = self.kbps(station) > HIGHEST_KBPS
            verdict = "Used less: costs more data" if costly else "Used less: others do better"
        return StationReport(
            channel.id,
            station,
            minutes=record.seconds / 60,
            songs_an_hour=None if record.is_new else 3600 * record.songs / record.seconds,
            junk=record.share_of(Content.JUNK),
            repeats=record.share_of(Content.REPEAT),
            kbps=round(record.kbps or station.kbps),
            appeal=self._appeal(station),
            verdict=verdict,
        )

    def _appeal(self, station: Station) -> Appeal | None:
        if self._appeals is None:
            self._appeals = self._ask_agent()
        return self._appeals.get(str(station.id))

    def _keep(self, station: Station, record: StationRecord) -> None:
        if station.id:
            self._notes.set_record(station.id, record)
