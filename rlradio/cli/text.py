"""Printing words that came from stations and files."""

import sys

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def say(text: str, *, error: bool = False) -> None:
    """One line, in which nothing can act on the terminal."""
    print(text.translate(_CONTROLS), file=sys.stderr if error else sys.stdout, flush=True)


def track_name(artist: str | None, title: str | None) -> str:
    return " – ".join(filter(None, (artist, title)))


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
