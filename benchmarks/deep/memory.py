"""Peak memory and time of sampling 20,000 sessions from generated MSSD logs of growing size.

python -m benchmarks.deep.memory
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from rlradio.research.deep.mssd import FEATURES

ROWS_A_FILE, TRACKS = 100_000, 200_000
SIZES = (1_000_000, 10_000_000)

# A new process reads, and asks Linux for its own peak: ru_maxrss would include this one's.
READ = """
import re, sys, time
from pathlib import Path
from rlradio.research.deep.mssd import read_mssd
sessions = read_mssd([Path(sys.argv[1])], [Path(sys.argv[2])], 20_000, 0)
peak = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(f"{len(sessions):,} sessions, peak {peak / 1024:.0f} MB, {time.process_time():.1f} CPU s")
"""


def write_log(folder, first, last):
    """As wide as the published rows: 21 columns, about 170 bytes."""
    others = ", ".join(f"'False' AS other_{number}" for number in range(16))
    for start in range(first, last, ROWS_A_FILE):
        duckdb.sql(
            "SELECT '0_' || md5((n // 20)::VARCHAR) AS session_id, n % 20 + 1 AS session_position, "
            f"20 AS session_length, 't_' || md5((hash(n) % {TRACKS})::VARCHAR) AS track_id_clean, "
            f"hash(-n) % 3 = 0 AS not_skipped, {others} "
            f"FROM range({start}, {start + ROWS_A_FILE}) numbers(n)"
        ).to_csv(str(folder / f"log_{start}.csv"))


def main():
    with TemporaryDirectory() as scratch:
        logs, features = Path(scratch, "logs"), Path(scratch, "features.csv")
        logs.mkdir()
        columns = ", ".join(f"random() AS {name}" for name in FEATURES)
        duckdb.sql(
            f"SELECT 't_' || md5(n::VARCHAR) AS track_id, {columns} FROM range({TRACKS}) numbers(n)"
        ).to_csv(str(features))
        for before, rows in zip((0, *SIZES), SIZES, strict=False):
            write_log(logs, before, rows)
            size = sum(file.stat().st_size for file in logs.iterdir()) / 1e6
            print(
                f"{rows:,} rows, {rows // ROWS_A_FILE} files, {size:,.0f} MB: ", end="", flush=True
            )
            subprocess.run([sys.executable, "-c", READ, logs, features], check=True)
        duckdb.read_csv(str(logs / "*.csv"), all_varchar=True).to_csv(one := f"{logs}.csv")
        print("The same in one file: ", end="", flush=True)
        subprocess.run([sys.executable, "-c", READ, one, features], check=True)


if __name__ == "__main__":
    main()
