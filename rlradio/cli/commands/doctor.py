import argparse

from rlradio.cli.text import say
from rlradio.cli.workspace import stored
from rlradio.errors import RadioError
from rlradio.words import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="contact no station")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from rlradio.app.checkup import findings
    from rlradio.paths import Paths

    faults = []
    for finding in findings(stored(args), contact_stations=not args.offline):
        mark = "ok" if finding.ok else "FAULT" if finding.serious else "note"
        say(f"{mark:6}{finding.subject}: {finding.text}")
        faults += [finding.subject] if finding.serious and not finding.ok else []
    say(f"The diagnostic log is {Paths.own().diagnostics}")
    if faults:
        raise RadioError(f"Found {counted(len(faults), 'fault')}: {', '.join(faults[:8])}.")
