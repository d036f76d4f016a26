"""Genres, and the ways in which people and the directory's tags spell them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rlradio.model import checked_name, fold
from rlradio.words import one_line


@dataclass(frozen=True, slots=True)
class Genre:
    name: str
    tags: tuple[str, ...]
    """The directory's tags for it. A channel stores the first, from which the rest follow."""
    talk: bool = False
    """Its stations mostly speak."""


# A line is a name, then its tags if they differ from the name, then other words that people type.
_OFFERED = """
    Pop
    Rock
    Hip-hop: hip hop, hiphop, hip-hop, rap
    R&B: rnb, r&b, r'n'b; rhythm and blues
    Soul
    Funk
    Jazz
    Blues
    Country
    Folk
    Indie: indie, indie rock, indie pop
    Alternative: alternative, alternative rock; alt rock
    Classic rock
    Metal: metal, heavy metal
    Punk: punk, punk rock
    Electronic: electronic, electronica, electro
    Dance: dance, edm
    House
    Techno
    Trance
    Drum & bass: drum and bass, dnb, drum & bass; d&b
    Ambient
    Chillout: chillout, chill, chill out
    Reggae
    Latin: latin, latin music, latino
    K-pop: k-pop, kpop
    Oldies
    80s: 80s, 80's, 1980s; eighties, 80er
    90s: 90s, 90's, 1990s; nineties, 90er
    Classical: classical, classical music; klassik, classique
    Soundtracks: soundtrack, soundtracks, film music
    News
"""
_OTHERS = """
    50s: 50s, 50's, 1950s; fifties
    60s: 60s, 60's, 1960s; sixties
    70s: 70s, 70's, 1970s; seventies
    2000s: 2000s, 00s
    Afrobeats: afrobeats, afrobeat
    Americana
    Baroque
    Bluegrass
    Bollywood
    Bossa nova
    Celtic
    Children's: children, kids
    Christian: christian, christian music
    Christmas: christmas, christmas music; xmas
    Comedy
    Cumbia
    Dancehall
    Death metal
    Deep house
    Disco
    Downtempo
    Dub
    Dubstep
    Easy listening
    Flamenco
    Gospel
    Gothic: gothic, goth
    Grunge
    Hard rock
    Hardcore
    Hardstyle
    Industrial
    J-pop: j-pop, jpop
    Jazz fusion: jazz fusion, fusion
    Lo-fi: lofi, lo-fi
    Lounge
    New age
    New wave
    Opera
    Piano
    Progressive rock: progressive rock, prog rock; prog
    Psytrance
    Reggaeton
    Rock & roll: rock'n'roll, rock and roll, rock n roll
    Salsa
    Schlager
    Ska
    Smooth jazz
    Soft rock
    Sports: sports, sport
    Swing
    Synthpop
    Synthwave
    Talk: talk, talk radio, news talk
    Tango
    Top 40: top 40, hits, charts
    Trap
    Trip-hop: trip-hop, trip hop
    World: world music, world
"""
_SPOKEN = {"News", "Talk", "Sports", "Comedy"}


def spelling_key(words: str) -> str:
    """Equal for `hip hop`, `Hip-Hop` and `hiphop`, and for `r&b`, `R'n'B` and `rnb`."""
    joined = re.sub(r"&|\+|\band\b", "n", words.casefold())
    return re.sub(r"(?<=.) (?:music|radio)$", "", fold(joined)).replace(" ", "")


def known_genre(words: str) -> Genre | None:
    return _BY_KEY.get(spelling_key(words))


def tags_say_talk(tags: Iterable[str]) -> bool:
    """Whether most of the genres among these tags are spoken ones, as in "News/Talk, Local"."""
    parts = [part for tag in tags for part in re.split("[,/;|&]", tag)]
    words = [each for part in parts for each in ([part] if known_genre(part) else part.split())]
    genres = {genre for word in words if (genre := known_genre(word))}
    return 2 * sum(genre.talk for genre in genres) > len(genres)


def genre_of(words: str) -> Genre:
    """Any words are a genre. Those not known here are tried with a space, a hyphen and neither."""
    words = checked_name(one_line(words), "genre")
    if known := known_genre(words):
        return known
    return Genre(words[0].upper() + words[1:], _spellings(words))


def _spellings(words: str) -> tuple[str, ...]:
    # The directory keeps a station's tags in one string, with commas between.
    typed = " ".join(words.lower().replace(",", " ").split()) or words
    parts = re.split("[ -]+", typed)
    return tuple(filter(None, dict.fromkeys([typed, *(j.join(parts) for j in (" ", "-", ""))])))


def _read(table: str) -> dict[Genre, list[str]]:
    """Each genre with all the words for it."""
    genres = {}
    for line in table.strip().splitlines():
        name, _, rest = line.strip().partition(": ")
        tags, _, others = rest.partition("; ")
        genre = Genre(name, tuple(tags.split(", ")) if tags else _spellings(name), name in _SPOKEN)
        genres[genre] = [name, *genre.tags, *filter(None, others.split(", "))]
    return genres


GENRES = tuple(_read(_OFFERED))
"""Those that the first launch offers."""
_BY_KEY = {
    spelling_key(words): genre
    for genre, spellings in (_read(_OFFERED) | _read(_OTHERS)).items()
    for words in spellings
}
