"""Which station to open: the best take turns, and now and then another is tried."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

NEARLY = 0.98
"""Stations that are worth this much of the best one are favourites too, and take turns."""
TRIAL_EVERY = 15
"""Turns that the favourites get between two trials of another station."""
LONGEST_STAY = 10
"""Tracks that a favourite sends before it is another's turn."""

Key = TypeVar("Key")


@dataclass(frozen=True, slots=True)
class Rating:
    worth: float
    """Its quality, times the fraction of a track that the listener is expected to hear."""
    hope: float
    """The most that it may prove to be worth."""
    turn: int
    """As in `StationRecord`."""


def favourites(ratings: Mapping[Key, Rating]) -> list[Key]:
    best = max((rating.worth for rating in ratings.values()), default=0)
    return [key for key, rating in ratings.items() if rating.worth >= NEARLY * best]


def next_to_open(ratings: Mapping[Key, Rating], closed: Iterable[Key]) -> Key:
    """The one whose trial is due, else the best. Of nearly equal ones, the longest unused."""
    choices = {key: ratings[key] for key in closed}
    if (trial := _due_for_trial(ratings, choices)) is not None:
        return trial
    return min(favourites(choices), key=lambda key: ratings[key].turn)


def should_move_on(
    ratings: Mapping[Key, Rating], current: Key, delivered: int, closed: Iterable[Key]
) -> bool:
    """Whether to leave a station that has just sent its `delivered`-th track for a closed one."""
    choices = {key: ratings[key] for key in closed}
    best = favourites(choices | {current: ratings[current]})
    if current not in best or (len(best) > 1 and delivered >= LONGEST_STAY):
        return True
    return _due_for_trial(ratings, choices) is not None


def _due_for_trial(ratings: Mapping[Key, Rating], choices: Mapping[Key, Rating]) -> Key | None:
    liked = set(favourites(ratings))
    others = [key for key in ratings if key not in liked]
    now = max(rating.turn for rating in ratings.values())
    if any(now - ratings[key].turn < TRIAL_EVERY for key in others):
        return None
    waiting = [key for key in others if key in choices]
    return max(waiting, key=lambda key: (ratings[key].hope, -ratings[key].turn), default=None)
