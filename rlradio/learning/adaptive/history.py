"""What the past plays of an artist and a title say of a track's chances.

A play is credited with its surprise: the amount heard less what its channel and its moment led one
to expect. So an artist is not blamed for a skip streak. How much each summary of those surprises is
worth is itself learned from this listener.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlradio.learning.adaptive.memory import WHEN, Memory, artist_key, faded, title_key
from rlradio.learning.adaptive.regression import Regression
from rlradio.learning.agent import Candidate
from rlradio.learning.drawing import Floats

ARTISTS_KEPT, TITLES_KEPT = 10_000, 20_000
ARTIST_DOUBT, TITLE_DOUBT = 4, 3
"""Each record starts as if with this many plays that went as expected."""
PRIOR = (
    (0.25, 0.15),  # the artist lately
    (0.15, 0.15),  # the artist in the long run
    (0.2, 0.15),  # the artist, while the title is little known
    (0.55, 0.15),  # the title
    *[(0.0, 0.03)] * 8,  # how familiar and how recent they are, which can be good or bad
)
WORN_PLAYS = 30
ARTIST_ECHO, TITLE_ECHO = 0.9, 0.97
ARTIST_TERMS, TITLE_TERM = slice(0, 3), 3
USUAL_STEP, CURRENT_STEP = 0.005, 0.25


def _terms(artist: Sequence[float] | Floats, title: Sequence[float] | Floats, now: int) -> Floats:
    """In the order of `PRIOR`, and all zero for a track of which nothing is known."""
    lately, plays_lately, always, plays = faded(artist, now)
    _, title_lately, title_always, title_plays = faded(title, now)
    long_run, unknown = always / (plays + ARTIST_DOUBT), TITLE_DOUBT / (title_plays + TITLE_DOUBT)
    return np.array(
        [
            lately / (plays_lately + ARTIST_DOUBT),
            long_run,
            long_run * unknown,
            title_always / (title_plays + TITLE_DOUBT),
            plays_lately / (plays_lately + ARTIST_DOUBT),
            plays / (plays + 0.1),
            title_lately / (title_lately + TITLE_DOUBT),
            1 - unknown,
            title_plays / (title_plays + 0.1),
            title_plays / (title_plays + WORN_PLAYS),
            (plays > 0) * ARTIST_ECHO ** (now - artist[WHEN]),
            (title_plays > 0) * TITLE_ECHO ** (now - title[WHEN]),
        ]
    )


class History:
    def __init__(self) -> None:
        self.artists, self.titles = Memory(ARTISTS_KEPT), Memory(TITLES_KEPT)
        means, spreads = zip(*PRIOR, strict=True)
        self.regression = Regression(means, spreads, memory=1e6)
        self.now = 0
        self.elsewhere = [0.6, 0.6]
        """The amount heard in other players: usually, and over their last few plays."""

    def terms(self, artist: str, title: str) -> Floats:
        records = (
            self.artists.record(artist_key(artist)),
            self.titles.record(title_key(artist, title)),
        )
        return _terms(*records, self.now)

    def lift(self, terms: Floats) -> float:
        return float(terms.dot(self.regression.weights))

    def lifts(self, candidates: Sequence[Candidate]) -> Floats:
        if not self.now:
            return np.zeros(len(candidates))
        artists, titles = self.artists.rows, self.titles.rows
        artist_rows = [artists.get(artist_key(each.artist), 0) for each in candidates]
        title_rows = [titles.get(title_key(each.artist, each.title), 0) for each in candidates]
        records = self.artists.gather(artist_rows), self.titles.gather(title_rows)
        lifts: Floats = self.regression.weights @ _terms(*records, self.now)
        return lifts

    def learn(
        self,
        artist: str,
        title: str,
        terms: Floats,
        fraction: float,
        surprise: float,
        weight: float,
    ) -> None:
        self.now += 1
        self.regression.learn(terms, surprise, weight)
        self.artists.add(artist_key(artist), self.now, surprise, weight, fraction)
        self.titles.add(title_key(artist, title), self.now, surprise, weight, fraction)

    def remember(self, artist: str, title: str, fraction: float) -> None:
        """Another player's plays have no forecast, but those before them stand in for one."""
        usual, current = self.elsewhere
        surprise = fraction - (0.3 * usual + 0.7 * current)
        self.learn(artist, title, self.terms(artist, title), fraction, surprise, 1.0)
        self.elsewhere = [
            usual + USUAL_STEP * (fraction - usual),
            current + CURRENT_STEP * (fraction - current),
        ]

    def snapshot(self) -> dict[str, Any]:
        return {
            "artists": self.artists.snapshot(),
            "titles": self.titles.snapshot(),
            "regression": self.regression.snapshot(),
            "now": self.now,
            "elsewhere": list(self.elsewhere),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.artists.restore(snapshot["artists"])
        self.titles.restore(snapshot["titles"])
        self.regression.restore(snapshot["regression"])
        self.now, self.elsewhere = int(snapshot["now"]), list(snapshot["elsewhere"])
