"""Are the report's tests and the off-policy intervals as good as they claim? All simulated.

python -m benchmarks.research.calibration twins [--runs 400]
python -m benchmarks.research.calibration estimates [--runs 40]
"""

import argparse
from dataclasses import astuple

import numpy as np

from rlradio.errors import RadioError
from rlradio.research.agents import Setup
from rlradio.research.evaluation import evaluate
from rlradio.research.report.significance import ALPHA, share
from tests.support.simulated import open_log, replayed_with_truth, simulated_log, twin_study


def twins(runs):
    """Two identical agents should seem to differ in 5% of studies."""
    found = [twin_study("rlearning", 30, 40, seed) for seed in range(runs)]
    for name, values in {
        "fraction heard": [each.listened.p for each in found],
        "daily minutes, unpaired": [each.daily.p for each in found],
        "effect of coming second": [each.order.period.p for each in found],
    }.items():
        rejected = share(sum(p < ALPHA for p in values), runs).times(100)
        print(f"{name:26} % of {runs} studies that rejected: {rejected:.1f}")


def estimates(runs):
    """Logs of the default agent, weighed for the two agents of the paper."""
    estimated, apart = {"sliders": [], "rlearning": []}, {"sliders": [], "rlearning": []}
    for seed in range(runs):
        log = open_log(Setup("adaptive"), 40, seed=seed, sessions=7)
        for agent in estimated:
            replayed, *truths = replayed_with_truth(log, agent)
            played, _ = simulated_log(Setup(agent), 40, sessions=7, seed=seed)
            apart[agent].append(truths[0] - np.r_[truths[1], np.mean([p.reward for p in played])])
            try:
                estimated[agent].append((evaluate(replayed), *truths))
            except RadioError as refusal:
                print(f"{agent}, seed {seed}: {refusal}")
    for agent, results in estimated.items():
        size = np.mean([found.effective_sample_size for found, *_ in results])
        print(f"{agent}: {len(results)} of {runs} logs gave an estimate; effective size {size:.0f}")
        for name in ("ips", "self_normalised", "doubly_robust", "gain"):
            # The gain is over the logged reward, so its truth is too.
            less = [found.logged.value * (name == "gain") for found, *_ in results]
            truths = np.array([truths for _, *truths in results]) - np.c_[less]
            value, low, high = np.array([astuple(getattr(found, name)) for found, *_ in results]).T
            errors, held = value - truths[:, 0], ((low < truths.T) & (high > truths.T)).sum(1)
            print(
                f"  {name:16} bias {errors.mean():+.3f}  RMSE {np.sqrt(np.mean(errors**2)):.3f}  "
                f"held the truth {held[0]}, and that of each channel's first track {held[1]}"
            )
        first, really = np.mean(apart[agent], axis=0)
        print(f"  the truth, less that of first tracks {first:+.3f}; less real play {really:+.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("twins", "estimates"))
    parser.add_argument("--runs", type=int)
    args = parser.parse_args()
    twins(args.runs or 400) if args.check == "twins" else estimates(args.runs or 40)
