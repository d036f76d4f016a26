"""The SQLite database: channels, listeners and the log."""

from collections.abc import Sequence
from pathlib import Path

from rlradio.model import Channel
from rlradio.store.channels import Channels
from rlradio.store.database import Database
from rlradio.store.held import HeldPlays
from rlradio.store.history import PlayHistory
from rlradio.store.lessons import LessonBook
from rlradio.store.listeners import Listeners
from rlradio.store.log import Log
from rlradio.store.marks import Marks
from rlradio.store.usage import Usage


class Store:
    """Safe to share between threads. A new database gets `first_channels`, or the defaults."""

    def __init__(self, path: Path, first_channels: Sequence[Channel] | None = None) -> None:
        self.database = Database(path)
        self.listeners = Listeners(self.database)
        self.channels = Channels(self.database)
        self.log = Log(self.database)
        self.lessons = LessonBook(self.database)
        self.history = PlayHistory(self.database)
        self.marks = Marks(self.database)
        self.held = HeldPlays(path)
        self.usage = Usage(self.database)
        if not self.listeners.all():
            self._add_first(first_channels)

    def _add_first(self, channels: Sequence[Channel] | None) -> None:
        from rlradio.defaults import default_channels

        channels = default_channels() if channels is None else channels
        with self.database.writing():
            if not self.listeners.all():  # Another process may just have done it.
                self.channels.put(channels)
                self.listeners.add("Me", {channel.id: 1 for channel in channels})

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
