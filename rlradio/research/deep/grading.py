"""Scoring the agent and its rivals on the same episodes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rlradio.learning import Agent, Candidate, make_agent
from rlradio.research.deep import networks as nets
from rlradio.research.deep.agent import DeepAgent
from rlradio.research.deep.compressors import centres
from rlradio.research.deep.environment import Environment, Episodes, in_context
from rlradio.research.deep.model import Model
from rlradio.research.deep.ranker import rank
from rlradio.research.deep.sessions import HEARD, LENGTH, SOUND, STEPS, WINDOW, Array, Sessions

POOL, SHELF, CHANNELS = 256, 27, 9
AT_ONCE = 50
"""Episodes. It bounds the memory that their distances to every logged choice take."""

Chooser = Callable[[Episodes, Array], Array]
"""From episodes and the tracks on offer in each, to one track each."""
Truth = Callable[[Array, Array, Array], Array]
"""From sessions' names, histories and a track's features each, to the chances of hearing it."""


@dataclass(frozen=True, slots=True)
class Trial:
    """Episodes that open as logged sessions do, with the same luck for whoever chooses."""

    environment: Environment
    sessions: Sessions
    """Those that the environment was built from."""
    episodes: int
    seed: int
    truth: Truth | None = None
    """A simulator, to be asked instead of the environment's estimate."""

    def pool(self) -> Array:
        """The random tracks that fill shelves, and that the greedy choice weighs."""
        return np.random.default_rng(self.seed).permutation(len(self.sessions.features))[:POOL]

    def play(self, new_chooser: Callable[[], Chooser], *, shelf: bool = False) -> dict[str, float]:
        """Choose from the whole catalogue, or at each step from a random shelf."""
        rng = np.random.default_rng(self.seed)
        full = np.flatnonzero(self.sessions.lengths == LENGTH)
        rows = rng.permutation(full if len(full) else len(self.sessions.lengths))
        batches = np.split(np.resize(rows, self.episodes), range(AT_ONCE, self.episodes, AT_ONCE))
        totals = np.hstack([self._batch(some, new_chooser(), shelf, rng) for some in batches])
        return {
            "score": float(totals[0].mean()),
            "error": float(totals[0].std(ddof=1) / self.episodes**0.5),
            "diversity": float(totals[1].mean()),
            "unsupported": float(1 - totals[2].mean() / STEPS),
        }

    def _batch(self, rows: Array, choose: Chooser, shelf: bool, rng: np.random.Generator) -> Array:
        world, pool = self.environment, self.pool()
        episodes, totals = world.begin(rows), np.zeros((3, len(rows)))
        for _ in range(STEPS):
            offered = episodes.unplayed
            if shelf:
                lots = rng.random((len(rows), len(pool))) + ~offered[:, pool]
                offered = np.zeros_like(offered)
                np.put_along_axis(offered, pool[lots.argsort(1)[:, :SHELF]], True, axis=1)
            tracks = choose(episodes, offered)
            outcome = world.judge(episodes, tracks)
            if self.truth:
                chance = self.truth(
                    self.sessions.names[rows], episodes.history, world.features[tracks]
                )
                outcome = outcome._replace(chance=chance)
            totals += outcome
            episodes = world.advance(episodes, tracks, rng.random(len(rows)) < outcome.chance)
        return totals


def by_model(model: Model, world: Environment) -> Chooser:
    """For a catalogue too large to rank whole, the actor names a point and the ranker picks among
    the tracks nearest to it (Dulac-Arnold and others, 2015)."""

    def choose(episodes: Episodes, offered: Array) -> Array:
        if not model.ranker:
            return world.nearest(model.act(episodes.history), offered)
        near = world.distances(model.act(episodes.history), offered).argsort(1)[:, :POOL]
        odds = rank(model.ranker, episodes.history, world.features[near])
        best = np.where(np.take_along_axis(offered, near, 1), odds, -np.inf).argmax(1)
        return near[np.arange(len(near)), best]

    return choose


def at_random(trial: Trial, *, shelf: bool) -> dict[str, float]:
    rng = np.random.default_rng(trial.seed + 1)

    def choose(_: Episodes, offered: Array) -> Array:
        return (rng.random(offered.shape, np.float32) + offered).argmax(1)

    return trial.play(lambda: choose, shelf=shelf)


def on_a_shelf(make: Callable[[int], Agent], trial: Trial) -> dict[str, float]:
    """One of the player's agents, made from a seed."""
    world, rng = trial.environment, np.random.default_rng(trial.seed + 1)
    # Logs of tracks have no channels, so clusters of sound stand in for them.
    channels = centres(world.codes[trial.pool()], CHANNELS, trial.seed)
    channel_of = nets.squared_distances(world.codes, channels).argmin(1)

    def players() -> Chooser:
        return _Players(lambda: make(int(rng.integers(2**31))), world, channels, channel_of)

    return trial.play(players, shelf=True)


def compare(model: Model, trained_in: Environment, trial: Trial) -> dict[str, dict[str, Array]]:
    """Each way of choosing, given the whole catalogue and given a shelf as in the player."""
    world, pool = trial.environment, trial.pool()

    def greedy(episodes: Episodes, offered: Array) -> Array:
        best = []
        for history, state, may in zip(episodes.history, episodes.state, offered, strict=True):
            tracks = pool[may[pool]] if may[pool].any() else pool
            actions = in_context(world.weights, history[None], world.codes[None, tracks])[0]
            best.append(tracks[trained_in.neighbours.chances(state, actions).argmax()])
        return np.array(best)

    models = {"deep": model} | ({"nearest": replace(model, ranker={})} if model.ranker else {})
    return {
        "catalogue": {
            **{name: trial.play(partial(by_model, each, world)) for name, each in models.items()},
            "greedy": trial.play(lambda: greedy),
            "random": at_random(trial, shelf=False),
        },
        "shelf": {
            **{name: on_a_shelf(partial(DeepAgent, each), trial) for name, each in models.items()},
            "greedy": trial.play(lambda: greedy, shelf=True),
            "adaptive": on_a_shelf(partial(make_agent, "adaptive"), trial),
            "random": at_random(trial, shelf=True),
        },
    }


class _Players:
    """A fresh agent of the player's for each episode, with its sliders even."""

    def __init__(
        self, make: Callable[[], Agent], world: Environment, channels: Array, channel_of: Array
    ) -> None:
        self.make, self.world, self.channels, self.channel_of = make, world, channels, channel_of
        self.agents: list[Agent] = []

    def __call__(self, episodes: Episodes, offered: Array) -> Array:
        news = episodes.history[:, : 1 if self.agents else WINDOW][:, ::-1]
        while len(self.agents) < len(offered):
            self.agents.append(self.make())
            self.agents[-1].begin_session({str(n): 1.0 for n in range(len(self.channels))})
        return np.array([*map(self._choose, self.agents, news, offered)])

    def _choose(self, agent: Agent, news: Array, offered: Array) -> int:
        codes = nets.encode_track(self.world.weights, news[:, SOUND])
        channels = nets.squared_distances(codes, self.channels).argmin(1)
        for play, channel in zip(news, channels, strict=True):
            # The logs tell only whether a track was skipped; most skips come early.
            agent.observe(_candidate(channel, play[SOUND]), 1.0 if play[HEARD] else 0.1)
        tracks = np.flatnonzero(offered)
        shelf = [_candidate(self.channel_of[t], self.world.features[t]) for t in tracks]
        return int(tracks[agent.choose(shelf).index])


def _candidate(channel: int, features: Array) -> Candidate:
    return Candidate(str(channel), features=tuple(features.tolist()))
