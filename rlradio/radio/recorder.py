"""Turns plays that have ended into rows of the log, and corrects a row when more is known."""

import logging
from collections.abc import Callable
from dataclasses import replace

from rlradio.model import EndReason, Play
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.events import Event, PlayRetracted, TrackEnded
from rlradio.radio.learner import Learner
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.session import Session
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.track import Track

log = logging.getLogger(__name__)


class Recorder:
    """Owns the verdicts that are provisional, because their track had not been measured."""

    def __init__(
        self,
        shelf: Shelf,
        profile: ListenerProfile,
        learner: Learner,
        session: Session,
        phase: str,
        emit: Callable[[Event], None],
    ) -> None:
        self._shelf, self._profile, self._learner = shelf, profile, learner
        self._session, self._phase, self._emit = session, phase, emit
        self._provisional: dict[str, tuple[Track, Play]] = {}

    def begin(self, track: Track) -> None:
        self._shelf.mark_heard(track, track.reached or 0.0)
        self._profile.note_played(track.key)

    def conclude(self, ended: CurrentPlay, end: EndReason, usual_seconds: float) -> Play | None:
        """Teach the play, if it makes a row. `commit` the row once the next track has started."""
        track, profile = ended.track, self._profile
        log.debug("%s ended: %s after %.1f s", track, end.value, ended.listened)
        if end in (EndReason.ERROR, EndReason.STALLED) and not ended.has_sounded:
            self.put_back(track)
            self._learner.rebuild()  # The choice may have moved it to sliders that no row has.
            return None
        self._shelf.mark_heard(track, ended.position)
        profile.note_played(track.key)
        if not track.channel:  # A preview from the directory belongs to no channel.
            return None
        channel = profile.channels.get(track.channel)
        play = ended.as_play(
            end,
            listener=profile.listener.id,
            channel=channel.name if channel else track.channel,
            phase=self._phase,
            usual_seconds=usual_seconds,
            liked=profile.filter.is_liked(track),
        )
        self._learner.teach(play)
        self._session.note(play)
        if play.reward is not None and not (track.measurement or profile.guest):
            self._provisional[play.play_id] = track, play
        return play

    def commit(self, play: Play) -> None:
        self._learner.log(play)
        self._emit(TrackEnded(play, logged=not self._profile.guest))

    def put_back(self, track: Track) -> None:
        """As if it had not been played."""
        self._shelf.mark_unheard(track)
        self._profile.note_played(track.key, heard=False)

    def retract(self, play: Play, end: EndReason) -> None:
        log.debug("The play of %s is taken back: %s", play.track_id[:8], end.value)
        is_logged = self._provisional.pop(play.play_id, None) or not self._profile.guest
        corrected = replace(play, end_reason=end.value, reward=None)
        self._session.note(corrected)
        if is_logged:
            self._learner.correct(corrected, was_verdict=play.reward is not None)
        self._emit(PlayRetracted(corrected))

    def review(self) -> None:
        """Take back verdicts on what has proved to be talk, and give the others their features."""
        for track, play in list(self._provisional.values()):
            is_unmeasurable = not track.recording and not (track.is_whole and track in self._shelf)
            if track.not_music or (is_unmeasurable and track.sounds_spoken):
                self.retract(play, EndReason.NOT_MUSIC)
            elif track.measurement or is_unmeasurable:
                del self._provisional[play.play_id]
                if track.measurement:
                    self._learner.correct(replace(play, features=track.features), was_verdict=True)
