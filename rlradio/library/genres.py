"""The genres in a genre tag, however they are spelled."""

import re
from functools import lru_cache

from rlradio.model import fold

MAX_GENRES = 8

_SPOKEN = re.compile(
    r"(audiobook|podcast|spokenword|speech|audiodrama|audiotheatre|radiodrama|radioplay|lecture"
    r"|audiolibro|audiolivro|livres?audio|luisterboek(en)?|ljudbok)s?"
    r"|booksspoken|horbuch(er)?|horspiele?|аудиокниг[аи]|подкасты?"
)
_SAYS_NOTHING = ("other", "misc", "none", "genre", "music", "default", "unknown")


def genre_key(name: str) -> str:
    """Equal for `Hip-Hop`, `hip hop` and `HipHop`, and for `R&B` and `RnB`."""
    return re.sub(r"\b(and|n)\b| ", "", fold(name)).replace("rnb", "rb")


@lru_cache(maxsize=1024)
def genres_in(tag: str) -> dict[str, str]:
    """The name of each genre in a tag such as `Rock; Pop` or `Hip-Hop/Rap`, by its key."""
    names = [name.strip() for name in re.split(r"[;/,|]", tag)][:MAX_GENRES]
    return {
        key: name.strip("& ")
        for name in names
        if (key := genre_key(name)) and key not in _SAYS_NOTHING and not key.isdecimal()
    }


def is_spoken_genre(tag: str) -> bool:
    return any(map(_SPOKEN.fullmatch, genres_in(tag)))
