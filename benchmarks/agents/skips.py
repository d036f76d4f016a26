"""What a few skips do to even sliders, over the next 25 tracks, all of which are heard out.

python -m benchmarks.agents.skips [AGENT] [--seeds N]
"""

import argparse
from itertools import groupby

import numpy as np

from benchmarks.agents.gains import row
from rlradio.learning import Candidate, make_agent

TRACKS = 25
HISTORIES = {
    "no skip": "",
    "one skip": "a",
    "three on one channel": "aaa",
    "four among six tracks": "abCacD",
    "six, and one channel heard": "aBaBacBcd",
}
"""A letter is a channel. A capital is a track heard out, and a small letter a skip."""


def afterwards(name, channels, history, seed):
    """The plays of each channel, and the longest run on one."""
    agent, shelf = make_agent(name, seed), [Candidate(str(number)) for number in range(channels)]
    agent.begin_session({each.channel: 1 for each in shelf})
    for letter in history:
        agent.observe(shelf["abcd".index(letter.lower()) % channels], letter.isupper() or 0.05)
    played = []
    for _ in range(TRACKS):
        played.append(agent.choose(shelf).index)
        agent.observe(shelf[played[-1]], 1.0)
    return np.bincount(played, minlength=channels), max(len([*run]) for _, run in groupby(played))


def summary(name, channels, history, seeds):
    """Means over the seeds: the largest share, the longest run, and the least played channel's
    plays over what its slider asks."""
    results = [afterwards(name, channels, history, seed) for seed in range(seeds)]
    shares = np.array([plays for plays, _ in results]) / TRACKS
    least = shares.mean(axis=0)[:4].min() * channels
    return shares.max(axis=1).mean(), np.mean([run for _, run in results]), least


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="adaptive")
    parser.add_argument("--seeds", type=int, default=200)
    args = parser.parse_args()
    counts = (2, 4, 9, 40)
    row("Largest share, longest run, least played", *(f"{n} channels" for n in counts))
    for label, history in HISTORIES.items():
        cells = (summary(args.agent, channels, history, args.seeds) for channels in counts)
        row(label, *(f"{top:.0%}, {run:.1f}, {least:.2f}" for top, run, least in cells))


if __name__ == "__main__":
    main()
