"""The default agent: it forecasts how much of each track will be heard, and tilts the sliders."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rlradio.errors import RadioError
from rlradio.learning.adaptive.belief import TERMS, Belief
from rlradio.learning.adaptive.evening import WHOLE, Evening, count
from rlradio.learning.adaptive.habits import Habits
from rlradio.learning.adaptive.promise import Promise, tilted
from rlradio.learning.adaptive.reasons import Facts, channel_reason
from rlradio.learning.adaptive.tracks import Tracks, pick
from rlradio.learning.agent import Agent, Appeal, Candidate, Choice
from rlradio.learning.drawing import Floats, draw, playable
from rlradio.learning.sliders import by_slider
from rlradio.learning.state import checked_fraction, reward

PARTS = (
    *("slider prior", "taste", "mood", "change", "boredom", "staying", "streaks", "doubt"),
    *("rlearning", "mix", "empty room", "long works", "history", "sound"),
)
"""What can be switched off, to measure its worth."""
FULL_HEARING_S = 360
OPTIMISM = 0.35
SLOPE = 0.25
"""The most that one unit of log-odds adds to the amount heard."""
TRACK_TILT = 4.0
"""Log-odds for a channel by its track's lift, which count even while nothing is skipped."""
TERMS_OF = {
    part: [index for index, term in enumerate(TERMS) if term.part == part]
    for part in ("slider prior", "boredom", "staying")
}


@dataclass(frozen=True, slots=True)
class Community:
    """What other listeners' logs say of a newcomer, in log-odds."""

    weights: Sequence[float] = ()
    tastes: Mapping[str, float] = field(default_factory=dict)


class Adaptive(Agent):
    name = "adaptive"
    chooses_tracks = True

    def __init__(
        self,
        seed: int | None = None,
        *,
        community: Community | None = None,
        without: Collection[str] = (),
    ) -> None:
        super().__init__()
        if unknown := sorted(set(without) - set(PARTS)):
            raise RadioError(f"The adaptive agent has no part called {unknown[0]!r}.")
        self.rng = np.random.default_rng(seed)
        self.community, self.without = community or Community(), frozenset(without)
        self.belief = Belief(self.community.weights, without)
        self.columns: dict[str, int] = {}
        """Where the belief keeps each channel that has had a verdict."""
        self.tally: dict[str, tuple[int, int]] = {}
        self.evening, self.promise = Evening(), Promise()
        self.habits, self.tracks = Habits(), Tracks(without)
        self.standing: dict[str, float] = {}
        """By channel, the log of its slider over an even share."""

    def begin_session(self, sliders: Mapping[str, float]) -> None:
        super().begin_session(sliders)
        # A session without a verdict may be missing from the log, so it must leave no trace.
        if self.evening.verdicts:
            self.evening = Evening()
            self.belief.sleep()

    def sliders_moved(self, before: Mapping[str, float]) -> None:
        self.habits.actions = self.sliders
        self.standing = {
            channel: min(2.0, max(-2.0, math.log(share * len(self.sliders))))
            for channel, share in self.sliders.items()
        }

    def _situation(self, channel: str, evening: Evening, lift: float = 0.0) -> tuple[float, ...]:
        known = self.community.tastes.get(channel, 0.0) + lift / SLOPE
        return known, 1.0, self.standing.get(channel, 0.0), *evening.terms(channel)

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        offers = playable(candidates, self.sliders)
        lifts = self.tracks.lifts(candidates)
        picks = [pick(indices, lifts) for indices in offers.values()]
        channels = list(offers)
        shares = np.array([self.sliders[channel] for channel in channels])
        track_lifts = np.array([lifts[index] for index in picks])
        values, terms = self._values(channels, shares, track_lifts)
        tilt = self.promise.sharpness() * values + TRACK_TILT * track_lifts
        moves = self.promise.moves(channels, self.sliders)
        chances = tilted(shares, tilt, moves, self.freedom)

        drawn = draw(self.rng, chances)
        chosen, probabilities = candidates[picks[drawn]], np.zeros(len(candidates))
        probabilities[picks] = chances
        if picks[drawn] != offers[chosen.channel][0]:
            reason = self.tracks.praise(chosen) or f"The best bet of those ready on {chosen.label}."
        elif moves[drawn] > 0.5:
            reason = f"{chosen.label} now has a larger share of your mix."
        elif chances[drawn] > 1.1 * shares[drawn] / shares.sum():
            reason = self._why([candidates[index] for index in picks], drawn, shares, terms)
        else:
            reason = ""
        reason = reason or by_slider(chosen, self.sliders)
        return Choice(picks[drawn], probabilities.tolist(), reason)

    def _values(
        self, channels: Sequence[str], shares: Floats, lifts: Floats
    ) -> tuple[Floats, dict[str, Floats]]:
        """The value of playing each channel, and roughly what each term adds to it."""
        situations = np.array([self._situation(channel, self.evening) for channel in channels]).T
        situations[0] += lifts / SLOPE
        columns = [self.columns.get(channel, 0) for channel in channels]
        outlook = self.belief.outlook(columns, situations, OPTIMISM * ("doubt" not in self.without))
        habit = np.array([self.habits.value(self.evening.recent, c) for c in channels])
        owed = self.promise.owed(channels, shares, 1.0 if "mix" in self.without else self.freedom)
        weighted = SLOPE * self.belief.mean_weights()[:, None] * situations
        terms = {part: weighted[rows].sum(axis=0) for part, rows in TERMS_OF.items()}
        terms["taste"] = terms.pop("slider prior") + SLOPE * outlook.taste
        terms |= {"mood": SLOPE * outlook.mood, "track": lifts}
        terms |= {"doubt": SLOPE * outlook.doubt, "habit": habit, "mix": owed}
        return outlook.hopeful + habit + owed, terms

    def _why(
        self, picks: Sequence[Candidate], drawn: int, shares: Floats, terms: Mapping[str, Floats]
    ) -> str:
        chosen, table = picks[drawn], np.array(list(terms.values()))
        if self.promise.complaint == 0:
            return self.tracks.praise(chosen)
        edges = (table[:, drawn] - table @ shares / shares.sum()).tolist()
        facts = Facts(
            chosen.channel,
            {each.channel: each.label for each in picks},
            self.evening,
            self.tally,
            owed=terms["mix"][drawn] > 0,
            praise=self.tracks.praise(chosen) if terms["track"][drawn] > 0 else "",
            by_slider=by_slider(chosen, self.sliders),
        )
        return channel_reason(list(zip(edges, terms, strict=True)), facts)

    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        channel, evening = candidate.channel, self.evening
        heard = fraction = checked_fraction(fraction)
        if seconds and "long works" not in self.without:
            heard = min(1.0, max(fraction, seconds / FULL_HEARING_S))
        # Someone pressed Next if much of the track is missing, whatever the log says.
        touched = fraction < WHOLE if interacted is None else interacted or reward(fraction) < 2
        weight = evening.attention(touched or "empty room" in self.without)
        if channel not in self.columns:
            self.columns[channel] = len(self.columns) + 1
            self.belief.add_channel()

        guess = self.tracks.guess(candidate)
        lift = guess.history_lift + guess.sound_lift
        situation = np.array(self._situation(channel, evening, lift))
        expected = self.belief.learn(self.columns[channel], situation, heard, weight)
        if_unknown = expected / (expected + (1 - expected) * math.exp(lift / SLOPE))
        self.tracks.learn(candidate, guess, fraction, heard - if_unknown, weight)

        state, surprise = evening.recent, heard - expected
        evening.record(channel, fraction, heard, weight * surprise)
        if "rlearning" not in self.without:
            self.habits.average.learn(self.habits, state, channel, surprise, evening.recent, weight)
        self.promise.record(channel, heard, weight, self.sliders)
        count(self.tally, channel, heard)

    def pass_over(self) -> None:
        self.evening.interrupted = bool(self.evening.verdicts)

    def remember(self, artist: str, title: str, fraction: float) -> None:
        self.tracks.remember(artist, title, checked_fraction(fraction))

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:
        self.tracks.set_likes(likes)

    def appeal(self) -> dict[str, Appeal]:
        return {
            channel: self.belief.appeal(
                self.columns.get(channel, 0), np.array(self._situation(channel, Evening()))
            )
            for channel in {**self.sliders, **self.columns}
        }

    def snapshot(self) -> dict[str, Any]:
        return {
            "sliders": dict(self._given),
            "channels": [[channel, *self.tally[channel]] for channel in self.columns],
            "belief": self.belief.snapshot(),
            "evening": self.evening.snapshot(),
            "promise": self.promise.snapshot(),
            "habits": self.habits.snapshot(),
            "tracks": self.tracks.snapshot(),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])
        self.tally = {channel: (kept, played) for channel, kept, played in snapshot["channels"]}
        self.columns = {channel: column for column, channel in enumerate(self.tally, start=1)}
        self.belief.restore(snapshot["belief"])
        self.evening = Evening.restored(snapshot["evening"])
        self.promise = Promise.restored(snapshot["promise"])
        self.habits.restore(snapshot["habits"])
        self.tracks.restore(snapshot["tracks"])
