"""What has happened in this session: the paper's state, and a little more of its past."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from rlradio.learning.state import Recent, advance, pairs

WHOLE = 0.99
"""A fraction from here up is a track heard to its end."""
ATTENDED_TRACKS = 5
"""The paper's rule: after this many tracks without a touch, the room may be empty."""
ATTENTION_DECAY = 0.75
JUST_DECAY, LATELY_DECAY = math.exp(-1 / 3), math.exp(-1 / 6)
FORM_STEP = 0.25
EARLY = 1 / 3
"""A track left before this point counts more and more as a rejection of its channel."""


@dataclass(slots=True)
class SessionState:
    """Owns what is forgotten when a session ends."""

    recent: Recent = ()
    unheard: tuple[float, float] = (0.0, 0.0)
    """How much of the last two tracks went unheard, the latest first."""
    form: float = 0.0
    """A moving average of the fraction heard less the fraction forecast."""
    verdicts: int = 0
    untouched: int = 0
    """Tracks in a row during which the listener touched nothing."""
    exposure: dict[str, tuple[int, float, float]] = field(default_factory=dict)
    """By channel: `verdicts` when it last played, and its share of about the last three and the
    last six tracks at that time."""
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By channel: tracks mostly heard, and all tracks."""
    run: int = 0
    """Tracks in a row on the last channel."""
    whole_run: int = 0
    """How many of the latest of those were heard to the end, with nothing between them."""
    interrupted: bool = False
    """Something has played since the last verdict."""

    def terms(self, channel: str) -> tuple[float, ...]:
        """A channel's entries of `forecast.TERMS`, from "just heard" on."""
        when, just, lately = self.exposure.get(channel, (0, 0.0, 0.0))
        age, stay, leave = self.verdicts - when, 0.0, 0.0
        last, before = self.unheard
        if when and not age:
            stay = min(1.0, (1 - last) / EARLY)
            leave = 1 - stay
        just, lately = just * JUST_DECAY**age, lately * LATELY_DECAY**age
        return just, lately, stay, leave, last, last * before, self.form

    def attention(self, touched: bool) -> float:
        """Count one more track, and give the weight of its verdict."""
        self.untouched = 0 if touched else self.untouched + 1
        beyond = self.untouched - ATTENDED_TRACKS
        return ATTENTION_DECAY**beyond if beyond > 0 else 1.0

    def record(self, channel: str, level: int, whole: bool, heard: float, surprise: float) -> None:
        when, just, lately = self.exposure.get(channel, (0, 0.0, 0.0))
        stayed = 0 < when == self.verdicts
        self.verdicts += 1
        age = self.verdicts - when
        just = just * JUST_DECAY**age + 1 - JUST_DECAY
        lately = lately * LATELY_DECAY**age + 1 - LATELY_DECAY
        self.exposure[channel] = self.verdicts, just, lately
        self.run = self.run + 1 if stayed else 1
        self.whole_run = whole * (self.whole_run + 1 if stayed and not self.interrupted else 1)
        self.recent, self.interrupted = advance(self.recent, channel, level), False
        self.unheard = 1 - heard, self.unheard[0]
        self.form += FORM_STEP * (surprise - self.form)
        count(self.counts, channel, level)

    def snapshot(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, snapshot: dict[str, Any]) -> "SessionState":
        state = cls(**snapshot)
        state.recent, state.unheard = pairs(snapshot["recent"]), tuple(snapshot["unheard"])
        state.exposure = {c: tuple(entry) for c, entry in snapshot["exposure"].items()}
        state.counts = {c: tuple(entry) for c, entry in snapshot["counts"].items()}
        return state


def count(counts: dict[str, tuple[int, int]], channel: str, level: int) -> None:
    """Add a verdict to a channel's tracks mostly heard, and all its tracks."""
    mostly_heard, played = counts.get(channel, (0, 0))
    counts[channel] = mostly_heard + (level == 2), played + 1
