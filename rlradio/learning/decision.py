"""The half of a row of the log that is known when a track starts, in the player or a simulation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlradio.learning.agent import Candidate, Choice
from rlradio.learning.state import Recent
from rlradio.model import Alternative, Play


@dataclass(frozen=True, slots=True)
class Decision:
    """How a track came to be played."""

    reason: str
    session: str
    sliders: Mapping[str, float]
    state: Recent
    agent: str
    agent_version: str
    freedom: float
    alternatives: tuple[Alternative, ...] = ()
    chosen: int | None = None
    """The index of the track among `alternatives`. None if no agent drew it."""

    def play(self, **outcome: Any) -> Play:
        """The whole row. `outcome` has the other fields: the track, and what was heard of it."""
        return Play(
            session=self.session,
            sliders=self.sliders,
            state=self.state,
            agent=self.agent,
            agent_version=self.agent_version,
            freedom=self.freedom,
            alternatives=self.alternatives,
            chosen=self.chosen,
            probability=None if self.chosen is None else self.alternatives[self.chosen].probability,
            **outcome,
        )


def as_alternatives(candidates: Sequence[Candidate], choice: Choice) -> tuple[Alternative, ...]:
    return tuple(
        Alternative(each.channel, chance, each.artist, each.title, each.features)
        for each, chance in zip(candidates, choice.probabilities, strict=True)
    )
