"""All that a station's titles show about how to read them. A pure function of those titles."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from rlradio.model import fold, track_key
from rlradio.sources.stream.titles.breaks import is_break
from rlradio.sources.stream.titles.slogans import (
    JINGLE_SECONDS,
    Rotation,
    Showing,
    learn_rotation,
)
from rlradio.sources.stream.titles.station_name import StationName
from rlradio.sources.stream.titles.wording import (
    KnownSongs,
    Names,
    Wording,
    is_swapped,
    learn_wording,
)
from rlradio.words import one_line

_STEADY_SECONDS = 125.0
"""A station that rotates its text does not leave a title up for this long."""
_SONGS_TO_KNOW = 3
_ANNOUNCEMENT = re.compile(
    r"(?i)((up |coming )?next( up)?|coming up|danach|gleich|straks|à suivre|a seguir) ?[:>]"
)
_IDENT = re.compile(r"(jingles?|sweepers?|idents?|(station|legal) id(ent)?s?|promo|liner)( \d+)?")
_RADIO_WORDS = re.compile(
    r"(?i)\b(radio|fm|show|news|weather|traffic|listening to|on air|hits|non-?stop|studio|hotline"
    r"|(best|more|your) (music|mix|station|favou?rite\w*)|(call|text|follow|visit) us|whatsapp|app"
    r"|nachrichten|verkehr|journal|noticias|notizie|nieuws|jingle|sweeper)\b"
    r"|\d{3}[ -]?\d{3}[ -]?\d{2}|@\w|24/7|[-|\x1f] ?(?-i:with|mit|avec|con|met) "
)


class Kind(Enum):
    SONG = auto()
    BLANK = auto()
    """No title, or one that says nothing."""
    SLOGAN = auto()
    """The station speaking of itself: a motto, a show's name or a jingle's."""
    AD = auto()


class Reading(NamedTuple):
    kind: Kind
    artist: str = ""
    title: str = ""
    album: str = ""
    key: str = ""
    """Equal for two texts that mean the same."""
    doubtful: bool = False
    """It is taken for a song, but is worded more like a slogan."""


@dataclass(frozen=True, slots=True)
class Style:
    wording: Wording
    rotation: Rotation
    """By the keys of the titles."""
    names_artists: bool = False
    """Its songs have artists, so a text without one is suspect."""
    is_steady: bool = False
    """It has been seen to leave a song's title up throughout."""

    def read(self, text: str) -> Reading:
        names = self.wording.read(text)
        if is_break(text, names.artist, self.wording.station):
            return Reading(Kind.AD)
        if not names.title:
            return Reading(Kind.BLANK)
        key = track_key(names.artist, names.title)
        shown = one_line(names.artist), one_line(names.title), one_line(names.album)
        if key in self.rotation.slogans or self._is_surely_a_slogan(text, names):
            return Reading(Kind.SLOGAN, *shown, key)
        doubtful = key not in self.rotation.songs and self._may_be_a_slogan(names)
        return Reading(Kind.SONG, *shown, key, doubtful)

    def _is_surely_a_slogan(self, text: str, names: Names) -> bool:
        station, both = self.wording.station, f"{names.artist} {names.title}"
        if _ANNOUNCEMENT.match(text) or _IDENT.fullmatch(fold(names.artist or names.title)):
            return True
        if station.is_all_of(both) or station.is_surely_in(names.artist or names.title):
            return True
        if station.is_all_of(names.title) and station.is_surely_in(names.title):
            return True
        return self.names_artists and not names.artist and bool(_RADIO_WORDS.search(both))

    def _may_be_a_slogan(self, names: Names) -> bool:
        station, both = self.wording.station, f"{names.artist} - {names.title}"
        return (
            not names.fits
            or (self.names_artists and not names.artist)
            or fold(names.artist) == fold(names.title)
            or any(map(station.is_in, filter(None, names[:2])))
            or bool(_RADIO_WORDS.search(re.sub(r"[(\[].*", "", both)))  # Not "(Radio Edit)".
        )


def learn_style(
    showings: Sequence[Showing],
    names: Iterable[str],
    known: KnownSongs,
    *,
    swapped: bool | None = None,
    was_swapped: bool = False,
) -> Style:
    """`showings` hold the texts as sent. `swapped` is the listener's word, if they gave one.

    Slogans would mislead the wording, and are told by it, so the two are learned in turn.
    """
    station = StationName(names)
    texts = list(dict.fromkeys(showing.title for showing in showings))
    style = _with_rotation(Wording(station), showings, texts)
    songs: list[str] = []
    for _ in range(2):
        if (found := _song_texts(style, showings, texts)) != songs:
            songs = found
            style = _with_rotation(learn_wording(songs, station), showings, texts)
    if swapped is None:
        read = map(style.wording.read, _song_texts(style, showings, texts))
        swapped = is_swapped(read, known, was_swapped=was_swapped)
    if swapped:
        style = _with_rotation(replace(style.wording, swapped=True), showings, texts)
    return style


def _with_rotation(wording: Wording, showings: Sequence[Showing], texts: list[str]) -> Style:
    with_artist = sum(bool(wording.read(text).artist) for text in texts)
    names_artists = with_artist >= max(1, min(_SONGS_TO_KNOW, len(texts) / 3))
    style = Style(wording, Rotation(), names_artists and 3 * with_artist >= len(texts))
    readings = {text: style.read(text) for text in texts}
    keyed = [each._replace(title=readings[each.title].key) for each in showings]
    keyed = _merged(each for each in keyed if each.title)
    certain = {reading.key for reading in readings.values() if reading.kind is Kind.SLOGAN}
    doubtful = {reading.key for reading in readings.values() if reading.doubtful}
    rotation = learn_rotation(keyed, certain, doubtful)
    lasted = (each.seconds > _STEADY_SECONDS for each in keyed if each.title not in certain)
    return replace(style, rotation=rotation, is_steady=not rotation.overlays and any(lasted))


def _merged(showings: Iterable[Showing]) -> list[Showing]:
    """Texts in a row that mean the same, such as with a clock in them, are one showing."""
    merged: list[Showing] = []
    for showing in showings:
        if merged and merged[-1].title == showing.title:
            merged[-1] = merged[-1]._replace(seconds=merged[-1].seconds + showing.seconds)
        else:
            merged.append(showing)
    return merged


def _song_texts(style: Style, showings: Sequence[Showing], texts: list[str]) -> list[str]:
    """Those to learn the wording from: not slogans, nor what passed as quickly as a jingle."""
    lasted = {s.title for s in showings if not 0 < s.seconds < JINGLE_SECONDS}
    readings = {text: style.read(text) for text in texts}
    songs = [text for text, reading in readings.items() if reading.kind is Kind.SONG]
    sure = [t for t in songs if t in lasted or readings[t].key in style.rotation.songs]
    return sure or songs
