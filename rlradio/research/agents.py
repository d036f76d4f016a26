"""An agent with its settings, from which each listener's own is made."""

import re
import tomllib
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from rlradio.errors import RadioError
from rlradio.learning import Agent
from rlradio.learning.host import AgentHost
from rlradio.learning.registry import agent_factory
from rlradio.learning.rlearning import RLearning


@dataclass(eq=False)
class Setup:
    """Owns the agent's factory and, where learning is shared, the one table."""

    agent: str
    policy: dict[str, Any] | None = None
    explore: float = 0.0
    explore_all: bool = False
    track_choice: bool = True
    shared: bool = False
    """All listeners update one table. Only `rlearning` has one."""
    label: str = ""
    """What the log calls the agent, if not by its name."""
    options: dict[str, Any] = field(default_factory=dict)
    freedom: float | None = None

    def __post_init__(self) -> None:
        """Whatever is wrong fails here, and not after minutes of work or weeks of a study."""
        self.shared &= self.agent == RLearning.name
        self.start_from(self.policy)
        first = self.host()
        self.name, self.chooses_tracks = first.name or self.agent, first.chooses_tracks
        if self.name != self.agent and first.notice:
            raise RadioError(
                f"{self.agent} cannot run, and in research no other agent may stand in for it. "
                f"{first.notice}"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """A factory cannot be sent to another process, so it is made again there."""
        return Setup, tuple(getattr(self, each.name) for each in fields(self))

    def start_from(self, policy: dict[str, Any] | None) -> None:
        """Agents made from now on start from this policy."""
        self.policy = policy
        self._make = agent_factory(
            self.agent,
            policy=policy,
            explore=self.explore,
            explore_all=self.explore_all,
            options=self.options,
        )
        self._first: Agent | None = self._make(0) if self.shared else None

    def make(self, seed: int = 0) -> Agent:
        return self._first.sharing(seed) if isinstance(self._first, RLearning) else self._make(seed)

    def host(self, seed: int = 0) -> AgentHost:
        host = AgentHost(partial(self.make, seed))
        if self.freedom is not None:
            host.set_freedom(self.freedom)
        return host


def parse_agent(text: str) -> tuple[str, dict[str, Any], float | None]:
    """The name, options and freedom in `NAME` or `NAME:KEY=VALUE,KEY=VALUE`."""
    name, _, rest = text.partition(":")
    options: dict[str, Any] = {}
    for pair in re.split(r",(?=\w+=)", rest) if rest else ():
        key, has_value, value = pair.partition("=")
        if not has_value:
            raise RadioError(f"In {text!r}, write each option as KEY=VALUE.")
        try:
            options[key] = value if key == "model" else tomllib.loads(f"v = {value}")["v"]
        except tomllib.TOMLDecodeError:
            options[key] = value  # Text needs no quotes.
    freedom = options.pop("freedom", None)
    if freedom is not None and not (type(freedom) in (int, float) and 0 <= freedom <= 1):
        raise RadioError(f"In {text!r}, freedom must be from 0 to 1.")
    return name, options, freedom
