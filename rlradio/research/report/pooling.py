"""Gathers plays into sessions, and keeps of each only what a report needs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from rlradio.documents import DocumentError, parse_json
from rlradio.errors import RadioError
from rlradio.model import Play
from rlradio.research.logs.bundle import POLICIES, RECORD, is_bundle, open_part
from rlradio.research.logs.columns import SHARED
from rlradio.research.logs.reading import log_files, read_logs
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

    def is_shared(self, arm: str) -> bool:
        return any(version.endswith(SHARED) for version in self.versions[arm])


def read_pool(paths: Sequence[Path], dates: str | None = None) -> Pool:
    files = log_files(paths)
    records: dict[str, Record] = {}
    policies: dict[str, Any] = {}
    for file in filter(is_bundle, filter(Path.is_file, files)):
        with open_part(file, RECORD) as part:
            record = parse_record(part.read(), file)
        # Someone may have handed back twice, the second time with more answered.
        earlier = records.get(record.listener, record)
        records[record.listener] = max(earlier, record, key=lambda each: len(each.surveys))
        policies = policies or _policies(file)
    return pool_of(counted(read_logs(files, dates=dates), "Reading"), records.values(), policies)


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
    labels = {
        (record.listener, str(phase)): label
        for record in pool.records.values()
        for phase, label in enumerate(record.order, 1)
    }
    pool.labelled.update(labels.values())
    rows: defaultdict[tuple[str, str], list[tuple[Row, str]]] = defaultdict(list)
    for play in plays:
        arm = labels.get((play.listener, play.phase), play.agent)
        day = (play.started_at + timedelta(minutes=play.utc_offset)).toordinal()
        fraction = None if play.reward is None else play.fraction
        at, channels = play.started_at.timestamp(), len(play.sliders)
        row = Row(at, day, play.listened_s, fraction, play.interacted, channels)
        rows[play.listener, play.session].append((row, arm))
        pool.versions[arm].add(play.agent_version)
        pool.agents[arm].add(agent := play.agent.partition("+")[0])
        if agent == "rlearning" and play.sliders:
            pool.tabular[arm].append(replace(play, alternatives=(), features=None, state=()))
    for (listener, _), session in rows.items():
        session.sort(key=lambda pair: pair[0].at)
        unattended = _is_unattended(row for row, _ in session)
        for arm in filter(None, dict.fromkeys(arm for _, arm in session)):
            its = [row for row, whose in session if whose == arm]
            pool.sessions.append(Session(listener, arm, its, unattended))
    return pool


def _is_unattended(rows: Iterable[Row]) -> bool:
    running = 0
    for row in rows:
        # A track that failed by itself shows neither attention nor its lack.
        running = 0 if row.interacted else running + (row.fraction is not None)
        if running >= UNATTENDED_TRACKS:
            return True
    return False
