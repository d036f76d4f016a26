"""What a study, or a flag on the command line, fixes about how the radio behaves."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Rules:
    agent: str | None = None
    """In place of the listener's setting."""
    policy: dict[str, Any] | None = None
    explore: float = 0.0
    explore_all: bool = False
    """The agent may also try channels whose slider is at zero."""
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
