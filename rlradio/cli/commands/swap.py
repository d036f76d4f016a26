import argparse

from rlradio.cli.text import say
from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    say(f"Swapped artist and title for {ask('swap')}. Run it again to undo that.")
