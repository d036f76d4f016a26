"""How often the 90% intervals of `appeal` and `station_appeal` hold the truth, in simulation.

python -m benchmarks.agents.intervals [--listeners N]
"""

import argparse

import numpy as np

from benchmarks.agents.gains import row
from rlradio.learning import Candidate, make_agent

CHANNELS, STATIONS, SESSION = 5, 3, 20
SKIPPED_AT = 0.06
"""The mean fraction heard of a skipped track."""
PATIENCE = {"very impatient": -4.0, "impatient": -1.5, "ordinary": 0.6, "very patient": 3.5}
"""The log-odds of hearing an ordinary track out."""
CHECKPOINTS = (10, 44, 140, 500)


def coverage(patience, seed, checkpoints=CHECKPOINTS):
    """After each number of tracks: the share of intervals that hold, for channels and stations.

    The truth is the mean fraction heard over all of the listener's moods. A channel's stations
    take turns, so its truth is the mean of theirs.
    """
    rng, agent = np.random.default_rng(seed), make_agent("adaptive", seed)
    odds = rng.normal(patience, 0.4) + rng.normal(0, rng.uniform(0.2, 1.3), (CHANNELS, 1))
    odds = odds + rng.normal(0, 0.5, (CHANNELS, STATIONS))
    mood_spread = rng.uniform(0, 0.8)
    finished = 1 / (1 + np.exp(-odds - rng.normal(0, mood_spread, (2000, 1, 1))))
    truths = SKIPPED_AT + (1 - SKIPPED_AT) * finished.mean(axis=0)
    of_channels = {str(channel): truth for channel, truth in enumerate(truths.mean(axis=1))}
    of_stations = {str(place): truth for place, truth in np.ndenumerate(truths)}

    def held(estimates, truth):
        return np.mean([each.low <= truth[name] <= each.high for name, each in estimates.items()])

    found = []
    for number in range(max(checkpoints)):
        if number % SESSION == 0:
            agent.begin_session(dict.fromkeys(of_channels, 1))
            mood = rng.normal(0, mood_spread, CHANNELS)
        places = list(enumerate(rng.integers(STATIONS, size=CHANNELS).tolist()))
        shelf = [Candidate(str(place[0]), station=str(place)) for place in places]
        index = agent.choose(shelf).index
        stays = odds[places[index]] + mood[index] + rng.logistic() > 0
        agent.observe(shelf[index], 1.0 if stays else rng.uniform(0, 2 * SKIPPED_AT))
        if number + 1 in checkpoints:
            found.append(
                (held(agent.appeal(), of_channels), held(agent.station_appeal(), of_stations))
            )
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listeners", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first listener's seed")
    args = parser.parse_args()
    seeds = range(args.first, args.first + args.listeners)
    row("Channels (stations)", *(f"after {tracks}" for tracks in CHECKPOINTS))
    for label, patience in PATIENCE.items():
        held = np.mean([coverage(patience, seed) for seed in seeds], axis=0)
        row(label, *(f"{channels:.0%} ({stations:.0%})" for channels, stations in held))


if __name__ == "__main__":
    main()
