"""How a station words its titles, learned from the titles themselves. All of it is pure."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rlradio.artists import artist_keys
from rlradio.model import fold
from rlradio.sources.stream.titles.affixes import MOST, constant_affix, without_clutter
from rlradio.sources.stream.titles.separators import BAR, SEPARATORS, Separator
from rlradio.sources.stream.titles.station_name import StationName

KnownSongs = Mapping[str, Collection[str]]
"""The folded titles that are known of each folded artist."""

_USUAL = 0.6
"""The share of the titles that must have a separator."""
_VOTES_TO_SWAP = 2
_NO_NAME = re.compile(r"(unknown|no)( artist| title| track| name)|unknown|n a|null|undefined|\W*")
_NOT_A_NAME = re.compile(r"[\d\s:.T/+-]*\d[:-]\d\d[\d\s:.TZ/+-]*|https?://\S*|[0-9a-f-]{32,36}")
"""A time, a date, an address or an id."""
_QUOTED = re.compile(r"[\"“„«]([^\"“”„«»]+)[\"”“»]|'(.+)'")
_VERSION = re.compile(r"(?i)[(\[][^()]{0,60}\b(re)?(mix|edit|version|live|master(ed)?)\b")
_MOVEMENT = re.compile(r"(?i)([ivx]+|\d+)[.:] |(no\.|act |allegr|andant|adagio|larg|presto|scherz)")


class Names(NamedTuple):
    artist: str
    title: str
    album: str = ""
    fits: bool = True
    """The text is worded as the station's songs are."""


@dataclass(frozen=True, slots=True)
class Wording:
    station: StationName
    affixes: tuple[re.Pattern[str], ...] = ()
    """Constant text before or after the names."""
    separator: Separator | None = None
    """The usual one. None until there is one."""
    segment: int = 0
    """Which part of a text such as `X | A - T | Y` holds the names."""
    extra_first: bool = False
    """Of three fields, the first is neither artist nor title."""
    extra_last: bool = False
    has_album: bool = False
    """The extra last field is an album."""
    swapped: bool = False
    """The names are the other way round from what the separator suggests."""

    def read(self, text: str) -> Names:
        separator, fields, fits = self.fields(text)
        album = ""
        if self.extra_first and len(fields) > 2:
            fields = fields[1:]
        if separator and separator.in_columns:
            album = next((field for field in fields[2:3] if not field.isdecimal()), "")
            fields = fields[:2]
        elif self.extra_last and len(fields) > 2:
            *fields, last = fields
            album = last if self.has_album else ""
        if len(fields) < 2 or separator is None:
            artist, title = "", "".join(fields)
        else:
            # Further fields belong to the title, as in "A - T - Live at the Pier".
            found = separator.pattern.search(text)
            join = (found[0] if found else " - ").join
            if separator.title_first != self.swapped:
                artist, title = fields[-1], join(fields[:-1])
            else:
                artist, title = fields[0], join(fields[1:])
        artist, title = _unquoted(artist), _unquoted(title)
        if _NO_NAME.fullmatch(fold(artist)):
            artist, title = "", "" if _NO_NAME.fullmatch(fold(title)) else title
        elif not title:
            artist, title = "", artist
        return Names(artist, title, album, fits)

    def fields(self, text: str) -> tuple[Separator | None, list[str], bool]:
        """The separator in the text, the fields that it parts, and whether the text fits."""
        bare, fits = self.bare(text)
        usual = [self.separator] if self.separator else []
        trusted = (s for s in SEPARATORS if not s.evidence)
        separator = next((s for s in (*usual, *trusted) if s.pattern.search(bare)), None)
        fits = fits and self.separator in (None, separator)
        if separator is None:
            return None, [bare], fits
        if not separator.in_columns and separator is not SEPARATORS[0]:
            segments = [part for part in BAR.pattern.split(bare) if separator.pattern.search(part)]
            bare = segments[min(self.segment, len(segments) - 1)] if segments else bare
        fields = [field.strip() for field in separator.pattern.split(bare)]
        if len(fields) > 2:
            fields = [field for field in fields if not _NOT_A_NAME.fullmatch(field)]
            while len(fields) > 2 and not fields[0]:
                del fields[0]
        if len(fields) > 2 and separator.in_columns and self.station.is_in(fields[2]):
            del fields[2]
        return separator, fields, fits

    def bare(self, text: str) -> tuple[str, bool]:
        """The text without all that surrounds the names, and whether it had what is usual."""
        text, fits = without_clutter(text, self.station), True
        for affix in self.affixes:
            text, count = affix.subn("", text)
            fits = fits and count > 0
        return text, fits


def learn_wording(texts: Sequence[str], station: StationName) -> Wording:
    """All but the order of the names. `texts` are distinct, and as far as is known of songs."""
    wording = Wording(station)
    for at_end in (False, True):
        bare = [wording.bare(text)[0] for text in texts]
        if affix := constant_affix(bare, lambda rests: _varied(rests, station), at_end=at_end):
            wording = replace(wording, affixes=(*wording.affixes, affix))
    bare = [wording.bare(text)[0] for text in texts]
    wording = replace(wording, separator=_usual_separator(bare))
    if any(map(BAR.pattern.search, bare)):
        choices = [replace(wording, segment=segment) for segment in range(3)]
        wording = max(choices, key=lambda w: len({tuple(w.fields(text)[1]) for text in texts}))
    return _with_extra_fields(wording, [wording.fields(text)[1] for text in texts])


def is_swapped(songs: Iterable[Names], known: KnownSongs, *, was_swapped: bool) -> bool:
    """Whether these songs, as read unswapped, have their artists where their titles should be.

    An artist comes back with other titles and may be known already; a title may name a version.
    Without clear evidence the answer stays as it was.
    """
    pairs = {(song.artist, song.title) for song in songs if song.artist}
    as_read = _artist_votes(pairs, known)
    reverse = _artist_votes({_reversed(artist, title) for artist, title in pairs}, known)
    stay, change = (reverse, as_read) if was_swapped else (as_read, reverse)
    return was_swapped != (change >= stay + _VOTES_TO_SWAP and change >= 2 * stay)


def _reversed(first: str, rest: str) -> tuple[str, str]:
    *middle, last = rest.split(" - ")
    return last, " - ".join([first, *middle])


def _artist_votes(songs: set[tuple[str, str]], known: KnownSongs) -> int:
    titles: dict[str, set[str]] = defaultdict(set)
    for artist, title in songs:
        titles[artist.casefold()].add(fold(title))
    votes = sum(bool(_VERSION.search(title)) for _, title in songs)
    for artist, own in titles.items():
        votes += len(own) - 1
        # Knowing only this very song proves nothing: it may have come from here, misread.
        votes += any(
            title not in own for key in artist_keys(artist) for title in known.get(key, ())
        )
    return votes


def _usual_separator(texts: Sequence[str]) -> Separator | None:
    for separator in SEPARATORS:
        count = sum(bool(separator.pattern.search(text)) for text in texts)
        repeated = any(len(separator.pattern.findall(text)) > 2 for text in texts)
        needed = 1 if separator.in_columns and repeated else max(separator.evidence, 1)
        if count >= needed and count > _USUAL * len(texts):
            return separator
    return None


def _varied(texts: list[str], station: StationName) -> bool:
    """Whether these read as songs by more than one artist."""
    wording = Wording(station, separator=_usual_separator(texts))
    songs = [names for names in map(wording.read, texts) if names.artist]
    if sum(bool(_MOVEMENT.match(names.title)) for names in songs) > len(songs) / 2:
        return False  # These are the works of one composer.
    kinds = sorted(len({names[side] for names in songs}) for side in (0, 1))
    return len(songs) >= MOST * len(texts) and kinds[0] >= 2 and kinds[1] >= 3


def _with_extra_fields(wording: Wording, rows: list[list[str]]) -> Wording:
    """Where most titles have a third field: does it rotate, or name an album or a movement?"""
    long = [row for row in rows if len(row) > 2]
    if len(long) < max(4, MOST * len(rows)):
        return wording
    # A rotating text shows with several songs, which differ in both their names.
    if _rotates(long, 0, (1, 2)) and (_repeats(long, (1, 2)) or not _repeats(long, (0, 1))):
        few = len({row[0] for row in long}) <= len(long) / 3
        if few or _repeats(long, (1, 2)):
            return replace(wording, extra_first=True)
    if any(_MOVEMENT.match(row[-1]) and not row[-1].isdecimal() for row in long):
        return wording
    if _rotates(long, -1, (0, 1)):
        return replace(wording, extra_last=True)
    is_album = len(long) == len(rows) and not _repeats(long, (0, 1))
    return replace(wording, extra_last=is_album, has_album=is_album)


def _rotates(rows: list[list[str]], column: int, names: tuple[int, int]) -> bool:
    seen_with: dict[str, list[list[str]]] = defaultdict(list)
    for row in rows:
        seen_with[row[column]].append(row)
    shared = (g for g in seen_with.values() if all(len({r[n] for r in g}) > 1 for n in names))
    return sum(map(len, shared)) > len(rows) / 2


def _repeats(rows: list[list[str]], columns: tuple[int, int]) -> bool:
    return len({tuple(row[column] for column in columns) for row in rows}) < len(rows)


def _unquoted(name: str) -> str:
    if name.count(")") > name.count("("):  # As in "T (by A)".
        name = name.removesuffix(")")
    quoted = _QUOTED.fullmatch(name)
    return (quoted[1] or quoted[2]).strip() if quoted else name
