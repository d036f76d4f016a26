"""`rlradio export`: the listening log as a file."""

import argparse
from datetime import date
from pathlib import Path

from rlradio.cli.text import say
from rlradio.remote.client import ask
from rlradio.words import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=".csv, .jsonl or .parquet")
    parser.add_argument("--listener", metavar="NAME", help="only this listener (default: all)")
    parser.add_argument("--since", type=day, metavar="YYYY-MM-DD", help="the first day")
    parser.add_argument("--until", type=day, metavar="YYYY-MM-DD", help="the last day")
    parser.add_argument(
        "--pseudonyms", action="store_true", help="replace artists and titles by keyed pseudonyms"
    )
    parser.set_defaults(run=export)


def day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day written as YYYY-MM-DD") from None


def export(args: argparse.Namespace) -> None:
    from rlradio.cli.workspace import current, is_running
    from rlradio.research.console import collect_rarely
    from rlradio.research.logs.export import export_log
    from rlradio.research.progress import steps

    collect_rarely()
    with steps("Exporting", "plays") as progress:
        count = export_log(
            paths := current(args),
            args.file,
            listener=args.listener,
            since=args.since,
            until=args.until,
            pseudonyms=args.pseudonyms,
            progress=progress,
        )
    print(f"Wrote {count:,} {'play' if count == 1 else 'plays'} to {args.file}.")
    if is_running(paths) and (missing := ask("status")["unsaved_plays"]):
        say(f"It lacks {counted(missing, 'play')} that the radio cannot store yet.", error=True)
