"""Are the report's tests and the off-policy intervals as good as they claim? All simulated.

python -m benchmarks.research_calibration twins [--runs 400]
python -m benchmarks.research_calibration estimates [--runs 40]
"""

import argparse

import numpy as np

from rlradio.errors import RadioError
from rlradio.research.agents import Setup
from rlradio.research.evaluation import evaluate
from rlradio.research.report.significance import ALPHA, share
from tests.support.simulated import replayed_with_truth, simulated_log, twin_study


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
    """Logs of sliders, weighed for two learning agents."""
    for agent in ("rlearning", "adaptive"):
        results, gaps = [], []
        for seed in range(runs):
            replayed, truth = replayed_with_truth(Setup("sliders", explore=0.1), agent, 50, seed)
            played, _ = simulated_log(Setup(agent, track_choice=False), 50, seed=seed)
            gaps.append(truth - np.mean([play.reward for play in played]))
            try:
                results.append((evaluate(replayed), truth))
            except RadioError as refusal:
                print(f"  seed {seed}: {refusal}")
        size = np.mean([found.effective_sample_size for found, _ in results])
        truth = np.mean([truth for _, truth in results])
        print(
            f"{agent}: {len(results)} logs of 5,000, effective size {size:.0f}, truth {truth:.3f}"
        )
        for name in ("ips", "self_normalised", "doubly_robust"):
            pairs = [(getattr(found, name), truth) for found, truth in results]
            errors = np.array([estimate.value - truth for estimate, truth in pairs])
            covered = sum(estimate.low <= truth <= estimate.high for estimate, truth in pairs)
            rmse = np.sqrt(np.mean(errors**2))
            print(f"  {name:16} bias {errors.mean():+.3f}  RMSE {rmse:.3f}  covered {covered}")
        print(f"  that truth, less what the agent earns when it really plays: {np.mean(gaps):+.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=("twins", "estimates"))
    parser.add_argument("--runs", type=int)
    args = parser.parse_args()
    twins(args.runs or 400) if args.check == "twins" else estimates(args.runs or 40)
