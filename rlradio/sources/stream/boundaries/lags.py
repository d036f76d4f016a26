"""How late a station's titles are: the seconds from a song's start to its title.

Most stations are late by much the same every time, and most often by very little. Each whole
second from -10 to 10 is a hypothesis of that steady lag, and a last one is that titles come at
any time. Every cut updates their probabilities by Bayes's rule.
"""

from collections.abc import Mapping
from math import exp, log, pi, sqrt
from typing import Any

_LAGS = range(-10, 11)
_SPREAD_SECONDS = 1.4
"""Of single titles around the steady lag. A crossfade is some seconds long."""
_ANY_TIME = 1 / 23
"""The density of a lag that may lie anywhere within reach."""
_MISREAD = 0.1
"""The share of cuts that say nothing true of the lag."""
_STRAY = 0.003
"""The share of a steady station's titles that come at any time."""
_MEMORY = 0.95
_PROMPT_SECONDS = 2.5


def _normal(miss: float, spread: float = _SPREAD_SECONDS) -> float:
    return exp(-((miss / spread) ** 2) / 2) / (spread * sqrt(2 * pi))


_PRIOR = [*(0.75 * _normal(lag, 1.5) + 0.2 / len(_LAGS) for lag in _LAGS), 0.05]


class Lags:
    """Owns the log evidence for each hypothesis, which is kept in the station's habits."""

    def __init__(self, habits: dict[str, Any]) -> None:
        self._habits = habits
        self._beliefs = self._posterior()

    def note(self, log_likelihoods: Mapping[float, float]) -> None:
        """Learn from one cut, given how well each possible lag fits its audio."""
        best = max(log_likelihoods.values())
        weights = {lag: exp(score - best) for lag, score in log_likelihoods.items()}
        total = sum(weights.values())
        fits = [sum(w * _normal(lag - usual) for lag, w in weights.items()) for usual in _LAGS]
        news = [log(_MISREAD + (1 - _MISREAD) * fit / total / _ANY_TIME) for fit in fits]
        evidence = zip(self._evidence(), [*news, 0.0], strict=True)
        self._habits["lag_evidence"] = [round(_MEMORY * old + new, 2) for old, new in evidence]
        self._beliefs = self._posterior()

    @property
    def steady(self) -> float | None:
        """The usual lag, once it is all but certain."""
        beliefs = dict(zip(_LAGS, self._beliefs, strict=False))
        likeliest = max(beliefs, key=beliefs.__getitem__)
        near = {lag: belief for lag, belief in beliefs.items() if abs(lag - likeliest) <= 2}
        certainty = sum(near.values())
        return sum(lag * b for lag, b in near.items()) / certainty if certainty > 0.9 else None

    def song_start(self, title_at: float) -> float:
        """By the title alone. One sent as a crossfade starts only seems to be a little early."""
        usual = self.steady or 0.0
        return title_at if -_PROMPT_SECONDS < usual < 0 else title_at - usual

    def log_prior(self, lag: float) -> float:
        *steady, any_time = self._beliefs
        density = sum(b * _normal(lag - usual) for usual, b in zip(_LAGS, steady, strict=True))
        return log(density + (any_time + _STRAY) * _ANY_TIME)

    def _evidence(self) -> list[float]:
        evidence: list[float] = self._habits.get("lag_evidence", [0.0] * len(_PRIOR))
        return evidence

    def _posterior(self) -> list[float]:
        evidence = self._evidence()
        weights = [p * exp(e - max(evidence)) for p, e in zip(_PRIOR, evidence, strict=True)]
        return [weight / sum(weights) for weight in weights]
