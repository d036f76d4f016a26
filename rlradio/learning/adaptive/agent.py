"""The default agent: it forecasts how much of each track will be heard, and tilts the sliders.

    Q(channel) = forecast with optimism + R-Learning's value of moving to it

`SliderConstraint` turns these values into the chances of the channels, and `TrackModel`
divides each channel's chance among its tracks.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rlradio.errors import RadioError
from rlradio.learning.adaptive.appeal import Tally, estimate
from rlradio.learning.adaptive.constraint import SliderConstraint
from rlradio.learning.adaptive.forecast import PROBIT, TERMS, Forecast
from rlradio.learning.adaptive.reasons import Facts, channel_reason
from rlradio.learning.adaptive.session import WHOLE, SessionState, count
from rlradio.learning.adaptive.tracks import TrackModel
from rlradio.learning.adaptive.transitions import TransitionValues
from rlradio.learning.agent import Agent, Appeal, ArtistAppeal, Candidate, Choice
from rlradio.learning.drawing import Floats, draw, playable
from rlradio.learning.sliders import by_slider
from rlradio.learning.state import checked_fraction, reward

PARTS = (
    *("slider prior", "taste", "mood", "station", "boredom", "staying", "streaks", "doubt"),
    *("rlearning", "mix", "empty room", "long works", "history", "sound"),
)
"""What can be switched off, to measure its worth."""
FULL_HEARING_S = 360
OPTIMISM = 0.4
"""Standard deviations added to the log-odds of a channel or station, so that it gets tried."""
STATION_THRESHOLD = 0.4
"""The standard deviations by which a station must differ from its channel to be treated so."""
SLOPE = 0.25
"""The logistic's steepest slope, which converts log-odds to fractions heard and back."""
IN_PART = {
    part: np.array([term.part == part for term in TERMS])
    for part in ("slider prior", "boredom", "staying")
}


@dataclass(frozen=True, slots=True)
class Community:
    """What other listeners' logs say of a newcomer, in log-odds."""

    weights: Sequence[float] = ()
    tastes: Mapping[str, float] = field(default_factory=dict)


class Adaptive(Agent):
    """Owns the models below, and passes each verdict to all of them."""

    name = "adaptive"
    version = "4"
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
        self.forecast = Forecast(self.community.weights, without)
        self.session, self.constraint = SessionState(), SliderConstraint()
        self.transitions, self.tracks = TransitionValues(), TrackModel(without)
        self.counts: dict[str, tuple[int, int]] = {}
        """By channel: tracks mostly heard, and all tracks."""
        self._channel_tally, self._station_tally = Tally(), Tally()
        self._channel_of: dict[str, str] = {}
        """The channel on which each station was last heard."""
        self._log_sliders: dict[str, float] = {}
        """By channel, the log of its slider over an even share."""
        self._optimism = OPTIMISM * ("doubt" not in without)

    def begin_session(self, sliders: Mapping[str, float]) -> None:
        super().begin_session(sliders)
        # A session without a verdict may be missing from the log, so it must leave no trace.
        if self.session.verdicts:
            self.session = SessionState()
            self.forecast.end_session()
            self.constraint.end_session()
            self._channel_tally.end_block()
            self._station_tally.end_block()

    def sliders_moved(self, before: Mapping[str, float]) -> None:
        self.transitions.actions = self.sliders
        self._log_sliders = {
            channel: min(2.0, max(-2.0, math.log(share * len(self.sliders))))
            for channel, share in self.sliders.items()
        }

    def _terms(self, channel: str) -> tuple[float, ...]:
        """The forecast's x, in the order of `TERMS`."""
        return 1.0, self._log_sliders.get(channel, 0.0), *self.session.terms(channel)

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        by_channel = playable(candidates, self.sliders)
        stations = {each: self._station_lift(each) for each in {c.station for c in candidates}}
        offers = self.tracks.offers(candidates, by_channel, stations)
        channels = list(by_channel)
        shares = np.array([self.sliders[channel] for channel in channels])

        values, parts = self._values(channels, shares, np.array([o.lift for o in offers]))
        bonuses = np.array([offer.unusual for offer in offers]) / SLOPE
        moves = self.constraint.moves(channels, self.sliders)
        chances = self.constraint.chances(shares, values, bonuses, moves, self.freedom)
        probabilities = [0.0] * len(candidates)
        for offer, chance in zip(offers, chances.tolist(), strict=True):
            for index, within in zip(offer.indices, offer.chances, strict=True):
                probabilities[index] = chance * within

        index = draw(self.rng, np.array(probabilities))
        chosen, reason = candidates[index], ""
        row = channels.index(chosen.channel)
        if index in offers[row].better:
            rivals = {candidates[other].station for other in offers[row].indices}
            reason = self.tracks.reason(chosen) or self._station_reason(chosen, rivals)
        if not reason and moves[row] > 0.5:
            reason = f"{chosen.label} now has a larger share of your mix."
        if not reason and chances[row] > 1.1 * shares[row] / shares.sum():
            labels = {channel: candidates[by_channel[channel][0]].label for channel in channels}
            reason = self._channel_reason(chosen, row, labels, shares, parts)
        return Choice(index, probabilities, reason or by_slider(chosen, self.sliders))

    def _station_lift(self, station: str) -> float:
        """Against a station that has never been heard."""
        if not (station and self.constraint.skips):
            return 0.0
        mean, variance = self.forecast.station(station)
        # A small effect is noise, and acting on it would let one lucky track bench the others.
        if abs(mean) <= STATION_THRESHOLD * math.sqrt(variance):
            return 0.0
        return SLOPE * (mean + self._optimism * (math.sqrt(variance) - self.forecast.station_sd))

    def _station_reason(self, chosen: Candidate, offered: Collection[str]) -> str:
        sums = {station: self._station_tally.sums(station) for station in offered}
        heard = {station: total / plays for station, (plays, total, _) in sums.items() if plays > 2}
        own = heard.pop(chosen.station, 0.0)
        if heard and own > max(heard.values()) + 0.1:
            return f"You hear more of this station than of others on {chosen.label}."
        return ""

    def _values(
        self, channels: Sequence[str], shares: Floats, lifts: Floats
    ) -> tuple[Floats, dict[str, Floats]]:
        """Each channel's value less its penalties, and roughly what each part adds to that."""
        weighted = np.array([self._terms(channel) for channel in channels]) * self.forecast.weights
        effects = np.array([self.forecast.channel(channel) for channel in channels])
        taste, mood, taste_variance, mood_variance, covariance = effects.T
        taste = taste + [self.community.tastes.get(channel, 0.0) for channel in channels]
        variance = np.maximum(taste_variance + mood_variance + 2 * covariance, 0)
        doubt = self._optimism * np.sqrt(variance)
        odds = weighted.sum(axis=1) + taste + mood + lifts / SLOPE + doubt
        forecast = 0.5 + 0.5 * np.tanh(odds / np.sqrt(1 + PROBIT * variance) / 2)

        recent = self.session.recent
        transition = np.array([self.transitions.value(recent, channel) for channel in channels])
        mix, run = np.zeros((2, len(channels)))
        if "mix" not in self.without:
            mix = -self.constraint.mix_penalties(channels, shares, self.freedom)
            if recent and recent[0][0] in channels:
                penalty = self.constraint.run_penalty(self.session.run, self.freedom)
                run[channels.index(recent[0][0])] = -penalty
        parts = {
            "taste": SLOPE * (taste + weighted @ IN_PART["slider prior"]),
            "mood": SLOPE * mood,
            "boredom": SLOPE * (weighted @ IN_PART["boredom"]) + run,
            "staying": SLOPE * (weighted @ IN_PART["staying"]),
            "doubt": SLOPE * doubt,
            "track": lifts,
            "transition": transition,
            "mix": mix,
        }
        return forecast + transition + mix + run, parts

    def _channel_reason(
        self,
        chosen: Candidate,
        row: int,
        labels: Mapping[str, str],
        shares: Floats,
        parts: Mapping[str, Floats],
    ) -> str:
        for_track = self.tracks.reason(chosen) if parts["track"][row] > 0 else ""
        if not self.constraint.skips:
            return for_track
        table = np.array(list(parts.values()))
        advantages = (table[:, row] - table @ shares / shares.sum()).tolist()
        underplayed = bool(parts["mix"][row] > 0)
        facts = Facts(chosen.channel, labels, self.session, self.counts, underplayed, for_track)
        return channel_reason(dict(zip(parts, advantages, strict=True)), facts)

    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        channel, station, session = candidate.channel, candidate.station, self.session
        heard = fraction = checked_fraction(fraction)
        if seconds and seconds > fraction * FULL_HEARING_S and "long works" not in self.without:
            heard = min(1.0, seconds / FULL_HEARING_S)
        # Someone pressed Next if much of the track is missing, whatever the log says.
        touched = fraction < WHOLE if interacted is None else interacted or reward(fraction) < 2
        weight = session.attention(touched or "empty room" in self.without)

        before = self.tracks.before_verdict(candidate)
        lift = before[1] / SLOPE
        offset = self.community.tastes.get(channel, 0.0) + lift
        p = self.forecast.learn(channel, station, self._terms(channel), offset, heard, weight)
        if_unknown = p / (p + (1 - p) * math.exp(lift))
        self.tracks.learn(candidate, before, heard, heard - if_unknown, weight)

        state, level = session.recent, reward(heard)
        session.record(channel, level, fraction >= WHOLE, heard, weight * (heard - p))
        if "rlearning" not in self.without:
            q = self.transitions
            q.average.learn(q, state, channel, heard - p, session.recent, weight)
        self.constraint.record(channel, heard, weight, self.sliders)
        count(self.counts, channel, level)
        self._channel_tally.add(channel, heard, touched)
        if station:
            self._station_tally.add(station, heard, touched)
            self._channel_of[station] = channel

    def pass_over(self) -> None:
        self.session.interrupted = bool(self.session.verdicts)

    def remember(self, artist: str, title: str, fraction: float) -> None:
        self.tracks.remember(artist, title, checked_fraction(fraction))

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:
        self.tracks.set_likes(likes)

    def appeal(self) -> dict[str, Appeal]:
        channels = sorted({*self.sliders, *self.counts})
        return estimate(self._channel_tally, channels, self.community.tastes)

    def station_appeal(self) -> dict[str, Appeal]:
        by_channel = defaultdict(list)
        for station, channel in sorted(self._channel_of.items()):
            by_channel[channel].append(station)
        groups = (estimate(self._station_tally, stations) for stations in by_channel.values())
        return {station: appeal for group in groups for station, appeal in group.items()}

    def artist_appeal(self) -> dict[str, ArtistAppeal]:
        return self.tracks.history.artist_appeal()

    def snapshot(self) -> dict[str, Any]:
        return {
            "sliders": dict(self._given),
            "counts": {channel: list(counts) for channel, counts in self.counts.items()},
            "channel_of": dict(self._channel_of),
            "channel_tally": self._channel_tally.snapshot(),
            "station_tally": self._station_tally.snapshot(),
            "forecast": self.forecast.snapshot(),
            "session": self.session.snapshot(),
            "constraint": self.constraint.snapshot(),
            "transitions": self.transitions.snapshot(),
            "tracks": self.tracks.snapshot(),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])
        self.counts = {channel: tuple(counts) for channel, counts in snapshot["counts"].items()}
        self._channel_of = dict(snapshot["channel_of"])
        self._channel_tally.restore(snapshot["channel_tally"])
        self._station_tally.restore(snapshot["station_tally"])
        self.forecast.restore(snapshot["forecast"])
        self.session = SessionState.restored(snapshot["session"])
        self.constraint = SliderConstraint.restored(snapshot["constraint"])
        self.transitions.restore(snapshot["transitions"])
        self.tracks.restore(snapshot["tracks"])
