"""Which track of a channel to play: by history, by sound and by likes."""

from collections.abc import Collection, Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple

from rlradio.learning.adaptive.constraint import CONTENT
from rlradio.learning.adaptive.history import (
    ARTIST_TERMS,
    LAST_HEARD,
    TITLE_TERMS,
    TrackHistory,
    names_of,
)
from rlradio.learning.adaptive.session import WHOLE
from rlradio.learning.adaptive.sound import SoundModel, measured
from rlradio.learning.agent import Candidate

MARGIN = 0.002
"""Tracks whose lifts differ by less than this are as good as each other."""
FLOOR = 0.05
"""The share of a channel's chance that is spread evenly over all its tracks."""
TIE_SHARE = 0.25
"""The share that is spread over its equally good tracks. The oldest of them takes the rest,
since a track that is passed over again and again was received for nothing."""
LIKED_TITLE, LIKED_ARTIST = 0.2, 0.06
USUAL_STEP = 0.2
WORTH_SAYING = 0.005
SOUNDS_GOOD = "It sounds like songs that you have stayed with."


class Offer(NamedTuple):
    """The tracks of one channel."""

    indices: Sequence[int]
    """Among the candidates, the oldest first."""
    chances: Sequence[float]
    """Of each, if this channel is drawn."""
    better: Sequence[int]
    """The indices of those that are better than the oldest."""
    lift: float
    """Expected of the track drawn, with its station's."""
    unusual: float
    """How far that track's own lift is above what this channel usually plays."""


class TrackModel:
    """Owns all that tells one track from another. A track's lift is how much more of it is
    expected to be heard than of an unknown track on the same station."""

    def __init__(self, without: Collection[str] = ()) -> None:
        self.history, self.sound = TrackHistory(), SoundModel()
        self._by_history, self._by_sound = "history" not in without, "sound" not in without
        self._liked_artists: set[str] = set()
        self._liked_titles: set[int] = set()
        self._usual_lifts: dict[str, float] = {}
        """By channel, a moving average of the lifts of the tracks that it played."""
        self._has_evidence = False
        """Until something is skipped or imported, only a like makes one track better."""

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:
        liked = [names_of(artist, title) for artist, title in likes]
        self._liked_artists = {key for names in liked for key in names.artists}
        self._liked_titles = {names.title for names in liked} - {0}

    def lifts(self, candidates: Sequence[Candidate]) -> tuple[list[float], list[float]]:
        """For each track: the lift that was learned, and what the likes add to it."""
        learned = self.sound.lifts([each.features for each in candidates])
        liked = [0.0] * len(candidates)
        for index, track in enumerate(candidates):
            if track.artist or track.title:
                names = names_of(track.artist, track.title)
                if self._has_evidence:
                    learned[index] += self.history.lift(self.history.terms(names))
                if names.title in self._liked_titles:
                    liked[index] += LIKED_TITLE
                if self._liked_artists and not self._liked_artists.isdisjoint(names.artists):
                    liked[index] += LIKED_ARTIST
        return learned, liked

    def offers(
        self,
        candidates: Sequence[Candidate],
        by_channel: Mapping[str, Sequence[int]],
        station_lifts: Mapping[str, float],
    ) -> list[Offer]:
        learned, liked = self.lifts(candidates)
        usual_lifts, offers = self._usual_lifts if self._has_evidence else {}, []
        for channel, indices in by_channel.items():
            # Where all tracks are liked, as on a channel of liked songs, the slider has said so.
            shared = min(map(liked.__getitem__, indices)) if len(indices) > 1 else 0.0
            own = [learned[index] + liked[index] - shared for index in indices]
            lifts = [own[n] + station_lifts[candidates[i].station] for n, i in enumerate(indices)]
            chances = _chances(lifts)
            better = [i for n, i in enumerate(indices) if lifts[n] > lifts[0] + MARGIN]
            unusual = sum(map(mul, chances, own)) - usual_lifts.get(channel, 0.0)
            offers.append(Offer(indices, chances, better, sum(map(mul, chances, lifts)), unusual))
        return offers

    def before_verdict(self, track: Candidate) -> tuple[Sequence[float], float]:
        """The terms of the track's history, to give to `learn`, and their lift."""
        if not (self._by_history and (track.artist or track.title)):
            return (), 0.0
        terms = self.history.training_terms(names_of(track.artist, track.title))
        return terms, self.history.lift(terms)

    def learn(
        self,
        track: Candidate,
        before: tuple[Sequence[float], float],
        heard: float,
        surprise: float,
        weight: float,
    ) -> None:
        """`surprise` is the fraction heard less the forecast for an unknown track."""
        terms, lift = before
        self._has_evidence |= heard < CONTENT
        if terms:
            usual = self._usual_lifts.get(track.channel, 0.0)
            self._usual_lifts[track.channel] = usual + USUAL_STEP * (lift - usual)
            self.history.learn(names_of(track.artist, track.title), terms, heard, surprise, weight)
        if track.features and self._by_sound and measured(track.features):
            self.sound.learn(track.features, surprise - lift, weight)

    def remember(self, artist: str, title: str, fraction: float) -> None:
        if self._by_history and (artist or title):
            self._has_evidence = True
            self.history.remember(names_of(artist, title), fraction)

    def reason(self, track: Candidate) -> str:
        """The strongest thing that can truly be said for a track, if there is any."""
        names, history = names_of(track.artist, track.title), self.history
        artists = names.artists.items()
        reasons = [
            (WORTH_SAYING, ""),
            (self.sound.lifts([track.features])[0], SOUNDS_GOOD),
        ]
        if names.title in self._liked_titles:
            reasons.append((LIKED_TITLE, "You liked this song."))
        elif liked := [name for key, name in artists if key in self._liked_artists]:
            reasons.append((LIKED_ARTIST, f"You liked a song by {liked[0]}."))
        if self._has_evidence:
            lifts = [w * x for w, x in zip(history.weights, history.terms(names), strict=True)]
            if amount := _amount(history.titles.get(names.title)):
                words = f"You heard {amount} of this song last time."
                reasons.append((sum(lifts[TITLE_TERMS]), words))
            for key, name in artists:
                if amount := _amount(history.artists.get(key)):
                    words = f"You heard {amount} of the last song by {name}."
                    reasons.append((sum(lifts[ARTIST_TERMS]), words))
        return max(reasons, key=lambda reason: reason[0])[1]

    def snapshot(self) -> dict[str, Any]:
        return {
            "history": self.history.snapshot(),
            "sound": self.sound.snapshot(),
            "usual_lifts": dict(self._usual_lifts),
            "has_evidence": self._has_evidence,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.history.restore(snapshot["history"])
        self.sound.restore(snapshot["sound"])
        self._usual_lifts = dict(snapshot["usual_lifts"])
        self._has_evidence = bool(snapshot["has_evidence"])


def _amount(record: Sequence[float] | None) -> str:
    """How much of the last play was heard, if that speaks for the track."""
    heard = record[LAST_HEARD] if record else 0.0
    return "all" if heard >= WHOLE else "most" if heard > 0.6 else ""


def _chances(lifts: Sequence[float]) -> list[float]:
    """The chance of each track of one channel, given their lifts with the oldest first."""
    good_enough = max(lifts) - MARGIN
    best = [index for index, lift in enumerate(lifts) if lift >= good_enough]
    chances = [FLOOR / len(lifts)] * len(lifts)
    for index in best:
        chances[index] += TIE_SHARE / len(best)
    chances[best[0]] += 1 - FLOOR - TIE_SHARE
    return chances
