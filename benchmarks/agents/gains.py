"""Scores the agents on simulated listeners, and `adaptive` with some of its parts switched off.

python -m benchmarks.agents.gains [AGENT...] [--without PART...] [--kinds KIND...] [--listeners N]
"""

import argparse
from typing import NamedTuple

import numpy as np

from benchmarks.agents.listeners import KINDS
from rlradio.learning.adaptive.agent import PARTS
from rlradio.learning.registry import agent_factory


class Result(NamedTuple):
    heard: float
    best: float
    """What the best track of each choice would have given."""
    variety: float
    """The effective number of channels played."""


def listen(make, kind, seed):
    """A choice is credited with its expected fraction, which takes much luck out of the figures."""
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
    return Result(np.mean(heard), np.mean(best), 1 / (mix @ mix))


def compare(makers, kind, seeds):
    """The cells of one row: the best possible gain, then each agent's gain and variety."""

    def results(make):
        return Result(*np.array([listen(make, kind, seed) for seed in seeds]).T)

    base = results(agent_factory("sliders"))
    yield f"{100 * (base.best.mean() / base.heard.mean() - 1):+.1f}"
    for make in makers.values():
        ours = results(make)
        gains = 100 * (ours.heard - base.heard) / base.heard.mean()
        error, variety = gains.std() / len(seeds) ** 0.5, ours.variety.mean() / base.variety.mean()
        yield f"{gains.mean():+.1f} ± {error:.1f} ({variety:.0%})"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["rlearning", "adaptive"])
    parser.add_argument("--without", nargs="*", choices=PARTS, help="parts; all if none is named")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--listeners", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the first listener's seed")
    args = parser.parse_args()
    makers = {name: agent_factory(name) for name in args.agents}
    for part in () if args.without is None else args.without or PARTS:
        makers[f"without {part}"] = agent_factory("adaptive", options={"without": part})
    row("Gain, % (variety)", "best next track", *makers)
    for name in args.kinds:
        row(name, *compare(makers, KINDS[name], range(args.first, args.first + args.listeners)))


if __name__ == "__main__":
    main()
