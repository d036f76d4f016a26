"""`rlradio export`: the listening log as a file."""

import argparse
from datetime import date
from pathlib import Path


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
    from rlradio.cli.workspace import current
    from rlradio.research.logs import export_log

    count = export_log(
        current(args),
        args.file,
        listener=args.listener,
        since=args.since,
        until=args.until,
        pseudonyms=args.pseudonyms,
    )
    print(f"Wrote {count:,} {'play' if count == 1 else 'plays'} to {args.file}.")
