"""What a study, or a flag on the command line, fixes about how the radio behaves."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rlradio.learning import Agent


@dataclass(frozen=True, slots=True)
class Rules:
    agent: str | None = None
    """In place of the listener's setting."""
    policy: dict[str, Any] | None = None
    explore: float = 0.0
    explore_all: bool = False
    """The agent may also try channels whose slider is at zero."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """For the agent's factory. The path of a model goes under `model`."""
    freedom: float | None = None
    """From 0 to 1, in place of the listener's setting."""
    phase: str = ""
    """Logged with each play. An agent learns only from the plays of its own phase."""
    blind: bool = False
    """Show nothing that tells agents apart, and ask for the sliders at each session's start."""
    track_choice: bool = True
    bans: bool = True
    seek: bool = True
    back: bool = True
    seed: int | None = None
    """Makes the agent's draws repeatable, for a simulation."""

    def make_agent(self, name: str, seed: int | None) -> "Agent":
        from rlradio.learning import make_agent  # Most commands need rules but no numpy.

        return make_agent(
            name,
            seed,
            policy=self.policy,
            explore=self.explore,
            explore_all=self.explore_all,
            options=self.options,
        )

    def checksum(self) -> int:
        """Of what an agent starts from. A snapshot holds only while this stays the same."""
        start = [self.policy, self.options] if self.options else self.policy
        return zlib.crc32(json.dumps(start, default=str).encode())
