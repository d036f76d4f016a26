"""Replays logs past another agent, and estimates what its choices would have earned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from rlradio.errors import RadioError
from rlradio.learning import Candidate
from rlradio.learning.host import AgentHost
from rlradio.model import Play
from rlradio.research.agents import Setup
from rlradio.research.estimators import Estimates, Totals
from rlradio.research.intervals import Estimate

MIN_EFFECTIVE = 100
MIN_GROUPS, MIN_LISTENERS = 5, 10
MAX_UNSEEN = 0.01
"""The share of the new agent's choices that the logging agent may have given no chance."""
MAX_WEIGHT_DRIFT = 0.2
"""Weights average 1 in a log that is large enough, and whose probabilities are true."""
SHRINKAGE = 8
"""How many plays it takes for an effect in the reward model to count by half."""

ASSUMPTIONS = (
    "Each estimate is of one choice at a time, in the situations that the logging agent led to. "
    "It assumes no sequence effects: what a choice does to later rewards, to the shelf, to the "
    "length of a session or to what the agent learns is left out.",
    "The new agent learns from the logged plays, and chooses among the logged alternatives.",
    "Plays without a verdict are left out, as if that had nothing to do with the track.",
)
BY_CHANNEL = (
    "Plays are weighed by channel: the new agent chooses the channel, and the track within it is "
    "the logging agent's choice."
)


@dataclass(frozen=True, slots=True)
class Evaluation:
    decisions: int
    effective_sample_size: float
    largest_weight: float
    unseen: float
    intervals_over: str
    weighed_by: str
    """`channel` or `track`."""
    logged: Estimate
    ips: Estimate
    self_normalised: Estimate
    doubly_robust: Estimate
    gain: Estimate
    """Doubly robust, less what was logged."""
    assumptions: tuple[str, ...]


class Replayed(NamedTuple):
    play: Play
    logged: dict[int, float]
    new: dict[int, float]
    """The chances of each action, by its index among the play's alternatives. Where an action is
    a channel, that is the index of its first track."""
    taken: int
    by_channel: bool


def replay(plays: Iterable[Play], setup: Setup) -> Iterator[Replayed]:
    """Each decision that can be weighed, from plays in the order of `by_listener`. As in the
    player, every listener has an agent of their own, and another in each phase of a study."""
    by_channel = not (setup.chooses_tracks and setup.track_choice)
    reasons: Counter[str] = Counter()
    for _, own in groupby(plays, attrgetter("listener", "phase")):
        host, freedom = setup.host(), None
        for play in own:
            reasons[reason := _why_unusable(play)] += 1
            if not reason:
                host.situate(play.session, play.sliders)
                if setup.freedom is None and play.freedom not in (None, freedom):
                    host.set_freedom(freedom := play.freedom or 0.0)
                yield _decide(host, play, by_channel)
            host.teach(play)
    if not reasons[""]:
        why = "; ".join(f"{count:,} plays {reason}" for reason, count in reasons.items())
        raise RadioError(f"This log cannot support an estimate: {why or 'it is empty'}.")


def _why_unusable(play: Play) -> str:
    if play.reward is None:
        return "had no verdict"
    if not play.probability:
        return "have no probability"
    if play.chosen is None or not any(each.channel in play.sliders for each in play.alternatives):
        return "lack their sliders, alternatives or chosen, which only a full export has"
    return ""


def _decide(host: AgentHost, play: Play, by_channel: bool) -> Replayed:
    assert play.chosen is not None and play.probability
    logged: dict[int, float] = {}
    first: dict[str, int] = {}
    offered = []
    for index, each in enumerate(play.alternatives):
        action = first.setdefault(each.channel, index) if by_channel else index
        if action == index:
            logged[action] = each.probability
            offered.append(Candidate(each.channel, each.artist, each.title, each.features))
        else:
            logged[action] += each.probability
    taken = first[play.alternatives[play.chosen].channel] if by_channel else play.chosen
    # A spreadsheet may round the column `probability`, but leaves the alternatives alone.
    logged[taken] = logged[taken] or play.probability
    new = dict(zip(logged, host.choose(offered).probabilities, strict=True))
    return Replayed(play, logged, new, taken, by_channel)


class _Effect:
    """A mean, shrunk toward zero."""

    __slots__ = ("count", "total", "value")

    def __init__(self) -> None:
        self.count, self.total, self.value = 0, 0.0, 0.0


class RewardModel:
    """A sum of shrunken effects, each fitted to what those before it left over: of everyone, the
    listener, staying after the last verdict, the listener's channel, and the session. It only ever
    predicts a play that it has not yet seen, so its errors cannot bias an estimate."""

    def __init__(self) -> None:
        self._overall, self._listener, self._own = _Effect(), "", _Effect()
        self._staying: defaultdict[tuple[int, bool], _Effect] = defaultdict(_Effect)
        self._channels: defaultdict[str, _Effect] = defaultdict(_Effect)
        self._sessions: defaultdict[str, _Effect] = defaultdict(_Effect)

    def predict(self, play: Play, channels: Iterable[str]) -> list[float]:
        if play.listener != self._listener:
            self._listener, self._own = play.listener, _Effect()
            self._channels.clear()
            self._sessions.clear()
        last, level = play.state[0] if play.state else ("", -1)
        usual = self._overall.value + self._own.value + self._sessions[play.session].value
        moves = usual + self._staying[level, False].value, usual + self._staying[level, True].value
        return [moves[channel == last] + self._channels[channel].value for channel in channels]

    def learn(self, play: Play, left: float) -> None:
        """From the play last predicted, and its reward."""
        last, level = play.state[0] if play.state else ("", -1)
        for effect in (
            self._overall,
            self._own,
            self._staying[level, last == play.channel_id],
            self._channels[play.channel_id],
            self._sessions[play.session],
        ):
            effect.total += left
            effect.count += 1
            effect.value = effect.total / (effect.count + SHRINKAGE)
            left -= effect.value


def evaluate(replayed: Iterable[Replayed], outcome: str = "reward") -> Evaluation:
    """`outcome` is `reward` or `fraction`. Raises RadioError, with the reason, where the log
    cannot support an estimate."""
    model, unseen, largest, by_channel = RewardModel(), 0.0, 0.0, False
    listeners: defaultdict[str, Totals] = defaultdict(Totals)
    sessions: defaultdict[tuple[str, str], Totals] = defaultdict(Totals)
    for play, logged, new, taken, by_channel in replayed:  # noqa: B007
        predicted = model.predict(play, [play.alternatives[action].channel for action in new])
        q_new = q_played = 0.0
        for (action, chance), q in zip(new.items(), predicted, strict=True):
            q_new += chance * q
            if action == taken:
                q_played = q
            elif not logged[action]:
                unseen += chance
        reward, weight = getattr(play, outcome), new[taken] / logged[taken]
        listeners[play.listener].add(reward, weight, q_played, q_new)
        if len(listeners) < MIN_LISTENERS:
            sessions[play.listener, play.session].add(reward, weight, q_played, q_new)
        largest = max(largest, weight)
        model.learn(play, reward)

    over_listeners = len(listeners) >= MIN_LISTENERS
    groups = list(listeners.values() if over_listeners else sessions.values())
    found = Estimates(groups)
    if reason := _objection(found, len(groups), unseen / found.decisions, by_channel):
        raise RadioError(f"This log cannot support an estimate: {reason}")
    return Evaluation(
        decisions=found.decisions,
        effective_sample_size=found.effective_size,
        largest_weight=largest,
        unseen=unseen / found.decisions,
        intervals_over="listeners" if over_listeners else "sessions",
        weighed_by="channel" if by_channel else "track",
        logged=found.logged,
        ips=found.ips,
        self_normalised=found.self_normalised,
        doubly_robust=found.doubly_robust,
        gain=found.gain,
        assumptions=(*ASSUMPTIONS, BY_CHANNEL) if by_channel else ASSUMPTIONS,
    )


def _objection(found: Estimates, groups: int, unseen: float, by_channel: bool) -> str:
    if unseen > MAX_UNSEEN:
        remedy = "" if by_channel else ", or add --channels-only"
        return (
            f"{unseen:.0%} of the new agent's choices fall on tracks that the logging agent would "
            f"never have played. Log with an agent that explores them{remedy}."
        )
    if found.effective_size < MIN_EFFECTIVE:
        return (
            f"its {found.decisions:,} decisions have an effective sample size of "
            f"{int(found.effective_size)}, and it takes {MIN_EFFECTIVE}."
        )
    if groups < MIN_GROUPS:
        return f"an interval takes {MIN_GROUPS} sessions, and it has {groups}."
    if abs((average := found.mean_weight.value) - 1) > MAX_WEIGHT_DRIFT:
        return (
            f"the weights average {average:.2f}, not 1. The new agent favours choices too rare in "
            "it, or its probabilities are not those with which the tracks were drawn."
        )
    return ""
