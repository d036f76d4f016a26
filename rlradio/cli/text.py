"""Printing words that came from stations and files."""

import sys

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def say(text: str, *, error: bool = False) -> None:
    """One line, in which nothing can act on the terminal."""
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    line = text.translate(_CONTROLS).encode(encoding, "replace").decode(encoding)
    print(line, file=stream, flush=True)
