"""What remote control needs of the running program."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from rlradio.radio.commands import Command
from rlradio.radio.status import Status


class Host(Protocol):
    """Used on the radio's thread."""

    status: Status
    raise_window: Callable[[], None] | None

    def handle(self, command: Command) -> Any:
        """Carry it out now."""

    def send(self, command: Command) -> Future[Any]:
        """The same, with an answer that waits until the command is in full effect."""

    def subscribe(self, listener: Callable[[Status], None]) -> None: ...

    def quit(self) -> None: ...
