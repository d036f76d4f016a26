"""The whole training, from sessions to a graded model."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from tqdm import tqdm

from rlradio.research.deep.closeness import closeness_steps, learn_closeness
from rlradio.research.deep.compressors import reconstruction, train_compressors
from rlradio.research.deep.ddpg import train_ddpg
from rlradio.research.deep.environment import Environment
from rlradio.research.deep.grading import Trial, by_actor, compare, foresight
from rlradio.research.deep.model import Model
from rlradio.research.deep.networks import Layers, Weights
from rlradio.research.deep.options import Options
from rlradio.research.deep.sessions import Sessions


@dataclass(frozen=True, slots=True)
class Stage:
    """What DDPG needs, and is graded by."""

    learning: Sessions
    held_out: Sessions
    weights: Weights
    training: Trial
    """In the environment of the training sessions."""
    test: Trial
    """In an environment of held-out sessions."""


def train(sessions: Sessions, options: Options) -> Model:
    return train_agent(set_stage(*sessions.split(options.seed), options), options)


def set_stage(learning: Sessions, held_out: Sessions, options: Options) -> Stage:
    """Train the autoencoders and build the two environments."""
    with _bar("Autoencoders", (2 + options.combinational) * options.steps, "step") as bar:
        weights = train_compressors(learning, options, bar.update)
    with _bar("Environment", closeness_steps(options), "step") as bar:
        closeness = learn_closeness(weights, learning, options, bar.update)
    trials = (_trial(weights, closeness, part, options) for part in (learning, held_out))
    return Stage(learning, held_out, weights, *trials)


def train_agent(stage: Stage, options: Options) -> Model:
    curve = []
    with _bar("DDPG", options.episodes, "episode") as bar:
        for last in train_ddpg(stage.training.environment, options):
            curve.append(
                {"episodes": last.episodes, "score": last.score, "diversity": last.diversity}
            )
            bar.set_postfix_str(f"score {last.score:.1f}, diversity {last.diversity:.1f}", False)
            bar.update(last.episodes - bar.n)
    model = Model(stage.learning.feature_names, stage.weights, last.policy)
    with _bar("Grading", 1, "report") as bar:
        report = _grade(model, stage, options) | {"curve": curve, "options": asdict(options)}
        bar.update()
    return replace(model, report=report)


def _trial(weights: Weights, closeness: Layers, sessions: Sessions, options: Options) -> Trial:
    some = sessions.at_most(options.neighbours, options.seed)
    return Trial(Environment.build(weights, closeness, some), some, options.graded, options.seed)


def _grade(model: Model, stage: Stage, options: Options) -> dict[str, Any]:
    trained_in = stage.training.environment
    rivals = compare(model, trained_in, stage.test)
    return {
        **reconstruction(stage.weights, stage.held_out),
        "score": rivals["catalogue"]["deep"]["score"],
        "logged_score": stage.held_out.logged_score(),
        "diversity": rivals["catalogue"]["deep"]["diversity"],
        "training_score": stage.training.play(lambda: by_actor(model, trained_in))["score"],
        **rivals,
        "environment": foresight(trained_in, stage.held_out.at_most(15_000, options.seed)),
        "sessions": {"training": len(stage.learning), "held_out": len(stage.held_out)},
    }


def _bar(name: str, total: int, unit: str) -> "tqdm[Any]":
    return tqdm(desc=name, total=total, unit=unit, mininterval=1, leave=False)
