"""Whether an arm learned privately, and how far R-Learning moved from its starting policy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlradio.learning.policy import table_changes
from rlradio.research.report.pooling import Pool


@dataclass(frozen=True, slots=True)
class Learning:
    mode: str
    """`shared`, `private`, `none` for the baseline, or `unknown`."""
    sentence: str
    states_visited: int | None = None
    best_actions_changed: float | None = None
    """A share of the states visited."""


def learning_of(pool: Pool, arm: str, given_policy: Mapping[str, Any] | None) -> Learning:
    if pool.agents[arm] == {"sliders"}:
        return Learning("none", "It follows the sliders, and learns nothing.")
    if pool.is_shared(arm):
        mode, sentence = "shared", "Learning was shared: all listeners updated one table."
    elif pool.versions[arm] - {""}:
        mode, sentence = (
            "private",
            "Learning was private: each listener taught only their own copy.",
        )
    else:
        mode = "unknown"
        sentence = "The logs do not say whether learning was shared; in the player it is private."
    if not (plays := pool.tabular[arm]):
        if "rlearning" in pool.agents[arm]:
            sentence += " States cannot be counted without the column sliders."
        return Learning(mode, sentence)
    policy = pool.policies.get(arm) if arm in pool.labelled else given_policy
    if policy:
        how = " and a shared pass over their plays" * bool(policy.get("shared_online"))
        came = any(record.policy_at for record in pool.records.values())
        which = "that came during the study" if came else "fitted to other logs"
        sentence += f" It began from a policy {which}{how}."
    elif arm in pool.labelled:
        sentence += " It began from the sliders alone."
    else:
        sentence += " It is taken to have begun from the sliders alone; if not, give --policy."
    changes = table_changes(plays, policy, shared=mode == "shared")
    sentence += (
        f" The listeners visited {changes.states_visited:,} states, and R-Learning changed the "
        f"best action in {changes.share_changed:.1%} of those visited."
    )
    return Learning(mode, sentence, changes.states_visited, changes.share_changed)
