"""Time and threads, passed in so that hours can be simulated in seconds."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from rlradio.errors import RadioError

T = TypeVar("T")


class Timer(Protocol):
    def cancel(self) -> object: ...


class Scheduler(Protocol):
    """The radio's state belongs to one thread, on which every callback here runs."""

    def now(self) -> float:
        """Seconds since 1970. It may jump."""

    def monotonic(self) -> float: ...

    def post(self, call: Callable[[], object]) -> None:
        """From any thread."""

    def later(self, seconds: float, call: Callable[[], object]) -> Timer: ...

    def work(
        self,
        lane: str,
        job: Callable[[], T],
        done: Callable[[T | RadioError], object] | None = None,
    ) -> Timer:
        """Run `job` in the background, after the earlier jobs of its lane. It must use only the
        values that it was given. Whatever it raises reaches `done` as a RadioError."""

    def finish(self, lane: str, seconds: float) -> None:
        """For closing: wait at most so long for the jobs of a lane."""
