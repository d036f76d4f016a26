"""Telling a commercial break by its title."""

import re
from functools import lru_cache

from rlradio.model import fold
from rlradio.sources.stream.titles.station_name import StationName

_PROMISE = re.compile(
    r"\b(station|program(me|ming)?|broadcast|stream|music) (will )?(continue|resume|return)s? after"
    r"|\b(be|right) back after (this|these|the|a) (short )?(message|break|commercial|word)"
)
_AD_WORD = (
    r"(?:advert(?:s|isements?|ising)?|commercials?|ads?|werbung|werbe(?:block|pause|spot)"
    r"|(?:espacio|pausa|pause|bloque|spazio|intervalo) (?:pubb?licita\w+|comercial)"
    r"|publicidade?|publicite|pubblicita|reclame(?:blok)?|reklam[aye]?|реклама"
    r"|stop ?set|(?:pre|mid|post) ?roll|ti ?break|adw)"
)
_CUE_WORD = (
    r"(?:break|block|insert(?:ion)?|trigger|start|begin|end|stop|marker|tag|cue|pod|slot|spot"
    r"|replace(?:ment)?|length|live|in|out|\d++)"
)
# "Spot" and "Break" alone are too common as the names of songs.
_BREAK = re.compile(
    rf"(?:{_CUE_WORD} ?){{0,2}}(?:{_AD_WORD}|(?:spot|pub) ?(?:break|block|set)|cue ?out"
    rf"|break ?(?:start|begin|marker|trigger))(?: ?(?:{_AD_WORD}|{_CUE_WORD})){{0,5}}"
)
_AS_ARTIST = re.compile(r"advert|advertisement|commercial|(ad|commercial) ?break|werbung")
_CODE = re.compile(r"\w*(_|[A-Za-z]\d{3})\w*( \d+)?|[A-Z]{7,}")
_SERVICE = re.compile(
    r"live ?365|ads ?wizz|target ?spot|triton( digital)?|zeno( fm| media)?|radionomy|shoutcast"
    r"|stream ?guys|securenet( systems)?|radio ?king|audio ?ad|unknown( artist)?|[\d ]*"
)
"""What stands beside the word for a break: a hosting service, a number or nothing."""
_FIELD_END = re.compile(r"[\x1f|~]|:? [-–—/] |: ")


@lru_cache(maxsize=256)
def is_break(text: str, artist: str, station: StationName) -> bool:
    """A name such as "The Adverts" or "Vela - Commercial Break" does not make a song a break."""
    if _PROMISE.search(fold(text.replace("\x1f", " "))) or _AS_ARTIST.fullmatch(fold(artist)):
        return True
    fields = [field.strip(" []()*#") for field in _FIELD_END.split(text)]
    marks = [field for field in fields if _BREAK.fullmatch(fold(field))]
    if any(_CODE.fullmatch(mark) and not re.fullmatch(_AD_WORD, fold(mark)) for mark in marks):
        return True  # A playout system's code, such as ADWTAG_40000.
    others = [field for field in fields if field not in marks]
    return bool(marks) and all(_SERVICE.fullmatch(fold(f)) or station.is_in(f) for f in others)
