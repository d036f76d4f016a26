"""Which pages there are, and which is open."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rlradio.gui.pages.listen import ListenPage
from rlradio.gui.pages.page import Page
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.state.study import StudyWatcher
from rlradio.gui.widgets.layouts import column

ICONS = {
    "Listen": "listen",
    "Liked": "like",
    "History": "history",
    "Library": "note",
    "Discover": "discover",
    "Taste": "taste",
    "Settings": "settings",
    "Study": "study",
}
NOT_IN_A_STUDY = ("Liked", "Library", "Discover", "Taste")


class PageStack(QWidget):
    """Owns the pages. Each is imported and built when it is first opened."""

    changed = Signal()
    """Another page is open, or others are on offer."""

    def __init__(self, client: RadioClient, index: ChannelIndex, listen: ListenPage) -> None:
        super().__init__()
        self._client, self._index, self._study = client, index, StudyWatcher(client, self)
        self.current, self.offered = "Listen", list[str]()
        self._pages: dict[str, Page] = {"Listen": listen}
        self._layout = column(listen)
        self.setLayout(self._layout)
        self._study.changed.connect(self._refresh)
        self._study.needs_attention.connect(partial(self.open, "Study"))
        client.follow(self._refresh)

    def open(self, name: str) -> None:
        if name in self.offered and name != self.current:
            self._pages[self.current].hide()
            self.current = name
            self.page(name).show()
            self.changed.emit()

    def search_stations(self, words: str) -> None:
        from rlradio.gui.pages.discover import DiscoverPage

        if isinstance(page := self.page("Discover"), DiscoverPage):
            page.search(words)

    def page(self, name: str) -> Page:
        if name not in self._pages:
            page = self._pages[name] = self._build(name)
            page.hide()
            self._layout.addWidget(page)
        return self._pages[name]

    def _build(self, name: str) -> Page:
        client, index = self._client, self._index
        if name == "Liked":
            from rlradio.gui.pages.liked import LikedPage

            return LikedPage(client, index)
        if name == "History":
            from rlradio.gui.pages.history import HistoryPage

            return HistoryPage(client)
        if name == "Library":
            from rlradio.gui.pages.library.page import LibraryPage

            return LibraryPage(client)
        if name == "Discover":
            from rlradio.gui.pages.discover import DiscoverPage

            return DiscoverPage(client, index)
        if name == "Taste":
            from rlradio.gui.pages.taste.page import TastePage

            return TastePage(client, index)
        if name == "Settings":
            from rlradio.gui.pages.settings import SettingsPage

            return SettingsPage(client)
        from rlradio.gui.pages.study import StudyPage

        return StudyPage(client, self._study)

    def _refresh(self) -> None:
        hidden = NOT_IN_A_STUDY if self._client.status.rules.blind else ()
        offered = [name for name in ICONS if name not in hidden]
        if not self._study.current:
            offered.remove("Study")
        if offered != self.offered:
            self.offered = offered
            if self.current not in offered:
                self.open("Listen")
            self.changed.emit()
