"""One play from start to end: what was heard of it, and whether that was a verdict."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from rlradio.learning.state import Recent, reward
from rlradio.model import Alternative, EndReason, Play
from rlradio.shelf.track import Track

LEAST_SECONDS = 0.5
"""A skip sooner than this was decided before the track was heard."""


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


@dataclass(eq=False)
class Hearing:
    """Positions are seconds into the track's file."""

    track: Track
    decision: Decision
    started_at: datetime
    """With the listener's offset from UTC."""
    position: float
    origin: float
    """Where the music starts."""
    joined_midway: bool = False
    by_hand: bool = False
    stopgap: bool = False
    """Played again for want of anything else, and to be left as soon as there is something."""
    loudness: float | None = None
    """Fixed for a movement, so that a whole work plays at one gain."""
    run: int = 0
    """How many pieces before it ran on into one another."""
    muted: bool = False
    starved: bool = False
    interacted: bool = False
    spans: list[tuple[float, float]] = field(default_factory=list)
    play_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def length(self) -> float | None:
        end = self.track.last_note if self.track.has_end else None
        return None if end is None else max(end - self.origin, 0.001)

    @property
    def listened(self) -> float:
        """Distinct audio, so seeking back adds nothing."""
        total, reach, end = 0.0, 0.0, self.track.last_note or float("inf")
        for start, stop in sorted(self.spans):
            total += max(min(stop, end) - max(start, reach), 0)
            reach = max(reach, stop)
        return total

    def play_to(self, position: float, *, audible: bool) -> None:
        if position <= self.position:
            return
        if not audible:
            self.muted = True
        elif self.spans and self.spans[-1][1] == self.position:
            self.spans[-1] = (self.spans[-1][0], position)
        else:
            self.spans.append((self.position, position))
        self.position = position

    def as_play(
        self, end: EndReason, *, listener: str, channel: str, phase: str, usual_seconds: float
    ) -> Play:
        track, decision, listened = self.track, self.decision, self.listened
        length = self.length or usual_seconds
        fraction = round(min(listened / length, 1), 5)
        midway = self.joined_midway or not track.has_start
        spoilt = (
            midway
            or self.muted
            or self.starved
            or self.by_hand
            or track.not_music
            or track.sounds_spoken
        )
        is_verdict = (
            end in (EndReason.FINISHED, EndReason.SKIPPED) and listened >= LEAST_SECONDS
        ) and not spoilt
        offset = self.started_at.utcoffset()
        chosen = None if decision.chosen is None else decision.alternatives[decision.chosen]
        return Play(
            play_id=self.play_id,
            listener=listener,
            session=decision.session,
            started_at=self.started_at,
            utc_offset=round(offset.total_seconds() / 60) if offset else 0,
            agent=decision.agent,
            agent_version=decision.agent_version,
            channel=channel,
            channel_id=track.channel,
            artist=track.artist,
            title=track.title,
            track_id=track.id,
            features=track.features,
            length_s=round(length, 3),
            listened_s=round(min(listened, length), 3),
            fraction=fraction,
            end_reason=end.value,
            reward=reward(fraction) if is_verdict else None,
            probability=chosen.probability if chosen else None,
            state=decision.state,
            sliders=decision.sliders,
            alternatives=decision.alternatives,
            chosen=decision.chosen,
            freedom=decision.freedom,
            interacted=self.interacted,
            joined_midway=midway,
            length_estimated=self.length is None,
            phase=phase,
        )
