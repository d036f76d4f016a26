"""Gradient descent in compiled rounds, keeping the weights that did best on unseen examples."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import optax

from rlradio.research.deep.networks import Weights
from rlradio.research.deep.sessions import Array

Progress = Callable[[int], object]
"""Told how many more steps are done."""

ROUND = 100


def fit(
    loss: Callable[[Weights, Array], Array],
    weights: Weights,
    examples: Array,
    checks: Array,
    *,
    steps: int,
    batch: int,
    rate: float,
    rng: np.random.Generator,
    progress: Progress,
) -> Weights:
    """Adam on batches of `examples`. The checks run in numpy, which saves compiling them."""
    size = min(ROUND, steps)
    # One flat vector makes the optimiser one kernel, not one for each layer.
    optimiser = optax.flatten(optax.adam(optax.cosine_decay_schedule(rate, steps)))

    def descend(carry: Any, some: Array) -> tuple[Any, None]:
        current, moments = carry
        change, moments = optimiser.update(jax.grad(loss)(current, some), moments)
        return (optax.apply_updates(current, change), moments), None

    one_round = jax.jit(lambda carry, batches: jax.lax.scan(descend, carry, batches)[0])
    carry = weights, jax.jit(optimiser.init)(weights)
    best, least = weights, loss(weights, checks)
    for _ in range(steps // size):
        carry = one_round(carry, examples[rng.integers(len(examples), size=(size, batch))])
        current = jax.device_get(carry[0])
        if (checked := loss(current, checks)) < least:
            best, least = current, checked
        progress(size)
    return best


def cross_entropy(log_odds: Array, heard: Array) -> Array:
    return log_odds.__array_namespace__().logaddexp(0, log_odds) - heard * log_odds
