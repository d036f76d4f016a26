"""`rlradio deep`: train the deep track agent, and show how a model did."""

import argparse
import json
import os
import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rlradio.errors import RadioError, require_extra
from rlradio.paths import Paths
from rlradio.research.deep.options import Options

if TYPE_CHECKING:
    from rlradio.research.deep.sessions import Sessions

PICTURES = (".png", ".svg", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    train = actions.add_parser(
        "train",
        help="train a model, and grade it on held-out sessions",
        description="Train on your own log, on RLradio exports (--log) or on Spotify's MSSD "
        "(--log and --features). Only a model of RLradio logs can be used by --agent deep.",
    )
    files: dict[str, Any] = {"type": Path, "nargs": "+", "action": "extend", "metavar": "PATH"}
    train.add_argument("--log", help="files or folders (default: your own log)", **files)
    train.add_argument("--features", help="MSSD's track features: files or folders", **files)
    train.add_argument(
        "--skip-unknown",
        action="store_true",
        help="leave out MSSD sessions that play a track without features",
    )
    train.add_argument(
        "--dates", choices=("dmy", "mdy", "ymd"), help="for exports whose dates are ambiguous"
    )
    train.add_argument(
        "--out", type=Path, metavar="FILE", help="save the model here instead of for the player"
    )
    for option in fields(Options):
        flag, does = f"--{option.name.replace('_', '-')}", option.metadata["help"]
        if isinstance(option.default, bool):
            train.add_argument(flag, action="store_true", help=does)
        else:
            kind, does = type(option.default), f"{does} (default: %(default)s)"
            train.add_argument(flag, type=kind, default=option.default, metavar="N", help=does)
    train.set_defaults(run=_train)
    show = actions.add_parser("show", help="show a model's grades and learning curves")
    show.add_argument("model", type=Path, nargs="?", help="default: the player's")
    show.set_defaults(run=_show)
    for action in (train, show):
        action.add_argument("--json", action="store_true", help="print the report as JSON")
        action.add_argument(
            "--curves", type=Path, metavar="FILE", help="draw the learning curves: .png, .svg, .pdf"
        )


def _train(args: argparse.Namespace) -> None:
    require_extra("deep", "duckdb", "jax", "optax", "scipy", "matplotlib")
    options = Options(**{option.name: getattr(args, option.name) for option in fields(Options)})
    target = _target(args)
    _check_picture(args.curves)
    sessions = _read(args, options)
    _say(f"Read {len(sessions):,} sessions of {len(sessions.features):,} tracks.")

    os.environ.setdefault("JAX_PLATFORMS", "cpu")
    from rlradio.research.deep.model import save_model
    from rlradio.research.deep.training import train

    model = train(sessions, options)
    if target:
        save_model(model, target)
    _present(model.report, args)
    if not target:
        _say("The model is not saved: the player cannot use MSSD's features. --out FILE keeps it.")
    else:
        _say(f"Saved {target}." + ("" if args.out else " Start the radio with --agent deep."))


def _show(args: argparse.Namespace) -> None:
    from rlradio.research.deep.model import load_model

    path = args.model or Paths.own().deep_model
    if not path.exists():
        raise RadioError(f"There is no model at {path}. Make one with: rlradio deep train")
    _check_picture(args.curves)
    try:
        _present(load_model(path).report, args)
    except (LookupError, TypeError, ValueError) as error:
        raise RadioError(f"{path} holds no whole report.") from error


def _target(args: argparse.Namespace) -> Path | None:
    """Where the model will go. Whatever would stop it going there is said before training."""
    from rlradio.research.deep.model import load_model

    own = Paths.own()
    if args.out is None:
        if args.features:
            return None
        if args.demo:
            raise RadioError("The demo leaves your own model alone. Name another with --out.")
        own.create()
        return own.deep_model
    if args.features and args.out.resolve() == own.deep_model.resolve():
        raise RadioError(f"{args.out} is the player's model, and it cannot use MSSD's features.")
    _check_folder(args.out)
    if args.out.exists() and args.out.stat().st_size:
        try:
            load_model(args.out)
        except RadioError:
            raise RadioError(f"{args.out} is not a model, so it will not be replaced.") from None
    return Path(args.out)


def _check_picture(path: Path | None) -> None:
    if path:
        require_extra("deep", "matplotlib")
        if path.suffix.lower() not in PICTURES:
            raise RadioError(f"--curves needs a name that ends in {', '.join(PICTURES)}.")
        _check_folder(path)


def _check_folder(path: Path) -> None:
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise RadioError(f"{path} cannot be written. Name a file in a folder that is there.")


def _read(args: argparse.Namespace, options: Options) -> "Sessions":
    from rlradio.research.deep.mssd import is_mssd, read_mssd
    from rlradio.research.deep.own_log import own_sessions

    count, seed = options.sessions, options.seed
    if args.features:
        if not args.log:
            raise RadioError("--features goes with --log, which names MSSD's session logs.")
        _say("Sampling sessions...")
        return read_mssd(args.log, args.features, count, seed, _say if args.skip_unknown else None)
    if args.log:
        from rlradio.research.logs import read_logs
        from rlradio.research.progress import counted

        if any(map(is_mssd, args.log)):
            raise RadioError("An MSSD log needs its track features too. Name them with --features.")
        plays = read_logs(args.log, dates=args.dates, without=["alternatives"])
        return own_sessions(counted(plays, "Reading"), count, seed, _say)
    from rlradio.cli.workspace import current
    from rlradio.store import Store

    if not (database := current(args).database).exists():
        raise RadioError("There is no listening log yet. Listen first, or name one with --log.")
    with Store(database) as store:
        return own_sessions(store.log.plays(alternatives=False), count, seed, _say)


def _present(report: dict[str, Any], args: argparse.Namespace) -> None:
    from rlradio.research.deep.summary import cautions, describe, draw_curves

    text = json.dumps(report) if args.json else describe(report)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, errors="replace").decode(encoding))
    for caution in cautions(report):
        _say(caution)
    if args.curves:
        draw_curves(report, args.curves)


def _say(text: str) -> None:
    print(text, file=sys.stderr)
