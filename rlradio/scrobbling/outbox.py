"""Listens that wait to be sent, one file each, so that they outlast an outage and a restart.

Everything here waits for the disk or the network.
"""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.paths import Paths
from rlradio.scrobbling import account

BATCH = 50
MOST_ERRORS = 3
"""A server error may be about one listen only, so a few are stepped over and kept."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Outcome:
    more: bool = False
    """Listens are still waiting."""
    wait: float = 0
    """Seconds for which the server asked to be left alone."""
    failed: bool = False
    trouble: str = ""
    """For the listener, if only they can mend it."""


def add(paths: Paths, listener: str, play_id: str, listen: dict[str, Any]) -> bool:
    """False, with nothing kept, if the listener does not scrobble."""
    if account.load(paths, listener) is None:
        return False
    file = account.folder_of(paths, listener) / f"{listen['listened_at']} {play_id}.listen"
    with replacing(file) as scratch:
        scratch.write_text(json.dumps(listen), "utf-8")
    return True


def withdraw(paths: Paths, listener: str, play_id: str) -> None:
    for file in account.folder_of(paths, listener).glob(f"* {play_id}.listen"):
        file.unlink(missing_ok=True)


def waiting(paths: Paths, listener: str) -> list[Path]:
    return sorted(account.folder_of(paths, listener).glob("*.listen"))


def send(paths: Paths, listener: str) -> Outcome:
    """Send the oldest few."""
    files = waiting(paths, listener)
    if not files or (its := account.load(paths, listener)) is None:
        return Outcome()
    from rlradio.scrobbling.api import submit_listen

    errors = 0
    for number, file in enumerate(files[:BATCH], 1):
        try:
            answer = submit_listen(its.server, its.token, json.loads(file.read_bytes()))
        except (FileNotFoundError, ValueError):  # Withdrawn meanwhile, or garbled.
            file.unlink(missing_ok=True)
            continue
        except RadioError:
            return Outcome(more=True, failed=True)
        if answer.status in (401, 403):
            trouble = (
                f"{its.host} no longer accepts your token. Listens wait until you give a new one."
            )
            return Outcome(more=True, failed=True, trouble=trouble)
        if answer.status == 400:  # It would be refused every time, and hold up the rest.
            log.warning("%s refused a listen", its.host)
        elif answer.status == 500 and errors < MOST_ERRORS:
            errors += 1
            continue
        elif (answer.status, answer.fields.get("status")) != (200, "ok"):
            return Outcome(more=True, wait=answer.wait, failed=not answer.wait)
        file.unlink(missing_ok=True)
        if answer.wait:
            return Outcome(more=bool(errors) or number < len(files), wait=answer.wait)
    return Outcome(more=bool(errors) or len(files) > BATCH, failed=bool(errors))
