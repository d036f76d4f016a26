"""Everything in a report, as plain data. Its JSON is these fields, by these names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rlradio.errors import RadioError
from rlradio.research.report.listening import (
    Arms,
    Better,
    Daily,
    Findings,
    Listened,
    Order,
    findings,
)
from rlradio.research.report.pooling import Pool, Session
from rlradio.research.report.survey import Statement, survey_table
from rlradio.research.report.tables_learned import Learning, learning_of

MAX_ARMS = 100


@dataclass(frozen=True, slots=True)
class Amount:
    """The paper's Table 2 for one arm, and what its exclusion takes away."""

    listeners: int
    sessions: int
    plays: int
    events: int
    """Plays with a verdict: the paper's feedback events."""
    unattended_sessions: int
    unattended_events: int


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    simulated: bool
    agents: list[str]
    """Those compared, the baseline first."""
    notes: list[str]
    listened: Listened
    daily: Daily
    better: Better
    order: Order
    attended: Findings
    """The same four, after the paper's exclusion of unattended sessions."""
    feedback: dict[str, Amount]
    survey: list[Statement]
    sessions_by_channels: dict[int, int]
    learning: dict[str, Learning]


def build_report(
    pool: Pool, agents: Sequence[str] | None = None, policy: Mapping[str, Any] | None = None
) -> Report:
    """`policy` is where `rlearning` started, for logs that do not bring it with them."""
    by_arm: defaultdict[str, list[Session]] = defaultdict(list)
    for session in pool.sessions:
        by_arm[session.arm].append(session)
    if len(by_arm) > MAX_ARMS:
        raise RadioError(f"The logs name {len(by_arm)} agents; the limit is {MAX_ARMS}.")
    names = _baseline_first(pool, by_arm)
    if agents and (len(set(agents)) != 2 or not set(agents) <= set(names)):
        raise RadioError(f"--agents takes two of those in the logs: {', '.join(names) or 'none'}.")
    compared = list(agents or _most_compared(names, by_arm))
    baseline, other, *_ = *compared, "", ""
    arms: Arms = baseline, other
    everything = findings(pool.sessions, arms)
    channels = Counter(s.rows[0].channels for s in pool.sessions if s.rows[0].channels)
    records = pool.records.values()
    return Report(
        title=" / ".join(sorted({record.title for record in records})) or "Listening study",
        simulated=any(record.simulated for record in records),
        agents=compared,
        notes=_notes(pool, names, compared),
        listened=everything.listened,
        daily=everything.daily,
        better=everything.better,
        order=everything.order,
        attended=findings([each for each in pool.sessions if not each.unattended], arms),
        feedback={name: _amount(by_arm[name]) for name in names},
        survey=survey_table(records, arms),
        sessions_by_channels=dict(sorted(channels.items())),
        learning={name: learning_of(pool, name, policy) for name in names},
    )


def _baseline_first(pool: Pool, by_arm: Mapping[str, list[Session]]) -> list[str]:
    """As the protocol lists them; without one, the paper's baseline and its agent lead."""
    listed = [arm for record in pool.records.values() for arm in record.arms]
    known = dict.fromkeys([*listed, "sliders", "rlearning", *sorted(by_arm)])
    return [name for name in known if name in by_arm]


def _most_compared(names: list[str], by_arm: Mapping[str, list[Session]]) -> Sequence[str]:
    tried = {name: {s.listener for s in by_arm[name] if s.fractions} for name in names}
    pairs = combinations(names, 2)
    return max(pairs, key=lambda pair: len(tried[pair[0]] & tried[pair[1]]), default=names)


def _amount(sessions: list[Session]) -> Amount:
    unattended = [session for session in sessions if session.unattended]
    return Amount(
        listeners=len({session.listener for session in sessions}),
        sessions=len(sessions),
        plays=sum(len(session.rows) for session in sessions),
        events=sum(len(session.fractions) for session in sessions),
        unattended_sessions=len(unattended),
        unattended_events=sum(len(session.fractions) for session in unattended),
    )


def _notes(pool: Pool, names: list[str], compared: list[str]) -> list[str]:
    records, notes = pool.records.values(), []
    if not names and not pool.strays:
        notes.append("The logs hold no plays.")
    for arm, strays in pool.strays.items():
        others = " or ".join(sorted(strays))
        some = f"{strays.total():,}" if arm in names else f"All {strays.total():,}"
        notes.append(
            f"{some} plays in the phases of {arm} were chosen by {others}, and are left out."
        )
    if len(explored := [name for name in compared if pool.muted[name]]) == 1 < len(compared):
        notes.append(
            f"Only {explored[0]} played channels whose slider was at zero "
            f"({pool.muted[explored[0]]:,} times), which counts against it."
        )
    if (count := len({record.policy_checksum for record in records} - {""})) > 1:
        notes.append(f"The participants were not all sent the same policy: there are {count}.")
    if rest := [name for name in names if name not in compared]:
        notes.append(f"The logs also hold {', '.join(rest)}. --agents picks the two to compare.")
    for what in ("protocol", "corpus"):
        if (count := len({getattr(record, f"{what}_checksum") for record in records})) > 1:
            notes.append(f"The participants did not all have the same {what}: there are {count}.")
    if len({record.simulated for record in records}) > 1:
        notes.append("Simulated participants are mixed with real ones.")
    numbers = Counter((record.study, record.number) for record in records if record.number)
    if twice := sorted(number for (_, number), count in numbers.items() if count > 1):
        notes.append(f"More than one participant has the number {', '.join(map(str, twice))}.")
    if changed := [name for name in compared if len(pool.versions[name] - {""}) > 1]:
        notes.append(f"The logs hold more than one version of {' and of '.join(changed)}.")
    if mixed := [name for name in compared if len(pool.agents[name]) > 1]:
        notes.append(f"Another agent sometimes stood in for {' and for '.join(mixed)}.")
    return notes
