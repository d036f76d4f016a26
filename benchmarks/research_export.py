"""CPU time and peak memory of the real commands, on logs of growing size.

python -m benchmarks.research_export [--rows 10000 1000000] [--pooled 100000]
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


def fill(paths, rows):
    """Simulated plays, with about six alternatives each."""
    paths.create()
    samples = [simulated_log(Setup(agent), 10)[0] for agent in ("sliders", "rlearning")]
    with Store(paths.database, CHANNELS) as store:
        for batch in range(rows // 1000):
            if batch % 10 == 0:
                listener = store.listeners.add(f"Listener {batch}").id
            store.log.append(
                *(
                    replace(
                        play,
                        listener=listener,
                        play_id=f"{batch}-{play.play_id}",
                        session=f"{batch}-{play.session}",
                        started_at=play.started_at + timedelta(days=5 * batch, hours=number // 50),
                    )
                    for number, play in enumerate(samples[batch % 2])
                )
            )


def run(home, rows, *command):
    output = subprocess.run(
        [sys.executable, "-c", MEASURE, sys.executable, "-m", "rlradio", *command],
        env=os.environ | {"RLRADIO_HOME": str(home)},
        cwd=home,
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    seconds, kilobytes = map(float, output.split()[-2:])
    print(f"{rows:>9,} rows  {' '.join(command):42} {seconds:6.1f} s {kilobytes / 1024:5.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--pooled", type=int, default=100_000, help="most rows to read back")
    args = parser.parse_args()
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            fill(Paths.under(home), rows)
            for suffix in ("csv", "jsonl", "parquet"):
                run(home, rows, "export", f"log.{suffix}")
            if rows <= args.pooled:
                run(home, rows, "study", "report", "log.csv")
                run(home, rows, "train", "log.csv")
                run(home, rows, "evaluate", "log.csv", "--agent", "sliders")


if __name__ == "__main__":
    main()
