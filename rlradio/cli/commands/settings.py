import argparse

from rlradio.cli.text import say
from rlradio.cli.workspace import changing, is_study, stored
from rlradio.errors import RadioError
from rlradio.settings import FIELDS, change_settings, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("changes", nargs="*", metavar="NAME=VALUE", help="none shows them all")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from rlradio.sources.http import without_password

    if lacking := [text for text in args.changes if "=" not in text]:
        raise RadioError(f"{lacking[0]!r} should be NAME=VALUE, like data_saver=on.")
    pairs = (text.split("=", 1) for text in args.changes)
    changes = {name.lower().replace("-", "_"): value for name, value in pairs}
    if "agent" in changes:
        from rlradio.learning import make_agent

        make_agent(changes["agent"])
    paths = stored(args)
    path, names = paths.settings, list(FIELDS)
    if is_study(paths):
        from rlradio.research.study.participation import COMFORTS

        names = list(COMFORTS)
        if not changes.keys() <= set(names):
            raise RadioError(f"During a study only these can be changed: {', '.join(names)}.")
    if changes:
        with changing(paths, "reload"):
            change_settings(path, **changes)
    settings, fault = load_settings(path)
    if fault:
        say(fault, error=True)
    for name in changes or names:
        value = getattr(settings, name)
        shown = ("off", "on")[value] if isinstance(value, bool) else without_password(str(value))
        say(f"{f'{name}={shown}':24} {FIELDS[name].metadata['does']}")
