"""The genres in a genre tag, however they are spelled."""

import re
from functools import lru_cache

from rlradio.sources.genres import spelling_key

MAX_GENRES = 8

_SPOKEN = re.compile(
    r"(audiobook|podcast|spokenword|speech|audiodrama|audiotheatre|radiodrama|radioplay|lecture"
    r"|audiolibro|audiolivro|livres?audio|luisterboek(en)?|ljudbok)s?"
    r"|booksnspoken|horbuch(er)?|horspiele?|аудиокниг[аи]|подкасты?"
)
_SAYS_NOTHING = ("other", "misc", "none", "genre", "music", "default", "unknown")


@lru_cache(maxsize=1024)
def genres_in(tag: str) -> dict[str, str]:
    """Each genre in a tag such as `Rock; Pop` or `Hip-Hop/Rap`, by its `spelling_key`."""
    names = [name.strip() for name in re.split(r"[;/,|]", tag)][:MAX_GENRES]
    return {
        key: name.strip("& ")
        for name in names
        if (key := spelling_key(name)) and key not in _SAYS_NOTHING and not key.isdecimal()
    }


def is_spoken_genre(tag: str) -> bool:
    return any(map(_SPOKEN.fullmatch, genres_in(tag)))
