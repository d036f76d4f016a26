"""Replays logs past another agent, and estimates what its choices would have earned."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from rlradio.errors import RadioError
from rlradio.learning import Agent, Candidate, Lessons
from rlradio.learning.drawing import Floats
from rlradio.model import Play
from rlradio.research.agents import checked
from rlradio.research.estimators import Decisions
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


@dataclass(frozen=True, slots=True)
class Evaluation:
    decisions: int
    effective_sample_size: float
    largest_weight: float
    unseen: float
    intervals_over: str
    logged: Estimate
    ips: Estimate
    self_normalised: Estimate
    doubly_robust: Estimate
    gain: Estimate
    """Doubly robust, less what was logged."""
    assumptions: tuple[str, ...] = ASSUMPTIONS


class RewardModel:
    """A sum of shrunken effects, each fitted to what those before it left over. It only ever
    predicts a play that it has not yet seen, so its errors cannot bias an estimate."""

    def __init__(self) -> None:
        self._effects: dict[object, tuple[float, int]] = {}

    def _keys(self, play: Play, channel: str) -> tuple[object, ...]:
        last, level = play.state[0] if play.state else ("", -1)
        who = play.listener
        return (), who, (level, last == channel), (who, channel), (who, play.session, None)

    def predict(self, play: Play, channel: str) -> float:
        effects = (self._effects.get(key, (0, 0)) for key in self._keys(play, channel))
        return sum(total / (count + SHRINKAGE) for total, count in effects)

    def learn(self, play: Play, left: float) -> None:
        for key in self._keys(play, play.channel_id):
            total, count = self._effects.get(key, (0, 0))
            self._effects[key] = total + left, count + 1
            left -= total / (count + SHRINKAGE)


@dataclass(frozen=True, slots=True)
class Replayed:
    play: Play
    chances: Floats
    """The new agent's, for each of the play's alternatives."""


def replay(
    plays: Iterable[Play],
    make: Callable[[], Agent],
    *,
    freedom: float | None = None,
    channels_only: bool = False,
) -> Iterator[Replayed]:
    """Each decision that can be weighed, from plays in time order. As in the player, every
    listener has an agent of their own, and another in each phase of a study."""
    taught: defaultdict[tuple[str, str], Lessons] = defaultdict(lambda: Lessons(make()))
    for play in plays:
        lessons = taught[play.listener, play.phase]
        if not why_unusable(play):
            lessons.situate(play.session, play.sliders)
            if (wanted := play.freedom if freedom is None else freedom) is not None:
                lessons.agent.freedom = wanted
            yield Replayed(play, _chances(lessons.agent, play, channels_only))
        lessons.teach(play)


def why_unusable(play: Play) -> str:
    if play.reward is None:
        return "had no verdict"
    if not play.probability:
        return "have no probability"
    if play.chosen is None or not any(each.channel in play.sliders for each in play.alternatives):
        return "lack their sliders, alternatives or chosen, which only a full export has"
    return ""


def _chances(agent: Agent, play: Play, channels_only: bool) -> Floats:
    offered = list(range(len(play.alternatives)))
    if channels_only or not agent.chooses_tracks:
        offered = sorted({play.alternatives[n].channel: n for n in reversed(offered)}.values())
    tracks = (play.alternatives[index] for index in offered)
    choice = agent.choose([Candidate(t.channel, t.artist, t.title, t.features) for t in tracks])
    chances = np.zeros(len(play.alternatives))
    chances[offered] = checked(choice, len(offered), agent.name).probabilities
    return chances


@dataclass
class Evidence:
    """What replaying leaves of a log: a few numbers a decision."""

    outcome: str = "reward"
    """Or `fraction`."""
    model: RewardModel = field(default_factory=RewardModel)
    rows: list[tuple[float, float, float, float]] = field(default_factory=list)
    sessions: list[tuple[str, str]] = field(default_factory=list)
    unseen: float = 0.0

    def add(self, replayed: Replayed) -> None:
        play, chances = replayed.play, replayed.chances
        assert play.chosen is not None
        logged = np.array([each.probability for each in play.alternatives])
        by_channel = {
            c: self.model.predict(play, c) for c in {a.channel for a in play.alternatives}
        }
        predicted = [by_channel[each.channel] for each in play.alternatives]
        # A spreadsheet may round the column `probability`, but leaves the alternatives alone.
        chance, reward = logged[play.chosen] or play.probability, getattr(play, self.outcome)
        weight = chances[play.chosen] / chance
        self.rows.append((reward, weight, predicted[play.chosen], float(chances @ predicted)))
        self.sessions.append((play.listener, play.session))
        self.unseen += float(chances[logged == 0].sum())
        self.model.learn(play, reward)

    def decisions(self) -> tuple[Decisions, str]:
        """And what they are grouped by: listeners where there are enough, else sessions."""
        many = len({listener for listener, _ in self.sessions}) >= MIN_LISTENERS
        numbers: dict[object, int] = {}
        group = [numbers.setdefault(s[0] if many else s, len(numbers)) for s in self.sessions]
        reward, weight, predicted, predicted_new = np.array(self.rows).T
        decisions = Decisions(reward, weight, predicted, predicted_new, np.array(group))
        return decisions, "listeners" if many else "sessions"


def evaluate(replayed: Iterable[Replayed], outcome: str = "reward") -> Evaluation:
    """Raises RadioError, with the reason, where the log cannot support an estimate."""
    evidence = Evidence(outcome)
    for each in replayed:
        evidence.add(each)
    decisions, grouping = evidence.decisions()
    unseen = evidence.unseen / len(evidence.rows)
    if reason := _objection(decisions, unseen):
        raise RadioError(f"This log cannot support an estimate: {reason}")
    return Evaluation(
        decisions=len(evidence.rows),
        effective_sample_size=decisions.effective_size,
        largest_weight=float(decisions.weight.max()),
        unseen=unseen,
        intervals_over=grouping,
        logged=decisions.mean(decisions.reward),
        ips=decisions.ips(),
        self_normalised=decisions.self_normalised(),
        doubly_robust=decisions.doubly_robust(),
        gain=decisions.doubly_robust(less=decisions.reward),
    )


def check_usable(plays: Iterable[Play]) -> int:
    """The number of decisions that can be weighed. Raises RadioError if there is none."""
    reasons = Counter(map(why_unusable, plays))
    if not reasons[""]:
        why = "; ".join(f"{count:,} plays {reason}" for reason, count in reasons.items())
        raise RadioError(f"This log cannot support an estimate: {why or 'it is empty'}.")
    return reasons[""]


def _objection(decisions: Decisions, unseen: float) -> str:
    if unseen > MAX_UNSEEN:
        return (
            f"{unseen:.0%} of the new agent's choices fall on tracks that the logging agent would "
            "never have played. Log with an agent that explores them, or add --channels-only if "
            "the logging agent did not choose tracks."
        )
    if decisions.effective_size < MIN_EFFECTIVE:
        return (
            f"its {len(decisions.weight):,} decisions have an effective sample size of "
            f"{int(decisions.effective_size)}, and it takes {MIN_EFFECTIVE}."
        )
    if (groups := decisions.group.max() + 1) < MIN_GROUPS:
        return f"an interval takes {MIN_GROUPS} sessions, and it has {groups}."
    if abs((average := decisions.weight.mean()) - 1) > MAX_WEIGHT_DRIFT:
        return (
            f"the weights average {average:.2f}, not 1. The new agent favours choices too rare in "
            "it, or its probabilities are not those with which the tracks were drawn."
        )
    return ""
