import argparse

from rlradio.cli.text import say
from rlradio.cli.workspace import is_running, store_of, tell_radio
from rlradio.paths import Paths
from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("list", help="show them; * marks who is listening")
    for name, does in (
        ("add", "add a listener and switch to them"),
        ("switch", "play for this listener"),
        ("rename", "rename whoever is listening"),
        ("delete", "erase a listener with their log and all that was learned"),
    ):
        actions.add_parser(name, help=does).add_argument("name")
    guest = actions.add_parser("guest", help="while on, the running radio records nothing")
    guest.add_argument("state", choices=("on", "off"))
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if args.action == "guest":
        ask("guest", guest=args.state == "on")
        return
    with store_of(args, then="reload") as store:
        listeners = store.listeners
        match args.action:
            case "add":
                listeners.switch(listeners.add(args.name).id)
            case "switch":
                listeners.switch(listeners.find(args.name).id)
            case "rename":
                listeners.rename(listeners.current().id, args.name)
            case "delete":
                listeners.delete(listeners.find(args.name).id)
        everyone = listeners.all()
    if args.action == "switch" and is_running(Paths.own().demo() if args.demo else Paths.own()):
        tell_radio("guest", guest=False)
    for listener in everyone:
        say(f"{'*' if listener.current else ' '} {listener.name}")
