"""The changes that the running radio itself makes to channels and stations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from rlradio.model import Channel, Station
from rlradio.store.channels import Channels
from rlradio.store.write_queue import WriteQueue


class Reload(Protocol):
    """Has the radio read its channels again."""

    def __call__(self, *, then: Callable[[], None] | None = None) -> None: ...


class ChannelWrites:
    """Queues each change, and has it read back. It owns nothing."""

    def __init__(self, channels: Channels, writes: WriteQueue, reload: Reload) -> None:
        self._channels, self._writes, self._reload = channels, writes, reload

    def set_place(self, station: int, place: Any) -> None:
        self._writes.put(partial(self._channels.set_place, station, place), ("place", station))

    def set_name(self, station: Station) -> None:
        naming = partial(self._channels.name_station, station.id, station.name)
        self._writes.put(naming, done=lambda _: self._reload())

    def swap_names(self, station: int, *, learned: bool) -> None:
        self._writes.put(partial(self._channels.swap_names, station, learned=learned))
        self._reload()

    def replace_stations(
        self, channel: Channel, new: Sequence[Station], gone: Sequence[int]
    ) -> None:
        change = partial(self._channels.replace_stations, channel.id, channel.tag, new, gone)
        self._writes.put(change, ("stations", channel.id), lambda _: self._reload())

    def add_liked(self, then: Callable[[], None] | None = None) -> None:
        """If the listener has removed that channel, it comes back only for the sake of `then`."""

        def added(is_new: bool) -> None:
            if is_new or then:  # An earlier call may have added it, and not yet had it read.
                self._reload(then=then)

        self._writes.put(partial(self._channels.add_liked, even_if_removed=bool(then)), done=added)
