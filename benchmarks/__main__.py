"""Every benchmark of the player, peers included, one after another. It takes about 90 minutes.

    python -m benchmarks MUSIC_FOLDER

It needs what scripts/test installs, and mpv. Run it on an idle machine.
"""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("music", help="a folder with six tracks of four minutes or more")
args = parser.parse_args()

runs = [["next"], ["lightness", args.music], ["scale"], ["window"], ["readers"], ["shelf", "data"]]
runs += [["shelf", "gain"]]
runs += [["shelf", "start"], ["shelf", "stations"], ["first_minutes"], ["library"], ["faults"]]
failed = []
for name, *arguments in runs:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
