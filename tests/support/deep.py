"""Small logs with a taste planted in them, for the deep agent's tests."""

import csv
import gzip
from datetime import UTC, datetime, timedelta

import numpy as np

from rlradio.audio.measurement import FEATURE_NAMES
from rlradio.model import Play
from rlradio.research.deep.mssd import FEATURE_COLUMNS
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import Sessions

QUICK = Options(steps=300, episodes=200, graded=20)
QUICK_FLAGS = ["--steps", "300", "--episodes", "200", "--graded", "20"]


def make_tracks(count=200, seed=0):
    """Twenty features that hang on three hidden numbers, the first feature on the first alone."""
    hidden = np.random.default_rng(seed).uniform(-1, 1, (count, 3))
    mixing = np.random.default_rng(1).normal(size=(3, 20))
    mixing[:, 0] = 3, 0, 0
    return (1 / (1 + np.exp(-hidden @ mixing))).astype(np.float32)


def liked(features):
    return features[..., 0] > 0.7


def make_log(count=60, length=20):
    """Listeners who hear out nine in ten liked tracks, and one in ten of the others."""
    rng, chances = np.random.default_rng(0), np.where(liked(make_tracks()), 0.9, 0.1)
    return {
        f"s{number}": [
            (int(track), bool(rng.random() < chances[track]))
            for track in rng.choice(len(chances), length, replace=False)
        ]
        for number in range(count)
    }


def make_sessions(count=60, length=20):
    return Sessions.gather(FEATURE_NAMES, make_tracks(), make_log(count, length))


def make_plays(count=60, listener="one"):
    tracks, start = make_tracks(), datetime(2026, 1, 1, tzinfo=UTC)
    for day, (name, plays) in enumerate(make_log(count).items()):
        for place, (track, heard) in enumerate(plays):
            yield Play(
                play_id=f"{name}-{place}",
                listener=listener,
                session=name,
                started_at=start + timedelta(days=day, minutes=4 * place),
                agent="sliders",
                channel="Rock",
                channel_id="rock",
                artist="Band",
                title=f"Song {track}",
                length_s=200,
                listened_s=200 if heard else 10,
                fraction=1.0 if heard else 0.05,
                end_reason="finished" if heard else "skipped",
                reward=2 if heard else 0,
                probability=1.0,
                features=tuple(tracks[track].tolist()),
            )


def log_rows(count=60):
    return [
        ["session_id", "session_position", "session_length", "track_id_clean", "not_skipped"],
        *(
            [name, place + 1, len(plays), f"t_{track}", heard]
            for name, plays in make_log(count).items()
            for place, (track, heard) in enumerate(plays)
        ),
    ]


def feature_rows():
    return [
        [*FEATURE_COLUMNS, "mode"],
        *([f"t_{number}", *row.tolist(), "major"] for number, row in enumerate(make_tracks())),
    ]


def write_csv(path, rows, **style):
    path.parent.mkdir(exist_ok=True)
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        csv.writer(file, **style).writerows(rows)
    return path
