"""Tells from titles which tracks are movements of one work."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rlradio.model import fold

_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_NUMERAL = r"(?=[IVXL])L?X{0,3}(?:IX|IV|V?I{0,3})"
_NUMBER = rf"(\d{{1,2}}|{_NUMERAL}|{'|'.join(_WORDS)})"
_PART = r"(?:movement|mouvement|movimento|mvt|mvmt|mov|satz|part|pt|teil|act|acte|atto|akt|scene)"
_PATTERNS = (
    # "Tosca, Act 2", "Symphony No. 5 (Mvt. II)"
    re.compile(rf"(?i)\b{_PART}\.?\s*{_NUMBER}(?![\w'])"),
    # "Symphony No. 5, 2nd movement", "Sinfonie Nr. 5, 2. Satz"
    re.compile(rf"(?i)\b(\d{{1,2}}|{'|'.join(_ORDINALS)})(?:st|nd|rd|th|\.)?\s+{_PART}\b"),
    # "Symphony No. 5: II. Andante", "Sonata - 2. Adagio", "Quartet (III)", "Suite: No. 2 Air"
    re.compile(
        rf"(?:[:;(\[/]|\s[-–—]\s|,\s(?!No))\s*(?:No\.?\s*)?({_NUMERAL})(?=[.:)\]]|\s+[A-Z-]|$)"
    ),
    re.compile(r"(?:[:;(\[/]|\s[-–—]\s|,\s(?!No))\s*(?:No\.?\s*)?(\d{1,2})(?:[.:)\],]|\s+-)\s*\D"),
    re.compile(rf"\s({_NUMERAL})\.\s+\w"),
)


@dataclass(frozen=True, slots=True)
class Movement:
    work: str
    number: tuple[int, ...]
    """More than one for the likes of "Act 2, Scene 3"."""


@lru_cache(maxsize=2048)
def movement(artist: str, title: str) -> Movement | None:
    # The work may be in `artist`: "Beethoven: Symphony No. 5 - II. Andante" is split at its dash.
    text = f"{artist} ~ {title}"[:400]
    found = {m.start(1): m for pattern in _PATTERNS for m in pattern.finditer(text)}
    if not found:
        return None
    work = fold(text[: min(match.start() for match in found.values())])
    numbers = tuple(_value(found[place][1]) for place in sorted(found))
    return Movement(work, numbers) if work else None


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    for words in (_WORDS, _ORDINALS):
        if number.lower() in words:
            return words.index(number.lower()) + 1
    digits = [_ROMAN.get(letter, 1) for letter in number.upper()]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))
