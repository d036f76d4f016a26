"""CPU time and peak memory of the real commands, on simulated logs of growing size.

python -m benchmarks.research.speed [--rows 14000 140000] [--agents sliders adaptive]

The yardstick is a whole process in which pyarrow reads the same CSV into a table.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from rlradio.paths import Paths
from rlradio.research.agents import Setup
from rlradio.store import Store
from tests.support.simulated import CHANNELS, simulated_log

# A child's peak memory starts at its parent's, so a small process stands between us and it.
MEASURE = (
    "import os, sys; child = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]);"
    "_, status, used = os.wait4(child, 0);"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss); sys.exit(bool(status))"
)
YARDSTICK = "import pyarrow.csv; pyarrow.csv.read_csv('log.csv')"
COMMANDS = (
    "train log.csv --out policy.json",
    "study report log.csv",
    "evaluate log.csv --agent sliders",
    "evaluate log.csv --agent rlearning",
)


def fill(paths, rows, agents):
    """Listeners with 1,000 plays each, under each of the agents in turn."""
    paths.create()
    samples = [simulated_log(Setup(agent), 50)[0] for agent in agents]
    with Store(paths.database, CHANNELS) as store:
        for batch in range(rows // 500):
            if batch % 2 == 0:
                listener = store.listeners.add(f"Listener {batch}").id
            start = 500 * (batch // 2 % 10)
            store.log.append(
                *(
                    replace(
                        play,
                        listener=listener,
                        play_id=f"{batch}-{play.play_id}",
                        session=f"{batch}-{play.session}",
                        started_at=play.started_at + timedelta(days=30 * batch + 5 * (n // 100)),
                    )
                    for n, play in enumerate(samples[batch % len(agents)][start : start + 500])
                )
            )


def measure(home, *arguments):
    output = subprocess.run(
        [sys.executable, "-c", MEASURE, sys.executable, *arguments],
        env=os.environ | {"RLRADIO_HOME": str(home)},
        cwd=home,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    seconds, kilobytes = map(float, output.split()[-2:])
    return seconds, f"{seconds:6.1f} s {kilobytes / 1024:5.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[14_000, 140_000])
    parser.add_argument("--agents", nargs="+", default=["sliders", "adaptive"], help="who logs")
    args = parser.parse_args()
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as folder:
            fill(Paths.under(home := Path(folder)), rows, args.agents)
            for suffix in ("parquet", "jsonl", "csv"):
                _, figures = measure(home, "-m", "rlradio", "export", f"log.{suffix}")
                size = (home / f"log.{suffix}").stat().st_size / 1e6
                print(
                    f"{rows:>9,} rows  {f'export log.{suffix}':36} {figures}  {size:,.0f} MB file"
                )
            yardstick, figures = measure(home, "-c", YARDSTICK)
            print(f"{rows:>9,} rows  {'pyarrow reads log.csv':36} {figures}")
            for command in COMMANDS:
                seconds, figures = measure(home, "-m", "rlradio", *command.split())
                print(f"{rows:>9,} rows  {command:36} {figures}  {seconds / yardstick:.1f} times")


if __name__ == "__main__":
    main()
