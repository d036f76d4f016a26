"""Why a channel was chosen: the part that favoured it most, said only where the facts agree."""

from collections.abc import Mapping
from dataclasses import dataclass

from rlradio.learning.adaptive.session import SessionState

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True, slots=True)
class Facts:
    """What a reason may say of the chosen channel."""

    channel: str
    labels: Mapping[str, str]
    """Of the channels that were ready."""
    session: SessionState
    counts: Mapping[str, tuple[int, int]]
    """By channel, over all sessions: tracks mostly heard, and all tracks."""
    underplayed: bool
    track_reason: str


def channel_reason(advantages: Mapping[str, float], facts: Facts) -> str:
    """`advantages` says how much each part of the value favoured this channel over the others."""
    for part in sorted(advantages, key=advantages.__getitem__, reverse=True):
        if advantages[part] > 0 and (sentence := _sentence(part, facts)):
            return sentence
    return ""


def _sentence(part: str, facts: Facts) -> str:
    name, session = facts.labels[facts.channel], facts.session
    last, level = session.recent[0] if session.recent and not session.interrupted else (None, 0)
    other = facts.labels.get(last) if last is not None and last != facts.channel else None
    match part:
        case "staying" if last == facts.channel and session.whole_run:
            run = session.whole_run
            number = NUMBERS[run] if run < len(NUMBERS) else run
            return f"Staying on {name}: you heard the last {number} to the end."
        case "staying" if last == facts.channel and level == 2:
            return f"Staying on {name}: you gave the last one a good hearing."
        case "staying" | "boredom" if other and level < 2:
            return f"Over to {name}: you skipped the last one on {other}."
        case "boredom" if other:
            return f"{name}, for a change from {other}."
        case "mood" if score := _good_score(session.counts, facts.channel):
            return f"{name} is going well: you stayed with {score} this session."
        case "taste" if score := _good_score(facts.counts, facts.channel):
            return f"{name} suits you: you have stayed with {score}."
        case "transition" if other:
            return f"{name} looks a good step from {other}."
        case "doubt":
            return f"Trying {name}, to learn how it suits you."
        case "mix" if facts.underplayed:
            return f"{name} has played less than your mix asks."
        case "track":
            return facts.track_reason
    return ""


def _good_score(counts: Mapping[str, tuple[int, int]], channel: str) -> str:
    kept, played = counts.get(channel, (0, 0))
    if 2 * kept <= played:
        return ""
    return "its one song" if played == 1 else f"{kept} of its {played} songs"
