"""What the player's buttons, the keys and the tray all do. Each does nothing when it cannot."""

import time
from functools import partial

from rlradio.gui.dialogs import bans
from rlradio.gui.dialogs.songs import copy_name, offer_lookups, swap_names
from rlradio.gui.state.client import RadioClient
from rlradio.gui.state.marks import MarkEditor
from rlradio.gui.widgets.buttons import Menu
from rlradio.gui.words import shortened
from rlradio.model import Mark, MarkKind
from rlradio.radio import commands as cmd
from rlradio.radio.status import Status

SLEEP_MINUTES = (15, 30, 45, 60, 90, 120)


def is_stuck(status: Status) -> bool:
    """Nothing will play until the listener does something, or the network comes back."""
    nothing_comes = status.offline or not status.channels
    return nothing_comes and not status.playing and not status.rules.blind


def skip(client: RadioClient) -> None:
    if not client.status.asks_for_sliders:
        client.send(cmd.Next())


def go_back(client: RadioClient) -> None:
    if client.status.can_go_back:
        client.send(cmd.Back())


def seek_by(client: RadioClient, seconds: float) -> None:
    status = client.status
    if status.playing and status.playing.seekable_s > 0:
        client.send(cmd.Seek(status.position(time.monotonic()) + seconds))


def toggle_like(client: RadioClient) -> None:
    if (playing := client.status.playing) and playing.title:
        like = Mark(MarkKind.LIKE, playing.artist, playing.title, playing.origin)
        MarkEditor(client).set(like, not playing.liked)


def can_ban(status: Status) -> bool:
    playing = status.playing
    return bool(status.rules.bans and playing and (playing.title or playing.artist))


def offer_bans(client: RadioClient, menu: Menu) -> None:
    if (playing := client.status.playing) and can_ban(client.status):
        bans.offer_bans(client, playing.artist, playing.title, menu, playing.origin)


def play_more_like_this(client: RadioClient) -> None:
    def tell(_: None) -> None:
        client.tell(f"The next few songs will be like {shortened(client.status.steering, 80)}.")

    client.send(cmd.MoreLikeThis(), tell)


def offer_song(client: RadioClient, menu: Menu) -> None:
    if playing := client.status.playing:
        copy = partial(copy_name, client, playing.artist, playing.title)
        menu.item("Copy the name", copy, enabled=bool(playing.title))
        offer_lookups(client, playing.artist, playing.title, menu.submenu("Look up"))
        if playing.can_swap_names and not client.status.rules.blind:
            menu.item("Swap this station’s artist and title", partial(swap_names, client))


def toggle_mute(client: RadioClient) -> None:
    client.send(cmd.SetMuted(not client.status.muted))


def set_volume(client: RadioClient, volume: int) -> None:
    client.set(volume=min(max(volume, 0), 100))
    if client.status.muted:
        client.send(cmd.SetMuted(False))


def turn_volume(client: RadioClient, by: int) -> None:
    # From the radio's own latest status, so that quick presses add up.
    status = client.program.status
    set_volume(client, (0 if status.muted else status.settings.volume) + by)


def offer_sleep(client: RadioClient, menu: Menu) -> None:
    for minutes in SLEEP_MINUTES:
        timer = partial(client.send, cmd.SetSleepTimer(60 * minutes))
        menu.item(f"Fade out in {minutes} minutes", timer)
    if client.status.sleep_at is not None:
        menu.addSeparator()
        menu.item("Cancel the timer", partial(client.send, cmd.SetSleepTimer(None)))
