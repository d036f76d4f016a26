"""Keeps the log up to date, and the agent equal to what the log teaches."""

import random
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from rlradio.errors import RadioError
from rlradio.learning import Agent, Appeal, Candidate, Choice, make_agent
from rlradio.learning.host import AgentError, AgentHost
from rlradio.model import Lesson, Mark, MarkKind, Play
from rlradio.radio.notices import Notices
from rlradio.radio.rules import Rules
from rlradio.scheduler import Scheduler
from rlradio.store import Store
from rlradio.store.lessons import Snapshot
from rlradio.store.write_queue import WriteQueue

SNAPSHOT_EVERY = 25
LIFTS_EVERY = 8
DEFAULT_AGENT = "adaptive"

MakeAgent = Callable[[str, int], Agent]
"""Takes a name and a seed."""


@dataclass(eq=False)
class _AgentState:
    host: AgentHost
    snapshot_key: str = ""
    """Names everything that its snapshots depend on."""
    unsaved: int = 0
    """Plays that it was taught since its last snapshot."""
    fault: str = ""
    marks: frozenset[Mark] = frozenset()
    """Those of which it was last told."""
    lifts: Mapping[str, float] = field(default_factory=dict)
    taught_since_lifts: int = LIFTS_EVERY


@dataclass(frozen=True, slots=True)
class _Recipe:
    make: MakeAgent
    name: str
    seed: int
    context: str
    """Names what its snapshots depend on, besides the agent itself."""

    def host(self) -> AgentHost:
        return AgentHost(partial(self.make, self.name, self.seed))


@dataclass(eq=False)
class _Rebuild:
    began: float
    missed: list[Play] = field(default_factory=list)
    """Plays that have ended since it began."""
    cancelled: threading.Event = field(default_factory=threading.Event)


class Learner:
    """Owns the listener's agent. It is rebuilt from the log in the background, and the sliders
    choose whenever it is missing or fails."""

    def __init__(
        self,
        store: Store,
        writes: WriteQueue,
        scheduler: Scheduler,
        notices: Notices,
        rules: Rules,
        make: MakeAgent,
        on_change: Callable[[], None],
    ) -> None:
        self._store, self._writes, self._scheduler = store, writes, scheduler
        self._notices, self._rules, self._make, self._on_change = notices, rules, make, on_change
        self._context = f"{rules.phase} {rules.checksum()}"
        self._seeds = random.Random(rules.seed)
        self._sliders = AgentHost(partial(make_agent, "sliders", self._seeds.getrandbits(32)))
        self._listener, self._name = "", ""
        self._agent: _AgentState | None = None
        self._rebuild: _Rebuild | None = None
        self.revision = 0
        """Grows whenever the log or the agent has changed."""

    @property
    def host(self) -> AgentHost:
        return self._agent.host if self._agent else self._sliders

    @property
    def missing_since(self) -> float | None:
        """When the rebuild began for which the sliders are standing in."""
        return self._rebuild.began if self._rebuild and not self._agent else None

    def serve(self, listener: str, agent: str) -> None:
        """Choose for this listener from now on. A guest is "", and is not logged or learned."""
        if (listener, agent) != (self._listener, self._name):
            self._listener, self._name, self._agent = listener, agent, None
            self.rebuild()

    def relearn(self) -> None:
        self._writes.put(partial(self._store.lessons.drop_snapshots, self._listener))
        self._agent = None
        self.rebuild()

    def rebuild(self) -> None:
        """Make the agent again from the log. The old one chooses meanwhile."""
        if self._rebuild:
            self._rebuild.cancelled.set()
        self._rebuild = None
        if not self._listener:
            return
        rebuild = self._rebuild = _Rebuild(self._scheduler.monotonic())
        recipe = _Recipe(self._make, self._name, self._seeds.getrandbits(32), self._context)
        build = partial(_build, self._store, self._rules, self._listener, recipe)

        def logged(last: int) -> None:
            if rebuild is self._rebuild:
                job = partial(build, last, rebuild.cancelled)
                self._scheduler.work("learn", job, partial(self._rebuilt, rebuild))

        # Queued like a write, so that it counts exactly the plays that have ended by now.
        self._writes.put(self._store.log.last_number, done=logged)

    def choose(
        self,
        candidates: Sequence[Candidate],
        session: str,
        sliders: Mapping[str, float],
        freedom: float,
        marks: frozenset[Mark],
    ) -> tuple[AgentHost, Choice]:
        """The choice, and who made it."""
        if agent := self._agent:
            try:
                agent.host.situate(session, sliders)
                agent.host.set_freedom(freedom)
                if agent.marks is not marks:
                    agent.marks, likes = marks, [m for m in marks if m.kind is MarkKind.LIKE]
                    agent.host.set_likes([(like.artist, like.title) for like in likes])
                return agent.host, agent.host.choose(candidates)
            except AgentError as error:
                self._notices.set("agent", f"{error} The sliders chose instead.")
        offered = {each.channel: sliders.get(each.channel, 0) for each in candidates}
        self._sliders.situate(
            session, offered if any(offered.values()) else dict.fromkeys(offered, 1)
        )
        return self._sliders, self._sliders.choose(candidates)

    def chances(self, sliders: Mapping[str, float]) -> Mapping[str, float]:
        """The chance of each channel, if all of them had a track."""
        with suppress(AgentError):  # `choose` reports it.
            # Only a choice may move the agent to new sliders, or it would part from its log.
            if sliders and self._agent and self.host.channels == sliders.keys():
                choice = self.host.choose([Candidate(channel) for channel in sliders])
                return dict(zip(sliders, choice.probabilities, strict=True))
        return sliders

    def appeal(self) -> dict[str, Appeal]:
        return self.host.appeal()

    def station_appeal(self) -> dict[str, Appeal]:
        """Empty if the agent fails, since stations can be chosen without it."""
        with suppress(AgentError):
            return self.host.station_appeal()
        return {}

    def artist_lifts(self) -> Mapping[str, float]:
        """Worked out anew only every few plays, since there may be thousands of artists."""
        if (agent := self._agent) is None:
            return {}
        if agent.taught_since_lifts >= LIFTS_EVERY:
            agent.taught_since_lifts = 0
            with suppress(AgentError):
                agent.lifts = {key: each.lift for key, each in agent.host.artist_appeal().items()}
        return agent.lifts

    def teach(self, play: Play) -> None:
        """Quick. Follow it with `log`, once the next track has started."""
        if self._rebuild:
            self._rebuild.missed.append(play)
        if self._agent:
            _teach(self._agent, play)
            if self._agent.fault:
                self._notices.set("agent", self._agent.fault)
                self._agent.fault = ""

    def log(self, play: Play) -> None:
        if self._listener:
            self._writes.save_play(play, new=True, done=self._changed)
            # A snapshot must be the log and nothing more, so none is taken after a choice has
            # moved the agent on to other sliders or a new session.
            if self._agent and self._agent.host.is_at(play):
                self._snapshot_if_due(self._agent)

    def correct(self, play: Play, *, was_verdict: bool) -> None:
        """Store a logged play anew, and have it taught anew."""
        self._writes.save_play(play, new=False, done=self._changed)
        if was_verdict and play.listener == self._listener:
            self.rebuild()

    def close(self) -> None:
        self.serve("", "")

    def _changed(self) -> None:
        self.revision += 1
        self._on_change()

    def _snapshot_if_due(self, agent: _AgentState) -> None:
        if agent.unsaved < SNAPSHOT_EVERY or self._rebuild or self._writes.is_behind:
            return
        agent.unsaved = 0
        try:
            learned = agent.host.snapshot()
        except AgentError as error:
            self._notices.set("agent", str(error))
            return
        if learned:
            store, owner, session = self._store, self._listener, agent.host.session
            key = agent.snapshot_key

            def keep() -> None:
                snapshot = Snapshot(store.log.last_number(), session, learned)
                store.lessons.keep_snapshot(owner, key, snapshot)

            self._writes.put(keep)

    def _rebuilt(self, rebuild: _Rebuild, agent: _AgentState | RadioError) -> None:
        if rebuild is not self._rebuild:
            return
        self._rebuild = self._agent = None
        if isinstance(agent, RadioError):
            self._notices.set("agent", f"The sliders are choosing for now. {agent}")
        else:
            for play in rebuild.missed:
                _teach(agent, play)
            self._agent = agent
            self._notices.set(
                "agent", agent.fault or ("" if self._rules.blind else agent.host.notice)
            )
            self._snapshot_if_due(agent)
        self._changed()


def _teach(agent: _AgentState, play: Play | Lesson) -> None:
    """A play that the agent fails to learn is passed over, live and at a rebuild alike."""
    agent.unsaved += 1
    agent.taught_since_lifts += 1
    try:
        agent.host.teach(play)
    except AgentError as error:
        agent.fault = str(error)


def _build(
    store: Store,
    rules: Rules,
    listener: str,
    recipe: _Recipe,
    last: int,
    cancelled: threading.Event,
) -> _AgentState:
    """On a worker thread: an agent that has learned the log up to the play numbered `last`."""
    try:
        agent = _AgentState(recipe.host())
    except RadioError as error:
        if rules.agent:
            raise
        recipe = replace(recipe, name=DEFAULT_AGENT)
        fault = f"{error} The {DEFAULT_AGENT} agent is choosing instead."
        agent = _AgentState(recipe.host(), fault=fault)
    agent.snapshot_key = f"{agent.host.name} {agent.host.version} {recipe.context}"
    if snapshot := store.lessons.snapshot(listener, agent.snapshot_key):
        try:
            agent.host.restore(snapshot.learned, snapshot.session)
        except AgentError:  # It is garbled, which the log can make good.
            agent.host, snapshot = recipe.host(), None
    for artist, title, fraction in () if snapshot else store.lessons.imported(listener):
        agent.unsaved = SNAPSHOT_EVERY
        with suppress(AgentError):
            agent.host.remember(artist, title, fraction)
    for play in store.lessons.plays(
        listener, rules.phase, snapshot.last_play if snapshot else 0, last
    ):
        if cancelled.is_set():
            break
        _teach(agent, play)
    return agent
