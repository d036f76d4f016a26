"""Training the autoencoders. Each starts as the best linear one, and learns what that misses."""

from functools import partial

import numpy as np
from scipy.cluster.vq import kmeans

from rlradio.research.deep import networks as nets
from rlradio.research.deep.fitting import Progress, cross_entropy, fit
from rlradio.research.deep.networks import CODE, HIDDEN, STATE, Layers, Weights, new_layers
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import (
    HEARD,
    LENGTH,
    SOUND,
    USED,
    WINDOW,
    Array,
    Sessions,
    slot,
)

LSTM = 32
SKIP_WEIGHT = 0.3
"""Of the cross-entropy, beside the squared error as a share of the features' variance."""
EARLIER_SLOTS = 0.2
"""How much a slot before the latest window counts, with history from the session's start."""
BLENDS = 30_000
FEWEST_WINDOWS, MOST_WINDOWS, MOST_CHECKS = 20_000, 100_000, 2_000


def train_compressors(sessions: Sessions, options: Options, progress: Progress) -> Weights:
    rng = np.random.default_rng(options.seed)
    learn, check = sessions.split(options.seed, 0.1)
    variance = max(float(learn.features.var(0).mean()), 1e-6)
    descend = partial(fit, steps=options.steps, batch=128, rate=3e-3, rng=rng, progress=progress)
    # Sessions share tracks, so the tracks that check the track compressor are set apart too.
    apart = min(len(sessions.features) // 10, MOST_CHECKS)
    shuffled = rng.permutation(sessions.features)
    real, unseen = shuffled[apart:], shuffled[: apart or 1]
    tracks = np.concatenate([real, _blends(rng, real)]), unseen

    def track_loss(own: Weights, features: Array) -> Array:
        back = nets.decode_track(own, nets.encode_track(own, features))
        return ((back - features) ** 2).mean() / variance

    def mixed_loss(decoded: tuple[Array, Array], slots: Array) -> Array:
        error = ((decoded[0] - slots[..., SOUND]) ** 2).mean(-1) / variance
        return error + SKIP_WEIGHT * cross_entropy(decoded[1], slots[..., HEARD])

    def play_loss(own: Weights, slots: Array) -> Array:
        return mixed_loss(nets.decode_plays(own, nets.encode_plays(own, slots)), slots).mean()

    def time_loss(own: Weights, history: Array) -> Array:
        joined = weights | own  # The compressors of single tracks stay fixed.
        counts = history[..., USED] * weights["slots"][0]
        losses = mixed_loss(nets.decode_time(joined, nets.encode_time(joined, history)), history)
        return (losses * counts).sum() / counts.sum()

    weights = descend(track_loss, _new_track(rng, real), *tracks)
    low, high = np.percentile(nets.encode_track(weights, sessions.features), [1, 99], axis=0)
    weights["box"] = _floats((high + low) / 2, (high - low) / 2)
    slots = np.arange(LENGTH if options.whole_history else WINDOW)
    weights["slots"] = _floats(np.where(slots < WINDOW, 1, EARLIER_SLOTS))
    if options.combinational:
        plays = [slot(f, rng.random(len(f)) < 0.5) for f in tracks]
        weights |= descend(play_loss, _new_play(rng, real), *plays)
    windows = [
        part.histories(*part.moments(), len(slots))
        for part in (
            learn.at_most(MOST_WINDOWS, options.seed),
            check.at_most(MOST_CHECKS, options.seed),
        )
    ]
    fresh = _new_time(rng, weights, windows[0][:FEWEST_WINDOWS])
    weights |= descend(time_loss, fresh, _varied(rng, windows[0], learn.features), windows[1])
    if options.groups > 1:
        rows = np.arange(len(sessions.lengths))
        profiles = nets.opening_profile(
            sessions.histories(rows, np.full_like(rows, WINDOW), WINDOW)
        )
        weights["groups"] = _floats(centres(profiles, options.groups, options.seed))
    return weights


def reconstruction(weights: Weights, sessions: Sessions) -> dict[str, float]:
    """How well the compressors give back these sessions, and how hard that was."""
    # Tracks that share one vector count once: a stand-in for missing features is easy to rebuild.
    features = np.unique(sessions.features, axis=0)
    back = nets.decode_track(weights, nets.encode_track(weights, features)).clip(0, 1)
    some = sessions.at_most(MOST_WINDOWS // 4, 0)
    history = some.histories(*some.moments(), len(weights["slots"][0]))
    sound, log_odds = nets.decode_time(weights, nets.encode_time(weights, history))
    window = history[:, :WINDOW]
    return {
        "feature_mse": float(((back - features) ** 2).mean()),
        "window_mse": float(((sound[:, :WINDOW].clip(0, 1) - window[..., SOUND]) ** 2).mean()),
        "skip_accuracy": float(((log_odds[:, :WINDOW] > 0) == window[..., HEARD]).mean()),
        "feature_variance": float(features.var(0).mean()),
    }


def centres(points: Array, count: int, seed: int) -> Array:
    """Of up to `count` clusters."""
    return kmeans(points, min(count, len(points)), iter=3, seed=seed)[0]


def _blends(rng: np.random.Generator, features: Array) -> Array:
    """Points between real tracks, a little blurred. New music falls there, where a compressor
    of the real tracks alone can do worse than a linear one."""
    near, far = rng.choice(features, (2, BLENDS))
    blur = 0.15 * features.std(0) * rng.normal(size=near.shape)
    return (near + rng.uniform(0, 0.5, (BLENDS, 1)) * (far - near) + blur).astype(np.float32)


def _varied(rng: np.random.Generator, windows: Array, features: Array) -> Array:
    """A small log's windows, and copies with some tracks and verdicts swapped for random ones.
    Without them the time compressor learns the few windows by heart before it learns to pack."""
    copies = windows[rng.integers(len(windows), size=max(0, FEWEST_WINDOWS - len(windows)))]
    used = copies[..., USED] > 0
    swapped, flipped = (used & (rng.random(used.shape) < share) for share in (0.5, 0.3))
    copies[swapped, SOUND] = rng.choice(features, swapped.sum())
    copies[flipped, HEARD] = 1 - copies[flipped, HEARD]
    return np.concatenate([windows, copies])


def _floats(*arrays: Array) -> Layers:
    return [np.asarray(array, np.float32) for array in arrays]


def _principal(x: Array, count: int) -> tuple[Array, Array]:
    """Matrices onto the first principal components, with variance 1 on average, and back."""
    variances, axes = np.linalg.eigh(np.cov(x.T, bias=True))
    axes, scale = axes[:, ::-1][:, :count], max(variances[-count:].mean(), 1e-6) ** 0.5
    return axes / scale, axes.T * scale


def _around(rng: np.random.Generator, matrix: Array, bias: Array) -> Layers:
    """A bypassed network that starts as this linear map."""
    inputs, outputs = matrix.shape
    return _floats(matrix, bias) + new_layers(rng, inputs, HIDDEN, HIDDEN, outputs, last=0)


def _new_track(rng: np.random.Generator, features: Array) -> Weights:
    x = nets.centred(features)
    onto, back = _principal(x, CODE)
    return {
        "track_encoder": _around(rng, onto, -x.mean(0) @ onto),
        "track_decoder": _around(rng, back, x.mean(0)),
    }


def _new_play(rng: np.random.Generator, features: Array) -> Weights:
    """As the numerical compressor starts, with the verdict passed through as a ninth number."""
    x = nets.centred(features)
    onto, back = (np.pad(matrix, (0, 1)) for matrix in _principal(x, CODE))
    onto[-1, -1], back[-1, -1] = 0.5, 4
    mean = np.append(x.mean(0), np.zeros(1))
    return {
        "play_encoder": _around(rng, onto, -mean @ onto),
        "play_decoder": _around(rng, back, mean),
    }


def _new_time(rng: np.random.Generator, weights: Weights, history: Array) -> Weights:
    """Eight numbers of the state start as the principal components of the window's sound. The
    ninth starts as its verdicts read as a binary fraction, the latest first: one number that
    keeps all five, and puts windows that ended alike close together."""
    plays = nets.encode_plays(weights, history)
    by_slot = np.zeros((WINDOW, STATE, STATE))
    sound = plays[:, :WINDOW, :CODE].reshape(len(plays), -1)
    by_slot[:, :CODE, :CODE] = _principal(sound, CODE)[0].reshape(WINDOW, CODE, CODE)
    by_slot[:, CODE, CODE] = 0.5 ** np.arange(WINDOW)
    onto = by_slot.reshape(-1, STATE)
    state = plays[:, :WINDOW].reshape(len(plays), -1) @ onto
    combinational = "play_decoder" in weights
    targets = (plays if combinational else plays[..., :CODE]).reshape(len(plays), -1)
    back = np.linalg.lstsq(np.c_[state - state.mean(0), np.ones(len(state))], targets, 1e-3)[0]
    gates = [rng.normal(0, 0.5 / size**0.5, (size, 4 * LSTM)) for size in (STATE, LSTM)]
    fresh = {
        "lstm": _floats(*gates, np.repeat([0, 1, 0, 0], LSTM)),
        "time_encoder": _floats(np.pad(onto, ((0, LSTM), (0, 0))), -state.mean(0)),
        "sound_decoder": _around(rng, back[:-1], back[-1]),
    }
    if not combinational:
        fresh["skip_decoder"] = new_layers(rng, STATE, HIDDEN, HIDDEN, plays.shape[1], last=0.1)
    return fresh
