"""Fits a starting policy to many listeners' logs, and measures what R-Learning makes of one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlradio.errors import RadioError
from rlradio.learning.adaptive.community import fit_community
from rlradio.learning.agent import Candidate
from rlradio.learning.policy_data import FORMAT, community_data, read_policy, table_data
from rlradio.learning.pooled_prior import fit_prior
from rlradio.learning.rlearning import QTable, RLearning, best_actions
from rlradio.learning.starting import ListeningModel, solve
from rlradio.learning.state import LISTEN_LEVELS, Profile, Recent, State, profile, reward
from rlradio.learning.verdicts import Verdict, verdicts
from rlradio.model import Play

COMMUNITY_VERDICTS, COMMUNITY_LISTENERS = 8_000, 200
"""The prior of `adaptive` has few numbers, and each verdict given to it takes a full update."""


def fit_policy(plays: Iterable[Play], *, shared_online: bool = False) -> dict[str, Any]:
    """JSON data for `make_agent`: starting values for `rlearning` and a prior for `adaptive`.

    With `shared_online` the plays then also update one Q table, in time order, each listener with
    their own average reward.
    """
    log = verdicts(plays)
    if not log:
        raise RadioError("There is nothing to learn from: no play in the logs has a reward.")
    table = _fit_table(log)
    if shared_online:
        for _ in _replay(log, lambda: table):
            pass
    return {
        "format": FORMAT,
        "listeners": len({verdict.listener for verdict in log}),
        "verdicts": len(log),
        "shared_online": shared_online,
        "rlearning": table_data(table),
        "adaptive": community_data(fit_community(_newcomers(log))),
    }


def _newcomers(log: Sequence[Verdict]) -> list[Verdict]:
    """The first verdicts of an even sample of the listeners. All of them, in a small log."""
    if len(log) <= COMMUNITY_VERDICTS:
        return list(log)
    by_listener: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in log:
        by_listener[verdict.listener].append(verdict)
    everyone = list(by_listener.values())
    count = min(len(everyone), COMMUNITY_LISTENERS)
    each = COMMUNITY_VERDICTS // count
    return [v for n in range(count) for v in everyone[n * len(everyone) // count][:each]]


def _fit_table(log: Sequence[Verdict]) -> QTable:
    profiles: dict[int, Profile] = {}
    counts: dict[Profile, dict[Recent, dict[str, list[int]]]] = {}
    channels: set[str] = set()
    for verdict in log:
        if (mix := id(verdict.sliders)) not in profiles:  # equal sliders are one object
            profiles[mix] = profile(verdict.sliders)
            channels.update(verdict.sliders)
        row = counts.setdefault(profiles[mix], {}).setdefault(verdict.recent, {})
        row.setdefault(verdict.channel, [0] * LISTEN_LEVELS)[reward(verdict.fraction)] += 1

    for states in counts.values():
        for recent, row in states.items():
            channels.update(row, dict(recent))

    prior, names, starts = fit_prior(log), sorted(channels), []
    for levels, states in sorted(counts.items()):
        preference = dict(levels)
        by_channel = {c: prior.chances(c, preference.get(c, 0)) for c in prior.channels}
        model = ListeningModel(levels, prior.by_level, by_channel, states, prior.repeats)
        starts.append(solve(model, names))
    overall = sum(reward(verdict.fraction) for verdict in log) / len(log)
    return QTable(starts, overall, prior.slider_effect)


def _replay(
    log: Iterable[Verdict], table: Callable[[], QTable]
) -> Iterator[tuple[RLearning, State]]:
    """Teach each listener's agent in turn, and give it with the state that it learned about."""
    agents: defaultdict[str, RLearning] = defaultdict(lambda: RLearning(0, table=table()))
    for verdict in log:
        agent = agents[verdict.listener]
        agent.set_sliders(verdict.sliders)
        agent.recent = verdict.recent
        state = agent.state
        agent.observe(Candidate(verdict.channel), verdict.fraction)
        yield agent, state


@dataclass(frozen=True, slots=True)
class TableChanges:
    states_visited: int
    share_changed: float
    """Of the visited states, those in which no action that began as best is best now."""


def table_changes(
    plays: Iterable[Play], policy: Mapping[str, Any] | None = None, *, shared: bool = True
) -> TableChanges:
    """What R-Learning over these plays does to a starting policy: in one table, as in the paper,
    or else in one for each listener, with the share taken over all the tables."""
    start = QTable() if policy is None else read_policy(policy)[0]
    common = start.copy()
    visits = {
        (agent.table, state): agent.offsets
        for agent, state in _replay(verdicts(plays), (lambda: common) if shared else start.copy)
    }
    changed = sum(
        best_actions(start.row(state, offsets)).isdisjoint(best_actions(table.row(state, offsets)))
        for (table, state), offsets in visits.items()
    )
    return TableChanges(len({state for _, state in visits}), changed / max(1, len(visits)))
