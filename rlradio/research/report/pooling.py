"""Gathers plays into sessions, and keeps of each only what a report needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.learning.registry import BUILT_IN
from rlradio.model import Play
from rlradio.research.logs.bundle import POLICIES, RECORD, is_bundle, open_part
from rlradio.research.logs.columns import SHARED
from rlradio.research.logs.reading import BULKY, log_files, read_logs
from rlradio.research.progress import counted
from rlradio.research.study.record import Record, parse_record
from rlradio.settings import MAX_POLICY_VALUES

UNATTENDED_TRACKS = 5


class Row(NamedTuple):
    at: float
    day: int
    """On the listener's own clock."""
    seconds: float
    fraction: float | None
    """None where the play was no verdict."""
    interacted: bool
    channels: int
    """With a slider above zero; 0 where the log does not say."""


@dataclass(frozen=True, slots=True)
class Session:
    listener: str
    arm: str
    rows: list[Row]
    """In time order."""
    unattended: bool

    @property
    def fractions(self) -> list[float]:
        return [row.fraction for row in self.rows if row.fraction is not None]


@dataclass
class Pool:
    sessions: list[Session] = field(default_factory=list)
    records: Mapping[str, Record] = field(default_factory=dict)
    """By listener."""
    policies: Mapping[str, Any] = field(default_factory=dict)
    """By arm."""
    labelled: set[str] = field(default_factory=set)
    """The arms that participants' records name, and whose starting policy is therefore known."""
    agents: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By arm."""
    versions: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The agent's, by arm."""
    tabular: defaultdict[str, list[Play]] = field(default_factory=lambda: defaultdict(list))
    """By arm, the plays from which the tables of `rlearning` can be rebuilt."""
    strays: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By arm, the plays that other agents than its own chose. They are in no session."""
    muted: Counter[str] = field(default_factory=Counter)
    """By arm, the verdicts on channels whose slider was at zero."""

    def is_shared(self, arm: str) -> bool:
        return any(version.endswith(SHARED) for version in self.versions[arm])


def read_pool(paths: Sequence[Path], dates: str | None = None) -> Pool:
    files = log_files(paths)
    records: dict[str, Record] = {}
    files_of: dict[str, Path] = {}
    for file in filter(is_bundle, filter(Path.is_file, files)):
        with open_part(file, RECORD) as part:
            record = parse_record(part.read(), file)
        # Someone may have handed back twice, the second time further on in the study.
        earlier = records.get(record.listener)
        if earlier is None or _progress(record) > _progress(earlier):
            records[record.listener], files_of[record.listener] = record, file
    latest = max(records.values(), key=lambda each: _progress(each)[::-1], default=None)
    policies = _policies(files_of[latest.listener]) if latest else {}
    plays = read_logs(files, dates=dates, without=BULKY)
    return pool_of(counted(plays, "Reading"), records.values(), policies)


def _progress(record: Record) -> tuple[int, bool]:
    return len(record.surveys), record.policy_at is not None


def _policies(file: Path) -> dict[str, Any]:
    with open_part(file, POLICIES) as part:
        try:
            policies = parse_json(part.read(), max_values=MAX_POLICY_VALUES)
            return {arm: dict(policy) for arm, policy in policies.items()}
        except DocumentError as error:
            raise RadioError(f"{POLICIES} in {file} cannot be read. {error}") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise RadioError(f"The starting policies in {file} are damaged.") from error


def pool_of(
    plays: Iterable[Play], records: Iterable[Record] = (), policies: Mapping[str, Any] | None = None
) -> Pool:
    pool = Pool(records={record.listener: record for record in records}, policies=policies or {})
    arms = {
        (record.listener, str(phase)): (label, _own_agent(record, label))
        for record in pool.records.values()
        for phase, label in enumerate(record.order, 1)
    }
    pool.labelled.update(label for label, _ in arms.values())
    rows: defaultdict[tuple[str, str], list[tuple[Row, str]]] = defaultdict(list)
    for play in plays:
        arm, own_agent = arms.get((play.listener, play.phase), (play.agent, ""))
        if own_agent and play.agent not in ("", own_agent):
            pool.strays[arm][play.agent] += 1
            continue
        at, sliders = play.started_at.timestamp(), play.sliders
        day = int(at + 60 * play.utc_offset) // 86_400
        fraction = None if play.reward is None else play.fraction
        row = Row(at, day, play.listened_s, fraction, play.interacted, len(sliders))
        rows[play.listener, play.session].append((row, arm))
        pool.versions[arm].add(play.agent_version)
        pool.agents[arm].add(agent := _plain_name(play.agent))
        if agent == "rlearning" and sliders:
            pool.tabular[arm].append(play)
        if sliders and fraction is not None and play.channel_id not in sliders:
            pool.muted[arm] += 1
    for (listener, _), session in rows.items():
        session.sort(key=lambda pair: pair[0].at)
        unattended = _is_unattended(row for row, _ in session)
        for arm in filter(None, dict.fromkeys(arm for _, arm in session)):
            its = [row for row, whose in session if whose == arm]
            pool.sessions.append(Session(listener, arm, its, unattended))
    return pool


def _own_agent(record: Record, label: str) -> str:
    """Empty if it cannot be told. A record of version 0.1.0 has only labels to go by."""
    named = dict(zip(record.arms, record.agents, strict=False))
    return named.get(label, label if label in (*BUILT_IN, "deep") else "")


@lru_cache(maxsize=256)
def _plain_name(agent: str) -> str:
    """Without what `rlradio simulate` adds, as in rlearning:alpha=0.1+policy."""
    return re.split("[+:]", agent)[0]


def _is_unattended(rows: Iterable[Row]) -> bool:
    running = 0
    for row in rows:
        # A track that failed by itself shows neither attention nor its lack.
        running = 0 if row.interacted else running + (row.fraction is not None)
        if running >= UNATTENDED_TRACKS:
            return True
    return False
