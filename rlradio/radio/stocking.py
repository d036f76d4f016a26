"""Tells the supply what is wanted and what it may spend, and stores what it has done."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial

from rlradio.radio.setup import Setup
from rlradio.radio.writer import Writer
from rlradio.scheduler import Scheduler
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track
from rlradio.store import Store

SAVE_EVERY_SECONDS = 120
DEMAND_STEP = 0.15
LEAST_TILT = 0.3
"""A channel out of favour now may be wanted again long before a station could deliver."""


class Stocking:
    def __init__(
        self, supply: Supply, setup: Setup, store: Store, writer: Writer, scheduler: Scheduler
    ) -> None:
        self._supply, self._setup, self._store = supply, setup, store
        self._writer, self._scheduler = writer, scheduler
        self.metered = self.may_connect = False
        self._day = self._today()
        self._earlier_bytes = store.usage.on(self._day)
        self._saved_bytes, self._saved_at = self._earlier_bytes, scheduler.monotonic()
        self._places: dict[int, object] = {}
        self._wishes_heard = 0
        self._tilt: dict[str, float] = {}
        """How much more than its slider the agent has lately wanted each channel."""

    @property
    def saving_data(self) -> bool:
        choice = self._setup.settings.data_saver
        return choice == "on" or (choice == "auto" and self.metered)

    @property
    def bytes_today(self) -> int:
        return self._earlier_bytes + self._supply.lines.received_bytes

    @property
    def capped(self) -> bool:
        return self.saving_data and self.bytes_today >= self._setup.settings.daily_cap_mb * 10**6

    def use_channels(self) -> None:
        setup = self._setup
        self._supply.set_channels(
            setup.channels.values(), setup.settings, self._store.channels.place
        )

    def note_wishes(self, chances: Mapping[str, float]) -> None:
        """Take in what the agent would choose if every channel had a track."""
        sliders, before = self._setup.sliders, self._tilt
        self._wishes_heard += 1
        step = max(DEMAND_STEP, 1 / (1 + self._wishes_heard))
        self._tilt = {
            channel: (1 - step) * before.get(channel, 1) + step * chances.get(channel, 0) / share
            for channel, share in sliders.items()
        }

    def refill(self, playing: Track | None, *, paused: bool) -> None:
        sliders = self._setup.sliders
        wanted = {
            c: sliders.get(c, 0.02) * (LEAST_TILT + self._tilt.get(c, 1))
            for c in self._setup.playable
        }
        total = sum(wanted.values()) or 1
        if (today := self._today()) != self._day:
            self._save_usage()
            self._day = today
            self._earlier_bytes = self._store.usage.on(today) - self._supply.lines.received_bytes
        self._supply.refill(
            {channel: weight / total for channel, weight in wanted.items()},
            self._setup.settings,
            saver=self.saving_data,
            offline=self.capped or not self.may_connect,
            paused=paused,
            playing=playing,
        )
        if self._scheduler.monotonic() - self._saved_at > SAVE_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        self._saved_at = self._scheduler.monotonic()
        self.save_places()
        if self.bytes_today != self._saved_bytes:
            self._save_usage()
            self._supply.notes.save()

    def save_places(self) -> None:
        for feed, waiting in self._supply.windows().items():
            station = feed.station.id
            mark = (feed.after, [(track.id, track.measurement is None) for track in waiting])
            if mark != self._places.get(station):
                self._places[station] = mark
                saving = partial(self._store.channels.set_place, station, feed.place(waiting))
                self._writer.write(saving, ("place", station))

    def _save_usage(self) -> None:
        self._saved_bytes = self.bytes_today
        saving = partial(self._store.usage.set, self._day, self._saved_bytes)
        self._writer.write(saving, ("usage", self._day))

    def _today(self) -> date:
        return datetime.fromtimestamp(self._scheduler.now()).astimezone().date()
