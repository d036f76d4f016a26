"""The marks and words that stations put between an artist and a title."""

import re
from typing import NamedTuple

from rlradio.sources.stream.events import TAG_SEPARATOR


class Separator(NamedTuple):
    pattern: re.Pattern[str]
    evidence: int
    """How many titles must have it before it is believed. With 0, it always is."""
    title_first: bool = False
    in_columns: bool = False
    """It never occurs within a name, so whatever follows the second name is something else."""


def _separator(pattern: str, evidence: int, **options: bool) -> Separator:
    return Separator(re.compile(pattern), evidence, **options)


_BY = "by|von|par|por|door|przez|від|от"
_BY_OR_OF = "de|di|da|van|av|af|od|fra|från|από"
"""These also occur within names and titles."""
_ARTIST = "artist[ae]?|artiest|interpret|int[eé]rpr[eè]te|künstler|wykonawca|исполнитель"
_WITH = "with|mit|avec|con|met|med|plays|sings|spielt|singt"
_BAR = r"\|+|(?<!:)//|::+|\*\*+|\+\++|>>+|[•·●►♪♫]+"

BAR = _separator(rf" ?(?:{_BAR}|~) ?", 0, in_columns=True)
DASH = _separator(r"(?:^| )(?:--?|[–—])(?: |$)", 0)
SEPARATORS = (
    _separator(TAG_SEPARATOR, 0),
    _separator(" ?~ ?", 2, in_columns=True),
    _separator(rf"(?i)(?: -)? (?:{_BY}|{_BY_OR_OF}|{_ARTIST}) ?: ", 0, title_first=True),
    _separator(rf"(?i)(?<=[\"”“»«']) (?:{_BY}|{_BY_OR_OF}) ", 2, title_first=True),
    _separator(rf" [-(] ?(?:{_BY}|{_BY_OR_OF}) ", 2, title_first=True),
    DASH,
    BAR,
    _separator(" / ", 0),
    *(_separator(f"(?i) {word} ", 2, title_first=True) for word in _BY.split("|")),
    _separator(" ?: ", 2),
    _separator(r" (?=[\"“„«].*[\"”“»]$)", 2),
    *(_separator(f" {word} ", 3, title_first=True) for word in _BY_OR_OF.split("|")),
    *(_separator(f" {word} ", 3) for word in _WITH.split("|")),
    _separator(r" [^\w\s&'\"(\[]{1,3} |_-_| _ ", 3),
    *(_separator(mark, 3) for mark in ("- | -", "[-–—]", "/", "; ?", "_", r"\*", ", ")),
)
"""In order of trust."""
