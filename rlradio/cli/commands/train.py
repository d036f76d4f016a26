"""`rlradio train`: fit a starting policy from logs."""

import argparse
import json
from collections.abc import Collection, Iterator
from pathlib import Path

from rlradio.model import Play
from rlradio.paths import Paths
from rlradio.research.console import add_logs, as_json, collect_rarely


def configure(parser: argparse.ArgumentParser) -> None:
    add_logs(parser, own_by_default=True)
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="FILE",
        help="where to write it (default: where your own player looks for it)",
    )
    parser.add_argument(
        "--shared",
        action="store_true",
        help="then let all the plays update one Q table in time order, as in the paper",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=train)


def own_paths(args: argparse.Namespace) -> Paths:
    """Never a study's folders, even while one is playing: it must run as its protocol says."""
    from rlradio.cli.workspace import current

    return current(args) if args.demo else Paths.own()


def given_plays(args: argparse.Namespace, without: Collection[str] = ()) -> Iterator[Play]:
    """Those of the logs on the command line, or else of the listener's own."""
    from rlradio.research.logs.export import stored_plays
    from rlradio.research.logs.reading import read_logs
    from rlradio.research.progress import counted

    collect_rarely()
    if not args.logs:
        own = stored_plays(own_paths(args), alternatives="alternatives" not in without)
        return counted(own, "Reading")
    return counted(read_logs(args.logs, dates=args.dates, without=without), "Reading")


def train(args: argparse.Namespace) -> None:
    from rlradio.errors import RadioError
    from rlradio.files import replacing
    from rlradio.learning.policy import fit_policy
    from rlradio.research.logs.reading import BULKY
    from rlradio.research.logs.writing import check_target

    if args.out is None:
        own_paths(args).create()
    target = args.out or own_paths(args).policy
    if target.suffix.lower() != ".json":  # A slip of the hand must not overwrite a log.
        raise RadioError(f"The name {target.name} must end in .json.")
    check_target(target)
    policy = fit_policy(given_plays(args, BULKY), shared_online=args.shared)
    with replacing(target) as scratch:
        scratch.write_text(json.dumps(policy, separators=(",", ":")))
    listeners, verdicts = policy["listeners"], policy["verdicts"]
    if args.json:
        facts = {"listeners": listeners, "verdicts": verdicts, "shared": args.shared}
        print(as_json(facts | {"file": str(target)}))
        return
    how = "then updated one shared table" if args.shared else "were pooled, with no shared updates"
    whose = "1 listener" if listeners == 1 else f"{listeners:,} listeners"
    print(f"{verdicts:,} verdicts of {whose} {how}. The policy is in {target}.")
    if args.out is None:
        print("From the next launch, rlearning and adaptive start from it. Delete it to undo that.")
