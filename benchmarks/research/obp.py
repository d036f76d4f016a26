"""Our three off-policy estimates beside Open Bandit Pipeline's, on one simulated log.

In an environment that has obp, scipy and tqdm:  python -m benchmarks.research.obp
"""

import sys

import numpy as np
from obp.ope import (
    DoublyRobust,
    InverseProbabilityWeighting,
    SelfNormalizedInverseProbabilityWeighting,
)

from rlradio.research.agents import Setup
from rlradio.research.evaluation import RewardModel, evaluate
from tests.support.simulated import CHANNELS, open_log, replayed_with_truth


def main():
    replayed, truth, _ = replayed_with_truth(
        open_log(Setup("sliders", explore=0.1), 100), "rlearning"
    )
    ours, channels, model = evaluate(replayed), [each.id for each in CHANNELS], RewardModel()
    chances, predicted = np.zeros((2, len(replayed), len(channels), 1))
    for row, each in enumerate(replayed):
        offered = [channels.index(track.channel) for track in each.play.alternatives]
        chances[row, offered, 0] = list(each.new.values())
        predicted[row, :, 0] = model.predict(each.play, channels)
        model.learn(each.play, each.play.reward)
    given = {
        "reward": np.array([each.play.reward for each in replayed]),
        "action": np.array([channels.index(each.play.channel_id) for each in replayed]),
        "pscore": np.array([each.play.probability for each in replayed]),
        "action_dist": chances,
        "estimated_rewards_by_reg_model": predicted,
    }
    print(f"{len(replayed):,} decisions; true value {truth:.4f}")
    worst = 0.0
    for name, estimate, peer in (
        ("IPS", ours.ips, InverseProbabilityWeighting()),
        ("self-normalised", ours.self_normalised, SelfNormalizedInverseProbabilityWeighting()),
        ("doubly robust", ours.doubly_robust, DoublyRobust()),
    ):
        theirs = peer.estimate_policy_value(**given)
        worst = max(worst, abs(theirs - estimate.value))
        print(f"{name:16} RLradio {estimate.value:.12f}  OBP {theirs:.12f}")
    print(f"largest difference {worst:.1e}")
    return worst > 1e-9


if __name__ == "__main__":
    sys.exit(int(main()))
