"""One play from start to end: what was heard of it, and whether that was a verdict."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime

from rlradio.learning.decision import Decision
from rlradio.learning.state import reward
from rlradio.model import EndReason, Play
from rlradio.shelf.track import Track

LEAST_SECONDS = 0.5
"""A skip sooner than this was decided before the track was heard."""


@dataclass(eq=False)
class CurrentPlay:
    """The selector makes it, and from then on only `Playback` changes it. Positions are seconds
    into the track."""

    track: Track
    decision: Decision
    started_at: datetime
    """With the listener's offset from UTC."""
    position: float
    origin: float
    """Where the music starts."""
    joined_midway: bool = False
    stopgap: bool = False
    """Played again for want of anything else, and to be left as soon as there is something."""
    loudness: float | None = None
    """Fixed for a movement, so that a whole work plays at one gain."""
    run: int = 0
    """How many pieces before it ran on into one another."""
    muted: bool = False
    """Some of it could not be heard."""
    starved: bool = False
    """It is silent just now, because its audio or the sound device has stopped."""
    interacted: bool = False
    pauses: int = 0
    seeks: int = 0
    spans: tuple[tuple[float, float], ...] = ()
    """The stretches that were heard."""
    play_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def length(self) -> float | None:
        end = self.track.last_note if self.track.has_end else None
        return None if end is None else max(end - self.origin, 0.001)

    @property
    def seekable(self) -> float:
        """How far from its start one can seek."""
        arrived = self.track.available - self.origin - 2
        return 0 if self.track.traits.live else max(self.length or arrived, 0)

    @property
    def has_sounded(self) -> bool:
        return bool(self.spans) or self.muted

    @property
    def listened(self) -> float:
        """Distinct audio, so seeking back adds nothing."""
        total, reach, end = 0.0, self.origin, self.track.last_note or float("inf")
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
            self.spans = (*self.spans[:-1], (self.spans[-1][0], position))
        else:
            self.spans += ((self.position, position),)
        self.position = position

    def as_play(
        self,
        end: EndReason,
        *,
        listener: str,
        channel: str,
        phase: str,
        usual_seconds: float,
        liked: bool,
    ) -> Play:
        track, listened = self.track, self.listened
        length = self.length or usual_seconds
        fraction = round(min(listened / length, 1), 5)
        midway = self.joined_midway or not track.has_start
        was_heard = listened >= LEAST_SECONDS and not (midway or self.muted or self.starved)
        is_song = not (track.traits.live or track.not_music or track.sounds_spoken)
        is_verdict = end in (EndReason.FINISHED, EndReason.SKIPPED) and was_heard and is_song
        offset = self.started_at.utcoffset()
        return self.decision.play(
            play_id=self.play_id,
            listener=listener,
            started_at=self.started_at,
            utc_offset=round(offset.total_seconds() / 60) if offset else 0,
            channel=channel,
            channel_id=track.channel,
            station_id=str(track.station or ""),
            artist=track.artist,
            title=track.title,
            track_id=track.id,
            features=track.features,
            length_s=round(length, 3),
            listened_s=round(min(listened, length), 3),
            fraction=fraction,
            end_reason=end.value,
            reward=reward(fraction) if is_verdict else None,
            interacted=self.interacted,
            joined_midway=midway,
            length_estimated=self.length is None,
            liked=liked,
            pauses=self.pauses,
            seeks=self.seeks,
            phase=phase,
        )
