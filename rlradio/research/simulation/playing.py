"""Plays the player's own agents to simulated listeners, and logs what the player would."""

import heapq
import math
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from rlradio.learning.agent import DEFAULT_FREEDOM
from rlradio.learning.decision import Decision, as_alternatives
from rlradio.learning.host import AgentHost
from rlradio.learning.state import Recent, advance, reward
from rlradio.model import EndReason, Play
from rlradio.research.agents import Setup
from rlradio.research.logs.columns import SHARED
from rlradio.research.simulation.listener import Listener, SimulatedTrack

FIRST_DAY = datetime(2026, 1, 15, tzinfo=UTC)
SESSION_GAP = timedelta(minutes=31)


@dataclass(frozen=True, slots=True)
class PlannedSession:
    start: datetime
    tracks: int
    setup: Setup
    phase: str = ""


def _random_id(rng: np.random.Generator) -> str:
    return str(uuid.UUID(bytes=rng.bytes(16), version=4))


class Listening:
    """One listener going through their sessions, a track at a time."""

    def __init__(
        self,
        listener: Listener,
        sessions: Iterable[PlannedSession],
        seed: Sequence[int],
        run: Sequence[int] = (),
        *,
        alternatives: bool = True,
    ) -> None:
        """`seed` is for the agents. `run` changes only the ids: its first number all of them, and
        any more those of sessions and plays. Plays that go to no log need no `alternatives`."""
        self._alternatives = alternatives
        self.listener, self._ahead = listener, deque(sessions)
        self._rng = np.random.default_rng(seed)
        self._ids = np.random.default_rng([*seed, 1, *run])
        self.id = _random_id(np.random.default_rng([*seed, 2, *run[:1]]))
        self.clock = self._ahead[0].start
        """When the next track starts."""
        self._left, self._plan, self._recent = 0, self._ahead[0], Recent()
        self._hosts: dict[Setup, AgentHost] = {}

    @property
    def over(self) -> bool:
        return not self._left and not self._ahead

    def step(self) -> Play:
        if not self._left:
            self._sit_down()
        setup, listener = self._plan.setup, self.listener
        host = self._hosts[setup]
        host.situate(self._session, listener.sliders)
        whole_shelf = host.chooses_tracks and setup.track_choice
        offers = listener.offers(whole_shelf=whole_shelf, muted_too=setup.explore_all)
        candidates = [track.candidate for track in offers]
        choice = host.choose(candidates)
        decision = Decision(
            choice.reason,
            self._session,
            listener.sliders,
            self._recent,
            setup.label or setup.name,
            host.version + SHARED * setup.shared,
            DEFAULT_FREEDOM if setup.freedom is None else setup.freedom,
            as_alternatives(candidates, choice) if self._alternatives else (),
            choice.index if self._alternatives else None,
        )
        play = self._hear(offers[choice.index], decision)
        host.teach(play)
        self._recent = advance(self._recent, play.channel_id, reward(play.fraction))
        self._left -= 1
        self.clock += timedelta(seconds=math.ceil(play.listened_s))
        if not self._left and self._ahead:
            self.clock = max(self._ahead[0].start, self.clock + SESSION_GAP)
        return play

    def _sit_down(self) -> None:
        self._plan = plan = self._ahead.popleft()
        self._left, self._session, self._recent = plan.tracks, _random_id(self._ids), ()
        if plan.setup not in self._hosts:
            self._hosts[plan.setup] = plan.setup.host(int(self._rng.integers(1 << 63)))
        self.listener.sit_down()

    def _hear(self, track: SimulatedTrack, decision: Decision) -> Play:
        fraction, interacted = self.listener.hear(track)
        return decision.play(
            play_id=f"{self._session}-{self._plan.tracks - self._left}",
            listener=self.id,
            started_at=self.clock,
            channel=track.candidate.label,
            channel_id=track.candidate.channel,
            artist=track.candidate.artist,
            title=track.candidate.title,
            length_s=track.seconds,
            listened_s=round(fraction * track.seconds, 2),
            fraction=fraction,
            end_reason=EndReason.FINISHED if fraction == 1 else EndReason.SKIPPED,
            reward=reward(fraction),
            features=track.candidate.features,
            interacted=interacted,
            phase=self._plan.phase,
            liked=False,
            pauses=0,
            seeks=0,
        )


def one_by_one(everyone: Iterable[Listening]) -> Iterator[Play]:
    """For private learning, where only one listener need be in memory."""
    for listening in everyone:
        while not listening.over:
            yield listening.step()


def in_time_order(everyone: Iterable[Listening], until: datetime | None = None) -> Iterator[Play]:
    """So that a shared table holds just what had been heard by then."""
    queue = [(each.clock, place, each) for place, each in enumerate(everyone) if not each.over]
    heapq.heapify(queue)
    while queue and not (until and queue[0][0] >= until):
        _, place, listening = heapq.heappop(queue)
        yield listening.step()
        if not listening.over:
            heapq.heappush(queue, (listening.clock, place, listening))
