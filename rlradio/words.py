"""How names and numbers are put, in the window and at the command line alike."""

import re

MAX_TITLE = 300
_UNPRINTABLE = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]+"
)
_ADDRESS = re.compile(
    r"[A-Za-z][A-Za-z0-9+.-]{0,15}://(?:[^\s/?#]*@)?"
    r"((?:\[[\w:.]*\]|[\w.-]*)(?::\d+(?![^\s/?#]))?)\S*"  # The host, and its port.
)


def one_line(text: str, limit: int = MAX_TITLE) -> str:
    """Text from a station or a file, bounded, and free of control and direction characters."""
    return _UNPRINTABLE.sub(" ", text[: limit + 4096]).strip()[:limit].rstrip()


def without_addresses(text: str) -> str:
    """With each address cut down to its host, since a password or a token can be anywhere else."""
    return _ADDRESS.sub(r"\1", text) if "://" in text else text


def track_name(artist: str | None, title: str | None) -> str:
    return " – ".join(filter(None, (artist, title)))


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )
