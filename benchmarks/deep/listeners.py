"""Simulated listeners with a known taste, over the features of real music.

Each session has its own listener, with one of some tastes: the sound of a random excerpt. They hear
a track out with chance sigmoid(BIAS - TASTE * distance + STREAK * last verdict), where distance
to the favourite is in standard units and the last verdict is 1 or -1. The logged sessions play
lists of similar tracks, and change list now and then. BIAS and STREAK make the log resemble
MSSD: 34% heard out, and an AUC of about 0.72 for "same as the last track".
"""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.research.deep.mssd import unit_scaled
from rlradio.research.deep.sessions import HEARD, LENGTH, Sessions

BIAS, TASTE, STREAK = -1.32, 2.0, 0.85
LIST, CHANGE = 60, 0.12


def two_crowds(music, tastes, seed, sessions):
    """Listeners to learn from, and a fifth held out, who hear only pieces that the rest do not."""
    with np.load(music) as measured:
        pieces, features = measured["pieces"], unit_scaled(measured["features"])
    rng = np.random.default_rng(seed)
    new = np.isin(pieces, rng.permutation(np.unique(pieces))[::4])
    favourites = rng.choice(rng.choice(features, tastes), sessions)
    held = sessions // 5
    return (
        Listeners(features[~new], favourites[held:], rng),
        Listeners(features[new], favourites[:held], rng),
    )


class Listeners:
    def __init__(self, features, favourites, rng):
        self.features, self.favourites, self.rng = features, favourites, rng
        apart = cdist(self.favourites, features)
        self.usual, self.spread = apart.mean(1), apart.std(1)

    def chance(self, who, last, features):
        apart = np.linalg.norm(features - self.favourites[who], axis=-1)
        distance = (apart - self.usual[who]) / self.spread[who]
        return expit(BIAS - TASTE * distance + STREAK * last)

    def truth(self, names, history, features):
        return self.chance(names.astype(int), 2 * history[:, 0, HEARD] - 1, features)

    def sessions(self):
        similar = cdist(self.features, self.features).argsort(1)[:, :LIST]
        plays = {str(who): self._session(who, similar) for who in range(len(self.favourites))}
        return Sessions.gather(FEATURE_NAMES, self.features, plays)

    def _session(self, who, similar):
        plays, queue, last = [], [], 0
        while len(plays) < LENGTH:
            if not queue or self.rng.random() < CHANGE:
                queue = list(self.rng.permutation(self.rng.choice(similar)))
            if (track := queue.pop()) not in (played for played, _ in plays):
                heard = self.rng.random() < self.chance(who, last, self.features[track])
                plays.append((track, heard))
                last = 1 if heard else -1
        return plays
