"""Plays for the tests of exports, studies and estimates."""

import itertools
from datetime import UTC, datetime, timedelta

from rlradio.learning.state import reward
from rlradio.model import Alternative, Play

START = datetime(2026, 3, 14, 18, 0, 7, tzinfo=UTC)
_numbers = itertools.count()


def play(fraction=1.0, *, minute=0, **changes):
    """A verdict on a 200 s track, `minute` minutes after START."""
    values = {
        "play_id": f"play-{next(_numbers)}",
        "listener": "first",
        "session": "evening",
        "started_at": START + timedelta(minutes=minute),
        "agent": "sliders",
        "channel": "Blues",
        "channel_id": "blues",
        "artist": "Vela",
        "title": "Dusk",
        "length_s": 200.0,
        "listened_s": 200.0 * fraction,
        "fraction": fraction,
        "end_reason": "finished" if fraction == 1 else "skipped",
        "reward": reward(fraction),
        "probability": 0.75,
        "interacted": fraction < 1,
    }
    return Play(**values | changes)


def full_play(fraction=0.4, **changes):
    """A play with something in every column."""
    sound = tuple(n / 20 for n in range(20))
    values = {
        "state": (("rock", 0), ("blues", 2)),
        "sliders": {"blues": 0.75, "rock": 0.25},
        "alternatives": (
            Alternative("blues", 0.75, "Vela", "Dusk", sound),
            Alternative("rock", 0.25, "Кино", 'Группа "крови", часть 1; 2'),
        ),
        "chosen": 0,
        "agent_version": "1",
        "freedom": 0.7,
        "utc_offset": -300,
        "track_id": "dusk-1",
        "features": sound,
        "length_estimated": True,
        "phase": "1",
        "station_id": "7f3a",
        "liked": True,
        "pauses": 2,
        "seeks": 0,
    }
    return play(fraction, **values | changes)
