"""What a choice costs the player, on shelves of three sizes.

python -m benchmarks.deep.choosing MODEL
"""

import sys
import time
from pathlib import Path

import numpy as np

from rlradio.learning import Candidate
from rlradio.research.deep.agent import DeepAgent
from rlradio.research.deep.model import load_model

CHOICES = 500


def main():
    agent, rng = DeepAgent(load_model(Path(sys.argv[1]))), np.random.default_rng(0)
    agent.begin_session({str(channel): 1 for channel in range(9)})
    for size in (27, 120, 1000):
        shelf = [
            Candidate(str(n % 9), features=tuple(rng.random(20).tolist())) for n in range(size)
        ]
        start = time.process_time()
        for _ in range(CHOICES):
            agent.observe(shelf[agent.choose(shelf).index], rng.random())
        print(f"{size} tracks: {(time.process_time() - start) / CHOICES * 1000:.2f} CPU ms")


if __name__ == "__main__":
    main()
