import argparse
from pathlib import Path

from rlradio.cli.text import say
from rlradio.cli.workspace import store_of
from rlradio.words import counted


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    action = actions.add_parser(
        "import", help="learn from Spotify, ListenBrainz, Last.fm or YouTube Music"
    )
    action.add_argument("path", type=Path, help="the zip, its folder, or one JSON or CSV file")
    action.add_argument("--dates", choices=("dmy", "mdy"), help="if 01/02/2024 could be either")
    action.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from rlradio.sources.history import read_history

    history = read_history(args.path, args.dates)
    with store_of(args, then="relearn") as store:
        added = store.lessons.import_history(store.listeners.current().id, history)
    say(
        f"Added {counted(added, 'play')}; {len(history.plays) - added:,} were known already, and "
        f"{history.passed_over:,} were not music or were no verdict."
    )
