import argparse
import math

from rlradio.cli.text import say
from rlradio.cli.workspace import is_running, playing, store_at, tell_radio
from rlradio.errors import RadioError
from rlradio.model import shares
from rlradio.remote.client import ask


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sliders", nargs="*", metavar="NAME=PERCENT", help="the channels not named go to zero"
    )
    parser.add_argument("--use", metavar="MIX", help="go back to a saved mix")
    parser.add_argument("--save", metavar="MIX", help="keep the sliders under this name")
    parser.add_argument("--delete", metavar="MIX", help="delete a saved mix")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    given = [_slider(text) for text in args.sliders]
    if given and not any(percent for _, percent in given):
        raise RadioError("At least one channel must be above zero.")
    paths = playing(args)
    running = is_running(paths)
    guest = running and ask("status")["listener"] is None
    with store_at(paths, "reload") as store, store.database.writing():
        listeners, listener = store.listeners, store.listeners.current()
        sliders = listener.sliders
        if args.use:
            saved = listeners.mix(listener.id, args.use)
            if not (sliders := shares({c.id: saved[c.id] for c in store.channels.some(saved)})):
                raise RadioError(f"Every channel of the mix {args.use!r} has been removed.")
        if given:
            channels = store.channels.find(*(name for name, _ in given))
            if len(set(channels)) < len(channels):
                raise RadioError("A channel is named twice.")
            sliders = shares({c.id: each[1] for c, each in zip(channels, given, strict=True)})
        if (given or args.use) and not guest:
            listeners.set_sliders(listener.id, sliders)
        if args.save:
            listeners.save_mix(listener.id, args.save, sliders)
        if args.delete:
            listeners.delete_mix(listener.id, args.delete)
        mixes = listeners.current().mixes
        lines = [f"{sliders[c.id]:4.0%}  {c.name}" for c in store.channels.some(sliders)]
    if (given or args.use) and running:
        tell_radio("mix", weights=sliders)
    for line in lines:
        say(line)
    if mixes:
        say(f"Saved mixes: {', '.join(mixes)}")


def _slider(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        percent = float(number.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        percent = math.nan
    if not (name and 0 <= percent <= 100):
        raise RadioError(
            f"{text!r} should be a name and a percentage from 0 to 100, like Blues=40."
        )
    return name, percent
