"""Fit the speech judgement's weights on the training half of a corpus.

    python -m tools.speech.fit CORPUS

It first prints a cross-validation by source, which is what every choice was tuned on.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from rlradio.audio import speech
from rlradio.audio.cues import cues_of
from rlradio.audio.measure import analyse

HIDDEN, DECAY, FOLDS = 32, 5e-4, 4
MUSIC_WEIGHT = 2
"""Dropping a song is worse than letting some talk through."""


def fit(cues, spoken, decay=DECAY):
    """One hidden layer, by L-BFGS on the weighted logistic loss."""
    centre, spread = cues.mean(axis=0), cues.std(axis=0) + 1e-6
    inputs = np.clip((cues - centre) / spread, -speech.CUE_LIMIT, speech.CUE_LIMIT)
    inputs = np.c_[inputs, np.ones(len(inputs))].astype(float)
    weights = np.where(spoken, 1, MUSIC_WEIGHT) / len(spoken)
    size = inputs.shape[1] * HIDDEN

    def loss(flat):
        first, second, bias = flat[:size].reshape(-1, HIDDEN), flat[size:-1], flat[-1]
        units = np.tanh(inputs @ first)
        odds = units @ second + bias
        errors = weights * (expit(odds) - spoken)
        back = inputs.T @ (np.outer(errors, second) * (1 - units**2))
        value = weights @ (np.logaddexp(0, odds) - spoken * odds) + decay / 2 * flat @ flat
        return value, np.r_[back.ravel(), units.T @ errors, errors.sum()] + decay * flat

    start = np.random.default_rng(0).normal(0, 0.1, size + HIDDEN + 1)
    flat = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300}).x
    first = flat[:size].reshape(-1, HIDDEN)
    return speech.Network(centre, spread, first[:-1], first[-1], flat[size:-1], flat[-1])


def fit_segments(paths, cues):
    spoken = np.repeat([path.parts[-3] == "speech" for path in paths], [len(c) for c in cues])
    return fit(np.concatenate(cues), spoken)


def cross_validated(paths, cues):
    """Each segment's score from a network that never analysis its source."""
    folds = np.unique([path.name.split(".")[0] for path in paths], return_inverse=True)[1] % FOLDS
    # The signals are drawn independently, so each is a source of its own.
    signals = np.array([path.parent.name == "signal" for path in paths])
    folds[signals] = np.arange(signals.sum()) % FOLDS
    scores = np.zeros(len(paths))
    for fold in range(FOLDS):
        rest = np.flatnonzero(folds != fold)
        network = fit_segments([paths[i] for i in rest], [cues[i] for i in rest])
        for index in np.flatnonzero(folds == fold):
            scores[index] = network.odds(cues[index]).mean()
    return scores


def print_dropped(paths, **verdicts):
    """How many segments of each kind each judge calls speech."""
    groups = [("/".join(path.parts[-3:-1]), f"{path.parts[-3]} (all)") for path in paths]
    totals = Counter(name for names in groups for name in names)
    print(f"{'':24}{'segments':>9}", *(f"{judge:>14}" for judge in verdicts))
    for name, total in sorted(totals.items()):
        inside = np.array([name in names for names in groups])
        counts = [int(np.sum(np.array(verdict)[inside])) for verdict in verdicts.values()]
        print(f"{name:24}{total:9}", *(f"{n:6} {n / total:7.1%}" for n in counts))


def read_cues(folder):
    paths = sorted(folder.glob("*/*/*"))
    cues = {path: np.array([cues_of(part) for part in analyse(path).excerpts]) for path in paths}
    paths = [path for path in paths if len(cues[path])]
    return paths, [cues[path] for path in paths]


def save(network, path):
    rows = [
        f'"{name}": {json.dumps(np.round(np.asarray(values, float), 4).tolist())}'
        for name, values in network._asdict().items()
    ]
    path.write_text("{\n" + ",\n".join(rows) + "\n}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    paths, cues = read_cues(parser.parse_args().corpus / "train")
    print_dropped(paths, dropped=cross_validated(paths, cues) > 0)
    save(fit_segments(paths, cues), speech.WEIGHTS)


if __name__ == "__main__":
    main()
