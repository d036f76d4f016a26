"""Recognising a station's own name, or its web site, in a title."""

import re
from collections.abc import Iterable

from rlradio.model import fold

_SOUNDS_LIKE_A_STATION = re.compile(r"r[aá]dio|радио|fm\b|\bdab\b|\d{2,3}[.,]\d\b", re.IGNORECASE)
_WEB_SITE = re.compile(
    r"(?i:https?://|\bwww\.)|\w{3}\.(?:(?i:com|net|org|fm)"
    r"|radio|info|live|co\.uk|de|fr|nl|be|it|es|pt|ch|at|pl|cz|ru|gr|se|no|dk|fi|eu|ca|br)\b"
)
_NAME_END = re.compile(r" [-–—/] |[|:,()\[\]]|(?<=\bFM) (?=\d)|(?<=\bRadio) (?=\d\d)")


class StationName:
    """The spellings of one station's name: its own, the listener's, and each without a motto."""

    def __init__(self, names: Iterable[str]) -> None:
        names = [name for name in names if name.strip()]
        spellings = [*names, *(_NAME_END.split(name)[0] for name in names)]
        self._all = {_letters(name) for name in spellings} - {""}
        # A station may be called "Blues" or "Pink Floyd", and so may a song or its artist.
        self._distinctive = {
            _letters(name)
            for name in spellings
            if _SOUNDS_LIKE_A_STATION.search(name) and _letters(name) not in ("radio", "fm")
        }

    def is_all_of(self, text: str) -> bool:
        return _letters(text) in self._all

    def is_surely_in(self, text: str) -> bool:
        """The text holds a web site, or a name that no song or band would have."""
        if _WEB_SITE.search(text):
            return True
        if not any(name in _letters(text) for name in self._distinctive):
            return False
        words = fold(text).split()[:40]  # The name must begin and end where words do.
        runs = ("".join(words[i:j]) for j in range(len(words) + 1) for i in range(max(0, j - 6), j))
        return not self._distinctive.isdisjoint(runs)

    def is_in(self, text: str) -> bool:
        return self.is_all_of(text) or self.is_surely_in(text)


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")
