"""`rlradio simulate`: compare agents on simulated listeners."""

import argparse
from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.errors import RadioError, require_extra
from rlradio.research.console import add_population, as_json, share, table, whole

if TYPE_CHECKING:
    from rlradio.research.agents import Setup
    from rlradio.research.simulation.comparing import Experiment, Result
    from rlradio.research.simulation.fitting import Fit

MAX_PLAYS = 50_000_000
PLAYS_A_WORKER = 5_000
"""Fewer do not repay the start of a process."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "agents",
        nargs="*",
        default=["sliders", "rlearning", "adaptive"],
        metavar="AGENT",
        help="NAME, or with options as in adaptive:freedom=0.3 or deep:model=FILE. The first is "
        "the baseline (default: sliders rlearning adaptive)",
    )
    for name, default, most, does in (
        ("--listeners", 100, 100_000, "listeners, the same for every agent"),
        ("--sessions", 7, 10_000, "sessions for each listener"),
        ("--tracks", 20, 10_000, "tracks in a session"),
    ):
        about = f"{does} (default: {default})"
        parser.add_argument(name, type=whole(1, most), default=default, metavar="N", help=about)
    add_population(parser)
    parser.add_argument(
        "--policy", type=Path, metavar="FILE", help="also run the agents from this starting policy"
    )
    parser.add_argument(
        "--explore", type=share, default=0.0, metavar="SHARE", help="random choices of sliders"
    )
    parser.add_argument(
        "--freedom", type=share, metavar="SHARE", help="of every agent, 0 to 1 (default: 0.7)"
    )
    parser.add_argument(
        "--jobs", type=whole(1, 60), metavar="N", help="processes to use (default: one a core)"
    )
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the plays as a log")
    parser.add_argument(
        "--curves", type=Path, metavar="FILE", help="draw learning curves: .png, .svg or .pdf"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=simulate)


def simulate(args: argparse.Namespace) -> None:
    require_extra("research", "scipy", *["matplotlib"] * bool(args.curves))
    from rlradio.defaults import default_channels
    from rlradio.research.logs.writing import write_batches
    from rlradio.research.progress import steps
    from rlradio.research.simulation.comparing import Comparison, Experiment, line_up
    from rlradio.research.simulation.fitting import chosen_population
    from rlradio.research.simulation.workers import cores
    from rlradio.settings import read_policy

    policy = read_policy(args.policy) if args.policy else None
    setups = line_up(
        args.agents, policy, shared=args.shared, explore=args.explore, freedom=args.freedom
    )
    _check(args, list(setups.values()))
    channels = default_channels()
    population, fit = chosen_population(args.fit, args.set, channels, args.dates)
    experiment = Experiment(
        population, channels, args.listeners, args.sessions, args.tracks, args.seed
    )
    comparison = Comparison(experiment, setups)
    workers = args.jobs or min(cores(), comparison.size // PLAYS_A_WORKER)
    with steps("Simulating", "plays") as progress:
        log = comparison.run(logged=bool(args.export), workers=workers, progress=progress)
        if args.export:
            write_batches(args.export, log)
        else:
            deque(log, maxlen=0)
    results = comparison.results()
    if args.curves:
        from rlradio.research.charts import save_curves

        heard = {result.agent: result.curve for result in results}
        save_curves(args.curves, heard, {result.agent: result.gain_curve for result in results})
    if args.json:
        size = {
            name: getattr(experiment, name) for name in ("listeners", "sessions", "tracks", "seed")
        }
        print(as_json({**size, "population": population, "fit": fit, "agents": results}))
    else:
        print(*([_fit_text(fit)] if fit else []), *_results_text(experiment, results), sep="\n\n")


def _check(args: argparse.Namespace, setups: list["Setup"]) -> None:
    """Before minutes of work, not after."""
    from rlradio.research.logs.writing import check_log_target, check_target

    if args.shared and not any(setup.shared for setup in setups):
        raise RadioError("--shared needs the agent rlearning: no other has a table to share.")
    if len(setups) * args.listeners * args.sessions * args.tracks > MAX_PLAYS:
        raise RadioError(f"That is over the limit of {MAX_PLAYS:,} plays in one run.")
    if args.export:
        check_log_target(args.export)
    if args.curves:
        check_target(args.curves)
        if args.curves.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise RadioError(f"The name {args.curves.name} must end in .png, .svg or .pdf.")


def _fit_text(fit: "Fit") -> str:
    rows = [
        [m.name, f"{m.real:.3f}", f"{m.simulated:.3f}", "fitted" if m.fitted else "not fitted"]
        for m in fit.measures
    ]
    title = f"Listeners fitted to {fit.plays:,} plays in {fit.sessions:,} sessions"
    return table([[title, "real", "simulated", ""], *rows])


def _results_text(experiment: "Experiment", results: list["Result"]) -> list[str]:
    overall = [["Agent", "learning", "heard, %", f"points over {results[0].agent}", "relative, %"]]
    early = [["A newcomer's first 20 tracks", "heard, %", "points from other listeners"]]
    curves = [["Heard, %, up to track", *map(str, results[0].curve)]]
    for each in results:
        gain, relative, helped = (
            f"{estimate.times(100):+.1f}" if estimate else ""
            for estimate in (each.gain, each.relative_gain, each.newcomer_gain)
        )
        overall.append([each.agent, each.learning, f"{each.heard.times(100):.1f}", gain, relative])
        early.append([each.agent, f"{each.newcomer.times(100):.1f}", helped])
        curves.append([each.agent, *(f"{100 * point.value:.1f}" for point in each.curve.values())])
    if not any(each.newcomer_gain for each in results):
        early = [row[:2] for row in early]
    note = (
        f"{experiment.listeners:,} simulated listeners, {experiment.sessions} sessions of "
        f"{experiment.tracks} tracks each; 95% intervals in brackets.\nThe figures compare agents, "
        "and say nothing about people."
    )
    if any(each.learning == "shared" for each in results):
        note += " A shared table ties listeners together,\nwhich its intervals leave out."
    return [note, *map(table, (overall, early, curves))]
