"""What remote control needs of the running program."""

from collections.abc import Callable
from typing import Protocol

from rlradio.paths import Paths
from rlradio.radio.controls import Radio
from rlradio.radio.status import Status


class Host(Protocol):
    """Used on the radio's thread only."""

    radio: Radio
    status: Status
    raise_window: Callable[[], None] | None

    @property
    def paths(self) -> Paths: ...

    def subscribe(self, listener: Callable[[Status], None]) -> None: ...

    def reopen(self) -> None: ...

    def quit(self) -> None: ...

    def close(self) -> None: ...
