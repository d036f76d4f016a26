"""What the networks compute, for numpy and JAX arrays alike."""

from itertools import pairwise

import numpy as np

from rlradio.research.deep.sessions import HEARD, SOUND, USED, WINDOW, Array

CODE = 8
"""Numbers in a compressed track, and so in an action."""
STATE = CODE + 1
HIDDEN = 64

Layers = list[Array]
Weights = dict[str, Layers]
"""By name:

track_encoder, track_decoder   the numerical compressor, 20 to 8
play_encoder, play_decoder     the combinational compressor, 21 to 9, if it is used
lstm, time_encoder             the time compressor, 5 x 9 to 9
sound_decoder, skip_decoder    its decoders; with the combinational compressor, only the first
slots                          how much each slot of a history counts; as many as the state sees
box                            the centre and the half-widths of the codes of real tracks
groups                         the centre of each group of listeners, if there are groups
"""
ENCODERS = ("track_encoder", "play_encoder", "lstm", "time_encoder")


def new_layers(rng: np.random.Generator, *sizes: int, last: float = 1.0) -> Layers:
    """He-initialised weights and biases, the last layer scaled by `last`."""
    layers = []
    for inputs, outputs in pairwise(sizes):
        layers += [rng.normal(0, (2 / inputs) ** 0.5, (inputs, outputs)), np.zeros(outputs)]
    layers[-2] *= last
    return [layer.astype(np.float32) for layer in layers]


def mlp(layers: Layers, x: Array) -> Array:
    xp = x.__array_namespace__()
    rows = x.reshape(-1, x.shape[-1])
    for weight, bias in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        rows = xp.maximum(rows @ weight + bias, 0)
    return (rows @ layers[-2] + layers[-1]).reshape(*x.shape[:-1], -1)


def bypassed(layers: Layers, x: Array) -> Array:
    """A linear map, plus an MLP that has only to learn what that misses."""
    return mlp(layers[:2], x) + mlp(layers[2:], x)


def centred(unit: Array) -> Array:
    return 4 * unit - 2


def encode_track(weights: Weights, features: Array) -> Array:
    return bypassed(weights["track_encoder"], centred(features))


def decode_track(weights: Weights, codes: Array) -> Array:
    return (bypassed(weights["track_decoder"], codes) + 2) / 4


def encode_plays(weights: Weights, slots: Array) -> Array:
    """Nine numbers for each track with its verdict."""
    xp = slots.__array_namespace__()
    if "play_encoder" in weights:
        return bypassed(weights["play_encoder"], centred(slots[..., :USED]))
    verdict = 2 * slots[..., HEARD:USED] - 1
    return xp.concat([encode_track(weights, slots[..., SOUND]), verdict], axis=-1)


def decode_plays(weights: Weights, plays: Array) -> tuple[Array, Array]:
    """From the combinational compressor: features, and the log-odds of not skipping."""
    decoded = bypassed(weights["play_decoder"], plays)
    return (decoded[..., :-1] + 2) / 4, decoded[..., -1]


def encode_time(weights: Weights, history: Array) -> Array:
    """The LSTM reads the plays from the oldest on; the latest window also bypasses it."""
    xp = history.__array_namespace__()
    history = history[:, : len(weights["slots"][0])]
    plays = encode_plays(weights, history)
    from_play, from_hidden, bias = weights["lstm"]

    def cell(memory: tuple[Array, Array], now: tuple[Array, Array]) -> tuple[Array, None]:
        (hidden, kept), (play, used) = memory, now
        squashed = xp.tanh(play @ from_play + hidden @ from_hidden + bias)
        write, keep, show, new = xp.split(squashed, 4, axis=-1)
        kept = used * ((1 + keep) / 2 * kept + (1 + write) / 2 * new)  # (1 + tanh) / 2: a sigmoid
        return ((1 + show) / 2 * xp.tanh(kept), kept), None

    in_order = xp.swapaxes(plays, 0, 1)[::-1], xp.swapaxes(history[..., USED:], 0, 1)[::-1]
    memory = (xp.zeros((len(history), len(from_hidden)), xp.float32),) * 2
    if xp is np:
        for now in zip(*in_order, strict=True):
            memory, _ = cell(memory, now)
    else:
        from jax import lax

        memory, _ = lax.scan(cell, memory, in_order)
    latest = plays[:, :WINDOW].reshape(len(history), -1)
    return mlp(weights["time_encoder"], xp.concat([latest, memory[0]], axis=-1))


def decode_time(weights: Weights, state: Array) -> tuple[Array, Array]:
    """For each slot that the state saw: features, and the log-odds of not skipping."""
    sound = bypassed(weights["sound_decoder"], state).reshape(len(state), -1, _width(weights))
    if "play_decoder" in weights:
        return decode_plays(weights, sound)
    return decode_track(weights, sound), mlp(weights["skip_decoder"], state)


def _width(weights: Weights) -> int:
    return STATE if "play_decoder" in weights else CODE


def opening_profile(history: Array) -> Array:
    """What tells listeners apart in a session's first window: the mean sound, the sound that
    was heard out against the sound that was skipped, and the share heard out."""
    xp = history.__array_namespace__()
    used = history[..., USED:]
    first = used * (xp.cumsum(used, axis=1) > used.sum(1, keepdims=True) - WINDOW) / WINDOW
    sound, heard = centred(history[..., SOUND]), history[..., HEARD:USED]
    share = (first * heard).sum(1, keepdims=True)
    return (first * xp.concat([sound, 2 * sound * (heard - share), 2 * heard], axis=-1)).sum(1)


def state_of(weights: Weights, history: Array) -> Array:
    """The time compressor's nine numbers, then a flag for each group of listeners."""
    state = encode_time(weights, history)
    if "groups" not in weights:
        return state
    xp, (centres,) = history.__array_namespace__(), weights["groups"]
    group = squared_distances(opening_profile(history), centres).argmin(1)
    flags = xp.astype(group[:, None] == xp.arange(len(centres)), xp.float32)
    return xp.concat([state, flags], axis=-1)


def act(actor: Layers, state: Array) -> Array:
    """An action: a point from -1 to 1 in the box that holds the codes of real tracks."""
    return state.__array_namespace__().tanh(mlp(actor, state))


def wanted_code(weights: Weights, action: Array) -> Array:
    centre, half_width = weights["box"]
    return centre + half_width * action


def squared_distances(these: Array, those: Array) -> Array:
    return ((these[:, None] - those) ** 2).sum(-1)
