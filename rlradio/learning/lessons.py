"""Turns rows of the log into calls on an agent: the same way live, rebuilt and in research."""

from collections.abc import Mapping

from rlradio.learning.agent import Agent, Candidate
from rlradio.model import Play


class Lessons:
    def __init__(self, agent: Agent, session: str = "") -> None:
        self.agent, self.session = agent, session

    def situate(self, session: str, sliders: Mapping[str, float]) -> None:
        """Bring the agent to where a choice is made."""
        if session == self.session:
            self.agent.set_sliders(sliders)
        else:
            self.session = session
            self.agent.begin_session(sliders)

    def teach(self, play: Play) -> None:
        self.situate(play.session, play.sliders)
        if play.reward is None:
            self.agent.pass_over()
        else:
            heard = Candidate(play.channel_id, play.artist, play.title, play.features)
            self.agent.observe(
                heard, play.fraction, seconds=play.listened_s, interacted=play.interacted
            )
