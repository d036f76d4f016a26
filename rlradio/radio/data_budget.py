"""How much has been downloaded today, and whether more may be."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial

from rlradio.scheduler import Scheduler
from rlradio.settings import Settings
from rlradio.store.usage import Usage
from rlradio.store.write_queue import WriteQueue


class DataBudget:
    """Owns the count of today's bytes, and what is known of the connection."""

    def __init__(
        self, usage: Usage, writes: WriteQueue, scheduler: Scheduler, received: Callable[[], int]
    ) -> None:
        self._usage, self._writes, self._scheduler = usage, writes, scheduler
        self._received, self._counted = received, 0
        self._day = self._today()
        self._stored = {self._day: usage.on(self._day)}
        self.metered: bool | None = None
        """None until the desktop has said. No station is contacted before then."""

    @property
    def bytes_today(self) -> int:
        if self._today() != self._day:
            self.save()
            self._day = self._today()
        return self._stored.get(self._day, 0) + self._received() - self._counted

    def is_saving(self, settings: Settings) -> bool:
        return settings.data_saver == "on" or (settings.data_saver == "auto" and bool(self.metered))

    def is_capped(self, settings: Settings) -> bool:
        return self.is_saving(settings) and self.bytes_today >= settings.daily_cap_mb * 10**6

    def save(self) -> bool:
        """Answers whether anything was received since the last time."""
        if more := self._received() - self._counted:
            self._counted += more
            self._stored[self._day] = self._stored.get(self._day, 0) + more
            self._writes.put(partial(self._usage.add, self._day, more))
        return bool(more)

    def _today(self) -> date:
        return datetime.fromtimestamp(self._scheduler.now()).astimezone().date()
