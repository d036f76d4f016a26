"""Decides what plays next, and turns what has played into the log."""

import uuid
from dataclasses import replace
from datetime import datetime

from rlradio.errors import RadioError
from rlradio.learning import Agent, Candidate, Choice, make_agent
from rlradio.learning.state import Recent, advance
from rlradio.model import Alternative, EndReason, MarkKind, Play
from rlradio.radio.hearing import Decision, Hearing
from rlradio.radio.memory import Memory
from rlradio.radio.notices import Notices
from rlradio.radio.offers import continuation, offers, sequel
from rlradio.radio.rules import Rules
from rlradio.radio.setup import Setup
from rlradio.scheduler import Scheduler
from rlradio.shelf.supply import Supply
from rlradio.shelf.track import Track

SESSION_GAP_SECONDS = 1800
LONGEST_RUN = 5
"""Pieces of an untitled stream that run on before the other channels get their turn."""
OVERSHOOT_SECONDS = 0.2
LIVE_LAG_SECONDS = 6.0
"""How far behind a station to rejoin it."""


class Programme:
    def __init__(
        self,
        supply: Supply,
        setup: Setup,
        memory: Memory,
        scheduler: Scheduler,
        notices: Notices,
        rules: Rules,
    ) -> None:
        self._supply, self._shelf, self._setup = supply, supply.shelf, setup
        self._memory, self._scheduler, self._notices, self._rules = (
            memory,
            scheduler,
            notices,
            rules,
        )
        self.session = ""
        self._verdicts: list[Play] = []
        self._unconfirmed: dict[Track, Play] = {}
        """Verdicts on pieces that were still arriving, and may yet prove to be no music."""
        self._sounded_at = scheduler.now()
        self._liked_by: tuple[Agent, object] | None = None

    def note_sound(self) -> None:
        self.end_stale_session()
        self._sounded_at = self._scheduler.now()

    @property
    def is_stale(self) -> bool:
        return self._scheduler.now() - self._sounded_at > SESSION_GAP_SECONDS

    def end_stale_session(self) -> None:
        if self.is_stale:
            self.session = ""

    def begin_session(self) -> None:
        self.session, self._verdicts = str(uuid.uuid4()), []
        self._sounded_at = self._scheduler.now()

    def offered(self, reserve: int = 0) -> list[Track]:
        choosy = self._rules.track_choice and self._memory.lessons.agent.chooses_tracks
        return offers(
            self._shelf,
            self._setup.playable,
            self._setup.taboo,
            first_only=not choosy,
            reserve=reserve,
        )

    def choose(self, reserve: int = 0) -> Hearing | None:
        if not (tracks := self.offered(reserve)):
            return None
        candidates = [self._candidate(track) for track in tracks]
        agent, choice = self._ask(candidates)
        track = tracks[choice.index]
        if not track.path.exists():
            self._shelf.discard_missing()
            return self.choose(reserve)
        alternatives = tuple(
            Alternative(each.channel, float(chance), each.artist, each.title, each.features)
            for each, chance in zip(candidates, choice.probabilities, strict=True)
        )
        for other in tracks[: choice.index]:
            other.passed_over += other.channel == track.channel
        hearing = self.hearing(track, choice.reason)
        hearing.decision = replace(
            hearing.decision,
            agent=agent.name,
            agent_version=agent.version,
            alternatives=alternatives,
            chosen=choice.index,
        )
        if track.reached is not None:
            self.rejoin(hearing)
        elif not track.has_start:
            self._explain(hearing, "Joined mid-song, while whole tracks are on their way.")
        return hearing

    def follow(self, heard: Hearing) -> Hearing | None:
        """What belongs straight after a track that was heard out, whatever the agent thinks."""
        track, taboo = heard.track, self._setup.taboo
        if track.channel not in self._setup.playable:
            return None
        if self._rules.track_choice and (movement := sequel(self._shelf, track, taboo)):
            return self.hearing(movement, "The next movement of the same work.")
        if (after := continuation(self._shelf, track, taboo)) is None:
            return None
        # Heard live, a track plays on past its end until the cut is placed.
        overshoot = heard.position - track.seconds
        if after.runs_on and heard.run < LONGEST_RUN:
            hearing = self.hearing(after, "This station names no tracks, so it runs on.")
        elif overshoot > OVERSHOOT_SECONDS and not any(each.is_ready for each in self.offered()):
            hearing = self.hearing(after, "Staying on this station until whole tracks are ready.")
        else:
            return None
        hearing.run = heard.run + 1
        if overshoot > OVERSHOOT_SECONDS:
            hearing.play_to(min(overshoot, after.available), audible=not heard.muted)
        return hearing

    def hearing(self, track: Track, reason: str) -> Hearing:
        """A play of `track` from its first note, that no agent chose."""
        self.end_stale_session()
        if not self.session:
            self.begin_session()
        agent, state = self._memory.lessons.agent, Recent()
        for play in self._verdicts[-2:]:
            state = advance(state, play.channel_id, play.reward or 0)
        freedom = self._setup.settings.freedom / 100
        decision = Decision(
            reason, self.session, self._setup.sliders, state, agent.name, agent.version, freedom
        )
        now = datetime.fromtimestamp(self._scheduler.now()).astimezone()
        start = track.first_note
        return Hearing(track, decision, now, start, start, joined_midway=not track.has_start)

    def rejoin(self, hearing: Hearing) -> None:
        """Make it go on from where the track was left, or from near the live edge."""
        track = hearing.track
        edge = track.available - LIVE_LAG_SECONDS if track.recording else 0
        hearing.position = max(track.reached or 0, edge)
        hearing.joined_midway = hearing.stopgap = True
        self._explain(hearing, "Nothing new has arrived yet, so this plays on meanwhile.")

    def wishes(self) -> dict[str, float]:
        """The chance of each channel, if all of them had a track."""
        channels = list(self._setup.sliders)
        if not channels:
            return {}
        # Only a choice moves the agent to new sliders, or it would part from its log.
        agent = self._memory.lessons.agent
        if agent.sliders.keys() != self._setup.sliders.keys():
            return dict(self._setup.sliders)
        try:
            chances = agent.choose([Candidate(channel) for channel in channels]).probabilities
        except Exception:  # noqa: BLE001  `_ask` reports a plug-in's faults.
            return dict(self._setup.sliders)
        return dict(zip(channels, chances, strict=False))

    def conclude(self, hearing: Hearing, end: EndReason) -> Play | None:
        """Learn from a play. The caller commits the row once the next track has started."""
        track = hearing.track
        track.reached, track.played_at = hearing.position, self._scheduler.now()
        self._setup.taboo.note(track.key, self._scheduler.now())
        if not track.channel:  # A preview from the directory belongs to no channel.
            return None
        channel = self._setup.channels.get(track.channel)
        play = hearing.as_play(
            end,
            listener=self._setup.listener.id,
            channel=channel.name if channel else track.channel,
            phase=self._rules.phase,
            usual_seconds=self._supply.notes.usual_seconds(track),
        )
        self._memory.learn(play)
        if play.reward is not None:
            if play.session == self.session:
                self._verdicts = [*self._verdicts[-4:], play]
            if not (track.measurement or track.in_folder):
                self._unconfirmed[track] = play
        return play

    def retract(self, play: Play, end: EndReason) -> None:
        self._verdicts = [each for each in self._verdicts if each is not play]
        self._unconfirmed = {t: each for t, each in self._unconfirmed.items() if each is not play}
        self._memory.retract(play, end)

    def review(self, track: Track) -> None:
        """Take back a verdict on what has turned out to be a jingle or talk."""
        if play := self._unconfirmed.get(track):
            broken_off = not (track.recording or track.is_whole)
            if track.not_music or (broken_off and track.sounds_spoken):
                self.retract(play, EndReason.NOT_MUSIC)
            elif track.measurement or broken_off:
                del self._unconfirmed[track]

    def _ask(self, candidates: list[Candidate]) -> tuple[Agent, Choice]:
        if not self.session:
            self.begin_session()
        setup = self._setup
        agent = self._memory.situate(self.session, setup.sliders)
        agent.freedom = setup.settings.freedom / 100
        if self._liked_by != (agent, setup.taboo.marks):
            self._liked_by = (agent, marks := setup.taboo.marks)
            agent.set_likes([(m.artist, m.title) for m in marks if m.kind is MarkKind.LIKE])
        try:
            choice = agent.choose(candidates)
            if (
                len(choice.probabilities) != len(candidates)
                or choice.probabilities[choice.index] <= 0
            ):
                raise RadioError("its choice does not fit what it was offered")
        except Exception as error:  # noqa: BLE001  A researcher's plug-in must not stop the music.
            self._notices.set("agent", f"The agent failed ({error}), so the sliders chose.")
            agent = make_agent("sliders")
            agent.begin_session(
                {each.channel: setup.sliders.get(each.channel, 1) for each in candidates}
            )
            choice = agent.choose(candidates)
        return agent, choice

    def _candidate(self, track: Track) -> Candidate:
        name = self._setup.channels[track.channel].name
        return Candidate(track.channel, track.artist, track.title, track.features, name)

    @staticmethod
    def _explain(hearing: Hearing, reason: str) -> None:
        hearing.decision = replace(hearing.decision, reason=reason)
