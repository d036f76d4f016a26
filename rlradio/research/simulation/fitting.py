"""Fits a population's skip rates and streaks to a real log, by matching simulated moments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlradio.errors import RadioError
from rlradio.learning.drawing import Floats
from rlradio.model import Channel
from rlradio.research.simulation.population import ARTISTS, Crowd, Population
from rlradio.research.simulation.sessions import HEARD, read_sessions

MIN_PLAYS, MIN_SESSIONS = 200, 10
MAX_SESSION = 60
"""Tracks of a session that are used."""
SIMULATED_SESSIONS = 6000
NO_PLAY = -1

FITTED = (
    "Tracks skipped",
    "Skipped after a track heard out",
    "Skipped after a skip",
    "Skipped after two skips",
    "Spread of the skip rate between sessions",
    "First tracks skipped",
)
COPIED = ("Skips before 15%", "Skips after 60%")

Outcomes = NDArray[np.int64]
"""By session and position."""


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    real: float
    simulated: float
    fitted: bool
    """The others are a test of the model."""


@dataclass(frozen=True, slots=True)
class Fit:
    population: Population
    sessions: int
    plays: int
    measures: list[Measure]


def chosen_population(
    logs: Sequence[Path], settings: Sequence[str], channels: Sequence[Channel], dates: str | None
) -> tuple[Population, Fit | None]:
    """The default listeners with each NAME=VALUE applied, then fitted to the logs if any."""
    population = Population().changed(settings)
    if not logs:
        return population, None
    fit = fit_population(read_sessions(logs, dates), population, [each.id for each in channels])
    # A trait that was set by hand wins over its fitted value.
    return fit.population.changed(settings), fit


def fit_population(
    sessions: Sequence[Sequence[int]], start: Population, channels: Sequence[str]
) -> Fit:
    """Tastes cannot be told from skips alone, so they stay as in `start`."""
    from scipy.optimize import least_squares

    real = np.full((len(sessions), min(MAX_SESSION, max(map(len, sessions), default=0))), NO_PLAY)
    for row, session in zip(real, sessions, strict=True):
        row[: len(session)] = session[:MAX_SESSION]
    plays, (early, middle, late, heard) = (
        int((real >= 0).sum()),
        np.bincount(real[real >= 0], None, 4),
    )
    if plays < MIN_PLAYS or len(sessions) < MIN_SESSIONS:
        raise RadioError(
            f"{plays} plays in {len(sessions)} sessions are too few to fit listeners to. "
            f"It takes {MIN_PLAYS} plays in {MIN_SESSIONS} sessions."
        )
    if min(heard, plays - heard) < MIN_SESSIONS or real.shape[1] < 3:
        raise RadioError(
            "To show streaks, a log needs longer sessions, skips and tracks heard out."
        )
    start = replace(
        start, early=float(early / (plays - heard)), late=float(late / (middle + late or 1))
    )
    wanted = measures(real)
    # Simulated sessions are as long as the real ones, since length bears on every measure.
    shape = real[np.linspace(0, len(real) - 1, SIMULATED_SESSIONS).round().astype(int)] >= 0
    spread = np.hypot(start.listener_spread, start.session_spread)
    between = start.listener_spread / spread if spread else 0.0

    def population(free: Floats) -> Population:
        patience, spread, streak, restlessness, opening = free.round(4).tolist()
        return replace(
            start,
            patience=patience,
            listener_spread=round(float(spread * between), 4),
            session_spread=round(float(spread * np.sqrt(1 - between**2)), 4),
            streak=streak,
            restlessness=restlessness,
            opening=opening,
        )

    def misfit(free: Floats) -> list[float]:
        got = measures(_simulated(population(free - 10), channels, shape, seed=0))
        return [got[name] - wanted[name] for name in FITTED]

    # The steps must be wide, since skips are counted. They are relative, hence the offset of 10.
    bounds = np.array([[-9, 0, -9, -9, -9], [9] * 5]) + 10
    best = least_squares(
        misfit, np.array([0.5, 1, 1, 0.5, 1]) + 10, bounds=bounds, diff_step=0.008, max_nfev=12
    )
    fitted = population(best.x - 10)
    got = measures(_simulated(fitted, channels, shape, seed=1))
    rows = [Measure(name, wanted[name], got[name], name in FITTED + COPIED) for name in wanted]
    return Fit(fitted, len(sessions), plays, rows)


def _simulated(
    kind: Population, channels: Sequence[str], shape: NDArray[np.bool_], seed: int
) -> Outcomes:
    """Sessions under the slider baseline, each of another listener."""
    rng, size = np.random.default_rng(seed), len(shape)
    crowd = Crowd(kind, channels, size, rng)
    edges, outcomes = crowd.sliders.cumsum(axis=1)[:, :-1], []
    for _ in range(shape.shape[1]):
        channel = (rng.random((size, 1)) >= edges).sum(axis=1)
        heard = crowd.hear(channel, rng.integers(ARTISTS, size=size))
        outcomes.append(np.digitize(heard, [0.15, 0.6, 1]))
    return np.where(shape, np.transpose(outcomes), NO_PLAY)


def measures(outcomes: Outcomes) -> dict[str, float]:
    played, heard = outcomes != NO_PLAY, outcomes == HEARD
    skipped = played & ~heard

    def share(part: NDArray[np.bool_], whole: NDArray[np.bool_]) -> float:
        return float((part & whole).sum() / max(int(whole.sum()), 1))

    def after(what: NDArray[np.bool_], running: int) -> Any:
        padded, width = np.pad(what, ((0, 0), (running, 0))), what.shape[1]
        return played & np.all([padded[:, n : n + width] for n in range(running)], axis=0)

    streaks = (skipped & ~after(skipped, 1)).sum()
    fitted = (
        share(skipped, played),
        share(skipped, after(heard, 1)),
        share(skipped, after(skipped, 1)),
        share(skipped, after(skipped, 2)),
        float((skipped.sum(axis=1) / played.sum(axis=1)).std()),
        float(skipped[:, 0].mean()),
    )
    copied = share(outcomes == 0, skipped), share(outcomes == 2, skipped)
    return dict(zip(FITTED + COPIED, fitted + copied, strict=True)) | {
        "Skipped after five skips": share(skipped, after(skipped, 5)),
        "Skipped after five tracks heard out": share(skipped, after(heard, 5)),
        "Tracks in a streak of skips": float(skipped.sum() / max(streaks, 1)),
        "Sessions without a skip": float((~skipped.any(axis=1)).mean()),
    }
