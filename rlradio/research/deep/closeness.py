"""Learning what "close" means: the report sets no thresholds, so the training sessions do."""

import numpy as np

from rlradio.research.deep.environment import logged_choices
from rlradio.research.deep.fitting import Progress, fit
from rlradio.research.deep.neighbours import Neighbours, first_closeness
from rlradio.research.deep.networks import Layers, Weights
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import Array, Sessions

REMEMBERED, ASKED = 6_000, 20_000


def closeness_steps(options: Options) -> int:
    return max(1, options.steps // 20)


def learn_closeness(
    weights: Weights, sessions: Sessions, options: Options, progress: Progress
) -> Layers:
    """The metrics under which the choices of some sessions best foretell those of others."""
    asking, remembering = sessions.split(options.seed, 0.3)
    memory = logged_choices(weights, remembering.at_most(REMEMBERED, options.seed))
    questions = np.column_stack(logged_choices(weights, asking.at_most(ASKED, options.seed)))
    checks = min(len(questions) // 4 + 1, 2_000)
    width = memory[0].shape[1]

    def loss(own: Weights, rows: Array) -> Array:
        xp = rows.__array_namespace__()
        neighbours = Neighbours.under(own["closeness"], *map(xp.asarray, memory))
        chance, _ = neighbours.chance(rows[:, :width], rows[:, width:-1])
        return ((chance - rows[:, -1]) ** 2).mean()

    return fit(
        loss,
        {"closeness": first_closeness(*memory[:2])},
        questions[checks:],
        questions[:checks],
        steps=closeness_steps(options),
        batch=64,
        rate=0.01,
        rng=np.random.default_rng(options.seed),
        progress=progress,
    )["closeness"]
