"""next, previous, pause, resume and quit."""

import argparse

from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    ask(args.command)
