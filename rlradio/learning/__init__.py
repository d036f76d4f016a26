"""The agents that choose what plays next. Numbers only: no files, network or clock."""

from rlradio.learning.agent import Agent, Appeal, ArtistAppeal, Candidate, Choice
from rlradio.learning.lessons import Lessons
from rlradio.learning.registry import agent_names, make_agent

__all__ = [
    "Agent",
    "Appeal",
    "ArtistAppeal",
    "Candidate",
    "Choice",
    "Lessons",
    "agent_names",
    "make_agent",
]
