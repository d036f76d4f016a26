"""Plays the player's own agents to simulated listeners, and logs what the player would."""

import heapq
import math
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from rlradio.learning import Agent, Choice, Lessons
from rlradio.learning.rlearning import RLearning
from rlradio.learning.state import Recent, advance, reward
from rlradio.model import Alternative, EndReason, Play
from rlradio.research.agents import Setup, checked
from rlradio.research.logs.columns import SHARED
from rlradio.research.simulation.listener import Listener, Track

FIRST_DAY = datetime(2026, 1, 15, tzinfo=UTC)
SESSION_GAP = timedelta(minutes=31)


@dataclass(frozen=True, slots=True)
class Sitting:
    start: datetime
    tracks: int
    setup: Setup
    phase: str = ""


def _random_id(rng: np.random.Generator) -> str:
    return str(uuid.UUID(bytes=rng.bytes(16), version=4))


class Listening:
    """One listener going through their sittings, a track at a time."""

    def __init__(
        self,
        listener: Listener,
        sittings: Iterable[Sitting],
        seed: Sequence[int],
        run: Sequence[int] = (),
    ) -> None:
        """`seed` is for the agents. `run` changes only the ids: its first number all of them, and
        any more those of sessions and plays."""
        self.listener, self._ahead = listener, deque(sittings)
        self._rng = np.random.default_rng(seed)
        self._ids = np.random.default_rng([*seed, 1, *run])
        self.id = _random_id(np.random.default_rng([*seed, 2, *run[:1]]))
        self.clock = self._ahead[0].start
        """When the next track starts."""
        self._left, self._sitting, self._recent = 0, self._ahead[0], Recent()
        self._lessons: dict[Setup, Lessons] = {}

    @property
    def over(self) -> bool:
        return not self._left and not self._ahead

    def step(self) -> Play:
        if not self._left:
            self._sit_down()
        setup, listener = self._sitting.setup, self.listener
        lessons = self._lessons[setup]
        lessons.situate(self._session, listener.sliders)
        agent = lessons.agent
        whole_shelf = agent.chooses_tracks and setup.track_choice
        offers = listener.offers(whole_shelf=whole_shelf, muted_too=setup.explore_all)
        choice = agent.choose([track.candidate for track in offers])
        play = self._hear(offers, checked(choice, len(offers), setup.agent), agent)
        lessons.teach(play)
        self._recent = advance(self._recent, play.channel_id, reward(play.fraction))
        self._left -= 1
        self.clock += timedelta(seconds=math.ceil(play.listened_s))
        if not self._left and self._ahead:
            self.clock = max(self._ahead[0].start, self.clock + SESSION_GAP)
        return play

    def _sit_down(self) -> None:
        self._sitting = sitting = self._ahead.popleft()
        self._left, self._session, self._recent = sitting.tracks, _random_id(self._ids), ()
        if sitting.setup not in self._lessons:
            agent = sitting.setup.make(int(self._rng.integers(1 << 63)))
            self._lessons[sitting.setup] = Lessons(agent)
        self.listener.sit_down()

    def _hear(self, offers: list[Track], choice: Choice, agent: Agent) -> Play:
        track, setup = offers[choice.index], self._sitting.setup
        fraction, interacted = self.listener.hear(track)
        shared = setup.shared and setup.agent == RLearning.name
        return Play(
            play_id=f"{self._session}-{self._sitting.tracks - self._left}",
            listener=self.id,
            session=self._session,
            started_at=self.clock,
            agent=setup.label or setup.agent,
            channel=track.candidate.label,
            channel_id=track.candidate.channel,
            artist=track.candidate.artist,
            title=track.candidate.title,
            length_s=track.seconds,
            listened_s=round(fraction * track.seconds, 2),
            fraction=fraction,
            end_reason=EndReason.FINISHED if fraction == 1 else EndReason.SKIPPED,
            reward=reward(fraction),
            probability=float(choice.probabilities[choice.index]),
            state=self._recent,
            sliders=self.listener.sliders,
            alternatives=tuple(
                Alternative(t.candidate.channel, float(p), t.candidate.artist, t.candidate.title)
                for t, p in zip(offers, choice.probabilities, strict=True)
            ),
            chosen=int(choice.index),
            agent_version=agent.version + SHARED * shared,
            freedom=agent.freedom,
            interacted=interacted,
            phase=self._sitting.phase,
        )


def one_by_one(everyone: Iterable[Listening]) -> Iterator[Play]:
    """For private learning, where only one listener need be in memory."""
    for listening in everyone:
        while not listening.over:
            yield listening.step()


def in_time_order(everyone: Iterable[Listening]) -> Iterator[Play]:
    """So that a shared table holds just what had been heard by then."""
    queue = [(each.clock, place, each) for place, each in enumerate(everyone)]
    heapq.heapify(queue)
    while queue:
        _, place, listening = heapq.heappop(queue)
        yield listening.step()
        if not listening.over:
            heapq.heappush(queue, (listening.clock, place, listening))
