"""Several agents on the very same simulated listeners, with intervals and learning curves."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np

from rlradio.learning.drawing import Floats
from rlradio.model import Channel, Play
from rlradio.research.agents import Setup
from rlradio.research.intervals import Estimate, mean, ratio
from rlradio.research.simulation.listener import Listener
from rlradio.research.simulation.playing import (
    FIRST_DAY,
    Listening,
    Sitting,
    in_time_order,
    one_by_one,
)
from rlradio.research.simulation.population import Population

NEWCOMER_TRACKS = 20
CURVE_POINTS = 14
ARRIVAL_DAYS = 28
"""Listeners arrive over this long, so that with a shared table most find it in use."""


@dataclass(frozen=True, slots=True)
class Trial:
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
) -> dict[str, Setup]:
    """Each agent fresh, and again with whatever it can take from other listeners."""
    setups = []
    for name in agents:
        setups.append(Setup(name, explore=explore, label=name))
        if policy and name in ("rlearning", "adaptive"):
            setups.append(Setup(name, policy, label=f"{name}+policy"))
        if shared and name == "rlearning":
            setups.append(Setup(name, policy, shared=True, label=f"{setups[-1].label}+shared"))
    return {setup.label: setup for setup in setups}


class Comparison:
    def __init__(self, trial: Trial, setups: Mapping[str, Setup]) -> None:
        self.trial, self.setups = trial, setups
        self.size = len(setups) * trial.listeners * trial.sessions * trial.tracks
        self._heard: dict[str, dict[str, list[float]]] = {label: {} for label in setups}

    def plays(self) -> Iterator[Play]:
        """Runs the comparison as it is read. In the log each agent has a phase of its own."""
        for phase, (label, setup) in enumerate(self.setups.items()):
            run = in_time_order if setup.shared else one_by_one
            for play in run(self._everyone(phase, setup)):
                self._heard[label][play.listener].append(play.fraction)
                yield play

    def _everyone(self, phase: int, setup: Setup) -> Iterator[Listening]:
        trial = self.trial
        # Runs that differ in any way must not share ids, or pooling their exports would drop rows.
        identity = zlib.crc32(repr((self.setups, trial)).encode())
        opens = FIRST_DAY + timedelta(days=phase * (ARRIVAL_DAYS + trial.sessions))
        for number in range(trial.listeners):
            arrival = opens + timedelta(minutes=ARRIVAL_DAYS * 1440 * number // trial.listeners)
            sittings = [
                Sitting(arrival + timedelta(days=day), trial.tracks, setup, str(phase + 1))
                for day in range(trial.sessions)
            ]
            rng = np.random.default_rng([trial.seed, number])
            listener = Listener(trial.population, trial.channels, rng)
            listening = Listening(listener, sittings, [trial.seed, number, 1], [identity, phase])
            self._heard[setup.label][listening.id] = []
            yield listening

    def results(self) -> list[Result]:
        """Once `plays` has been read to its end."""
        heard = {label: np.array(list(rows.values())) for label, rows in self._heard.items()}
        first, tracks = next(iter(heard)), self.trial.tracks
        overall = {label: rows.mean(axis=1) for label, rows in heard.items()}
        early = {label: rows[:, :NEWCOMER_TRACKS].mean(axis=1) for label, rows in heard.items()}
        results = []
        for label, setup in self.setups.items():
            rival, helped = label != first, label != setup.agent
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
                    newcomer_gain=mean(early[label] - early[setup.agent]) if helped else None,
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
