"""Troubles to tell the listener about, each shown until it passes or is dismissed."""

import logging
from collections.abc import Callable

log = logging.getLogger(__name__)


class Notices:
    """Owns the notices. `shown` is replaced and never changed, so a status can share it."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.shown: dict[str, str] = {}

    def set(self, key: str, text: str) -> bool:
        """Empty text takes the notice down. Answers whether that is a change."""
        if text == self.shown.get(key, ""):
            return False
        self.shown = {name: each for name, each in (self.shown | {key: text}).items() if each}
        if text and key not in ("track", "tuning"):  # They name what was played.
            log.warning("%s", text)
        self._on_change()
        return True
