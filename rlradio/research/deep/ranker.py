"""A critic that ranks real tracks: the log-odds that a track is heard out, after a history.

DDPG's own critic sees a state of nine numbers, in which little is left of one listener's taste.
This one reads the whole history. Its log-odds add up four parts:

    streak    the verdicts alone, since skips follow skips whatever is played
    sound     the track alone: what everyone in the logs liked
    likeness  how this listener took similar tracks
    joint     a network of the track, its likeness and a summary of what was heard and skipped
"""

import numpy as np

from rlradio.research.deep.networks import Layers, Weights, mlp, new_layers
from rlradio.research.deep.sessions import HEARD, SOUND, USED, WINDOW, Array

WIDTHS = (0.5, 2.0, 6.0)
"""Of the kernels. Two standardised tracks differ by 2 on average."""
NOISE = 0.5
"""The variance of a verdict, beside a variance of 1 for the taste behind it."""
LIKENESSES = 2 * len(WIDTHS)
SUMMARY, HIDDEN = 16, 32


def new_scale(features: Array, heard: Array) -> Layers:
    """The mean track, the spread of the features, and the share of tracks heard out."""
    spread = max(features.var(0).mean(), 1e-6) ** 0.5
    return [np.asarray(each, np.float32) for each in (features.mean(0), spread, heard.mean())]


def new_ranker(rng: np.random.Generator, features: int) -> Weights:
    inputs = features + 1 + 3 * SUMMARY + LIKENESSES
    return {
        "streak": new_layers(rng, WINDOW + 1, 1, last=0),
        "sound": new_layers(rng, features + 1, 1, last=0),
        "likeness": new_layers(rng, LIKENESSES, 1, last=0),
        "summary": new_layers(rng, features, SUMMARY, last=0.5),
        "joint": new_layers(rng, inputs, HIDDEN, HIDDEN, 1, last=0.01),
    }


def rank(ranker: Weights, history: Array, tracks: Array) -> Array:
    """The log-odds of some tracks for each history of a batch."""
    return log_odds(ranker, history, tracks, likeness(ranker["scale"], history, tracks))


def likeness(scale: Layers, history: Array, tracks: Array) -> Array:
    """At each width, a Gaussian process of the history's verdicts on sound: its mean at the track,
    and how well the history covers the track. Nothing in it is learned, so it runs in numpy."""
    played, offered = _standard(scale, history[..., SOUND]), _standard(scale, tracks)
    among, across = _differences(played, played), _differences(offered, played)
    used = history[..., USED]
    targets = np.stack([4 * used * (history[..., HEARD] - scale[2]), used], axis=-1)
    noise = NOISE * np.eye(history.shape[1], dtype=np.float32)
    columns = []
    for width in WIDTHS:
        covariance = np.exp(-among / width) * used[:, None] * used[..., None] + noise
        columns.append(np.exp(-across / width) @ np.linalg.solve(covariance, targets))
    return np.concatenate(columns, axis=-1)


def log_odds(ranker: Weights, history: Array, tracks: Array, alike: Array) -> Array:
    xp = history.__array_namespace__()
    used, heard = history[..., USED], history[..., HEARD]
    verdicts = 2 * heard - used
    usual = verdicts.sum(1, keepdims=True) / used.sum(1, keepdims=True)
    streak = mlp(ranker["streak"], xp.concat([verdicts[:, :WINDOW], usual], axis=1))

    offered = _standard(ranker["scale"], tracks)
    # With its squared length, a linear part can prefer the tracks around one point.
    sound = xp.concat([offered, (offered**2).mean(-1, keepdims=True) - 1], axis=-1)

    def summary(features: Array) -> Array:
        return xp.tanh(mlp(ranker["summary"], _standard(ranker["scale"], features)))

    kinds = xp.stack([heard, used - heard], axis=1)
    pooled = kinds @ summary(history[..., SOUND]) / (kinds.sum(2, keepdims=True) + 2)
    taste = xp.broadcast_to(pooled.reshape(len(history), 1, -1), (*sound.shape[:2], 2 * SUMMARY))
    match = summary(tracks) * (pooled[:, :1] - pooled[:, 1:])
    joint = mlp(ranker["joint"], xp.concat([sound, taste, match, alike], axis=-1))
    return streak + (mlp(ranker["sound"], sound) + mlp(ranker["likeness"], alike) + joint)[..., 0]


def _standard(scale: Layers, features: Array) -> Array:
    return (features - scale[0]) / scale[1]


def _differences(these: Array, those: Array) -> Array:
    """Mean squared differences between all pairs, for each history."""
    squares = (these**2).sum(-1)[..., None] + (those**2).sum(-1)[:, None]
    return (squares - 2 * these @ those.swapaxes(1, 2)) / these.shape[-1]
