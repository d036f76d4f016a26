"""Times the agents with 100 channels, 300 candidates and a year of history, in CPU time.

python -m benchmarks.agents.speed [--plays N] [--channels N]
"""

import argparse
import json
import time
from itertools import count

import numpy as np

from rlradio.learning import Candidate, make_agent
from rlradio.learning.registry import BUILT_IN
from rlradio.model import FEATURE_COUNT

ROUNDS = 500


def tracks(rng, channels):
    """New titles without end, which fills the memory fastest. The first feature decides skips,
    so that the sound is trusted and has to be weighed."""
    for number in count():
        sound = tuple(rng.random(FEATURE_COUNT).tolist())
        names = f"Artist {rng.integers(6000)}", f"A song called number {number}"
        yield Candidate(channels[rng.integers(len(channels))], *names, sound)


def timed(function, *arguments):
    start = time.thread_time()
    result = function(*arguments)
    return 1000 * (time.thread_time() - start), result


def measure(name, plays, channel_count):
    rng, agent = np.random.default_rng(0), make_agent(name, 0)
    channels = [f"channel {number}" for number in range(channel_count)]
    sliders = dict.fromkeys(channels, 1.0) | {f"off {number}": 0.0 for number in range(500)}
    supply, learning = tracks(rng, channels), 0.0

    def hear(track):
        agent.observe(track, 1.0 if rng.random() < 0.3 + 0.7 * track.features[0] else 0.05)

    for number in range(plays):
        if number % 25 == 0:
            agent.begin_session(sliders)
        learning += timed(hear, next(supply))[0]
    agent.set_likes([(f"Artist {number}", "A song") for number in range(200)])
    shelf = [next(supply) for _ in range(3 * channel_count)]

    def turn():
        agent.set_sliders(sliders)
        index = agent.choose(shelf).index
        hear(shelf[index])
        return index

    turns = []
    for _ in range(ROUNDS):
        took, index = timed(turn)
        turns.append(took)
        shelf[index] = next(supply)
    sliders[channels[0]] = 30.0
    moved = timed(turn)[0]
    saved, text = timed(lambda: json.dumps(agent.snapshot()))
    restored = min(timed(lambda: make_agent(name).restore(json.loads(text)))[0] for _ in range(5))
    print(
        f"{name:10} choice and update {np.median(turns):.2f} ms",
        f"(p95 {np.quantile(turns, 0.95):.2f}, first {turns[0]:.2f}, slider moved {moved:.2f})",
        f"| replay {1000 * learning / plays:.0f} us a play | snapshot {len(text) / 1000:.0f} kB,",
        f"saved in {saved:.1f} ms, restored in {restored:.1f} ms",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=365 * 50)
    parser.add_argument("--channels", type=int, default=100)
    args = parser.parse_args()
    for name in BUILT_IN:
        measure(name, args.plays, args.channels)


if __name__ == "__main__":
    main()
