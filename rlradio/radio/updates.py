"""Does whatever is due after each change, and again when time alone may have changed something."""

from collections.abc import Callable, Sequence

from rlradio.scheduler import Scheduler, Timer

LONGEST_WAIT_SECONDS, RETRY_SECONDS = 60.0, 1.0

Step = Callable[[], list[float] | None]
"""Answers in how many seconds it should run again, if that matters."""


class Updates:
    """Owns when the next update is. A step that fails costs only that step."""

    def __init__(
        self,
        scheduler: Scheduler,
        steps: Sequence[Step],
        on_error: Callable[[Exception], None],
        on_done: Callable[[], None],
    ) -> None:
        self._scheduler, self._steps = scheduler, steps
        self._on_error, self._on_done = on_error, on_done
        self._due: Timer | None = None
        self._is_due_now = self._is_closed = False

    def request(self, seconds: float = 0) -> None:
        """Any number of changes at one moment make one update."""
        if self._due:
            self._due.cancel()
        self._due = None if self._is_closed else self._scheduler.later(seconds, self._update)
        self._is_due_now = not seconds

    def catch_up(self) -> None:
        """Do at once the update that a change has asked for, if it is still waiting its turn."""
        if self._due and self._is_due_now:
            self._due.cancel()
            self._update()

    def close(self) -> None:
        self._is_closed = True
        self.request()

    def _update(self) -> None:
        self._due, waits = None, [LONGEST_WAIT_SECONDS]
        for step in self._steps:
            try:
                waits += step() or []
            except Exception as error:  # noqa: BLE001  It is reported, and the radio plays on.
                self._on_error(error)
                waits.append(RETRY_SECONDS)
        if self._due is None:  # Otherwise a step has changed something, and asked for an update.
            self.request(min(waits))
        self._on_done()
