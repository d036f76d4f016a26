"""A rehearsal of a study: simulated participants, who hand back files as real ones do."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from rlradio.errors import RadioError
from rlradio.learning.policy import fit_policy
from rlradio.model import Channel, Play
from rlradio.research.agents import Setup
from rlradio.research.logs.bundle import write_bundle
from rlradio.research.simulation.listener import Listener
from rlradio.research.simulation.playing import FIRST_DAY, Listening, PlannedSession, in_time_order
from rlradio.research.simulation.population import Population
from rlradio.research.study.arms import arm_setup
from rlradio.research.study.protocol import Protocol
from rlradio.research.study.record import Record, Survey

MAX_PLAYS = 1_000_000
SESSION_TRACKS = 22
"""On average: about the paper's hour a day."""


@dataclass(frozen=True, slots=True)
class Recruitment:
    recruited: int
    finish: int
    """The others stop after the first phase."""
    plays: float
    """Mean for a participant in a phase."""
    population: Population
    shared: bool = False
    seed: int = 0


class Rehearsal:
    def __init__(self, protocol: Protocol, channels: Sequence[Channel], who: Recruitment) -> None:
        if who.finish > who.recruited:
            raise RadioError(f"{who.finish} cannot finish when {who.recruited} are recruited.")
        self.protocol, self.channels, self.who = protocol, channels, who
        self._setups = {
            arm.label: arm_setup(protocol, arm, shared=who.shared) for arm in protocol.arms
        }
        self._awaiting = [self._setups[arm.label] for arm in protocol.arms if arm.awaits_policy]
        self._policy_at = FIRST_DAY + timedelta(days=protocol.days + protocol.pause_days)
        self.trained_on = 0
        """The verdicts from which a policy was made after the first phase."""
        # Another study has other people, even under the same seed.
        self._seed = [who.seed, zlib.crc32(protocol.id.encode())]
        # Runs that differ in any way must not share ids, or pooling them would drop rows.
        self._identity = zlib.crc32(
            repr((self.protocol.checksum, self.who, self.policies)).encode()
        )
        self._rng = np.random.default_rng(self._seed)
        self._plays: defaultdict[str, list[Play]] = defaultdict(list)
        finishes = self._rng.permutation(who.recruited) < who.finish
        phases = np.where(finishes, len(protocol.arms), 1)
        keenness = self._rng.gamma(4, size=who.recruited)
        tracks = np.ceil(keenness * who.plays * phases.sum() / (keenness @ phases) - 0.5).clip(1)
        self.size = int(tracks @ phases)
        if self.size > MAX_PLAYS:
            raise RadioError(f"That is over the limit of {MAX_PLAYS:,} plays in one rehearsal.")
        self._everyone = [
            self._recruit(number, int(phases[number - 1]), int(tracks[number - 1]))
            for number in range(1, who.recruited + 1)
        ]

    @property
    def policies(self) -> dict[str, dict[str, Any]]:
        return {label: setup.policy for label, setup in self._setups.items() if setup.policy}

    def _recruit(self, number: int, phases: int, tracks: int) -> Listening:
        order = self.protocol.order(number)
        late = order[0].awaits_policy  # They begin once the others' first phase has given one.
        sessions = [
            plan
            for phase, arm in enumerate(order[:phases])
            for plan in self._planned(phase, late, tracks, self._setups[arm.label])
        ]
        rng = np.random.default_rng([*self._seed, number])
        listener = Listener(self.who.population, self.channels, rng)
        return Listening(listener, sessions, [*self._seed, number, 2], [self._identity])

    def _planned(self, phase: int, late: bool, tracks: int, setup: Setup) -> list[PlannedSession]:
        """In the daytime, and on different days while the phase has any left."""
        count, days = max(1, round(tracks / SESSION_TRACKS)), self.protocol.days
        lengths = 1 + self._rng.multinomial(tracks - count, self._rng.dirichlet([4] * count))
        which = np.resize(self._rng.permutation(max(1, int(days))), count)
        starts = np.sort(which + self._rng.uniform(8 / 24, 19 / 24, count) * min(days, 1))
        starts += (phase + late) * (days + self.protocol.pause_days)
        return [
            PlannedSession(
                FIRST_DAY + timedelta(seconds=round(day * 86400)), length, setup, f"{phase + 1}"
            )
            for day, length in zip(starts.tolist(), lengths.tolist(), strict=True)
        ]

    def plays(self) -> Iterator[Play]:
        """Runs the study as it is read."""
        if self._awaiting:
            yield from self._listen(until=self._policy_at)
            policy = fit_policy(play for plays in self._plays.values() for play in plays)
            self.trained_on = policy["verdicts"]
            for setup in self._awaiting:
                setup.start_from(policy)
        yield from self._listen()

    def _listen(self, until: datetime | None = None) -> Iterator[Play]:
        for play in in_time_order(self._everyone, until):
            self._plays[play.listener].append(play)
            yield play

    def records(self) -> Iterator[Record]:
        """Once `plays` has been read to its end."""
        for number, each in enumerate(self._everyone, 1):
            record = Record.of(
                self.protocol, number, listener=each.id, number=number, consented_at=FIRST_DAY
            )
            yield replace(
                record,
                agents=[setup.name for setup in self._setups.values()],
                policy_at=self._policy_at if self._awaiting else None,
                surveys=self._surveys(number, each.id),
                simulated=True,
            )

    def _surveys(self, number: int, listener: str) -> list[Survey]:
        """Agreement rises with the fraction heard, whatever the statement."""
        rng, count = np.random.default_rng([*self._seed, number, 1]), len(self.protocol.statements)
        leaning = rng.normal(2.9, 0.5, count)
        phases = defaultdict(list)
        for play in self._plays[listener]:
            phases[play.phase].append(play)
        surveys = []
        for plays in phases.values() if count else ():
            agreement = rng.normal(leaning + 1.5 * fmean(play.fraction for play in plays), 0.5)
            answers = agreement.round().clip(1, 5).astype(int).tolist()
            surveys.append(Survey(plays[-1].started_at + timedelta(hours=1), answers))
        return surveys

    def hand_back(self, folder: Path) -> None:
        for record in self.records():
            file = folder / f"simulated-{record.study}-{record.number}.zip"
            write_bundle(file, record.to_json(), self._plays[record.listener], self.policies)
