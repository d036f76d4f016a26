"""A session: one stretch of listening, which is an episode to an agent."""

import uuid

from rlradio.learning.state import Recent, advance
from rlradio.model import Play
from rlradio.scheduler import Scheduler

GAP_SECONDS = 1800
"""A session ends after this long without sound."""


class Session:
    """Owns the id of the session under way, and its last few verdicts."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._id, self._sounded_at = scheduler, "", scheduler.now()
        self._verdicts: list[Play] = []

    @property
    def is_idle(self) -> bool:
        return self._scheduler.now() - self._sounded_at > GAP_SECONDS

    @property
    def is_open(self) -> bool:
        return bool(self._id) and not self.is_idle

    @property
    def state(self) -> Recent:
        state = Recent()
        for play in self._verdicts[-2:]:
            state = advance(state, play.channel_id, play.reward or 0)
        return state

    def open(self) -> str:
        """The id of the session under way, which begins now if there is none."""
        if not self.is_open:
            self._id, self._verdicts = str(uuid.uuid4()), []
            self._sounded_at = self._scheduler.now()
        return self._id

    def end(self) -> None:
        self._id = ""

    def note_sound(self) -> None:
        if self.is_idle:
            self.end()
        self._sounded_at = self._scheduler.now()

    def note(self, play: Play) -> None:
        """Take in a play that has ended, or one that was corrected."""
        others = [each for each in self._verdicts if each.play_id != play.play_id]
        if play.reward is None:
            self._verdicts = others
        elif play.session == self._id and len(others) == len(self._verdicts):
            self._verdicts = [*others[-4:], play]
