import argparse
import sys

from rlradio.cli.text import say
from rlradio.cli.workspace import store_of
from rlradio.errors import RadioError
from rlradio.paths import Paths
from rlradio.words import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "state",
        nargs="?",
        choices=("on", "off"),
        help="on asks for the token, or reads it from a pipe",
    )
    parser.add_argument("--server", default="", metavar="ADDRESS", help="if not ListenBrainz")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from getpass import getpass

    from rlradio.scrobbling import account, outbox

    if args.demo:
        raise RadioError("The demo is never scrobbled.")
    with store_of(args) as store:
        paths, listener = Paths.own(), store.listeners.current().id
    if args.state == "on":
        # Never an argument, which other users and the shell's history could read.
        token = getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline(1000)
        account.sign_in(paths, listener, token, args.server)
    elif args.state == "off":
        account.sign_out(paths, listener)
    if its := account.load(paths, listener):
        waiting = counted(len(outbox.waiting(paths, listener)), "listen")
        say(f"Scrobbling to {its.host} as {its.user}, with {waiting} waiting.")
    else:
        say("Scrobbling is off.")
