"""The lower half of the window. A tab is imported and built when it is first looked at."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar

from rlradio.gui.catalogue import Catalogue
from rlradio.gui.commands import Commands
from rlradio.gui.desktop import Desktop
from rlradio.gui.labels import column, row
from rlradio.gui.link import Latest, Link
from rlradio.gui.tabs.page import Page

if TYPE_CHECKING:
    from rlradio.research.study.participation import Participation, Stage


class Tabs(QFrame):
    NAMES = ("History", "Taste", "Stations", "Settings", "Study")
    opened = Signal()

    def __init__(
        self, link: Link, catalogue: Catalogue, commands: Commands, desktop: Desktop
    ) -> None:
        super().__init__()
        self._link, self._catalogue, self._commands = link, catalogue, commands
        self._desktop, self._latest = desktop, Latest(link)
        self._pages: dict[str, Page] = {}
        self._study: tuple[Participation, Stage] | None = None
        self._painted = False
        self.setObjectName("card")
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Tabs")
        for name in self.NAMES:
            self.bar.addTab(name)
        # With room for all, or opening a tab that has just appeared scrolls the first one away.
        self.bar.ensurePolished()
        self.bar.setMinimumWidth(self.bar.sizeHint().width() + 4)
        self.bar.setTabVisible(self.NAMES.index("Study"), False)
        self._tools, self._stack = QStackedWidget(), QStackedWidget()
        self._tools.setFixedHeight(self.bar.sizeHint().height() + 2)
        self._stack.setMinimumHeight(90)
        head = row(self.bar, self._tools, gap=12)
        head.setStretch(1, 1)
        self.setLayout(column(head, self._stack, gap=6, margins=(14, 10, 14, 10)))
        self.bar.currentChanged.connect(self._show_current)
        link.changed.connect(self._follow)
        self._follow()

    @property
    def current(self) -> str:
        return self.NAMES[self.bar.currentIndex()]

    def open(self, name: str, *, quietly: bool = False) -> None:
        if name in self.NAMES and self.bar.isTabVisible(self.NAMES.index(name)):
            self.bar.setCurrentIndex(self.NAMES.index(name))
            if not quietly:
                self.opened.emit()
                self.bar.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def page(self, name: str) -> Page:
        if name not in self._pages:
            page = self._pages[name] = self._build(name)
            self._tools.addWidget(page.tools)
            self._stack.addWidget(page)
        return self._pages[name]

    def search(self) -> None:
        self.open(self.current if self.page(self.current).search_field else "History")
        if wanted := self.page(self.current).search_field:
            wanted.setFocus(Qt.FocusReason.ShortcutFocusReason)
            wanted.selectAll()

    def find_replacement(self, channel: str) -> None:
        from rlradio.gui.tabs.stations import StationsPage

        page, state = self.page("Stations"), self._link.status.channels.get(channel)
        if state and isinstance(page, StationsPage):
            self.open("Stations")
            page.find_replacement(state.channel)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            self._link.post(self._show_current)

    def _build(self, name: str) -> Page:
        link, catalogue, commands = self._link, self._catalogue, self._commands
        if name == "History":
            from rlradio.gui.tabs.history import HistoryPage

            return HistoryPage(link, commands)
        if name == "Taste":
            from rlradio.gui.tabs.taste import TastePage

            return TastePage(link, catalogue, commands)
        if name == "Stations":
            from rlradio.gui.tabs.stations import StationsPage

            return StationsPage(link, catalogue, commands)
        if name == "Settings":
            from rlradio.gui.tabs.settings import SettingsPage

            return SettingsPage(link, self._desktop)
        from rlradio.gui.tabs.study import StudyPage

        return StudyPage(link, lambda: self._study)

    def _show_current(self) -> None:
        if self._painted:
            page = self.page(self.current)
            self._tools.setCurrentWidget(page.tools)
            self._stack.setCurrentWidget(page)

    def _follow(self) -> None:
        for name in ("Taste", "Stations"):
            self._offer(name, not self._link.status.rules.blind)
        # The radio reloads whenever a study's stage may have changed.
        self._latest.want(self._link.setup_key, lambda _: self._read_study(), self._take_study)

    def _offer(self, name: str, offered: bool) -> None:
        if self.bar.isTabVisible(self.NAMES.index(name)) != offered:
            if not offered and name == self.current:
                self.bar.setCurrentIndex(0)
            self.bar.setTabVisible(self.NAMES.index(name), offered)

    def _read_study(self) -> "tuple[Participation, Stage] | None":
        own = self._link.program.own
        if self._link.program.workspace.is_demo or not own.studies.exists():
            return None
        from rlradio.research.study.participation import Participation

        study = Participation.current(own)
        return (study, study.stage()) if study else None

    def _take_study(self, study: "tuple[Participation, Stage] | None") -> None:
        before, self._study = self._study, study
        self._offer("Study", study is not None)
        if "Study" in self._pages:
            self._pages["Study"].refresh()
        if study and not study[0].record.handed_back_at and (not before or before[1] != study[1]):
            self.open("Study", quietly=study[1].step in ("listening", "pause"))
