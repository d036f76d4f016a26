"""next, previous, more, pause, resume and quit."""

import argparse

from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    if parser.prog.endswith("next"):
        parser.add_argument("--channel", metavar="NAME", help="a song of this channel, now")
    parser.set_defaults(run=run, channel=None)


def run(args: argparse.Namespace) -> None:
    if args.channel is None:
        ask(args.command)
        return
    from rlradio.cli.workspace import playing, store_at

    with store_at(playing(args)) as store:
        [channel] = store.channels.find(args.channel)
    ask("next", channel=channel.id)
