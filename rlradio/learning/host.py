"""The one way to call an agent, in the player and in research alike."""

import json
import math
import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from rlradio.errors import RadioError
from rlradio.learning.agent import Agent, Appeal, ArtistAppeal, Candidate, Choice
from rlradio.learning.lessons import Lessons
from rlradio.model import Lesson, Play

T = TypeVar("T")


class AgentError(RadioError):
    """An agent raised an exception, or gave an answer that breaks its contract."""


class AgentHost:
    """Owns one agent. A plug-in is other people's code, so every call to it is guarded and every
    answer checked: whatever goes wrong comes out as an `AgentError` that names the agent."""

    def __init__(self, make: Callable[[], Agent]) -> None:
        try:
            agent = make()
        except RadioError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(f"The agent could not be made: {error!r}.") from error
        self._agent, self._lessons = agent, Lessons(agent)
        self.name, self.version = str(agent.name), str(agent.version)
        self.chooses_tracks, self.notice = bool(agent.chooses_tracks), str(agent.notice)

    @property
    def session(self) -> str:
        return self._lessons.session

    @property
    def channels(self) -> Collection[str]:
        """Those above zero on the sliders that the agent was last given."""
        return self._guarded("give its sliders", lambda: self._agent.sliders.keys())

    def is_at(self, play: Play) -> bool:
        """Whether the agent is still in the session, and on the sliders, of this play."""
        return self._lessons.is_at(play)

    def situate(self, session: str, sliders: Mapping[str, float]) -> None:
        """Bring the agent to where a choice is made."""
        self._guarded("take the sliders", lambda: self._lessons.situate(session, sliders))

    def set_freedom(self, freedom: float) -> None:
        self._guarded("take its freedom", lambda: setattr(self._agent, "freedom", freedom))

    def set_likes(self, likes: Collection[tuple[str, str]]) -> None:
        self._guarded("take the likes", lambda: self._agent.set_likes(likes))

    def choose(self, candidates: Sequence[Candidate]) -> Choice:
        """Wrong probabilities would spoil every estimate made from the log, so they are refused."""

        def ask() -> Choice:
            given = self._agent.choose(candidates)
            chances = list(map(float, given.probabilities))
            return Choice(operator.index(given.index), chances, str(given.reason))

        choice = self._guarded("choose", ask)
        chances = choice.probabilities
        if len(chances) != len(candidates) or min(chances) < 0 or not abs(sum(chances) - 1) < 1e-6:
            raise AgentError(
                f"The agent {self.name} must give each candidate a probability, summing to 1."
            )
        if not (0 <= choice.index < len(candidates) and chances[choice.index]):
            raise AgentError(f"The agent {self.name} chose a candidate to which it gave no chance.")
        return choice

    def teach(self, play: Play | Lesson) -> None:
        self._guarded("learn", lambda: self._lessons.teach(play))

    def remember(self, artist: str, title: str, fraction: float) -> None:
        self._guarded("learn", lambda: self._agent.remember(artist, title, fraction))

    def appeal(self) -> dict[str, Appeal]:
        return self._guarded("give its estimates", lambda: _checked(self._agent.appeal()))

    def station_appeal(self) -> dict[str, Appeal]:
        return self._guarded("give its estimates", lambda: _checked(self._agent.station_appeal()))

    def artist_appeal(self) -> dict[str, ArtistAppeal]:
        def ask() -> dict[str, ArtistAppeal]:
            artists = dict(self._agent.artist_appeal())
            if not math.isfinite(sum(each.heard + each.lift for each in artists.values())):
                raise ValueError("one is not a number")
            return artists

        return self._guarded("give its estimates", ask)

    def snapshot(self) -> str | None:
        """All that was learned, as JSON; None if this agent is rebuilt from the log each time."""

        def dump() -> str | None:
            learned = self._agent.snapshot()
            return None if learned is None else json.dumps(learned)

        return self._guarded("save what it has learned", dump)

    def restore(self, snapshot: str, session: str) -> None:
        self._guarded("read its snapshot", lambda: self._agent.restore(json.loads(snapshot)))
        self._lessons.session = session

    def _guarded(self, task: str, call: Callable[[], T]) -> T:
        try:
            return call()
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}".rstrip(". ")
            raise AgentError(f"The agent {self.name} failed to {task} ({cause}).") from error


def _checked(estimates: Mapping[str, Appeal]) -> dict[str, Appeal]:
    if not all(math.isfinite(each.mean + each.low + each.high) for each in estimates.values()):
        raise ValueError("one is not a number")
    return dict(estimates)
