"""Many listeners' logs as one stream of verdicts in time order, each with its state and sliders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from sys import intern

from rlradio.learning.state import Recent, advance, checked_fraction, reward
from rlradio.model import Play, shares


@dataclass(slots=True)
class Verdict:
    """A play without its titles and alternatives, so that a million of them fit in memory."""

    started_at: datetime
    listener: str
    session: str
    channel: str
    fraction: float
    seconds: float
    interacted: bool
    recent: Recent
    sliders: Mapping[str, float]


def verdicts(plays: Iterable[Play]) -> list[Verdict]:
    """Where a log has no state it is worked out, and where it has no sliders the mix that the
    listener was played stands in for them."""
    mixes: dict[tuple[tuple[str, float], ...], Mapping[str, float]] = {}
    states: dict[Recent, Recent] = {}
    played: defaultdict[str, Counter[str]] = defaultdict(Counter)
    found = []
    for play in plays:
        if play.reward is None:
            continue
        if (mix := tuple(play.sliders.items())) not in mixes:
            mixes[mix] = shares(play.sliders)
        played[play.listener][play.channel_id] += 1
        names = intern(play.listener), intern(play.session), intern(play.channel_id)
        heard = checked_fraction(play.fraction), play.listened_s, play.interacted
        state = states.setdefault(play.state, play.state)
        found.append(Verdict(play.started_at, *names, *heard, state, mixes[mix]))
    found.sort(key=lambda verdict: verdict.started_at)

    assumed = {listener: shares(counts) for listener, counts in played.items()}
    latest: dict[tuple[str, str], Recent] = {}
    for verdict in found:
        session = verdict.listener, verdict.session
        verdict.sliders = verdict.sliders or assumed[verdict.listener]
        verdict.recent = verdict.recent or latest.get(session, ())
        following = advance(verdict.recent, verdict.channel, reward(verdict.fraction))
        latest[session] = states.setdefault(following, following)
    return found
