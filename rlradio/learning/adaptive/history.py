"""What the past plays of an artist and a title say of a track.

Each play is credited with its surprise: the fraction heard less the forecast for an unknown track
at that moment. So an artist is not blamed for a streak of skips. The surprises are summed up in a
few terms x, and

    lift = w . x

is how much more of the track is expected to be heard than of an unknown one.

The weights w are learned from this listener by the within estimator: plays are taken in groups of
six, and x and the surprise are centred in each group. That compares a track with its neighbours,
as a choice does, and leaves out whatever they share, such as a patient evening.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from rlradio.artists import artists_of, song_key
from rlradio.learning.adaptive.records import Record, Records
from rlradio.learning.adaptive.regression import Regression
from rlradio.learning.agent import ArtistAppeal
from rlradio.model import fold

PRIOR = (
    (0.15, 0.1),  # the artist's mean surprise lately
    (0.04, 0.02),  # the artist's last surprise, while it is recent
    (0.35, 0.1),  # for a new title: the mean surprise of the artist's other first plays
    (0.08, 0.01),  # for a new title: how much of the artist has been heard lately
    (0.06, 0.04),  # the same, for a known title
    (0.7, 0.1),  # the title's mean surprise
    (0.3, 0.1),  # the same, lately
    (-0.2, 0.05),  # the share of its plays that were left midway
    (0.15, 0.05),  # the share of its plays that came straight after itself
    (-0.1, 0.04),  # how much of it was heard a moment ago
    *[(0.0, 0.04)] * 4,  # how recent and how familiar it is, which can be good or bad
)
"""The mean and standard deviation of each weight."""
ARTIST_TERMS, TITLE_TERMS = slice(0, 5), slice(5, 7)
"""The terms that can speak for an artist, and for a title."""
ARTISTS_KEPT, TITLES_KEPT = 10_000, 20_000
SHRINKAGE = 7
"""A mean starts as if from this many plays that went as expected."""
LATELY_DECAY = 1 - 1 / 1200
"""Applied at each play of any track."""
TITLE_DECAY = 0.95
"""Applied at each play of that title."""
GROUP, BATCH, MEMORY = 6, 48, 4000
USUAL_STEP, CURRENT_STEP = 0.005, 0.3
_UNKNOWN_ARTIST, _UNKNOWN_TITLE, _UNKNOWN = (0.0,) * 4, (0.0,) * 9, (0.0,) * len(PRIOR)


class Names(NamedTuple):
    """A track as the records know it."""

    artists: Mapping[str, str]
    """Each folded name with its spelling, the main artist first."""
    title: int
    """A checksum, which is shorter to keep. 0 if the track has no title."""


@lru_cache(maxsize=4096)
def names_of(credit: str, title: str) -> Names:
    artists = {fold(name): name for name in artists_of(credit, title)}
    return Names(artists, crc32(song_key(credit, title.strip()).encode(errors="replace")))


class TrackHistory:
    """Owns the records of artists and titles, and the weights of their terms."""

    def __init__(self) -> None:
        self.artists: Records[str] = Records(10, ARTISTS_KEPT)
        self.titles: Records[int] = Records(9, TITLES_KEPT)
        self._spellings: dict[str, str] = {}
        means, sds = zip(*PRIOR, strict=True)
        self._regression = Regression(means, sds, MEMORY)
        self.weights: list[float] = self._regression.weights.tolist()
        self._now = 0
        self._last_title = 0
        self._batch: list[float] = []
        """For each play, its terms, its surprise and its weight."""
        # Terms as they stood before this group. Later ones would hold the group's own verdicts,
        # which biases the within estimator.
        self._group_artists: dict[str, Sequence[float]] = {}
        self._group_titles: dict[int, Sequence[float]] = {}
        self._elsewhere = [0.6, 0.6]
        """The fraction heard in other players: usually, and over their last few plays."""

    def terms(self, names: Names) -> tuple[float, ...]:
        """In the order of `PRIOR`, and all zero for a track of which nothing is known."""
        artists, title = list(map(self.artists.get, names.artists)), self.titles.get(names.title)
        if title is None and not any(artists):
            return _UNKNOWN
        now = self._now
        return _joined([_artist_terms(each, now) for each in artists], _title_terms(title, now))

    def lift(self, terms: Sequence[float]) -> float:
        lift: float = sum(map(mul, self.weights, terms))
        return lift

    def training_terms(self, names: Names) -> tuple[float, ...]:
        """The terms to give to `learn`: those from before the current group of plays."""
        start, artists = self._now - self._now % GROUP, []
        for key in names.artists:
            if (artist := self._group_artists.get(key)) is None:
                artist = self._group_artists[key] = _artist_terms(self.artists.get(key), start)
            artists.append(artist)
        number = names.title
        if (title := self._group_titles.get(number)) is None:
            title = self._group_titles[number] = _title_terms(self.titles.get(number), start)
        return _joined(artists, title)

    def learn(
        self, names: Names, terms: Sequence[float], heard: float, surprise: float, weight: float
    ) -> None:
        now = self._now = self._now + 1
        title = self.titles.get(names.title)
        for key, spelling in names.artists.items():
            record = self.artists.get(key)
            self.artists.put(key, _artist_after(record, now, heard, surprise, weight, not title))
            self._spellings[key] = spelling
        if names.title:
            again = names.title == self._last_title
            self.titles.put(names.title, _title_after(title, now, heard, surprise, weight, again))
        self._last_title = names.title

        self._batch += (*terms, surprise, weight)
        if now % GROUP == 0:
            self._group_artists, self._group_titles = {}, {}
        if now % BATCH == 0:
            self._fit()
            self.titles.make_room(now)
            if self.artists.make_room(now):
                self._spellings = {key: self._spellings[key] for key in self.artists.rows}

    def _fit(self) -> None:
        rows, self._batch = np.fromiter(self._batch, float).reshape(BATCH, -1), []
        groups = rows[:, :-1].reshape(BATCH // GROUP, GROUP, -1)
        centred = (groups - groups.mean(axis=1, keepdims=True)).reshape(BATCH, -1)
        self._regression.learn(centred[:, :-1], centred[:, -1], rows[:, -1])
        self.weights = self._regression.weights.tolist()

    def remember(self, names: Names, heard: float) -> None:
        """Another player's plays have no forecast, so the plays before them stand in for one."""
        usual, current = self._elsewhere
        surprise = heard - (0.25 * usual + 0.75 * current)
        self.learn(names, self.training_terms(names), heard, surprise, 1.0)
        self._elsewhere = [
            usual + USUAL_STEP * (heard - usual),
            current + CURRENT_STEP * (heard - current),
        ]

    def artist_appeal(self) -> dict[str, ArtistAppeal]:
        records = {key: self.artists.get(key) or () for key in self.artists.rows}
        all_plays = sum(record[PLAYS] for record in records.values())
        usual = sum(record[HEARD] for record in records.values()) / (all_plays or 1)
        return {
            key: ArtistAppeal(
                self._spellings[key],
                round(record[PLAYS]),
                record[HEARD] / record[PLAYS],
                (record[HEARD] - usual * record[PLAYS]) / (record[PLAYS] + SHRINKAGE),
            )
            for key, record in records.items()
        }

    def snapshot(self) -> dict[str, Any]:
        return {
            "artists": self.artists.snapshot(),
            "spellings": [self._spellings[key] for key in self.artists.rows],
            "titles": self.titles.snapshot(),
            "regression": self._regression.snapshot(),
            "position": [self._now, self._last_title],
            "batch": list(self._batch),
            "group": [
                [[key, list(terms)] for key, terms in group.items()]
                for group in (self._group_artists, self._group_titles)
            ],
            "elsewhere": list(self._elsewhere),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.artists.restore(snapshot["artists"])
        self._spellings = dict(zip(self.artists.rows, snapshot["spellings"], strict=True))
        self.titles.restore(snapshot["titles"])
        self._regression.restore(snapshot["regression"])
        self.weights = self._regression.weights.tolist()
        self._now, self._last_title = snapshot["position"]
        self._batch, self._elsewhere = list(snapshot["batch"]), list(snapshot["elsewhere"])
        self._group_artists, self._group_titles = map(dict, snapshot["group"])


PLAYS, LAST_HEARD, HEARD = 1, 2, 3
"""Places in an artist's record. A title's has the first two."""


def _artist_after(
    record: Record | None, now: int, heard: float, surprise: float, weight: float, first: bool
) -> Record:
    when, plays, _, all_heard, count, total, liked, firsts, first_total, _ = record or (0,) * 10
    kept = LATELY_DECAY ** (now - when)
    return (
        now,
        plays + 1,
        heard,
        all_heard + heard,
        kept * count + weight,
        kept * total + weight * surprise,
        kept * liked + weight * heard,
        firsts + first * weight,
        first_total + first * weight * surprise,
        weight * surprise,
    )


def _artist_terms(record: Record | None, now: int) -> Sequence[float]:
    if record is None:
        return _UNKNOWN_ARTIST
    when, _, _, _, count, total, liked, firsts, first_total, last_surprise = record
    kept = LATELY_DECAY ** (now - when)
    return (
        kept * total / (kept * count + SHRINKAGE),
        last_surprise * 0.97 ** (now - when),
        first_total / (firsts + SHRINKAGE),
        kept * liked / (kept * liked + 3),
    )


def _title_after(
    record: Record | None, now: int, heard: float, surprise: float, weight: float, again: bool
) -> Record:
    when, plays, _, count, total, midway, repeats, recent_count, recent_total = record or (0,) * 9
    kept = LATELY_DECAY ** (now - when)
    return (
        now,
        plays + 1,
        heard,
        TITLE_DECAY * count + weight,
        TITLE_DECAY * total + weight * surprise,
        TITLE_DECAY * midway + (0.15 < heard < 0.9),
        repeats + again,
        kept * recent_count + weight,
        kept * recent_total + weight * surprise,
    )


def _title_terms(record: Record | None, now: int) -> Sequence[float]:
    if record is None:
        return _UNKNOWN_TITLE
    when, plays, last_heard, count, total, midway, repeats, recent_count, recent_total = record
    age = now - when
    kept, just_played = LATELY_DECAY**age, 0.7**age
    return (
        total / (count + SHRINKAGE),
        kept * recent_total / (kept * recent_count + SHRINKAGE),
        midway / (count + SHRINKAGE),
        repeats / (plays + 3),
        just_played * (last_heard - 0.6),
        just_played,
        0.97**age,
        plays / (plays + 3),
        plays / (plays + 30),
    )


def _joined(artists: Sequence[Sequence[float]], title: Sequence[float]) -> tuple[float, ...]:
    """The terms of a track. Of several artists, those that are known count equally."""
    if len(artists) == 1:
        lately, last, first, familiar = artists[0]
    else:
        known = [terms for terms in artists if any(terms)] or [_UNKNOWN_ARTIST]
        lately, last, first, familiar = (sum(c) / len(known) for c in zip(*known, strict=True))
    if title[-1]:  # it has been played
        return lately, last, 0.0, 0.0, familiar, *title
    return lately, last, first, familiar, 0.0, *title
