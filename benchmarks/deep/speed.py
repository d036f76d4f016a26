"""DDPG's steps a second beside Stable-Baselines3's, with the same networks, batch and environment.

python -m benchmarks.deep.speed LOG FEATURES --peer PYTHON

PYTHON is that of another environment, which has stable-baselines3. Both learners update once a
step. Our times include compiling; neither includes imports. Pin it to one core with taskset.
"""

import argparse
import json
import pickle
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from rlradio.research.deep.gym import TrackEnv
from rlradio.research.deep.networks import CODE, HIDDEN
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import STEPS


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    reward = work()
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "reward": reward}


def run_peer(path):
    """In the other Python."""
    import numpy as np
    import torch
    from stable_baselines3 import DDPG
    from stable_baselines3.common.noise import NormalActionNoise

    torch.set_num_threads(1)
    environment, options, tau = pickle.loads(Path(path).read_bytes())
    steps, env = options.episodes * STEPS, TrackEnv(environment, options.diversity)
    peer = DDPG(
        "MlpPolicy",
        env,
        buffer_size=options.replay,
        batch_size=options.batch,
        tau=tau,
        gamma=options.discount,
        action_noise=NormalActionNoise(np.zeros(CODE), np.full(CODE, options.noise)),
        policy_kwargs={"net_arch": [HIDDEN, HIDDEN]},
        seed=options.seed,
    )

    def learn():
        peer.learn(steps)
        return float(np.mean([episode["r"] for episode in peer.ep_info_buffer]))

    def only_step():
        for _ in range(options.episodes):
            env.reset()
            for _ in range(STEPS):
                env.step(np.zeros(CODE))

    print(json.dumps([timed(learn), timed(only_step)]))


def main():
    from rlradio.research.deep.ddpg import TAU, train_ddpg
    from rlradio.research.deep.mssd import read_mssd
    from rlradio.research.deep.training import set_stage

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("features", type=Path)
    parser.add_argument("--peer", required=True)
    parser.add_argument("--episodes", type=int, default=Options().episodes)
    args = parser.parse_args()
    options = Options(episodes=args.episodes)
    sessions = read_mssd([args.log], [args.features], 2000, options.seed)
    environment = set_stage(*sessions.split(options.seed), options).training.environment

    def learn():
        last = list(train_ddpg(environment, options))[-2:]
        return sum(each.score + options.diversity * each.diversity for each in last) / len(last)

    ours = timed(learn)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "job")).write_bytes(pickle.dumps((environment, options, TAU)))
        call = f"from {__spec__.name} import run_peer; run_peer({str(path)!r})"
        peer, stepping = json.loads(subprocess.check_output([args.peer, "-c", call], text=True))
    steps = options.episodes * STEPS
    print(f"{steps:,} steps; {len(environment.neighbours.heard):,} logged choices", file=sys.stderr)
    for name, run in (("RLradio", ours), ("Stable-Baselines3", peer)):
        print(
            f"{name}: {steps / run['cpu']:,.0f} steps a CPU second, {steps / run['wall']:,.0f} a "
            f"second; reward in the last 100 episodes {run['reward']:.1f}"
        )
    print(
        f"Ratio: {peer['cpu'] / ours['cpu']:.1f} by CPU, {peer['wall'] / ours['wall']:.1f} by wall"
    )
    free = (peer["cpu"] - stepping["cpu"]) / ours["cpu"]
    print(f"Were the environment free for the peer alone: {free:.1f} by CPU")


if __name__ == "__main__":
    main()
