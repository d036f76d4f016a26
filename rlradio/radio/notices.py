"""Troubles to tell the listener about, each shown until it passes or is dismissed."""

import logging
from collections.abc import Callable

log = logging.getLogger(__name__)


class Notices:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self.shown: dict[str, str] = {}

    def set(self, key: str, text: str) -> None:
        """Empty text takes the notice down."""
        if text == self.shown.get(key, ""):
            return
        if text:
            self.shown[key] = text
            if key not in ("track", "tuning"):  # They name what was played.
                log.warning("%s", text)
        else:
            del self.shown[key]
        self._on_change()
