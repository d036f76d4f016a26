"""Every benchmark of the player and its stations, one after another. It takes about two hours.

    python -m benchmarks MUSIC_FOLDER

It needs what scripts/test installs, and mpv. Run it on an idle machine.
"""

import argparse
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("music", help="a folder with six tracks of four minutes or more")
args = parser.parse_args()

runs = [["player.next"], ["player.lightness", args.music]]
runs += [[f"player.{name}"] for name in ("scale", "window", "library", "readers", "faults")]
runs += [["stations.shelf", part] for part in ("data", "gain", "start", "stations")]
runs += [["stations.first_minutes"]]
failed = []
for name, *arguments in runs:
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
