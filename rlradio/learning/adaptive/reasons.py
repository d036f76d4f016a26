"""Why a channel was chosen: the term that favoured it most, said only where the facts agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rlradio.learning.adaptive.evening import Evening

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True, slots=True)
class Facts:
    channel: str
    labels: Mapping[str, str]
    """Of the channels that were ready."""
    evening: Evening
    tally: Mapping[str, tuple[int, int]]
    owed: bool
    praise: str
    by_slider: str


def channel_reason(edges: Sequence[tuple[float, str]], facts: Facts) -> str:
    """`edges` holds each term's name after how much it favoured this channel over the others."""
    for edge, term in sorted(edges, reverse=True):
        if edge > 0 and (sentence := _sentence(term, facts)):
            return sentence
    return ""


def _sentence(term: str, facts: Facts) -> str:
    name, evening = facts.labels[facts.channel], facts.evening
    last, level = evening.recent[0] if evening.recent and not evening.interrupted else (None, 0)
    other = facts.labels.get(last) if last is not None and last != facts.channel else None
    match term:
        case "staying" if last == facts.channel and evening.run:
            run = NUMBERS[evening.run] if evening.run < len(NUMBERS) else evening.run
            return f"Staying on {name}: you heard the last {run} to the end."
        case "staying" if last == facts.channel and level == 2:
            return f"Staying on {name}: you gave the last one a good hearing."
        case "staying" if other and level < 2:
            return f"Over to {name}: you skipped the last one on {other}."
        case "boredom" if other:
            return f"{name}, for a change from {other}."
        case "mood" if score := _good_score(evening.tally, facts.channel):
            return f"{name} is going well: you stayed with {score} this session."
        case "taste" if score := _good_score(facts.tally, facts.channel):
            return f"{name} suits you: you have stayed with {score}."
        case "habit" if other:
            return f"{name} looks a good step from {other}."
        case "doubt":
            return f"Trying {name}, to learn how it suits you."
        case "mix" if facts.owed:
            return f"{name} has played less than your mix asks."
        case "taste" if facts.channel not in facts.tally:
            return facts.by_slider
        case "track":
            return facts.praise
    return ""


def _good_score(tally: Mapping[str, tuple[int, int]], channel: str) -> str:
    kept, played = tally.get(channel, (0, 0))
    if 2 * kept <= played:
        return ""
    return "its one track" if played == 1 else f"{kept} of its {played} tracks"
