"""What can be done with a song's name, wherever it is shown."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.liked.lookup import SITES, lookup_url
from rlradio.words import track_name


def copy_name(client: RadioClient, artist: str, title: str) -> None:
    if name := track_name(artist, title):
        QGuiApplication.clipboard().setText(name)
        client.tell(f"Copied: {shortened(name, 80)}")


def offer_lookups(client: RadioClient, artist: str, title: str, menu: Menu) -> None:
    def open_site(site: str) -> None:
        if not QDesktopServices.openUrl(QUrl(lookup_url(site, artist, title))):
            client.show_error("No web browser could be opened.")

    for site in SITES:
        menu.item(f"On {site}", partial(open_site, site), enabled=bool(title))
