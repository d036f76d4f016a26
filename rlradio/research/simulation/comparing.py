"""Several agents on the very same simulated listeners, with intervals and learning curves."""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

import numpy as np

from rlradio.learning.drawing import Floats
from rlradio.model import Channel
from rlradio.research.agents import Setup, parse_agent
from rlradio.research.intervals import Estimate, mean, ratio
from rlradio.research.logs.columns import Columns
from rlradio.research.logs.writing import BATCH_ROWS, as_columns
from rlradio.research.simulation.listener import Listener
from rlradio.research.simulation.playing import (
    FIRST_DAY,
    Listening,
    PlannedSession,
    in_time_order,
    one_by_one,
)
from rlradio.research.simulation.population import Population
from rlradio.research.simulation.workers import in_parallel
from rlradio.research.study.protocol import TAKE_POLICIES

NEWCOMER_TRACKS = 20
CURVE_POINTS = 14
ARRIVAL_DAYS = 28
"""Listeners arrive over this long, so that with a shared table most find it in use."""
JOB_PLAYS = 1_000
"""About how many plays another process is given at a time."""


@dataclass(frozen=True, slots=True)
class Experiment:
    population: Population
    channels: Sequence[Channel]
    listeners: int
    sessions: int
    tracks: int
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Result:
    """Every figure is of the fraction heard, averaged for each listener first."""

    agent: str
    learning: str
    heard: Estimate
    gain: Estimate | None
    """Over the first agent, listener by listener."""
    relative_gain: Estimate | None
    newcomer: Estimate
    """The first 20 tracks."""
    newcomer_gain: Estimate | None
    """Over the same agent with nothing from other listeners."""
    curve: dict[int, Estimate]
    """By the last track of each stretch."""
    gain_curve: dict[int, Estimate] | None


def line_up(
    agents: Sequence[str],
    policy: dict[str, Any] | None,
    *,
    shared: bool = False,
    explore: float = 0.0,
    freedom: float | None = None,
) -> dict[str, Setup]:
    """Each agent, as `parse_agent` reads it: fresh, and again with whatever it can take from
    other listeners."""
    setups = []
    for text in agents:
        name, options, own = parse_agent(text)
        own = freedom if own is None else own
        setups.append(Setup(name, explore=explore, label=text, options=options, freedom=own))
        if policy and name in TAKE_POLICIES:
            setups.append(replace(setups[-1], policy=policy, label=f"{text}+policy"))
        if shared and name == "rlearning":
            setups.append(replace(setups[-1], shared=True, label=f"{setups[-1].label}+shared"))
    return {setup.label: setup for setup in setups}


class _Batch(NamedTuple):
    """What is kept of some plays of one agent."""

    agent: str
    heard: list[tuple[str, float]]
    """The listener and the fraction of each play."""
    log: Columns | None


@dataclass(frozen=True)
class _Player:
    """Plays one agent to some of the listeners. It can be sent to another process."""

    experiment: Experiment
    setups: Sequence[Setup]
    logged: bool
    identity: int
    """Runs that differ in any way must not share ids, or pooling their exports would drop rows."""

    def batches(self, job: tuple[int, range]) -> Iterator[_Batch]:
        phase, numbers = job
        setup = self.setups[phase]
        run = in_time_order if setup.shared else one_by_one
        plays = run(self._listening(phase, number) for number in numbers)
        while some := list(islice(plays, BATCH_ROWS)):
            heard = [(play.listener, play.fraction) for play in some]
            yield _Batch(setup.label, heard, as_columns(some) if self.logged else None)

    def all_batches(self, job: tuple[int, range]) -> list[_Batch]:
        return list(self.batches(job))

    def _listening(self, phase: int, number: int) -> Listening:
        experiment = self.experiment
        opens = FIRST_DAY + timedelta(days=phase * (ARRIVAL_DAYS + experiment.sessions))
        arrival = opens + timedelta(minutes=ARRIVAL_DAYS * 1440 * number // experiment.listeners)
        sessions = [
            PlannedSession(
                arrival + timedelta(days=day), experiment.tracks, self.setups[phase], str(phase + 1)
            )
            for day in range(experiment.sessions)
        ]
        rng = np.random.default_rng([experiment.seed, number])
        listener = Listener(experiment.population, experiment.channels, rng)
        seed, run = [experiment.seed, number, 1], [self.identity, phase]
        return Listening(listener, sessions, seed, run, alternatives=self.logged)


class Comparison:
    """Owns the fraction that each listener heard of each track, under each agent."""

    def __init__(self, experiment: Experiment, setups: Mapping[str, Setup]) -> None:
        self.experiment, self.setups = experiment, setups
        self.size = len(setups) * experiment.listeners * experiment.sessions * experiment.tracks
        self._heard: dict[str, defaultdict[str, array[float]]] = {
            label: defaultdict(lambda: array("d")) for label in setups
        }

    def run(
        self,
        *,
        logged: bool = False,
        workers: int = 1,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Iterator[Columns]:
        """Runs as it is read. If `logged` it yields the log, in which each agent has a phase of
        its own. Every listener has their own seed, so the number of workers changes nothing."""
        identity = zlib.crc32(repr((self.setups, self.experiment)).encode())
        player, done = _Player(self.experiment, list(self.setups.values()), logged, identity), 0
        for batch in self._batches(player, workers):
            for listener, fraction in batch.heard:
                self._heard[batch.agent][listener].append(fraction)
            progress(done := done + len(batch.heard), self.size)
            if batch.log:
                yield batch.log

    def _batches(self, player: _Player, workers: int) -> Iterator[_Batch]:
        everyone, each = (
            range(self.experiment.listeners),
            self.experiment.sessions * self.experiment.tracks,
        )
        size = max(1, JOB_PLAYS // each)
        # A worker holds all the plays of its job, which must not be too many to log.
        can_split = workers > 1 and not (player.logged and each > 20 * JOB_PLAYS)
        for apart, phases in groupby(
            range(len(player.setups)), lambda phase: can_split and not player.setups[phase].shared
        ):
            if apart:
                jobs = [
                    (phase, everyone[n : n + size]) for phase in phases for n in everyone[::size]
                ]
                yield from chain.from_iterable(in_parallel(player.all_batches, jobs, workers))
            else:
                for phase in phases:
                    yield from player.batches((phase, everyone))

    def results(self) -> list[Result]:
        """Once `run` has been read to its end."""
        heard = {label: np.array(list(rows.values())) for label, rows in self._heard.items()}
        first, tracks = next(iter(heard)), self.experiment.tracks
        overall = {label: rows.mean(axis=1) for label, rows in heard.items()}
        early = {label: rows[:, :NEWCOMER_TRACKS].mean(axis=1) for label, rows in heard.items()}
        results = []
        for label, setup in self.setups.items():
            alone = label.removesuffix("+shared").removesuffix("+policy")
            rival, helped = label != first, label != alone
            results.append(
                Result(
                    agent=label,
                    learning="shared" if setup.shared else "private",
                    heard=mean(overall[label]),
                    gain=mean(overall[label] - overall[first]) if rival else None,
                    relative_gain=ratio(overall[label], overall[first]).times(1, -1)
                    if rival
                    else None,
                    newcomer=mean(early[label]),
                    newcomer_gain=mean(early[label] - early[alone]) if helped else None,
                    curve=_curve(heard[label], tracks),
                    gain_curve=_curve(heard[label] - heard[first], tracks) if rival else None,
                )
            )
        return results


def _curve(heard: Floats, session: int) -> dict[int, Estimate]:
    """In whole sessions where there are enough, since skipping has a rhythm within one."""
    tracks = heard.shape[1]
    unit = session if tracks >= 4 * session else 1
    width = unit * -(-tracks // (unit * CURVE_POINTS))
    return {
        min(start + width, tracks): mean(heard[:, start : start + width].mean(axis=1))
        for start in range(0, tracks, width)
    }
