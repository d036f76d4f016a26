"""The listener as the logs show them, for batches of episodes in numpy or JAX."""

from typing import NamedTuple

import numpy as np

from rlradio.research.deep import networks as nets
from rlradio.research.deep.neighbours import Neighbours, Points
from rlradio.research.deep.networks import Layers, Weights
from rlradio.research.deep.sessions import (
    HEARD,
    LENGTH,
    SOUND,
    USED,
    WINDOW,
    Array,
    Sessions,
    remember,
)

DIVERSE = 0.4
"""Standard deviations of the codes by which a track must differ from the last."""
LIKENESS = 8
"""Makes a likeness vary about twice as much as one number of a code."""


class Episodes(NamedTuple):
    history: Array
    state: Array
    unplayed: Array
    """For each track of the catalogue. As on the radio, none is played twice."""


class Outcome(NamedTuple):
    chance: Array
    """Of not skipping."""
    diverse: Array
    supported: Array
    """Whether the log has any neighbour of this choice."""

    def reward(self, diversity: float) -> Array:
        return self.supported * (self.chance + diversity * self.diverse)


class Environment(NamedTuple):
    weights: Weights
    neighbours: Neighbours
    features: Array
    """Of the catalogue: the tracks of the sessions that it was built from."""
    codes: Array
    catalogue: Points
    least_change: Array
    """The squared distance that earns the diversity reward."""
    opening_tracks: Array
    opening_heard: Array

    @classmethod
    def build(cls, weights: Weights, closeness: Layers, sessions: Sessions) -> "Environment":
        codes = nets.encode_track(weights, sessions.features)
        return cls(
            weights,
            Neighbours.under(closeness, *logged_choices(weights, sessions)),
            sessions.features,
            codes,
            Points.place(np.eye(nets.CODE, dtype=np.float32), codes),
            DIVERSE**2 * codes.var(0).sum(),
            sessions.tracks[:, :WINDOW],
            sessions.heard[:, :WINDOW],
        )

    def begin(self, rows: Array) -> Episodes:
        """Episodes that carry on from the first window of these logged sessions."""
        xp = self.features.__array_namespace__()
        tracks = self.opening_tracks[rows]
        history = xp.zeros((len(rows), LENGTH, self.features.shape[1] + 2), xp.float32)
        unplayed = xp.ones((len(rows), len(self.features)), bool)
        for at in range(WINDOW):
            history = remember(history, self.features[tracks[:, at]], self.opening_heard[rows, at])
            unplayed &= xp.arange(len(self.features)) != tracks[:, at, None]
        return Episodes(history, nets.state_of(self.weights, history), unplayed)

    def distances(self, actions: Array, allowed: Array) -> Array:
        """From each action to every real track. A tiny catalogue may force a repeat, so a track
        that is not allowed is only very far."""
        squares = self.catalogue.squared_distances(nets.wanted_code(self.weights, actions))
        return squares + 1e4 * self.features.__array_namespace__().float32(~allowed)

    def nearest(self, actions: Array, allowed: Array) -> Array:
        """The real track that each action becomes."""
        return self.distances(actions, allowed).argmin(1)

    def judge(self, episodes: Episodes, tracks: Array) -> Outcome:
        codes = self.codes[tracks]
        last = nets.encode_track(self.weights, episodes.history[:, 0, SOUND])
        actions = in_context(self.weights, episodes.history, codes[:, None])[:, 0]
        chance, supported = self.neighbours.chance(episodes.state, actions)
        return Outcome(chance, ((codes - last) ** 2).sum(1) > self.least_change, supported)

    def advance(self, episodes: Episodes, tracks: Array, heard: Array) -> Episodes:
        xp = self.features.__array_namespace__()
        history = remember(episodes.history, self.features[tracks], heard)
        unplayed = episodes.unplayed & (xp.arange(len(self.features)) != tracks[:, None])
        return Episodes(history, nets.state_of(self.weights, history), unplayed)

    def step(self, episodes: Episodes, actions: Array, luck: Array) -> tuple[Episodes, Outcome]:
        """`luck`, uniform from 0 to 1, decides whether the listener skips."""
        tracks = self.nearest(actions, episodes.unplayed)
        outcome = self.judge(episodes, tracks)
        return self.advance(episodes, tracks, luck < outcome.chance), outcome


def in_context(weights: Weights, history: Array, codes: Array) -> Array:
    """Some tracks for each history, as they are compared with logged ones: the code, then its
    likeness to the tracks that were heard out and to those that were skipped. Without these two,
    "more of the same" would have neighbours only where the log has that very sound."""
    xp = codes.__array_namespace__()
    recent = history[:, : len(weights["slots"][0])]
    before = nets.encode_track(weights, recent[..., SOUND])
    likeness = xp.exp(-((codes[:, :, None] - before[:, None]) ** 2).mean(-1))
    used, heard = recent[..., USED], recent[..., HEARD]
    shares = xp.stack([heard, used - heard], axis=-1) / used.sum(1)[:, None, None]
    return xp.concat([codes, LIKENESS * likeness @ shares], axis=-1)


def logged_choices(weights: Weights, sessions: Sessions) -> tuple[Array, Array, Array]:
    """The state, the action and the verdict of every track that has a window before it."""
    states, actions = [], []
    for history, track, _ in sessions.choices():
        states.append(nets.state_of(weights, history))
        actions.append(in_context(weights, history, nets.encode_track(weights, track)[:, None]))
    return np.concatenate(states), np.concatenate(actions)[:, 0], sessions.heard[sessions.moments()]
