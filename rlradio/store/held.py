"""Plays that could not be written to the database yet, kept in a file beside it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.model import Alternative, Play


class HeldPlays:
    def __init__(self, database: Path) -> None:
        self._path = database.with_name("held-plays.json")

    def keep(self, plays: Sequence[Play]) -> bool:
        """In place of those kept before. False if the disk will not take them either."""
        try:
            if plays:
                with replacing(self._path) as scratch:
                    scratch.write_text(json.dumps(list(map(asdict, plays)), default=str))
            else:
                self._path.unlink(missing_ok=True)
        except OSError:
            return False
        return True

    def plays(self) -> list[Play]:
        with suppress(OSError, ValueError, TypeError, KeyError):
            return [_play(data) for data in json.loads(self._path.read_bytes())]
        return []

    def erase(self, listener: str) -> None:
        if not self.keep([play for play in self.plays() if play.listener != listener]):
            raise RadioError(f"{self._path} holds plays of that listener, and cannot be changed.")


def _play(data: dict[str, Any]) -> Play:
    data["started_at"] = datetime.fromisoformat(data["started_at"])
    data["state"] = tuple(map(tuple, data["state"]))
    data["alternatives"] = tuple(Alternative(**_sound(each)) for each in data["alternatives"])
    return Play(**_sound(data))


def _sound(data: dict[str, Any]) -> dict[str, Any]:
    return data | {"features": data["features"] and tuple(data["features"])}
