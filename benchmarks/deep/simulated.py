"""The deep agent on simulated listeners, by the held-out environment and by the simulator's truth.

python -m benchmarks.deep.simulated MUSIC.npz --tastes 1 4 1000 --seeds 0 1 2   beside its rivals
python -m benchmarks.deep.simulated MUSIC.npz --tastes 1 4 1000 --report        and the whole report
python -m benchmarks.deep.simulated MUSIC.npz --tastes 4 --options --seeds 0 1 2
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.deep.listeners import two_crowds
from rlradio.research.deep.compressors import reconstruction
from rlradio.research.deep.ddpg import train_ddpg
from rlradio.research.deep.grading import by_model, compare
from rlradio.research.deep.model import Model
from rlradio.research.deep.networks import CODE, STATE
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import SOUND, WINDOW
from rlradio.research.deep.summary import describe
from rlradio.research.deep.training import set_stage, train_actor, train_agent, train_ranker

# The first three can share their autoencoders and environments.
VARIANTS = (
    {},
    {"diversity": 0.0},
    {"end_to_end": True},
    {"groups": 4},
    {"combinational": True},
    {"whole_history": True},
)


def linear_floor(rows, size):
    """The least MSE of any linear compressor, even one fitted to these very rows."""
    return np.linalg.eigvalsh(np.cov(rows.T, bias=True))[:-size].sum() / rows.shape[1]


def beside_rivals(parts, truth, options):
    stage = set_stage(*parts, options)
    policy, _ = train_actor(stage, options)
    by_the_truth(
        Model((), stage.weights, policy, ranker=train_ranker(stage, options)), stage, truth
    )


def with_report(parts, truth, options):
    stage = set_stage(*parts, options)
    model = train_agent(stage, options)
    print(describe(model.report))
    windows = stage.held_out.histories(*stage.held_out.moments(), WINDOW)[..., SOUND]
    print(
        f"Linear floors: features {linear_floor(stage.held_out.features, CODE):.4f}, "
        f"windows {linear_floor(windows.reshape(len(windows), -1), STATE):.4f}"
    )
    by_the_truth(model, stage, truth)


def by_the_truth(model, stage, truth):
    truly = compare(model, stage.training.environment, replace(stage.test, truth=truth))
    for offer, results in truly.items():
        scores = (
            f"{name} {r['score']:.2f} ± {1.96 * r['error']:.2f}" for name, r in results.items()
        )
        print(f"By the truth, {offer}: {', '.join(scores)}", flush=True)


def with_options(parts, truth, default):
    for number, variant in enumerate(VARIANTS):
        options, start = replace(default, **variant), time.process_time()
        if number not in (1, 2):
            stage = set_stage(*parts, options)
        *_, last = train_ddpg(stage.training.environment, options)
        actor = by_model(Model((), stage.weights, last.policy), stage.test.environment)
        truly = replace(stage.test, truth=truth).play(lambda actor=actor: actor)
        figures = reconstruction(stage.weights, stage.held_out) | truly
        figures["cpu_s"] = time.process_time() - start
        print(variant, *(f"{name} {value:.4g}" for name, value in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("music", type=Path, help="from benchmarks.deep.music")
    parser.add_argument("--tastes", type=int, nargs="+", default=[4])
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--options", action="store_true")
    parser.add_argument("--report", action="store_true")
    args = parser.parse_args()
    for tastes in args.tastes:
        for seed in args.seeds:
            print(f"\n{tastes} tastes, seed {seed}")
            learning, held_out = two_crowds(args.music, tastes, seed, args.sessions)
            parts = learning.sessions(), held_out.sessions()
            run = with_options if args.options else with_report if args.report else beside_rivals
            run(parts, held_out.truth, Options(seed=seed))


if __name__ == "__main__":
    main()
