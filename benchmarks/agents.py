"""Scores the agents on simulated listeners, and `adaptive` with each of its parts switched off.

    python -m benchmarks.agents [--yardstick DIR] [--without] [--listeners N] [AGENT...]

DIR holds two outside scorers, simulated.py and replayed.py, which are loaded and not copied.
"""

import argparse
import contextlib
import csv
import gzip
import importlib
import io
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

import rlradio.learning
from benchmarks.agents_listeners import KINDS
from rlradio.learning import make_agent
from rlradio.learning.adaptive.agent import PARTS, Adaptive


def listen(make, kind, seed):
    """The fraction heard, the best that each choice allowed, and the distance from the sliders.

    A choice is credited with its expected fraction, which takes much luck out of the figures.
    """
    listener, agent = kind(seed), make(seed)
    heard, best, plays = [], [], dict.fromkeys(listener.names, 0)
    for _ in range(kind.sessions):
        listener.sit_down()
        agent.begin_session(listener.sliders)
        for _ in range(kind.tracks):
            shelf, expected = listener.shelf, listener.expected()
            choice = agent.choose(shelf)
            heard.append(expected @ choice.probabilities)
            best.append(expected.max())
            plays[shelf[choice.index].channel] += 1
            agent.observe(shelf[choice.index], listener.hear(choice.index))
    mix = np.array(list(plays.values())) / len(heard)
    return np.mean(heard), np.mean(best), np.abs(mix - listener.shares).sum() / 2


def own_listeners(makers, listeners):
    def results(make, kind):
        return np.array([listen(make, kind, seed) for seed in range(listeners)]).T

    baselines = [results(lambda s: make_agent("sliders", s), kind) for kind in KINDS.values()]
    row("Gain, %", *KINDS, "largest standard error", "indifferent: off the sliders")
    row("best next track", *(f"{100 * (b[1].mean() / b[0].mean() - 1):+.1f}" for b in baselines))
    for name, make in makers.items():
        ours = {label: results(make, kind) for label, kind in KINDS.items()}
        gains = [
            100 * (each[0] - base[0]) / base[0].mean()
            for each, base in zip(ours.values(), baselines, strict=True)
        ]
        error = max(gain.std() for gain in gains) / np.sqrt(listeners)
        off = ours["indifferent"][2].mean()
        row(name, *(f"{gain.mean():+.1f}" for gain in gains), f"{error:.1f}", f"{off:.2f}")


def outside_scorers(makers, folder, seeds):
    sys.path.insert(0, str(folder))
    simulated, replayed = map(importlib.import_module, ("simulated", "replayed"))
    with gzip.open(replayed.HISTORY, "rt", encoding="utf-8") as file:
        history = list(csv.DictReader(file))

    def scores(build):
        return [simulated.score(build, kind, seeds) for kind in simulated.POPULATIONS.values()]

    baselines = scores(simulated.Sliders)

    def gains(results):
        pairs = zip(results, baselines, strict=True)
        return np.array([each.listened / base.listened - 1 for each, base in pairs])

    ceiling = gains(scores(simulated.Ceiling))

    def show(name, results, *more):
        variety = min(a.variety / b.variety for a, b in zip(results, baselines, strict=True))
        gain = gains(results)
        share = np.mean(gain / ceiling)
        row(name, *(f"{100 * g:+.1f}" for g in gain), f"{share:.0%}", f"{variety:.0%}", *more)

    row("Gain, %", *simulated.POPULATIONS, "of the ceiling", "least variety", "real history")
    for rival in (simulated.Ceiling, simulated.StayUntilSkip, simulated.Thompson):
        show(rival.__name__, scores(rival))
    for name, make in makers.items():
        # The scorers ask for agents by name, and one with a part switched off has none.
        by_name = patch.object(rlradio.learning, "make_agent", lambda _, seed, m=make: m(seed))
        with by_name, contextlib.redirect_stdout(io.StringIO()):
            results, replay = scores(simulated.product(name)), replayed.gain(name, history)
        show(name, results, f"{100 * replay:+.1f}")


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["rlearning", "adaptive"])
    parser.add_argument("--yardstick", type=Path, metavar="DIR")
    parser.add_argument("--without", nargs="*", choices=PARTS, help="parts; all if none is named")
    parser.add_argument("--listeners", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the scorer's first listener")
    args = parser.parse_args()
    makers = {name: lambda seed, name=name: make_agent(name, seed) for name in args.agents}
    for part in () if args.without is None else args.without or PARTS:
        makers[f"without {part}"] = lambda seed, part=part: Adaptive(seed, without=[part])
    if args.yardstick:
        outside_scorers(makers, args.yardstick, range(args.first, args.first + args.listeners))
    else:
        own_listeners(makers, args.listeners)


if __name__ == "__main__":
    main()
