"""Keeps the agent equal to what the log teaches, and the log up to date."""

import json
import random
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from rlradio.errors import RadioError
from rlradio.learning import Agent, Lessons, make_agent
from rlradio.model import EndReason, Play
from rlradio.radio.notices import Notices
from rlradio.radio.rules import Rules
from rlradio.radio.writer import Writer
from rlradio.scheduler import Scheduler
from rlradio.store import Store
from rlradio.store.database import OwnerGone
from rlradio.store.lessons import Snapshot
from rlradio.words import counted

SNAPSHOT_EVERY = 25
AT_ONCE = 4 * SNAPSHOT_EVERY
"""More lessons than this are learned in the background, while the sliders choose."""


@dataclass(eq=False)
class _Pupil:
    listener: str
    learner: str
    """Names everything that its snapshots depend on."""
    lessons: Lessons
    last_play: int = 0
    unsaved: int = 0
    """Lessons since its last snapshot."""
    has_imports_to_learn: bool = False


class Memory:
    def __init__(
        self, store: Store, writer: Writer, scheduler: Scheduler, notices: Notices, rules: Rules
    ) -> None:
        self._store, self._writer, self._scheduler = store, writer, scheduler
        self._notices, self._rules = notices, rules
        self._policy_sum = zlib.crc32(json.dumps(rules.policy).encode())
        self._seeds = random.Random(rules.seed)
        self._wanted: tuple[str, str] | None = None
        self._pupil: _Pupil | None = None
        self._studying: _Pupil | None = None
        self._stand_in = Lessons(make_agent("sliders", self._seeds.getrandbits(32)))
        self.revision = 0
        self._held = {play.play_id: play for play in store.held.plays()}
        """Not yet in the database. They are copied to a file whenever a write has to wait."""
        self._has_file = bool(self._held)
        for play in list(self._held.values()):
            writer.write(partial(self._append, play.play_id, None, check=True))
        self._update_file()

    @property
    def lessons(self) -> Lessons:
        return self._pupil.lessons if self._pupil else self._stand_in

    def serve(self, listener: str | None, agent: str) -> None:
        """Choose for this listener from now on; for a guest, None, by the sliders alone."""
        wanted = None if listener is None else (listener, agent)
        if wanted != self._wanted:
            fresh = self._make(agent)  # An unknown name fails here, before anything has changed.
            self._wanted = wanted
            self._rebuild(fresh)

    def situate(self, session: str, sliders: Mapping[str, float]) -> Agent:
        """The agent, ready to choose."""
        self.lessons.situate(session, sliders)
        return self.lessons.agent

    def learn(self, play: Play) -> None:
        """Quick. `commit` the play too, once the next track has started."""
        self.lessons.teach(play)

    def commit(self, play: Play) -> None:
        pupil = self._pupil
        if self._wanted:
            self._held[play.play_id] = play
            self._writer.write(partial(self._append, play.play_id, pupil))
            self._update_file()
        # A snapshot must be the log and nothing more, so none is taken just after a choice has
        # moved the agent on to other sliders or a new session.
        is_due = pupil and pupil.unsaved >= SNAPSHOT_EVERY and not self._writer.is_behind
        if pupil and is_due and pupil.lessons.is_at(play):
            self._snapshot(pupil)

    def retract(self, play: Play, end: EndReason) -> None:
        """Take a verdict back from the log, and so from the agent."""
        if self._wanted:
            if play.play_id in self._held:
                self._held[play.play_id] = replace(play, end_reason=end.value, reward=None)
                self._update_file()
            else:
                self._writer.write(lambda: self._store.log.retract(play, end))
            self.revision += 1
            if play.reward is not None:
                self._rebuild(self._make(self._wanted[1]))

    def relearn(self) -> None:
        """Start again from the log, after plays were forgotten or imported."""
        if self._wanted:
            listener, agent = self._wanted
            self._writer.write(lambda: self._store.lessons.drop_snapshots(listener))
            self._rebuild(self._make(agent))

    def close(self) -> None:
        self._pupil = self._studying = None
        self._writer.close()
        if not self._update_file():
            lost = counted(len(self._held), "play")
            raise RadioError(f"{lost} could not be stored in {self._store.database.path.parent}.")

    def _append(self, play_id: str, pupil: _Pupil | None, *, check: bool = False) -> None:
        play, log = self._held[play_id], self._store.log
        with suppress(OwnerGone):
            if not (check and log.has(play)):
                number = log.append(play)
                self.revision += 1
                if pupil:
                    pupil.last_play, pupil.unsaved = number, pupil.unsaved + 1
        del self._held[play_id]
        if not self._held:
            self._update_file()

    def _update_file(self) -> bool:
        if not (self._held or self._has_file):
            return True
        self._has_file = bool(self._held)
        return self._store.held.keep(list(self._held.values()))

    def _make(self, agent: str) -> Agent:
        rules, seed = self._rules, self._seeds.getrandbits(32)
        return make_agent(
            agent, seed, policy=rules.policy, explore=rules.explore, explore_all=rules.explore_all
        )

    def _rebuild(self, agent: Agent) -> None:
        self._pupil = self._studying = None
        if self._wanted:
            self._notices.set("agent", "" if self._rules.blind else agent.notice)
            learner = f"{agent.name} {agent.version} {self._rules.phase} {self._policy_sum}"
            pupil = self._studying = _Pupil(self._wanted[0], learner, Lessons(agent))
            self._writer.when_done(lambda: self._catch_up(pupil, restore=True))

    def _catch_up(self, pupil: _Pupil, *, restore: bool = False) -> None:
        """Called only when every play so far is in the log."""

        def studied(outcome: RadioError | None) -> None:
            if isinstance(outcome, RadioError):
                self._notices.set("agent", f"The sliders are choosing for now. {outcome}")
            else:
                self._writer.when_done(lambda: self._catch_up(pupil))

        if pupil is not self._studying:
            return
        try:
            if restore and not self._restore(pupil):
                self.relearn()
                return
            book, phase = self._store.lessons, self._rules.phase
            if pupil.has_imports_to_learn or book.lags(
                pupil.listener, phase, pupil.last_play, AT_ONCE
            ):
                self._scheduler.work("learn", lambda: self._study(pupil), studied)
                return
            self._study(pupil)
        except RadioError as error:
            studied(error)
            return
        self._pupil, self._studying = pupil, None
        self.revision += 1
        if pupil.unsaved >= SNAPSHOT_EVERY:
            self._snapshot(pupil)

    def _restore(self, pupil: _Pupil) -> bool:
        """False if the snapshot is garbled, which the log can make good."""
        try:
            if snapshot := self._store.lessons.snapshot(pupil.listener, pupil.learner):
                pupil.lessons.agent.restore(snapshot.learned)
                pupil.last_play, pupil.lessons.session = snapshot.last_play, snapshot.session
            else:
                pupil.has_imports_to_learn = self._store.lessons.has_imported(pupil.listener)
        except (ValueError, TypeError, LookupError):
            return False
        return True

    def _study(self, pupil: _Pupil) -> None:
        book = self._store.lessons
        if pupil.has_imports_to_learn:
            for artist, title, fraction in book.imported(pupil.listener):
                pupil.lessons.agent.remember(artist, title, fraction)
            pupil.has_imports_to_learn, pupil.unsaved = False, SNAPSHOT_EVERY
        for number, play in book.plays_after(pupil.listener, self._rules.phase, pupil.last_play):
            if pupil is not self._studying:
                return
            pupil.lessons.teach(play)
            pupil.last_play, pupil.unsaved = number, pupil.unsaved + 1

    def _snapshot(self, pupil: _Pupil) -> None:
        pupil.unsaved = 0
        if (learned := pupil.lessons.agent.snapshot()) is not None:
            snapshot = Snapshot(pupil.last_play, pupil.lessons.session, learned)
            book = self._store.lessons
            self._writer.write(lambda: book.keep_snapshot(pupil.listener, pupil.learner, snapshot))
