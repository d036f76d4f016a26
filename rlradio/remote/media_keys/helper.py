"""What both helpers do: read what to show from the radio, and send presses back as commands."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rlradio.errors import RadioError
from rlradio.remote.client import ask


class Shown(NamedTuple):
    paused: bool
    artist: str
    title: str


def updates() -> Iterator[Shown]:
    """They end when the radio does, even if it is killed."""
    return (Shown(*json.loads(line)) for line in sys.stdin)


def press(command: str) -> None:
    with suppress(RadioError):  # Such as Back with nothing to go back to.
        ask(command)
