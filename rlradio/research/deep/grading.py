"""Scoring the agent and its rivals on the same episodes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from rlradio.learning import Agent, Candidate, make_agent
from rlradio.research.deep import networks as nets
from rlradio.research.deep.agent import DeepAgent
from rlradio.research.deep.compressors import centres
from rlradio.research.deep.environment import Environment, Episodes, in_context, logged_choices
from rlradio.research.deep.model import Model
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


def by_actor(model: Model, world: Environment) -> Chooser:
    return lambda episodes, offered: world.nearest(model.act(episodes.history), offered)


def compare(model: Model, trained_in: Environment, trial: Trial) -> dict[str, dict[str, Array]]:
    """Each way of choosing, given the whole catalogue and given a shelf as in the player."""
    world, pool, rng = trial.environment, trial.pool(), np.random.default_rng(trial.seed + 1)
    # Logs of tracks have no channels, so clusters of sound stand in for them.
    channels = centres(world.codes[pool], CHANNELS, trial.seed)
    channel_of = nets.squared_distances(world.codes, channels).argmin(1)

    def random(_: Episodes, offered: Array) -> Array:
        return (rng.random(offered.shape, np.float32) + offered).argmax(1)

    def greedy(episodes: Episodes, offered: Array) -> Array:
        best = []
        for history, state, may in zip(episodes.history, episodes.state, offered, strict=True):
            tracks = pool[may[pool]] if may[pool].any() else pool
            actions = in_context(world.weights, history[None], world.codes[None, tracks])[0]
            best.append(tracks[trained_in.neighbours.chances(state, actions).argmax()])
        return np.array(best)

    def players(make: Callable[[int], Agent]) -> Callable[[], Chooser]:
        return lambda: _Players(lambda: make(int(rng.integers(2**31))), world, channels, channel_of)

    return {
        "catalogue": {
            "deep": trial.play(lambda: by_actor(model, world)),
            "greedy": trial.play(lambda: greedy),
            "random": trial.play(lambda: random),
        },
        "shelf": {
            "deep": trial.play(players(lambda seed: DeepAgent(model, seed)), shelf=True),
            "greedy": trial.play(lambda: greedy, shelf=True),
            "adaptive": trial.play(players(lambda seed: make_agent("adaptive", seed)), shelf=True),
            "random": trial.play(lambda: random, shelf=True),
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


def foresight(world: Environment, sessions: Sessions) -> dict[str, float | None]:
    """How well an environment foretells the skips of sessions that it was not built from."""
    states, actions, heard = logged_choices(world.weights, sessions)
    some = [slice(at, at + AT_ONCE) for at in range(0, len(heard), AT_ONCE)]
    chance = np.concatenate([world.neighbours.chance(states[s], actions[s])[0] for s in some])
    rows, positions = sessions.moments()
    last = sessions.heard[rows, positions - 1]
    return {
        "auc": auc(chance, heard),
        "accuracy": float(((chance > 0.5) == heard).mean()),
        "same_as_last_auc": auc(last, heard),
        "same_as_last_accuracy": float((last == heard).mean()),
    }


def auc(scores: Array, heard: Array) -> float | None:
    """The chance that a track heard out scores above a skipped one. None without both kinds."""
    yes = int(heard.sum())
    if yes in (0, len(heard)):
        return None
    return float(
        (rankdata(scores)[heard > 0].sum() - yes * (yes + 1) / 2) / yes / (len(heard) - yes)
    )
