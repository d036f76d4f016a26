"""Which track of a channel to play: by history, by sound and by likes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlradio.learning.adaptive.evening import WHOLE
from rlradio.learning.adaptive.history import ARTIST_TERMS, TITLE_TERM, History
from rlradio.learning.adaptive.memory import LAST_FRACTION, artist_key, title_key
from rlradio.learning.adaptive.promise import CONTENT
from rlradio.learning.adaptive.sound import Sound, measured
from rlradio.learning.agent import Candidate
from rlradio.learning.drawing import Floats

MARGIN = 0.01
"""A track passes an older one only if it is expected to be heard this much longer."""
LIKED_TITLE, LIKED_ARTIST = 0.2, 0.06


@dataclass(frozen=True, slots=True)
class Guess:
    """What was thought of a track before its verdict."""

    history: Floats | None
    sound: tuple[Floats, float] | None
    history_lift: float
    sound_lift: float


class Tracks:
    """A lift is how much more of a track is expected to be heard than of an unknown one."""

    def __init__(self, without: Collection[str] = ()) -> None:
        self.history, self.sound = History(), Sound()
        self.by_history, self.by_sound = "history" not in without, "sound" not in without
        self.liked_artists: set[int] = set()
        self.liked_titles: set[int] = set()
        self.discerning = False
        """Until something is skipped or imported, no track is better than another."""

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:
        self.liked_artists = {artist_key(artist) for artist, _ in likes} - {0}
        self.liked_titles = {title_key(artist, title) for artist, title in likes} - {0}

    def _liking(self, track: Candidate) -> float:
        if title_key(track.artist, track.title) in self.liked_titles:
            return LIKED_TITLE + LIKED_ARTIST
        return LIKED_ARTIST if artist_key(track.artist) in self.liked_artists else 0.0

    def lifts(self, candidates: Sequence[Candidate]) -> list[float]:
        lifts = np.zeros(len(candidates))
        if self.discerning:
            lifts += self.history.lifts(candidates)
            lifts += self.sound.lifts([candidate.features for candidate in candidates])
        if self.liked_artists or self.liked_titles:
            lifts += [self._liking(candidate) for candidate in candidates]
        plain: list[float] = lifts.tolist()
        return plain

    def guess(self, track: Candidate) -> Guess:
        terms = prediction = None
        history_lift = sound_lift = 0.0
        if self.by_history and (track.artist or track.title):
            terms = self.history.terms(track.artist, track.title)
            history_lift = self.history.lift(terms)
        if self.by_sound and measured(track.features):
            prediction = self.sound.predict(track.features)
            sound_lift = self.sound.trust * prediction[1]
        return Guess(terms, prediction, history_lift, sound_lift)

    def learn(
        self, track: Candidate, guess: Guess, fraction: float, surprise: float, weight: float
    ) -> None:
        """`surprise` is against the forecast for an unknown track."""
        self.discerning |= fraction < CONTENT
        if guess.history is not None:
            unexplained = surprise - guess.sound_lift
            self.history.learn(
                track.artist, track.title, guess.history, fraction, unexplained, weight
            )
        if guess.sound is not None:
            self.sound.learn(track.features, guess.sound, surprise - guess.history_lift, weight)

    def remember(self, artist: str, title: str, fraction: float) -> None:
        if self.by_history and (artist or title):
            self.discerning = True
            self.history.remember(artist, title, fraction)

    def praise(self, track: Candidate) -> str:
        """The strongest thing that can truly be said for a track, if there is any."""
        artist, title = artist_key(track.artist), title_key(track.artist, track.title)
        points = [(MARGIN / 2, "")]
        if title in self.liked_titles:
            points.append((LIKED_TITLE, "You liked this track."))
        elif artist in self.liked_artists:
            points.append((LIKED_ARTIST, f"You liked a track by {track.artist}."))
        guess = self.guess(track)
        if self.discerning:
            points.append((guess.sound_lift, "It sounds like tracks that you have stayed with."))
        if self.discerning and guess.history is not None:
            parts = guess.history * self.history.regression.weights
            if (last := self.history.titles.record(title)[LAST_FRACTION]) > 0.6:
                amount = "all" if last >= WHOLE else "most"
                points.append((parts[TITLE_TERM], f"You heard {amount} of this track last time."))
            if (last := self.history.artists.record(artist)[LAST_FRACTION]) > 0.6:
                amount = "all" if last >= WHOLE else "most"
                words = f"You heard {amount} of the last track by {track.artist}."
                points.append((parts[ARTIST_TERMS].sum(), words))
            elif guess.history[ARTIST_TERMS].min() > 0:
                words = f"You have stayed with {track.artist} longer than expected."
                points.append((parts[ARTIST_TERMS].sum(), words))
        return max(points)[1]

    def snapshot(self) -> dict[str, Any]:
        return {
            "history": self.history.snapshot(),
            "sound": self.sound.snapshot(),
            "discerning": self.discerning,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.history.restore(snapshot["history"])
        self.sound.restore(snapshot["sound"])
        self.discerning = bool(snapshot["discerning"])


def pick(indices: Sequence[int], lifts: Sequence[float]) -> int:
    """The oldest track that is not clearly worse than the best."""
    enough = max(map(lifts.__getitem__, indices)) - MARGIN
    return next(index for index in indices if lifts[index] >= enough)
