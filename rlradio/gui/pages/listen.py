"""The Listen page: the cover, the title, Next and the mix."""

from PySide6.QtGui import QResizeEvent

from rlradio.gui.mixer.panel import Mixer
from rlradio.gui.pages.page import Page
from rlradio.gui.player.views import PlayerPanel
from rlradio.gui.state.channel_index import ChannelIndex
from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Action
from rlradio.gui.widgets.layouts import row


class ListenPage(Page):
    def __init__(
        self, client: RadioClient, index: ChannelIndex, compact: Action, full_screen: Action
    ) -> None:
        super().__init__(client)
        self.player, self.mixer = PlayerPanel(client, compact, full_screen), Mixer(client, index)
        self.setAccessibleName("Listen")
        self._body = row(self.player, self.mixer, gap=10)
        self.setLayout(self._body)

    def refresh(self) -> None:
        self.search_field = self.mixer.finder if self.mixer.finder.isVisible() else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        mixer = min(round(self.width() * 0.44), 560)
        self._body.setStretch(0, self.width() - mixer)
        self._body.setStretch(1, mixer)
