"""What can be done with a song's name, wherever it is shown."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from rlradio.gui.state.client import RadioClient
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.liked.lookup import SITES, lookup_url
from rlradio.radio import commands as cmd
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


def swap_names(client: RadioClient, station: int = 0) -> None:
    """Of that station, or with no id of the one that is playing. Doing it again undoes it."""

    def tell(name: str) -> None:
        said = f"Artist and title are swapped for {shortened(name or 'that station')}."
        client.tell(said, undo)

    def undo() -> None:
        # By then another station may be playing.
        now = client.status.playing
        if station or (now and before and now.station == before.station):
            client.send(cmd.SwapNames(station))
        else:
            client.show_error("Another station is playing. Swap it back in its channel’s stations.")

    before = client.status.playing
    client.send(cmd.SwapNames(station), tell)
