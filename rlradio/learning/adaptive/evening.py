"""What has happened in this session: the paper's state, and a little more of its past."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from rlradio.learning.state import Recent, advance, pairs, reward

WHOLE = 0.99
"""A fraction from here up is a track heard to its end."""
ATTENDED_TRACKS = 5
"""The paper's rule: this many tracks without a touch, and the room may be empty."""
ATTENTION_KEPT = 0.75
JUST_KEPT, LATELY_KEPT = math.exp(-1 / 3), math.exp(-1 / 6)
FORM_STEP = 0.25
EARLY = 1 / 3
"""A track left before this point counts more and more as a rejection of its channel."""


@dataclass(slots=True)
class Evening:
    recent: Recent = ()
    lost: tuple[float, float] = (0.0, 0.0)
    """How much of the last two tracks went unheard, the latest first."""
    form: float = 0.0
    """How far the last few tracks did better than expected."""
    verdicts: int = 0
    untouched: int = 0
    exposure: dict[str, tuple[int, float, float]] = field(default_factory=dict)
    """By channel: the verdict at which it last played, and how much of it was heard by then."""
    tally: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By channel: tracks mostly heard, and all tracks."""
    run: int = 0
    """Tracks in a row on the last channel that were heard to the end."""
    interrupted: bool = False
    """Something has played since the last verdict."""

    def terms(self, channel: str) -> tuple[float, ...]:
        """The situation of a channel, from "just heard" on in `belief.TERMS`."""
        when, just, lately = self.exposure.get(channel, (0, 0.0, 0.0))
        age, (lost, lost_before) = self.verdicts - when, self.lost
        stay = leave = back = 0.0
        if self.recent and channel == self.recent[0][0]:
            stay = min(1.0, (1 - lost) / EARLY)
            leave = 1 - stay
        elif self.recent and channel == self.recent[-1][0]:
            back = 1.0
        just, lately = just * JUST_KEPT**age, lately * LATELY_KEPT**age
        return just, lately, stay, leave, back, lost, lost * lost_before, self.form

    def attention(self, touched: bool) -> float:
        """Count one more track, and say how much its verdict is worth."""
        self.untouched = 0 if touched else self.untouched + 1
        return ATTENTION_KEPT ** max(0, self.untouched - ATTENDED_TRACKS)

    def record(self, channel: str, fraction: float, heard: float, surprise: float) -> None:
        just, lately = self.terms(channel)[:2]
        self.verdicts += 1
        self.exposure[channel] = (
            self.verdicts,
            1 - (1 - just) * JUST_KEPT,
            1 - (1 - lately) * LATELY_KEPT,
        )
        stayed = bool(self.recent) and self.recent[0][0] == channel and not self.interrupted
        self.run = 0 if fraction < WHOLE else self.run + 1 if stayed else 1
        self.recent, self.interrupted = advance(self.recent, channel, reward(heard)), False
        self.lost = 1 - heard, self.lost[0]
        self.form += FORM_STEP * (surprise - self.form)
        count(self.tally, channel, heard)

    def snapshot(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def restored(cls, snapshot: dict[str, Any]) -> "Evening":
        evening = cls(**snapshot)
        evening.recent, evening.lost = pairs(snapshot["recent"]), tuple(snapshot["lost"])
        evening.exposure = {c: tuple(entry) for c, entry in snapshot["exposure"].items()}
        evening.tally = {c: tuple(entry) for c, entry in snapshot["tally"].items()}
        return evening


def count(tally: dict[str, tuple[int, int]], channel: str, heard: float) -> None:
    kept, played = tally.get(channel, (0, 0))
    tally[channel] = kept + (reward(heard) == 2), played + 1
