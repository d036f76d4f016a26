"""The chance of not skipping, from the logged choices nearest in state and in action."""

from typing import NamedTuple

import numpy as np

from rlradio.research.deep.networks import Layers
from rlradio.research.deep.sessions import Array

REACH = 2.5
"""In standard deviations of the actions. Tracks further apart are never neighbours."""
CLOSEST = 2_500


class Points(NamedTuple):
    """Points under a metric in which those less than 1 apart are close."""

    metric: Array
    columns: Array
    squares: Array

    @classmethod
    def place(cls, metric: Array, points: Array) -> "Points":
        columns = metric.T @ points.T
        return cls(metric, columns, (columns**2).sum(0))

    def squared_distances(self, others: Array) -> Array:
        placed = others @ self.metric
        return (-2 * placed) @ self.columns + self.squares + (placed**2).sum(1, keepdims=True)


class Neighbours(NamedTuple):
    states: Points
    actions: Points
    heard: Array
    doubt: Array
    """The weight of neighbours at which they count as much as the state alone."""

    @classmethod
    def under(cls, closeness: Layers, states: Array, actions: Array, heard: Array) -> "Neighbours":
        """`closeness` is a state metric, an action metric and the logarithm of `doubt`."""
        xp = states.__array_namespace__()
        by_state, by_action, log_doubt = closeness
        # However little the sound turns out to matter, a track beyond REACH is no neighbour.
        floor = xp.eye(actions.shape[1], dtype=xp.float32) / (
            REACH**2 * actions.var(0).sum() + 1e-6
        )
        by_action = xp.linalg.cholesky(by_action @ by_action.T + floor)
        placed = Points.place(by_state, states), Points.place(by_action, actions)
        return cls(*placed, heard, xp.exp(log_doubt))

    def near_states(self, states: Array) -> Array:
        """A weight for each logged choice, which is 1 for the one whose state is closest."""
        squares = self.states.squared_distances(states)
        # Not min(): compiled, its gradient can miss the least by a rounding error and be NaN.
        closest = squares.argmin(1, keepdims=True)
        return _kernel(squares - states.__array_namespace__().take_along_axis(squares, closest, 1))

    def chance(self, states: Array, actions: Array) -> tuple[Array, Array]:
        """For each state and its action: the chance, and whether it had any neighbour."""
        by_state = self.near_states(states)
        by_both = by_state * _kernel(self.actions.squared_distances(actions))
        weight = by_both.sum(1)
        usual = by_state @ self.heard / by_state.sum(1)
        return self._average(by_both @ self.heard, weight, usual), weight > 0

    def chances(self, state: Array, actions: Array) -> Array:
        """The chance of each of many actions in one state, from the closest states alone."""
        by_state = self.near_states(state[None])[0]
        closest = np.argpartition(-by_state, min(CLOSEST, len(by_state) - 1))[:CLOSEST]
        metric, columns, squares = self.actions
        near = _kernel(
            Points(metric, columns[:, closest], squares[closest]).squared_distances(actions)
        )
        weights, heard = by_state[closest], self.heard[closest]
        return self._average(
            near @ (weights * heard), near @ weights, weights @ heard / weights.sum()
        )

    def _average(self, heard: Array, weight: Array, usual: Array) -> Array:
        """A few lucky neighbours do not make a sure thing, and none make no chance at all."""
        return (weight > 0) * (heard + self.doubt * usual) / (weight + self.doubt)


def first_closeness(states: Array, actions: Array) -> Layers:
    """Plain distance, with about half of all pairs close."""
    metrics = [np.eye(x.shape[1]) / np.sqrt(2 * x.var(0).sum() + 1e-3) for x in (states, actions)]
    return [np.asarray(part, np.float32) for part in (*metrics, 0)]


def _kernel(squares: Array) -> Array:
    """Falls smoothly from 1 to 0 at a distance of 1."""
    near = squares.__array_namespace__().maximum(1 - squares, 0)
    near = near * near
    return near * near
