"""What the research commands share: argument types, and tables and JSON as text."""

import argparse
import gc
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path


def whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def positive(high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if 0 < float(text) <= high:
                return float(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0 and up to {high}")

    return parse


def add_logs(parser: argparse.ArgumentParser, *, own_by_default: bool) -> None:
    about = "exports, participants' files, or folders of them"
    parser.add_argument(
        "logs",
        nargs="*" if own_by_default else "+",
        type=Path,
        metavar="LOG",
        help=about + " (default: your own log)" * own_by_default,
    )
    add_dates(parser)


def add_dates(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dates", choices=("dmy", "mdy", "ymd"), help="how to read a date such as 01/02/27"
    )


def add_population(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fit",
        action="append",
        default=[],
        type=Path,
        metavar="LOG",
        help="fit skip rates and streaks to this log: an export, or one of Spotify's MSSD",
    )
    add_dates(parser)
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a trait of the listeners, such as taste=1.5 (see docs/reference/studies.md)",
    )
    parser.add_argument(
        "--shared", action="store_true", help="all listeners update one rlearning table"
    )
    parser.add_argument("--seed", type=whole(0, 2**63), default=0, metavar="N")


def collect_rarely() -> None:
    """A log is millions of small objects without cycles, and looking for cycles among them at
    Python's usual pace takes a fifth of a command's time."""
    gc.set_threshold(200_000, 50, 50)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, default=asdict, allow_nan=False)
