"""Measure the features of excerpts of real music, for the simulated listeners. Needs ffmpeg.

python -m benchmarks.deep.music FOLDER features.npz
"""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tqdm import tqdm

from rlradio.audio.measure import measure

SECONDS = 12


def excerpts(piece):
    with TemporaryDirectory() as folder:
        cut = ["-vn", "-f", "segment", "-segment_time", str(SECONDS), f"{folder}/%04d.wav"]
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", piece, *cut], check=True)
        for excerpt in sorted(Path(folder).iterdir())[:-1]:  # The last is a short remainder.
            if (measured := measure(excerpt)).loudness is not None:
                yield measured.features


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    pieces = sorted(p for p in args.folder.rglob("*") if p.suffix in (".mp3", ".ogg", ".opus"))
    rows = [(n, *row) for n, piece in enumerate(tqdm(pieces)) for row in excerpts(piece)]
    table = np.array(rows, np.float32)
    np.savez(args.out, pieces=table[:, 0], features=table[:, 1:])
    print(f"{len(rows)} excerpts of {len(pieces)} pieces")


if __name__ == "__main__":
    main()
