"""The paper's RLradio RL: tabular R-Learning, from the values that policy iteration found."""

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from rlradio.errors import RadioError
from rlradio.learning.agent import Agent, Candidate, Choice
from rlradio.learning.average_reward import AverageReward
from rlradio.learning.drawing import draw, playable, with_exploration
from rlradio.learning.starting import (
    LEAST_SHARE,
    OVERALL_REWARD,
    UNVISITED,
    USUAL_SHARES,
    StartingValues,
    unvisited,
)
from rlradio.learning.state import (
    Profile,
    Recent,
    State,
    advance,
    checked_fraction,
    listed,
    nearest_profile,
    pairs,
    profile,
    reward,
)

ALPHA, BETA, EPSILON = 0.3, 0.4, 0.1
ROWS_CACHED = 256
TIE = 1e-9
"""Values this close are equal but for rounding."""


@dataclass(frozen=True, slots=True)
class Rates:
    """The step sizes of Q and of the average reward, and the share of random choices."""

    alpha: float = ALPHA
    beta: float = BETA
    epsilon: float = EPSILON

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if type(value) not in (int, float) or not 0 <= value <= 1:
                raise RadioError(f"{name} of rlearning is {value!r}; it must be from 0 to 1.")


class QTable:
    """Holds only what R-Learning has changed; the rest is worked out when asked for."""

    def __init__(
        self,
        starts: Iterable[StartingValues] = (),
        overall_reward: float = OVERALL_REWARD,
        slider_effect: float = 0.0,
    ) -> None:
        self.starts = {start.model.profile: start for start in starts}
        self.overall_reward = overall_reward
        self.slider_effect = slider_effect
        """The reward that the prior expects for each unit of log slider."""
        self.learned: dict[State, dict[str, float]] = {}
        self._rows: dict[tuple[State, tuple[str, ...]], dict[str, float]] = {}

    def copy(self) -> "QTable":
        """One that learns apart from this one. The starting values never change, and are shared."""
        table = copy(self)
        table.learned = {state: dict(row) for state, row in self.learned.items()}
        return table

    def starting_row(self, state: State, channels: tuple[str, ...]) -> dict[str, float]:
        """Not to be changed."""
        start = self.starts.get(state[0])
        if start is None:
            state = state[0], ()
        elif len(state[1]) == 2 and state[1] not in start.visited:
            state = state[0], (state[1][0], UNVISITED)  # All such states have one row.
        if (row := self._rows.get((state, channels))) is None:
            if len(self._rows) >= ROWS_CACHED:
                self._rows.clear()
            start = start or unvisited(state[0])
            row = self._rows[state, channels] = {c: start.value(state[1], c) for c in channels}
        return row

    def offsets(self, sliders: Mapping[str, float], known: Profile) -> dict[str, float]:
        """The table goes by the nearest known profile, which is often a stranger's. These turn
        its prior into that of the listener's own sliders, and stay out of the shared values."""
        levels = dict(known)
        return {
            channel: self.slider_effect
            * math.log(max(share, LEAST_SHARE) / USUAL_SHARES[levels.get(channel, 0)])
            for channel, share in sliders.items()
        }

    def row(self, state: State, offsets: Mapping[str, float]) -> dict[str, float]:
        """The values of the channels in `offsets`."""
        values = self.starting_row(state, tuple(offsets))
        if learned := self.learned.get(state):
            values = values | learned
        return {channel: values[channel] + offset for channel, offset in offsets.items()}

    def dump(self) -> list[Any]:
        by_profile: dict[Profile, list[Any]] = {}
        for (levels, recent), values in self.learned.items():
            by_profile.setdefault(levels, []).append([listed(recent), dict(values)])
        return [[listed(levels), rows] for levels, rows in by_profile.items()]

    def load(self, data: Sequence[Any]) -> None:
        self.learned = {}
        for levels, rows in data:
            known = pairs(levels)
            for recent, values in rows:
                self.learned[known, pairs(recent)] = {c: float(q) for c, q in values.items()}


def best_actions(row: Mapping[str, float]) -> set[str]:
    best = max(row.values())
    return {channel for channel, value in row.items() if value >= best - TIE}


class RLearning(Agent):
    name = "rlearning"

    def __init__(
        self,
        seed: int | None = None,
        *,
        table: QTable | None = None,
        explore_all: bool = False,
        rates: Rates | None = None,
    ) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        self.table, self.explore_all = table or QTable(), explore_all
        self.rates = rates or Rates()
        self.average = AverageReward(self.table.overall_reward, self.rates.alpha, self.rates.beta)
        self.recent: Recent = ()
        self.sliders_moved({})

    def sharing(self, seed: int | None = None) -> "RLearning":
        """Another listener's agent: the same table, and an average reward of their own."""
        return RLearning(seed, table=self.table, explore_all=self.explore_all, rates=self.rates)

    @property
    def state(self) -> State:
        return self.profile, self.recent

    def begin_session(self, sliders: Mapping[str, float]) -> None:
        super().begin_session(sliders)
        self.recent = ()

    def sliders_moved(self, before: Mapping[str, float]) -> None:
        self.actions = tuple(self.sliders)
        self.profile = nearest_profile(profile(self.sliders), list(self.table.starts))
        self.offsets = self.table.offsets(self.sliders, self.profile)

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        offers = playable(candidates, self.sliders, unmute=self.explore_all)
        row = self.table.row(self.state, self.offsets)
        best = best_actions({channel: row[channel] for channel in offers if channel in row})
        # The paper leaves ties open. The sliders break them.
        weights = {channel: self.sliders[channel] for channel in best}
        chances = with_exploration(len(candidates), offers, weights, self.rates.epsilon)
        index = draw(self.rng, chances)
        chosen = candidates[index]
        if chosen.channel not in best:
            reason = f"Trying {chosen.label} at random."
        elif len(best) == 1:
            reason = f"{chosen.label} has the best outlook of the channels that are ready."
        else:
            reason = f"{chosen.label} is one of {len(best)} channels with the best outlook."
        return Choice(index, chances.tolist(), reason)

    def observe(
        self,
        candidate: Candidate,
        fraction: float,
        *,
        seconds: float | None = None,
        interacted: bool | None = None,
    ) -> None:
        level, state = reward(checked_fraction(fraction)), self.state
        self.recent = advance(self.recent, candidate.channel, level)
        if self.actions:
            self.average.learn(self, state, candidate.channel, level, self.state)

    def value(self, state: State, channel: str) -> float:
        return self._in_table(state, channel) + self.offsets.get(channel, 0.0)

    def _in_table(self, state: State, channel: str) -> float:
        learned = self.table.learned.get(state, {}).get(channel)
        if learned is not None:
            return learned
        channels = self.actions if channel in self.sliders else (channel,)
        return self.table.starting_row(state, channels)[channel]

    def best(self, state: State) -> float:
        return max(self.table.row(state, self.offsets).values())

    def add(self, state: State, channel: str, amount: float) -> None:
        changed = self._in_table(state, channel) + amount
        self.table.learned.setdefault(state, {})[channel] = changed

    def snapshot(self) -> dict[str, Any]:
        return {
            "sliders": dict(self._given),
            "recent": listed(self.recent),
            "rho": self.average.rho,
            "table": self.table.dump(),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self.set_sliders(snapshot["sliders"])
        self.recent, self.average.rho = pairs(snapshot["recent"]), float(snapshot["rho"])
        self.table.load(snapshot["table"])
