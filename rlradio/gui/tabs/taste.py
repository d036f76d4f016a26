"""The Taste tab: pictures of what was learned, and ways to use or forget it."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from rlradio.gui.buttons import Button, Look, Menu
from rlradio.gui.catalogue import RECENT_WEEKS, Catalogue, totals
from rlradio.gui.channels import forget
from rlradio.gui.commands import Commands
from rlradio.gui.labels import STRETCH, Line, Part, column, row, scrolling
from rlradio.gui.link import Latest, Link
from rlradio.gui.mixes import same_mix, use_mix
from rlradio.gui.tabs.charts import AppealChart, Chart, FollowsChart, MixChart, Taste, WeeksChart
from rlradio.gui.tabs.page import Blank, Page
from rlradio.gui.tabs.portrait import WEEKS, Portrait, portray
from rlradio.gui.theme import font
from rlradio.learning.agent import Appeal
from rlradio.model import shares
from rlradio.radio import commands as cmd
from rlradio.store import Store

MOST_CHANNELS = 60
LEAST_SHARE = 0.01
"""Matching turns no channel off: only the listener does that."""
NOTHING = Portrait({}, {}, ())


class TastePage(Page):
    def __init__(self, link: Link, catalogue: Catalogue, commands: Commands) -> None:
        super().__init__(link)
        self._catalogue, self._latest = catalogue, Latest(link)
        self._portrait: Portrait | None = None
        self._appeal: Mapping[str, Appeal] = {}
        self._drawn_for: Mapping[str, float] = {}
        self.mix, self.appeal = MixChart("Sliders and what played"), AppealChart("Appeal")
        self.follows, self.weeks = FollowsChart("What comes next"), WeeksChart("Week by week")
        self._appeal_hint = Line("muted", font(0.85))
        charts = row(
            _titled(self.mix, f"Share of the last {RECENT_WEEKS} weeks’ tracks"),
            _titled(self.appeal, "", self._appeal_hint),
            _titled(self.follows, "After the channel of each row"),
            _titled(self.weeks, "How much of a track you hear"),
            gap=26,
            margins=(10, 2, 10, 0),
        )
        for number, stretch in enumerate((30, 21, 22, 22)):
            charts.setStretch(number, stretch)
        self._charts = scrolling(charts)
        self._charts.setAccessibleName("What was learned")
        self._charts.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._teach = Button(
            "Learn from Spotify or ListenBrainz…", commands.import_history, "import"
        )
        self._blank = Blank(self._teach)
        self._match = Button("Move the sliders to match", self._move_sliders, "mix")
        self._forget = Button("Forget…", look=Look.QUIET).opens(self._offer_forgetting)
        self.tools.setLayout(row(STRETCH, self._match, self._forget, gap=4))
        self.setLayout(column(self._charts, self._blank))
        self._blank.hide()
        self._charts.hide()
        self._match.setEnabled(False)
        catalogue.changed.connect(self._draw)

    def refresh(self) -> None:
        status = self.link.status

        def read(store: Store) -> Portrait:
            today = datetime.now().astimezone().date()
            return (
                NOTHING
                if status.guest
                else portray(totals(store, status.listener.id, WEEKS), today)
            )

        self._latest.want((self.link.log_key, status.agent), read, self._take_portrait)
        if status.sliders != self._drawn_for:
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def _take_portrait(self, portrait: Portrait) -> None:
        def arrived(appeal: Mapping[str, Appeal]) -> None:
            self._portrait, self._appeal = portrait, appeal
            self._draw()

        self.link.send(cmd.GetAppeal(), arrived)

    def _draw(self) -> None:
        status, portrait, entries = self.link.status, self._portrait, self._catalogue.entries
        if portrait is None:
            return
        sliders = self._drawn_for = status.sliders
        known = [entries[id_] for id_ in sliders.keys() | portrait.played if id_ in entries]
        known.sort(key=lambda e: (-portrait.played.get(e.id, 0), -sliders.get(e.id, 0), e.colour))
        rows = [
            Taste(
                entry,
                sliders.get(entry.id, 0),
                portrait.played.get(entry.id, 0) if portrait.played else None,
                self._appeal.get(entry.id),
                portrait.follows.get(entry.id, {}),
            )
            for entry in known[:MOST_CHANNELS]
        ]
        room = self.height() - 2 * self.fontMetrics().height() - 10
        for chart in (self.mix, self.appeal, self.follows):
            chart.show_rows(rows, room)
        self.weeks.show_weeks(portrait.weeks, room)
        kept = (
            "The band is how unsure the radio is" if self._appeal else "This agent estimates none"
        )
        self._appeal_hint.say(kept)
        learned = any(week.plays for week in portrait.weeks)
        self._charts.setVisible(learned)
        self._match.setEnabled(bool(self._matching()) and not same_mix(self._matching(), sliders))
        self._forget.setEnabled(not status.guest)
        self._teach.setVisible(not status.guest)
        if learned:
            self._blank.hide()
        elif status.guest:
            self._blank.say("A guest is listening", "Nothing is recorded, and nothing is learned.")
        else:
            self._blank.say("Your taste will show here", "Skip some tracks, and hear others out.")

    def _matching(self) -> dict[str, float]:
        played, sliders = (self._portrait or NOTHING).played, self.link.status.sliders
        if played.keys().isdisjoint(sliders):
            return {}
        return shares({each: max(played.get(each, 0), LEAST_SHARE) for each in sliders})

    def _move_sliders(self) -> None:
        use_mix(self.link, self._matching(), "The sliders now match what really played.")

    def _offer_forgetting(self, menu: Menu) -> None:
        menu.item("Everything…", partial(forget, self, self.link, None))
        menu.addSeparator()
        for taste in self.mix.rows:
            menu.item(taste.channel.name, partial(forget, self, self.link, taste.channel))


def _titled(chart: Chart, about: str, hint: Line | None = None) -> Part:
    title, hint = Line(face=font(bold=True)), hint or Line("muted", font(0.85))
    title.say(chart.accessibleName())
    hint.say(about)
    return column(title, hint, 4, chart, STRETCH, gap=0)
