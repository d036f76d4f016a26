"""The state and the reward of the RLradio paper (Moling, Baltrunas and Ricci, RecSys 2012)."""

import math
from collections.abc import Mapping, Sequence

from rlradio.errors import RadioError
from rlradio.model import shares

LISTEN_LEVELS = 3

Recent = tuple[tuple[str, int], ...]
"""Channel and listen level of a session's last two verdicts, the latest first."""
Profile = tuple[tuple[str, int], ...]
"""Preference levels by channel, sorted. The lowest level is left out, so a profile stays the
same when channels that it does not favour come and go."""
State = tuple[Profile, Recent]


def reward(fraction: float) -> int:
    """0 under 15% heard, 2 over 60%, else 1. This is the listen level too."""
    return 0 if fraction < 0.15 else 1 if fraction <= 0.6 else 2


def preference_level(share: float) -> int:
    """0 under 15%, 1 under 40%, 2 up to 60%, else 3."""
    share = round(share, 9)  # a slider at 15% must not slip under by a rounding error
    return 0 if share < 0.15 else 1 if share < 0.4 else 2 if share <= 0.6 else 3


def profile(sliders: Mapping[str, float]) -> Profile:
    levels = ((channel, preference_level(share)) for channel, share in shares(sliders).items())
    return tuple((channel, level) for channel, level in levels if level)


def nearest_profile(own: Profile, known: Sequence[Profile]) -> Profile:
    """The closest known profile, the first of equals; with none known, the listener's own."""
    mine = dict(own)

    def squared_distance(other: Profile) -> int:
        theirs = dict(other)
        return sum((mine.get(c, 0) - theirs.get(c, 0)) ** 2 for c in mine.keys() | theirs.keys())

    return min(known, key=squared_distance, default=own)


def advance(recent: Recent, channel: str, level: int) -> Recent:
    return ((channel, level), *recent[:1])


def listed(levels: Recent | Profile) -> list[list[str | int]]:
    """As JSON data."""
    return [[channel, level] for channel, level in levels]


def pairs(data: Sequence[Sequence[str | int]]) -> tuple[tuple[str, int], ...]:
    """A `Recent` or a `Profile` back from JSON."""
    return tuple((str(channel), int(level)) for channel, level in data)


def state_count(channels: int, profiles: int) -> int:
    """As the paper counts: without the shorter states that open a session."""
    return (channels * LISTEN_LEVELS) ** 2 * profiles


def checked_fraction(fraction: float) -> float:
    """Lengths can be estimates, so a little over 1 is a whole hearing. Nonsense is refused."""
    if not 0 <= fraction < math.inf:
        raise RadioError(f"The fraction heard is {fraction}; it must be from 0 to 1.")
    return min(float(fraction), 1.0)
