"""The channels' names, and how much each was really played, kept at hand for the window."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from rlradio.gui.link import Latest, Link
from rlradio.model import fold, shares
from rlradio.store import Store
from rlradio.store.history import Total

RECENT_WEEKS = 4
RECOUNT_MS = 700
"""After a play, so that counting does not compete with the next track's start."""
ENOUGH_PLAYS = 10
"""The played mix of fewer is mostly chance."""


class Entry(NamedTuple):
    """All that is kept of each channel, since there may be 50,000."""

    id: str
    name: str
    colour: int
    folded: str


class Catalogue(QObject):
    changed = Signal()
    played_changed = Signal()

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self._link, self._names, self._totals = link, Latest(link), Latest(link)
        self.played: dict[str, float] = {}
        # The channels in play are known at once, so the first paint need not wait for the rest.
        self.entries = {
            id_: Entry(id_, each.channel.name, each.channel.colour, fold(each.channel.name))
            for id_, each in link.status.channels.items()
        }
        self._whose: object = None
        self._recount = QTimer(self, singleShot=True, interval=RECOUNT_MS)
        self._recount.timeout.connect(self._count_played)
        self._counted: object = None
        link.changed.connect(self._follow)
        self._follow()

    def matching(self, text: str) -> Sequence[Entry]:
        found = list(self.entries.values())
        for word in fold(text).split():
            found = [entry for entry in found if word in entry.folded]
        return found

    def _follow(self) -> None:
        link = self._link
        self._names.want(link.setup_key, _entries, self._take_entries)
        if link.setup_key != self._whose:
            self._count_played()
        elif link.log_key != self._counted and not self._recount.isActive():
            self._recount.start()

    def _count_played(self) -> None:
        self._whose, self._counted = self._link.setup_key, self._link.log_key
        status = self._link.status
        hidden = status.guest or status.rules.blind

        def played(store: Store) -> dict[str, float]:
            return {} if hidden else played_mix(totals(store, status.listener.id, RECENT_WEEKS))

        self._totals.want(self._link.log_key, played, self._take_played)

    def _take_entries(self, entries: dict[str, Entry]) -> None:
        self.entries = entries
        self.changed.emit()

    def _take_played(self, played: dict[str, float]) -> None:
        self.played = played
        self.played_changed.emit()


def totals(store: Store, listener: str, weeks: int) -> list[Total]:
    return store.history.totals(
        listener, datetime.now().astimezone().date() - timedelta(weeks=weeks)
    )


def played_mix(some: Iterable[Total]) -> dict[str, float]:
    plays = Counter[str]()
    for total in some:
        plays[total.channel] += total.plays
    return shares(plays) if plays.total() >= ENOUGH_PLAYS else {}


def _entries(store: Store) -> dict[str, Entry]:
    rows = store.channels.listing()
    return {id_: Entry(id_, name, colour, fold(name)) for id_, name, colour in rows}
