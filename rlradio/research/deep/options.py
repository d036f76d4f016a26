"""The settings of a training. Light to import."""

from dataclasses import dataclass, field, fields
from typing import Any

from rlradio.errors import RadioError


def _option(default: float, does: str, least: float = 0, most: float = 1) -> Any:
    return field(default=default, metadata={"help": does, "least": least, "most": most})


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    seed: int = _option(0, "the same seed and log give the same model", 0, 2**31 - 1)
    sessions: int = _option(20_000, "sample at most this many sessions", 5, 1_000_000)
    steps: int = _option(10_000, "gradient steps for each autoencoder", 1, 10_000_000)
    neighbours: int = _option(40_000, "most logged choices in an environment", 100, 1_000_000)
    episodes: int = _option(2_000, "episodes of 15 choices for DDPG", 1, 10_000_000)
    replay: int = _option(1_000, "transitions in the replay memory", 15, 1_000_000)
    batch: int = _option(64, "transitions in a DDPG update", 1, 4_096)
    noise: float = _option(0.4, "first deviation of the exploration noise; actions span -1 to 1")
    discount: float = _option(0.7, "of later rewards", 0, 0.999)
    diversity: float = _option(1.0, "reward for a track unlike the last", 0, 10)
    graded: int = _option(400, "episodes over which each score is averaged", 2, 10_000)
    groups: int = _option(1, "sort listeners into this many groups by their first tracks", 1, 64)
    nearest: bool = _option(False, "as in the report, play the track nearest to the actor's point")
    whole_history: bool = _option(False, "make the state from the whole session, not 5 tracks")
    combinational: bool = _option(False, "compress each track together with its verdict")
    end_to_end: bool = _option(False, "let the critic go on training the state's encoders")

    def __post_init__(self) -> None:
        for option in fields(self):
            least, most = option.metadata["least"], option.metadata["most"]
            if not least <= (value := getattr(self, option.name)) <= most:
                raise RadioError(
                    f"--{option.name} is {value}; it must be from {least} to {most:,}."
                )
