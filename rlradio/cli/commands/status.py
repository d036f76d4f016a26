import argparse
import json

from rlradio.cli.text import say
from rlradio.remote.client import ask
from rlradio.words import clock, track_name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="for programs")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    status = ask("status")
    if args.json:
        print(json.dumps(status))
        return
    if status["station"] is None:
        say(status["state"].capitalize())
    else:
        name = track_name(status["artist"], status["title"]) or "Untitled"
        length = clock(status["length_s"]) if status["length_s"] else "…"
        say(f"{status['state'].capitalize()}: {name}  {clock(status['position_s'])} / {length}")
        say(" · ".join(filter(None, (status["channel"], status["station"], status["reason"]))))
    for message in status["messages"]:
        say(message)
    width = max(map(len, status["ready"]), default=0)
    for channel, ready in status["ready"].items():
        say(f"  {channel:{width}} {ready:2} ready  {status['health'][channel]}")
