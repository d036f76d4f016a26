"""The channels' names, and how much each was really played, kept at hand for the window."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from rlradio.gui.state.client import LatestRead, RadioClient
from rlradio.model import fold, shares
from rlradio.store import Store
from rlradio.store.history import Total

RECENT_WEEKS = 4
RECOUNT_MS = 700
"""After a play, so that counting does not compete with the next track's start."""
ENOUGH_PLAYS = 10
"""The played mix of fewer is mostly chance."""


class ChannelEntry(NamedTuple):
    """All that is kept of each channel, since there may be 50,000."""

    id: str
    name: str
    colour: int
    folded: str


class ChannelIndex(QObject):
    changed = Signal()
    played_changed = Signal()

    def __init__(self, client: RadioClient, parent: QObject) -> None:
        super().__init__(parent)
        self._client, self._names, self._totals = client, LatestRead(client), LatestRead(client)
        self.played: dict[str, float] = {}
        # The channels in play are known at once, so the first paint need not wait for the rest.
        self.entries = {
            id_: ChannelEntry(id_, each.channel.name, each.channel.colour, fold(each.channel.name))
            for id_, each in client.status.channels.items()
        }
        self._whose: object = None
        self._recount = QTimer(self, singleShot=True, interval=RECOUNT_MS)
        self._recount.timeout.connect(self._count_played)
        self._counted: object = None
        client.changed.connect(self._follow)
        self._follow()

    def matching(self, text: str) -> Sequence[ChannelEntry]:
        found = list(self.entries.values())
        for word in fold(text).split():
            found = [entry for entry in found if word in entry.folded]
        return found

    def _follow(self) -> None:
        client = self._client
        self._names.want(client.setup_key, _entries, self._take_entries)
        if client.setup_key != self._whose:
            self._count_played()
        elif client.log_key != self._counted and not self._recount.isActive():
            self._recount.start()

    def _count_played(self) -> None:
        self._whose, self._counted = self._client.setup_key, self._client.log_key
        status = self._client.status
        hidden = status.guest or status.rules.blind

        def played(store: Store) -> dict[str, float]:
            return {} if hidden else played_mix(totals(store, status.listener.id, RECENT_WEEKS))

        self._totals.want(self._client.log_key, played, self._take_played)

    def _take_entries(self, entries: dict[str, ChannelEntry]) -> None:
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


def _entries(store: Store) -> dict[str, ChannelEntry]:
    rows = store.channels.listing()
    return {id_: ChannelEntry(id_, name, colour, fold(name)) for id_, name, colour in rows}
