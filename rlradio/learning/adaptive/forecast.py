"""Forecasts how much of a track will be heard, by Bayesian logistic regression.

    z = offset + w . x + taste[channel] + mood[channel] + effect[station]
    expected fraction heard = logistic(z)

Every unknown has a Gaussian posterior, updated after each verdict y by assumed-density filtering.
With m and v the mean and variance of z, and c an unknown's covariance with z:

    s = sqrt(1 + v pi / 8),   p = logistic(m / s)
    mean += c (y - p) / s,    variance -= c^2 p (1 - p) / s^2

The unknowns are taken to be independent, except for the taste and mood of one channel. Those two
and a station's effect drift back toward their priors (Ornstein-Uhlenbeck), mood much faster.

This runs for every play in a log, on a dozen numbers, where plain floats are faster than numpy.
"""

import math
from collections.abc import Collection, Sequence
from operator import mul
from typing import Any, NamedTuple


class Term(NamedTuple):
    """One entry of x, and the prior of its weight. Policy files use `name`."""

    name: str
    part: str
    mean: float
    sd: float


TERMS = (
    Term("patience", "", 0.5, 1.1),
    Term("slider", "slider prior", 1.0, 0.4),
    Term("just heard", "boredom", -1.8, 1.7),
    Term("lately heard", "boredom", -0.6, 0.7),
    Term("stay after hearing", "staying", 0.7, 0.7),
    Term("stay after skipping", "staying", -0.6, 0.35),
    Term("one skip", "streaks", -0.6, 0.4),
    Term("two skips", "streaks", -0.3, 0.4),
    Term("form", "streaks", 0.3, 0.6),
)
TASTE_SD, MOOD_SD, STATION_SD = 0.85, 0.8, 0.5
TASTE_LIFE, MOOD_LIFE, STATION_LIFE = 400, 100, 3000
"""The verdicts over which an effect decays by a factor of e."""
MOOD_CARRIED = 0.08
"""The share of a mood that lasts into the next session."""
WEIGHT_DRIFT = 0.005
"""How far the weights' variances return to their priors at each session."""
CHANGE_FROM, CHANGE_VARIANCE = 1.3, 20.0
"""Unexpected skips in a row on one channel suggest that the listener has changed. The sum of their
errors beyond the first number, times the second, is added to the variance of its mood."""
PROBIT = math.pi / 8


class Forecast:
    """Owns the posteriors of the weights, the channels and the stations."""

    def __init__(self, means: Sequence[float] = (), without: Collection[str] = ()) -> None:
        used = [term.part not in without for term in TERMS]
        self.weights: list[float] = list(map(mul, used, means or [term.mean for term in TERMS]))
        self._prior_variances = [on * term.sd**2 for on, term in zip(used, TERMS, strict=True)]
        self.variances = list(self._prior_variances)
        self._taste_prior = TASTE_SD**2 * ("taste" not in without)
        self._mood_prior = MOOD_SD**2 * ("mood" not in without)
        self.station_sd = STATION_SD * ("station" not in without)
        self._station_prior = self.station_sd**2
        self._clock, self._session = 0.0, 0
        self._shortfalls: dict[str, float] = {}
        """By channel, the errors since it last did as well as expected in this session."""
        # Drift is applied on reading, so each entry starts with the time of its last verdict.
        self._channels: dict[str, Sequence[float]] = {}
        self._stations: dict[str, Sequence[float]] = {}

    def channel(self, channel: str) -> tuple[float, float, float, float, float]:
        """In log-odds: the means of its taste and mood, their variances, and their covariance."""
        taste_prior, mood_prior = self._taste_prior, self._mood_prior
        if (stored := self._channels.get(channel)) is None:
            return 0.0, 0.0, taste_prior, mood_prior, 0.0
        clock, session, taste, mood, taste_variance, mood_variance, covariance = stored
        taste_kept = math.exp((clock - self._clock) / TASTE_LIFE)
        mood_kept = math.exp((clock - self._clock) / MOOD_LIFE)
        mood_kept *= MOOD_CARRIED ** (self._session - session)
        return (
            taste * taste_kept,
            mood * mood_kept,
            taste_prior + (taste_variance - taste_prior) * taste_kept * taste_kept,
            mood_prior + (mood_variance - mood_prior) * mood_kept * mood_kept,
            covariance * taste_kept * mood_kept,
        )

    def station(self, station: str) -> tuple[float, float]:
        """The mean and variance of how a station differs from its channel, in log-odds."""
        if (stored := self._stations.get(station)) is None:
            return 0.0, self._station_prior
        clock, mean, variance = stored
        kept = math.exp((clock - self._clock) / STATION_LIFE)
        return mean * kept, self._station_prior + (variance - self._station_prior) * kept * kept

    def learn(
        self,
        channel: str,
        station: str,
        x: Sequence[float],
        offset: float,
        heard: float,
        weight: float,
    ) -> float:
        """Take in a verdict, and return the fraction that had been expected."""
        taste, mood, taste_variance, mood_variance, covariance = self.channel(channel)
        effect, c_station = self.station(station) if station else (0.0, 0.0)
        c_taste, c_mood = taste_variance + covariance, mood_variance + covariance
        c_weights = list(map(mul, self.variances, x))

        m = offset + sum(map(mul, self.weights, x)) + taste + mood + effect
        v = sum(map(mul, c_weights, x)) + c_taste + c_mood + c_station
        s = math.sqrt(1 + PROBIT * v)
        p = 0.5 + 0.4999 * math.tanh(m / s / 2)
        step, shrink = weight * (heard - p) / s, weight * p * (1 - p) / (s * s)

        weights, variances = self.weights, self.variances
        for index, c in enumerate(c_weights):
            if c:
                weights[index] += c * step
                variances[index] -= c * c * shrink
        shortfall = self._shortfalls.pop(channel, 0.0) + p - heard
        if heard < p and self._mood_prior:
            if shortfall > CHANGE_FROM:
                mood_variance += CHANGE_VARIANCE * (shortfall - CHANGE_FROM)
            else:
                self._shortfalls[channel] = shortfall
        self._channels[channel] = (
            self._clock,
            self._session,
            taste + c_taste * step,
            mood + c_mood * step,
            taste_variance - c_taste * c_taste * shrink,
            mood_variance - c_mood * c_mood * shrink,
            covariance - c_taste * c_mood * shrink,
        )
        if station:
            variance = c_station - c_station * c_station * shrink
            self._stations[station] = self._clock, effect + c_station * step, variance
        self._clock += weight
        return p

    def end_session(self) -> None:
        self._session += 1
        self._shortfalls = {}
        pairs = zip(self.variances, self._prior_variances, strict=True)
        self.variances = [now + WEIGHT_DRIFT * (prior - now) for now, prior in pairs]

    def snapshot(self) -> dict[str, Any]:
        return {
            "time": [self._clock, self._session],
            "shortfalls": dict(self._shortfalls),
            "weights": list(self.weights),
            "variances": list(self.variances),
            "channels": {channel: list(each) for channel, each in self._channels.items()},
            "stations": {station: list(each) for station, each in self._stations.items()},
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self._clock, self._session = snapshot["time"]
        self._shortfalls = dict(snapshot["shortfalls"])
        self.weights, self.variances = list(snapshot["weights"]), list(snapshot["variances"])
        self._channels, self._stations = dict(snapshot["channels"]), dict(snapshot["stations"])
