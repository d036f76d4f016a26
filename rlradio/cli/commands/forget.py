import argparse

from rlradio.cli.text import say
from rlradio.cli.workspace import store_of


def configure(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("channel", nargs="?")
    either.add_argument("--all", action="store_true", help="imported history too")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    with store_of(args, then="relearn") as store:
        channel = None if args.all else store.channels.find_even_removed(args.channel)
        store.lessons.forget(store.listeners.current().id, channel.id if channel else None)
    about = channel.name if channel else "everything"
    say(f"Forgot what was learned about {about}. The log, likes and bans are kept.")
