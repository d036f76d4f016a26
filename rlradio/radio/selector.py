"""Decides what plays next."""

import logging
from dataclasses import replace
from datetime import datetime

from rlradio.learning import Candidate
from rlradio.learning.decision import Decision, as_alternatives
from rlradio.radio.current_play import CurrentPlay
from rlradio.radio.learner import Learner
from rlradio.radio.offers import REJOIN_SECONDS, continuation, offers, sequel
from rlradio.radio.profile import ListenerProfile
from rlradio.radio.rules import Rules
from rlradio.radio.session import Session
from rlradio.radio.steering import Steering
from rlradio.scheduler import Scheduler
from rlradio.shelf.shelf import Shelf
from rlradio.shelf.track import Track
from rlradio.words import track_name

LONGEST_RUN = 5
"""Pieces of an untitled stream that run on before the other channels get their turn."""
OVERSHOOT_SECONDS = 0.2
LIVE_LAG_SECONDS = 6.0
"""How far behind a station to rejoin it."""
ON_AIR = "A talk station, live."
GRACE_SECONDS = 0.7
"""How long silence may wait for the agent to be rebuilt, or for a first file to be measured."""

log = logging.getLogger(__name__)


class TrackSelector:
    """Makes each `CurrentPlay`. It keeps no state of its own."""

    def __init__(
        self,
        shelf: Shelf,
        profile: ListenerProfile,
        learner: Learner,
        session: Session,
        scheduler: Scheduler,
        rules: Rules,
    ) -> None:
        self._shelf, self._profile, self._learner = shelf, profile, learner
        self._session, self._scheduler, self._rules = session, scheduler, rules

    def first_of(self, channel: str) -> Track | None:
        """A song of that channel that has not been played, whatever its slider says."""
        tracks = [t for t in self._shelf.playable() if t.channel == channel and t.reached is None]
        offered = offers(tracks, self._profile.filter, first_only=True, talk_heard_at={})
        return next(iter(offered), None)

    def similar(self, steering: Steering) -> CurrentPlay | None:
        if (model := steering.model) is None:
            return None
        tracks = [t for t in self.offered(every=True) if t.reached is None and t.has_start]
        track = steering.take_closest([t for t in tracks if t.key != model.key or not t.key])
        reason = f"You asked for more like {track_name(model.artist, model.title) or 'that one'}."
        return self.pick(track, reason) if track else None

    def offered(self, reserve: int = 0, *, every: bool = False) -> list[Track]:
        """Unless `every`, an agent that chooses only channels is offered the first of each."""
        picks_tracks = every or (self._rules.track_choice and self._learner.host.chooses_tracks)
        tracks = [t for t in self._shelf.playable() if t.channel in self._profile.playable]
        return offers(
            tracks,
            self._profile.filter,
            first_only=not picks_tracks,
            reserve=reserve,
            talk_heard_at=self._shelf.talk_heard_at,
        )

    def is_nearly_ready(self) -> bool:
        """Whether a moment's more silence would bring the real agent, or a track's true gain."""
        since, now = self._learner.missing_since, self._scheduler.now()
        if since is not None and self._scheduler.monotonic() - since < GRACE_SECONDS:
            return True
        offered = self.offered()
        are_new = all(0 <= now - track.arrived_at < GRACE_SECONDS for track in offered)
        return are_new and any(t.is_ready and not (t.measurement or t.album_level) for t in offered)

    def choose(self, reserve: int = 0) -> CurrentPlay | None:
        """The agent's draw. While only `reserve` tracks are whole, those arriving go first."""
        if not (tracks := self.offered(reserve)):
            return None
        profile, candidates = self._profile, list(map(self._candidate, tracks))
        session, freedom = self._session.open(), self._freedom()
        agent, choice = self._learner.choose(
            candidates, session, profile.sliders, freedom, profile.marks
        )
        track, chances = tracks[choice.index], choice.probabilities
        log.debug(
            "%s drew %s of %d, at %.3f", agent.name, track, len(tracks), chances[choice.index]
        )
        self._shelf.pass_over(t for t in tracks[: choice.index] if t.channel == track.channel)
        if track.traits.talk and not self._was_just_left(track):
            play = replace(self.pick(track, ON_AIR), position=_live_edge(track), joined_midway=True)
        elif track.reached is not None:
            play = self.stopgap(track)
        elif track.has_start:
            play = self.pick(track, choice.reason)
        else:
            play = self.pick(track, "Joined mid-song.")
        play.decision = replace(
            play.decision,
            agent=agent.name,
            agent_version=agent.version,
            alternatives=as_alternatives(candidates, choice),
            chosen=choice.index,
        )
        return play

    def follow(self, heard: CurrentPlay, loudness: float) -> CurrentPlay | None:
        """What belongs straight after a track that was heard out, whatever the agent thinks. A
        whole work, and a stream that runs on, keep the `loudness` of their first part."""
        track, allowed, tracks = heard.track, self._profile.filter, self._shelf.playable()
        if track.channel not in self._profile.playable:
            return None
        if self._rules.track_choice and (movement := sequel(tracks, track, allowed)):
            return replace(
                self.pick(movement, "The next movement of the same work."), loudness=loudness
            )
        if (after := continuation(tracks, track, allowed)) is None:
            return None
        # Heard while it arrives, a track plays on past its end until the cut is placed.
        overshoot = heard.position - track.seconds
        if after.traits.talk and heard.run < LONGEST_RUN:
            play = replace(self.pick(after, ON_AIR), joined_midway=True)  # It is no verdict.
        elif after.runs_on and heard.run < LONGEST_RUN:
            play = self.pick(after, "This station names no tracks, so it runs on.")
        elif overshoot > OVERSHOOT_SECONDS and not any(each.is_ready for each in self.offered()):
            play = self.pick(after, "Staying on this station for now.")
        else:
            return None
        play.run, play.loudness = heard.run + 1, loudness if after.runs_on else None
        if overshoot > OVERSHOOT_SECONDS:
            play.play_to(min(overshoot, after.available), audible=not heard.muted)
        return play

    def pick(self, track: Track, reason: str) -> CurrentPlay:
        """A play of `track` that no agent drew, from its first note or from where it was left."""
        agent, session, sliders = self._learner.host, self._session.open(), self._profile.sliders
        decision = Decision(
            reason,
            session,
            sliders,
            self._session.state,
            agent.name,
            agent.version,
            self._freedom(),
        )
        now, start = datetime.fromtimestamp(self._scheduler.now()).astimezone(), track.first_note
        if track.resume_at and track.reached is None:
            return CurrentPlay(track, decision, now, track.resume_at, start, joined_midway=True)
        return CurrentPlay(track, decision, now, start, start, joined_midway=not track.has_start)

    def requested(self, *, past_bans: bool = False) -> CurrentPlay | None:
        """The next of the songs that the listener asked for."""
        tracks = (
            t for t in self._shelf.requests() if past_bans or not self._profile.filter.is_banned(t)
        )
        track = next(tracks, None)
        return self.pick(track, "You asked for it.") if track else None

    def may_play(self, track: Track) -> bool:
        return track.channel in self._profile.playable and track in self._shelf.playable()

    def stopgap(self, track: Track) -> CurrentPlay:
        """It goes on from where the track was left, or from near the live edge."""
        play = self.pick(track, "Nothing new has arrived yet, so this plays on meanwhile.")
        edge = _live_edge(track)
        return replace(
            play, position=max(track.reached or 0, edge), joined_midway=True, stopgap=True
        )

    def again(self, skipped: CurrentPlay) -> CurrentPlay:
        """A new play that carries on from one that was skipped, with all that was heard of it."""
        new = self.pick(skipped.track, "Back where you left it.")
        is_same_session = new.decision.session == skipped.decision.session
        decision = replace(skipped.decision, reason=new.decision.reason)
        return replace(
            skipped,
            decision=decision if is_same_session else new.decision,
            play_id=new.play_id,
            started_at=new.started_at,
            stopgap=False,
        )

    def _was_just_left(self, track: Track) -> bool:
        since = self._scheduler.now() - track.played_at
        return track.reached is not None and since <= REJOIN_SECONDS

    def _freedom(self) -> float:
        fixed = self._rules.freedom
        return self._profile.settings.freedom / 100 if fixed is None else fixed

    def _candidate(self, track: Track) -> Candidate:
        name, station = self._profile.channels[track.channel].name, str(track.station)
        return Candidate(track.channel, track.artist, track.title, track.features, name, station)


def _live_edge(track: Track) -> float:
    return max(track.available - LIVE_LAG_SECONDS, 0) if track.recording else 0
