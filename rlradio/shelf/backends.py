"""The outside world as the shelf uses it, so that a simulation can stand in for it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlradio.audio.measurement import Measurement
from rlradio.shelf.connections import Connect
from rlradio.shelf.folders import Walk
from rlradio.shelf.shelf import Measure
from rlradio.sources.folders import walk
from rlradio.sources.reception import Receiver


# Both are imported when first used, so that a stocked shelf plays sooner.
def _connect(*arguments: Any, **options: Any) -> Receiver:
    from rlradio.sources.stream.receiver import StreamReceiver

    return StreamReceiver(*arguments, **options)


def _measure(path: Path, max_seconds: float | None) -> Measurement:
    from rlradio.audio.measure import measure

    return measure(path, max_seconds=max_seconds)


@dataclass(frozen=True, slots=True)
class Backends:
    connect: Connect = _connect
    measure: Measure = _measure
    walk: Walk = walk
    drive_of: Callable[[str], str] = str
    """Folders with the same answer take turns on one thread. By default none do."""
