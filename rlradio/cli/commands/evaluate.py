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
    parser.add_argument("--agent", metavar="NAME", help="the agent to estimate (default: adaptive)")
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
        "--channels-only", action="store_true", help="offer it only each channel's first track"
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
    from rlradio.research.agents import Setup
    from rlradio.research.progress import counted
    from rlradio.settings import read_policy

    name = args.agent or args.player_agent or "adaptive"
    policy = read_policy(args.policy) if args.policy else None
    make = Setup(name, policy, args.explore, args.explore_all).make
    plays = sorted(given_plays(args), key=lambda play: play.started_at)
    usable = evaluation.check_usable(plays)
    replayed = evaluation.replay(
        plays, make, freedom=args.freedom, channels_only=args.channels_only
    )
    found = evaluation.evaluate(counted(replayed, "Replaying", total=usable), args.outcome)
    if args.json:
        print(
            as_json({"agent": name, "outcome": args.outcome, "plays": len(plays)} | asdict(found))
        )
    else:
        print(_text(name, args.outcome, len(plays), found))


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
