"""Text before and after the names: the station's name, a lead-in, or whatever never changes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from rlradio.sources.stream.titles.separators import BAR, DASH, SEPARATORS
from rlradio.sources.stream.titles.station_name import StationName

MOST = 0.75
"""The share of a station's titles that makes something its habit."""

_MAX_CANDIDATES = 6
_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)
_NUMBER = "0"
"""Stands for any run of digits, so that a counter or a clock is constant too."""
_CLUTTER = re.compile(
    r"^(?:(?:now|currently) (?:playing|on air)|on air|playing|now|jetzt(?: läuft)?|nu|ahora"
    r"|en ce moment|in onda) ?[:>]+ *|\.(?:mp3|m4a|aac|ogg|flac|wav)$| [(\[]-?\d+:\d\d[)\]]$"
    r"|(?<=\S) [-|/ ]{0,5}(?:up )?next ?: .*",
    re.IGNORECASE,
)
_MARKS = rf"{BAR.pattern.pattern}|{DASH.pattern.pattern}|\x1f| / |: "
_EDGE = re.compile(rf"{_MARKS}|[\])] ")
_MARK = re.compile(rf"{_MARKS}| @ ?")
_BRACKET = re.compile(r" [(\[]([^()\[\]]{1,200})[)\]]$")
_ON = re.compile(r" (?i:on|auf|bei|sur|su|en|op|na|på) (?=.{1,60}$)")
_ORDINARY_WORDS = re.compile(r"the|a|an|and|of|in|de|la|le|el|die|der|feat|ft")


@lru_cache(maxsize=256)
def without_clutter(text: str, station: StationName) -> str:
    """What can be left out of the very first title. Two names must remain."""
    text = _CLUTTER.sub("", text).strip()
    for _ in range(3):
        rests = [*_without_field(text, station), *_without_name(text, station)]
        rests = [r for r in rests if _has_two_names(r) and r.count("(") <= r.count(")")]
        if not rests:
            break
        text = max(rests, key=lambda rest: _has_two_names(rest, evidence=0))
    return text


def constant_affix(
    texts: Sequence[str], leaves_songs: Callable[[list[str]], bool], *, at_end: bool
) -> re.Pattern[str] | None:
    """A pattern for the longest text with which most titles start, or end, and that is no name.

    `leaves_songs` is asked whether what would remain is still a variety of artists and titles.
    """
    step = -1 if at_end else 1
    rows = [[_NUMBER if t.isdecimal() else t for t in _TOKEN.findall(x)[::step]] for x in texts]
    common: list[str] = []
    while tokens := Counter(row[len(common)] for row in rows if len(row) > len(common)):
        token, count = tokens.most_common(1)[0]
        if count < max(3, MOST * len(texts)):
            break
        rows = [row for row in rows if row[len(common) : len(common) + 1] == [token]]
        common.append(token)
    ends = [n + 1 for n, token in enumerate(common) if token in " |~\x1f"]
    for end in ends[::-1][:_MAX_CANDIDATES]:
        affix = common[:end][::step]
        body = "".join(r"\d+" if token == _NUMBER else re.escape(token) for token in affix)
        pattern = re.compile(f"{body}$" if at_end else f"^{body}")
        rests = [pattern.sub("", text) for text in texts if pattern.search(text)]
        if _stands_apart("".join(affix), rests, at_end=at_end) and leaves_songs(rests):
            return pattern
    return None


def _stands_apart(affix: str, rests: list[str], *, at_end: bool) -> bool:
    """Whether it is set off from the names, unlike "The " or " Mix)"."""
    if affix.count("(") != affix.count(")") or affix.count("[") != affix.count("]"):
        return False
    step = -1 if at_end else 1
    nearest = affix.strip(" ")[::step][-1:]
    if not nearest.isalnum():
        # Four titles of one artist in a row are likelier than three, as in "Artist - Work - Part".
        return bool(nearest) and len(rests) >= (4 if nearest in "-–—\x1f" else 3)
    words = re.split(r"[^\w' ]", affix)[::step][-1].split()[::step]
    reads_on = words[-1].islower() and not _ORDINARY_WORDS.fullmatch(words[-1])
    names = [_EDGE.split(rest)[::step][0] for rest in rests]
    # What is left of "Artist 1" or of "blues band one" is no name.
    named = sum(sum(map(str.isalpha, name)) > 1 and not name.islower() for name in names)
    return named >= MOST * len(names) and (
        reads_on or len(words) >= 3 or bool(re.search(r"(?i)radio|\bfm", affix))
    )


def _without_field(text: str, station: StationName) -> Iterator[str]:
    """Without a first or last field, a closing bracket or an "on ..." that names the station."""
    marks = list(_MARK.finditer(text))
    cuts = [(text[: m.start()], text[m.end() :]) for m in [_EDGE.search(text)] if m]
    cuts += [(text[m.end() :], text[: m.start()]) for m in marks[-1:]]
    cuts += [(m[1], text[: m.start()]) for m in [_BRACKET.search(text)] if m]
    yield from (rest for field, rest in cuts if _is_station(field, station))
    for word in _ON.finditer(text):
        if station.is_all_of(text[word.end() :]):
            yield text[: word.start()]


def _without_name(text: str, station: StationName) -> Iterator[str]:
    """Where only a space sets the station's name apart."""
    words = text.split(" ")
    for count in range(min(4, len(words) - 1), 0, -1):
        for edge, rest in (words[:count], words[count:]), (words[-count:], words[:-count]):
            name = " ".join(edge)
            if station.is_all_of(name) and station.is_surely_in(name):
                yield " ".join(rest)


def _is_station(text: str, station: StationName) -> bool:
    return station.is_in(text.strip("[]() ")) and not _has_two_names(text)


def _has_two_names(text: str, evidence: int = 2) -> bool:
    return any(
        len([part for part in separator.pattern.split(text) if part]) > 1
        for separator in SEPARATORS
        if separator.evidence <= evidence and separator.pattern.pattern != " ?: "
    )
