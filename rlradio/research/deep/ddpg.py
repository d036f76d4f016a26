"""Deep Deterministic Policy Gradient (Lillicrap et al., 2016).

    critic:  minimise (r + discount * Q'(s', actor'(s')) - Q(s, a))^2
    actor:   maximise Q(s, actor(s))
    targets: Q' and actor' move a share TAU toward Q and actor

There is one update for each step of the environment. Steps, updates and the replay memory all
live inside one compiled loop, so Python runs only once in many episodes.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from rlradio.research.deep import networks as nets
from rlradio.research.deep.environment import Environment, Episodes
from rlradio.research.deep.networks import CODE, ENCODERS, HIDDEN, Weights, mlp, new_layers
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import STEPS, Array

TAU = 0.01
ACTOR_RATE, CRITIC_RATE, ENCODER_RATE = 3e-4, 2e-3, 1e-4
RESTRAINT = 0.02
"""A cost on the actor's output before tanh, which would otherwise stick in a corner of the box."""
ROUND = 50
"""Episodes between two returns to Python."""
FADE = 0.85
"""The share of the exploration noise that is gone by the end."""


class Learner(NamedTuple):
    online: Weights
    """`actor`, `critic` and, end to end, their own copy of the state's encoders."""
    target: Weights
    moments: Any
    replay: Array
    """One transition a row: what was seen, what was seen next, the action, the reward."""
    count: Array


class Round(NamedTuple):
    episodes: int
    score: float
    diversity: float
    policy: Weights


def train_ddpg(environment: Environment, options: Options) -> Iterator[Round]:
    """Train, and after each round give its mean scores, noise included, and the policy."""
    rng = np.random.default_rng(options.seed)
    example = environment.begin(np.zeros(1, int))
    width = example.state.shape[1]
    online = {
        "actor": new_layers(rng, width, HIDDEN, HIDDEN, CODE, last=0.01),
        "critic": new_layers(rng, width + CODE, HIDDEN, HIDDEN, 1, last=0.1),
    }
    if options.end_to_end:
        online |= {name: layers for name, layers in environment.weights.items() if name in ENCODERS}
    row = 2 * _seen(example, options).size + CODE + 1
    replay = np.zeros((options.replay, row), np.float32)
    learner = Learner(online, online, jax.jit(_adam().init)(online), replay, np.int32(0))
    compiled = jax.device_put(environment)
    for done in range(0, options.episodes, ROUND):
        size = min(ROUND, options.episodes - done)
        shape = ROUND, STEPS
        # Noise makes every track differ from the last. Only as it fades must the actor do that.
        noise = rng.normal(0, options.noise * (1 - FADE * done / options.episodes), (*shape, CODE))
        draws = [noise, rng.random(shape), rng.random((*shape, options.batch))]
        starts = rng.integers(len(environment.opening_tracks), size=(ROUND, 1))
        floats = [draw.astype(np.float32) for draw in draws]
        learner, totals = _round(options, compiled, learner, size, starts, floats)
        score, diversity = np.asarray(totals) / size
        policy = {name: layers for name, layers in learner.online.items() if name != "critic"}
        yield Round(done + size, float(score), float(diversity), jax.device_get(policy))


def _adam() -> Any:
    return optax.flatten(optax.scale_by_adam())


def _seen(episodes: Episodes, options: Options) -> Array:
    """End to end the state changes as it is learnt, so the replay keeps the history itself."""
    return (episodes.history if options.end_to_end else episodes.state).reshape(1, -1)


@partial(jax.jit, static_argnums=0)
def _round(
    options: Options, world: Environment, learner: Learner, size: Array, starts: Array, draws: Any
) -> Any:
    def state(own: Weights, seen: Array) -> Array:
        if not options.end_to_end:
            return seen
        history = seen.reshape(len(seen), -1, world.features.shape[1] + 2)
        return nets.state_of(world.weights | own, history)

    def value(own: Weights, states: Array, actions: Array) -> Array:
        return mlp(own["critic"], jnp.concat([states, actions], axis=1))

    def loss(online: Weights, target: Weights, rows: Array) -> Array:
        seen, after = jnp.split(rows[:, : -CODE - 1], 2, axis=1)
        actions, rewards = rows[:, -CODE - 1 : -1], rows[:, -1:]
        # The end of an episode is a cut, not an end of listening, so the future always counts.
        later = state(target, after)
        goal = rewards + options.discount * value(target, later, nets.act(target["actor"], later))
        states = state(online, seen)
        critic_loss = ((value(online, states, actions) - goal) ** 2).mean()
        fixed, states = jax.lax.stop_gradient((online, states))
        wish = mlp(online["actor"], states)
        actor_loss = RESTRAINT * (wish**2).mean() - value(fixed, states, jnp.tanh(wish)).mean()
        return critic_loss + actor_loss

    def update(learner: Learner, lots: Array) -> Learner:
        picks = (lots * jnp.minimum(learner.count, options.replay)).astype(int)
        rows = learner.replay[jnp.minimum(picks, learner.count - 1)]
        gradient = jax.grad(loss)(learner.online, learner.target, rows)
        change, moments = _adam().update(gradient, learner.moments)
        left = 1 - learner.count / (options.episodes * STEPS)
        rates = {"actor": ACTOR_RATE, "critic": CRITIC_RATE}
        online = {
            name: [
                layer - left * rates.get(name, ENCODER_RATE) * step
                for layer, step in zip(layers, change[name], strict=True)
            ]
            for name, layers in learner.online.items()
        }
        target = optax.incremental_update(online, learner.target, TAU)
        return learner._replace(online=online, target=target, moments=moments)

    def step(carry: tuple[Learner, Episodes], draw: Any) -> Any:
        (learner, before), (noise, luck, lots) = carry, draw
        seen = _seen(before, options)
        action = (nets.act(learner.online["actor"], state(learner.online, seen)) + noise).clip(
            -1, 1
        )
        after, outcome = world.step(before, action, luck)
        reward = outcome.reward(options.diversity)[None]
        row = jnp.concat([seen, _seen(after, options), action, reward], axis=1)
        replay = learner.replay.at[learner.count % options.replay].set(row[0])
        learner = update(learner._replace(replay=replay, count=learner.count + 1), lots)
        return (learner, after), jnp.concat([outcome.chance, outcome.diverse])

    def episode(number: Array, carry: tuple[Learner, Array]) -> tuple[Learner, Array]:
        start = carry[0], world.begin(starts[number])
        (learner, _), scores = jax.lax.scan(step, start, [draw[number] for draw in draws])
        return learner, carry[1] + scores.sum(0)

    return jax.lax.fori_loop(0, size, episode, (learner, jnp.zeros(2)))
