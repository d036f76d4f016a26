"""`rlradio evaluate`: estimate from logs how another agent would have done."""

import argparse
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from rlradio.errors import require_extra
from rlradio.research.console import add_logs, as_json, share, table

if TYPE_CHECKING:
    from rlradio.research.evaluation import Evaluation


def configure(parser: argparse.ArgumentParser) -> None:
    add_logs(parser, own_by_default=True)
    parser.add_argument(
        "--agent",
        metavar="NAME",
        help="the agent to estimate, with any options as in deep:model=FILE (default: adaptive)",
    )
    parser.add_argument("--policy", type=Path, metavar="FILE", help="its starting policy")
    parser.add_argument(
        "--explore", type=share, default=0.0, metavar="SHARE", help="random choices of sliders"
    )
    parser.add_argument(
        "--explore-all", action="store_true", help="its random choices reach sliders at zero"
    )
    parser.add_argument(
        "--freedom", type=share, metavar="SHARE", help="from 0 to 1 (default: as logged)"
    )
    parser.add_argument(
        "--channels-only", action="store_true", help="let it choose only the channel"
    )
    parser.add_argument(
        "--outcome",
        choices=("reward", "fraction"),
        default="reward",
        help="the paper's reward of 0, 1 or 2 (default), or the fraction heard",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=evaluate)


def evaluate(args: argparse.Namespace) -> None:
    require_extra("research", "scipy")
    from rlradio.cli.commands.train import given_plays
    from rlradio.research import evaluation
    from rlradio.research.agents import Setup, parse_agent
    from rlradio.research.logs.ordering import by_listener
    from rlradio.research.progress import counted
    from rlradio.settings import read_policy

    name = args.agent or args.player_agent or "adaptive"
    agent, options, freedom = parse_agent(name)
    setup = Setup(
        agent,
        read_policy(args.policy) if args.policy else None,
        args.explore,
        args.explore_all,
        track_choice=not args.channels_only,
        options=options,
        freedom=args.freedom if freedom is None else freedom,
    )
    total, plays = by_listener(given_plays(args))
    replayed = evaluation.replay(counted(plays, "Replaying", total=total), setup)
    found = evaluation.evaluate(replayed, args.outcome)
    if args.json:
        print(as_json({"agent": name, "outcome": args.outcome, "plays": total} | asdict(found)))
    else:
        print(_text(name, args.outcome, total, found))


def _text(agent: str, outcome: str, plays: int, found: "Evaluation") -> str:
    rows = [
        [f"Mean {outcome} a track", f"95% intervals over {found.intervals_over}"],
        ["As logged", f"{found.logged:.3f}"],
        [f"{agent}, IPS", f"{found.ips:.3f}"],
        [f"{agent}, self-normalised", f"{found.self_normalised:.3f}"],
        [f"{agent}, doubly robust", f"{found.doubly_robust:.3f}"],
        ["Doubly robust, less as logged", f"{found.gain:+.3f}"],
    ]
    size = (
        f"{found.decisions:,} of {plays:,} plays could be weighed. Effective sample size "
        f"{found.effective_sample_size:,.0f}; largest weight {found.largest_weight:.1f}."
    )
    return "\n\n".join([table(rows), size, textwrap.fill(" ".join(found.assumptions), 96)])
