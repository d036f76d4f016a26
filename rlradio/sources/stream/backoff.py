"""When a failing station, or one of its addresses, may be tried again."""

import random
import time
import uuid
from typing import Any

from rlradio.errors import RadioError
from rlradio.sources.http import HttpError, NetworkError
from rlradio.sources.reception import Condition, Health
from rlradio.sources.stream.titles.reader import digest

FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 300.0
LONGEST_OUTAGE_WAIT_SECONDS = 30.0
"""Short, since it costs a station nothing while it is our network that is down."""
LONGEST_RETRY_AFTER_SECONDS = 6 * 3600.0

FILE_SECONDS = 12 * 3600.0
"""A file is not fetched again for so long. It may be a bulletin that is replaced each day."""
PLACEHOLDER_SECONDS = 600.0
"""The same for what may be only a message that the station is off the air."""

_DOUBLINGS, _LATER_GROWTH = 4, 1.2
"""Doubling for longer would leave a station that is back unheard for as long as it was away."""
_THIS_RUN = uuid.uuid4().hex


class FileEnded(RadioError):
    """All that the address has was received, so asking again would bring only the same."""

    def __init__(self, message: str, *, is_certain: bool) -> None:
        super().__init__(message)
        self.seconds = FILE_SECONDS if is_certain else PLACEHOLDER_SECONDS


class Backoff:
    """Owns a station's failures. They are kept in its habits, so a new receiver knows them.

    A new run of the program starts afresh: the listener may have just mended the network. Only a
    Retry-After outlasts it.
    """

    def __init__(self, habits: dict[str, Any]) -> None:
        self._habits = habits
        self._random = random.Random()
        if habits.get("failed_in", _THIS_RUN) != _THIS_RUN:
            self.succeeded()
            self.forget_files()

    @property
    def failures(self) -> int:
        """Rounds, one after another, in which every address failed."""
        return int(self._habits.get("failures", 0))

    def succeeded(self) -> None:
        if self.failures:
            self._habits.update(failures=0, retry_at=0.0)

    def failed(self, errors: list[Exception], cause: str) -> None:
        """Every address has been tried once, and these are the errors."""
        failures = self.failures + 1
        outage = all(isinstance(error, NetworkError | OSError) for error in errors)
        longest = LONGEST_OUTAGE_WAIT_SECONDS if outage else LONGEST_WAIT_SECONDS
        doublings = min(failures - 1, _DOUBLINGS)
        growth = 2**doublings * _LATER_GROWTH ** min(failures - 1 - doublings, 100)
        wait = min(FIRST_WAIT_SECONDS * growth, longest)
        disk = any(isinstance(error, OSError) for error in errors)
        self._habits.update(
            failures=failures,
            failed_in=_THIS_RUN,
            retry_at=time.time() + wait * self._random.uniform(0.6, 1.0),
            cause=cause,
            dead=failures >= (4 if any(map(_may_pass, errors)) else 2) and not disk,
        )

    def health(self) -> Health:
        condition = Condition.DEAD if self._habits.get("dead") else Condition.RETRYING
        return Health(condition, self._habits.get("cause", ""), tried_all=True)

    def seconds_left(self) -> float:
        return _until(self._habits.get("retry_at", 0.0), LONGEST_WAIT_SECONDS)

    def note(self, address: str, error: Exception) -> None:
        """Remember a Retry-After, or that the address was a file."""
        if isinstance(error, FileEnded):
            now = time.time()
            kept = {k: v for k, v in self._habits.get("files", {}).items() if v[0] > now}
            fetched = {digest(address): [now + error.seconds, str(error)]}
            self._habits.update(files=kept | fetched, failed_in=_THIS_RUN)
        if isinstance(error, HttpError) and error.retry_after:
            now = time.time()
            kept = {k: v for k, v in self._habits.get("retry_after", {}).items() if v[0] > now}
            until = now + min(error.retry_after, LONGEST_RETRY_AFTER_SECONDS)
            refusal = [until, str(error), error.status]
            self._habits["retry_after"] = kept | {digest(address): refusal}

    def forget_files(self) -> None:
        self._habits.pop("files", None)

    def refusal(self, address: str) -> RadioError | None:
        """Why the address is not to be tried now, if it is not."""
        until, message = self._habits.get("files", {}).get(digest(address), (0, ""))
        if _until(until, FILE_SECONDS):
            return RadioError(message)
        until, message, status = self._habits.get("retry_after", {}).get(
            digest(address), (0, "", 0)
        )
        left = _until(until, LONGEST_RETRY_AFTER_SECONDS)
        return HttpError(message, status, left) if left else None


def _until(moment: float, longest: float) -> float:
    """A wait longer than any that was set means that the clock has been put back."""
    left = moment - time.time()
    return left if 0 < left <= longest else 0.0


def _may_pass(error: Exception) -> bool:
    if isinstance(error, HttpError):
        return error.status in (408, 429) or error.status >= 500
    return isinstance(error, NetworkError)
