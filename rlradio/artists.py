"""Who a track is by. Bans, likes, repeats and learning all go by these functions.

A credit is split only where the split is certain: at "feat." in its many spellings, and at the
semicolon or spaced slash between the values of a tag. So "Earth, Wind & Fire", "AC/DC" and
"Little Feat" stay whole. Guests are a list more often than a band, so they are also split at
commas and "&", except where those plainly belong to a name.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from rlradio.model import Mark, MarkKind, fold, track_key

MAX_ARTISTS = 8
_MAX_CHARACTERS = 600

_FEAT = r"(?i:featuring\b:?|(?:feat|ft)(?:[.:]|\b)|f[./](?=\s))"
# "(with Ash)" is how streaming services name a guest; "(With Strings)" and "(with lyrics)" are not.
_BRACKETED = re.compile(
    rf"\s*[(\[]\s*(?:{_FEAT}|(?i:duet with)\b|(?:with|w/)(?=\s+[^\sa-z]))"
    r"\s*([^()\[\]]+)(?:[)\]]|$)"
)
# A bare "Feat" followed by a joining word ends a name, as in "Little Feat & Friends".
_IN_CREDIT = re.compile(
    r"(?<=\S),?\s+(?:(?i:featuring\b:?|(?:feat|ft)[.:])|f[./](?=\s)"
    r"|(?i:feat|ft)(?=\s+(?![&+/;]|(?i:and|with|feat|ft|featuring)\b)))\s*(?=[^\s,;])"
)
_IN_TITLE = re.compile(
    r"(?<=\S)(?:\s+[-–—]|,)?\s+(?:(?i:featuring\s|feat\.)|ft\.|(?<!\d\s)(?:Ft|FT)\.(?! Worth)"
    r"|(?:feat|ft)(?=\s+[^\sa-z]))\s*([^()\[\]]+?)(?=\s+[-–—]\s|\s*[(\[]|$)"
)
_MAY_SPLIT = re.compile(r"[;/(\[]|f(?:eat|t|\.)")
_VALUES = re.compile(r"\s*;\s*|\s+/\s+")
_LIST = re.compile(r"(?i)(?:,\s+(?:&\s+|and\s+)?|\s+(?:&|and)\s+)(?!(?:the|his|her|sons|[js]r)\b)")
_BAND_NAMES = (
    "earth, wind & fire|blood, sweat & tears|peter, paul & mary|crosby, stills, nash & young"
    "|crosby, stills & nash|emerson, lake & palmer|simon & garfunkel|hall & oates|brooks & dunn"
    "|sam & dave|chase & status|above & beyond|iron & wine|years & years|belle & sebastian"
    "|tegan & sara|sly & robbie|wisin & yandel|of monsters & men|amadou & mariam"
)
"""Bands that are often guests, and whose names no rule can tell from a list."""
_BANDS = re.compile(rf"(?i)\b(?:{_BAND_NAMES.replace(',', ',?').replace('&', '(?:&|and)')})\b")


class _Credit(NamedTuple):
    artists: tuple[str, ...]
    keys: frozenset[str]
    song: str


def artists_of(credit: str, title: str = "") -> tuple[str, ...]:
    """The artists of a track as they are spelled, the main one first, each once."""
    return _parse(credit, title).artists


def main_artist(credit: str) -> str:
    """Folded. Empty if there is no credit."""
    return fold(next(iter(artists_of(credit)), ""))


def artist_keys(credit: str, title: str = "") -> frozenset[str]:
    """Every folded name that the track answers to: is `fold(name)` among them?

    Beside each artist, these are the whole credit and each whole list of guests, which may be
    the name of one band.
    """
    return _parse(credit, title).keys


def song_key(credit: str, title: str, origin: str = "") -> str:
    """The same for a song wherever its guests are named. Without guests, it is `track_key`.

    `origin` tells apart songs that share a name, as for `Mark`.
    """
    song = _parse(credit, title).song
    return f"{song}|{fold(origin)}" if song and origin else song


def mark_for(wanted: Mark) -> Mark:
    """The mark to store for a track. A ban on its artist is on the main one, not the guests."""
    if wanted.kind is MarkKind.BAN_ARTIST:
        return Mark(wanted.kind, next(iter(artists_of(wanted.artist)), ""), wanted.title)
    return wanted


def mark_key(mark: Mark) -> tuple[MarkKind, str]:
    """Equal for two marks that mean the same."""
    if mark.kind is MarkKind.BAN_ARTIST:
        return mark.kind, mark.key
    return mark.kind, song_key(mark.artist, mark.title, mark.origin)


@lru_cache(maxsize=4096)
def _parse(credit: str, title: str) -> _Credit:
    whole, bare_title = " ".join(credit[:_MAX_CHARACTERS].split()), title[:_MAX_CHARACTERS]
    # Most tracks have one artist, and replaying a long log comes here for each of them.
    if credit and whole == credit and not _MAY_SPLIT.search(f"{whole} {bare_title}".casefold()):
        return _Credit((whole,), frozenset({fold(whole)} - {""}), track_key(credit, title))
    main, *guests = _IN_CREDIT.split(_BRACKETED.sub(r" feat. \1", whole).strip())
    if main.isdecimal() and whole.startswith(f"{main} Ft"):  # Feet, as in "10 Ft. Ganja Plant".
        main, guests = whole, []
    for pattern in (_BRACKETED, _IN_TITLE):
        guests += pattern.findall(bare_title)
        bare_title = pattern.sub("", bare_title)
    leads = [name for name in _VALUES.split(main) if name]
    names: dict[str, str] = {}
    for name in (*leads, *(name for listed in guests for name in _split_list(listed))):
        names.setdefault(fold(name), name)
    return _Credit(
        tuple(names.values())[:MAX_ARTISTS],
        frozenset({*names, fold(credit), *map(fold, guests)} - {""}),
        # Co-artists stay in the key: some taggers join them with commas, which cannot be split.
        track_key(main, bare_title or title) if guests else track_key(credit, title),
    )


def _split_list(guests: str) -> list[str]:
    bands = _BANDS.findall(guests)
    values = _VALUES.split(_BANDS.sub(" ; ", guests))
    others = (name.strip(" ,&") for value in values for name in _LIST.split(f" {value} "))
    return sorted([*bands, *filter(None, others)], key=guests.find)
