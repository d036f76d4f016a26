"""Turns rows of the log into calls on an agent: the same way live, rebuilt and in research."""

from collections.abc import Mapping

from rlradio.learning.agent import Agent, Candidate
from rlradio.model import Lesson, Play


class Lessons:
    def __init__(self, agent: Agent, session: str = "") -> None:
        self.agent, self.session = agent, session
        self._sliders: Mapping[str, float] = {}

    def situate(self, session: str, sliders: Mapping[str, float]) -> None:
        """Bring the agent to where a choice is made."""
        self._sliders = sliders
        if session == self.session:
            self.agent.set_sliders(sliders)
        else:
            self.session = session
            self.agent.begin_session(sliders)

    def is_at(self, play: Play) -> bool:
        """Whether the agent is still in the session, and on the sliders, of this play."""
        return (self.session, self._sliders) == (play.session, play.sliders)

    def teach(self, play: Play | Lesson) -> None:
        self.situate(play.session, play.sliders)
        if play.reward is None:
            self.agent.pass_over()
        else:
            heard = Candidate(
                play.channel_id, play.artist, play.title, play.features, station=play.station_id
            )
            self.agent.observe(
                heard, play.fraction, seconds=play.listened_s, interacted=play.interacted
            )
