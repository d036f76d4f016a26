"""Names for stations that give away nothing of an address but its host.

A name reaches the desktop, the status and every export, and an address may hold a secret anywhere.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from rlradio.words import without_addresses

# Has an address's punctuation, or is long enough and mixed enough to be a token.
_PART_OF_ADDRESS = re.compile(r".[/?=@]|[/?=@].|^(?=.*\d)\S{16,}$")


def safe_name(name: str, mirrors: Sequence[str]) -> str:
    """`name` with the host in place of whatever it repeats of an address; the host if empty."""
    host = without_addresses(mirrors[0])
    addresses = [spelling.casefold() for each in mirrors for spelling in (each, unquote(each))]

    def leaks(text: str) -> bool:
        return bool(_PART_OF_ADDRESS.search(text)) and any(text.casefold() in a for a in addresses)

    if not name or leaks(name):
        return host
    return " ".join(host if leaks(word) else word for word in without_addresses(name).split(" "))


def is_unnamed(name: str, mirrors: Sequence[str]) -> bool:
    """Whether a station, or its channel, has only the host for a name, perhaps with a number."""
    return re.sub(r" \d+$", "", name) == without_addresses(mirrors[0])
