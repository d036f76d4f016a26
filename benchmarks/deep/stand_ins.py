"""Write stand-in track features for a real MSSD log whose own features are not at hand.

python -m benchmarks.deep.stand_ins LOG features.csv [--seed N]

They come only from the sessions that `rlradio deep train` with that seed will train on: 16
directions of which tracks are played together, and a track's plays, mean position, mean session
length and share heard out. A track that only held-out sessions play gets the mean of every feature.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import svds

from rlradio.research.deep.mssd import FEATURE_COLUMNS, FEATURES, sample_log
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import LENGTH, Sessions

TOGETHER, OFTEN = 16, 10


def stand_ins(log, seed):
    ids = sorted({track for plays in log.values() for track, _ in plays})
    number = {track: row for row, track in enumerate(ids)}
    plays = {name: [(number[track], heard) for track, heard in log[name]] for name in log}
    # With its own number as each track's one feature, the split tells which tracks it kept.
    learning, _ = Sessions.gather(FEATURES, np.arange(len(ids))[:, None], plays).split(seed)
    rows, places = np.nonzero(np.arange(LENGTH) < learning.lengths[:, None])
    tracks, heard = learning.tracks[rows, places], learning.heard[rows, places]
    played = coo_array((np.ones(len(rows)), (tracks, rows))).tocsr()
    counts, met = played.sum(1), played.sign()
    # Damping by degree keeps tiny islands of sessions from taking the first directions.
    balanced = diags_array((met.sum(1) + 3) ** -0.5) @ met
    directions = svds(balanced, TOGETHER, random_state=seed)[0]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True) + 1e-12
    facts = [
        np.log(counts),
        np.bincount(tracks, places) / counts,
        played @ learning.lengths / counts,
        # For a rare track the share would only repeat the very verdicts that are to be foretold.
        np.where(counts >= OFTEN, np.bincount(tracks, heard - heard.mean()) / (counts + OFTEN), 0),
    ]
    known = np.column_stack([*facts, directions])
    features = np.tile(known.mean(0), (len(ids), 1))
    features[learning.features[:, 0].astype(int)] = known
    return ids, features, len(known)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    ids, features, known = stand_ins(
        sample_log([args.log], Options().sessions, args.seed), args.seed
    )
    with args.out.open("w", newline="") as file:
        csv.writer(file).writerows([FEATURE_COLUMNS, *zip(ids, *features.T.round(6), strict=True)])
    print(f"{len(ids):,} tracks, of which the training sessions play {known:,}")


if __name__ == "__main__":
    main()
