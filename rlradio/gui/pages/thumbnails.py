"""Small pictures for lists, which are loaded in the background as they come into view."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.pictures import load_picture

Finder = Callable[[], Path | None]


class Thumbnails(QObject):
    """Owns the pictures that were drawn last: at most `capacity`."""

    loaded = Signal()

    def __init__(self, client: RadioClient, parent: QObject) -> None:
        super().__init__(parent)
        self._client, self.capacity = client, 60
        self._kept = OrderedDict[Hashable, QImage | None]()
        self._wanted = OrderedDict[Hashable, Callable[[], QImage | None]]()
        self._loading = False

    def get(self, key: Hashable, side: int, find: Finder) -> QImage | None:
        """None until it is loaded, and where there is none. `find` may read a slow drive."""
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        self._wanted[key] = lambda: load_picture(path, side) if (path := find()) else None
        if len(self._wanted) > self.capacity:
            self._wanted.popitem(last=False)  # It has been scrolled past.
        self._load_next()
        return None

    def clear(self) -> None:
        self._kept.clear()
        self._wanted.clear()

    def _load_next(self) -> None:
        if self._wanted and not self._loading:
            key, load = next(iter(self._wanted.items()))
            self._loading = True
            self._client.fetch(load, partial(self._keep, key), lambda _: self._keep(key, None))

    def _keep(self, key: Hashable, picture: QImage | None) -> None:
        self._loading = False
        if self._wanted.pop(key, None):
            self._kept[key] = picture
        while len(self._kept) > self.capacity:
            self._kept.popitem(last=False)
        if picture:
            self.loaded.emit()
        self._load_next()
