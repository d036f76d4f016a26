"""The keyboard's media keys on Windows and macOS. On Linux the desktop sends them by MPRIS."""

from collections.abc import Callable
from contextlib import suppress

from rlradio.errors import RadioError
from rlradio.remote.host import Host


def listen(host: Host) -> Callable[[], None]:
    """Start listening, and return the call that stops it."""
    from pynput.keyboard import Key, Listener

    def act(key: object) -> None:
        radio = host.radio
        actions = {
            Key.media_next: radio.next,
            Key.media_previous: radio.back,
            Key.media_play_pause: radio.toggle,
        }
        with suppress(RadioError):
            actions[key]()

    def pressed(key: object) -> None:
        if key in (Key.media_next, Key.media_previous, Key.media_play_pause):
            host.radio.scheduler.post(lambda: act(key))

    listener = Listener(on_press=pressed)
    listener.start()
    stop: Callable[[], None] = listener.stop
    return stop
