"""The whole training, from sessions to a graded model."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from tqdm import tqdm

from rlradio.research.deep.agent import DeepAgent
from rlradio.research.deep.closeness import closeness_steps, learn_closeness
from rlradio.research.deep.compressors import reconstruction, train_compressors
from rlradio.research.deep.ddpg import train_ddpg
from rlradio.research.deep.environment import Environment
from rlradio.research.deep.foresight import (
    baseline_forecast,
    foresight,
    ranker_forecast,
    shuffled,
    worth_of_sound,
)
from rlradio.research.deep.grading import Trial, at_random, by_model, compare, on_a_shelf
from rlradio.research.deep.model import Model
from rlradio.research.deep.networks import Layers, Weights
from rlradio.research.deep.options import Options
from rlradio.research.deep.ranker_training import learn_ranker, ranker_steps
from rlradio.research.deep.sessions import Sessions

MOST_FORETOLD = 15_000
"""Held-out choices."""


@dataclass(frozen=True, slots=True)
class Stage:
    """What an agent is trained on, and graded by."""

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
    return _stage(learning, held_out, weights, options)


def _stage(learning: Sessions, held_out: Sessions, weights: Weights, options: Options) -> Stage:
    with _bar("Environment", closeness_steps(options), "step") as bar:
        closeness = learn_closeness(weights, learning, options, bar.update)
    trials = (_trial(weights, closeness, part, options) for part in (learning, held_out))
    return Stage(learning, held_out, weights, *trials)


def train_agent(stage: Stage, options: Options) -> Model:
    """The model, with its report."""
    policy, curve = train_actor(stage, options)
    ranker = train_ranker(stage, options)
    model = Model(stage.learning.feature_names, stage.weights, policy)
    model = model if options.nearest else replace(model, ranker=ranker)
    with _bar("Grading", 1, "report") as bar:
        report = _grade(model, stage, options)
        bar.update()
    report |= _against_placebo(model, ranker, stage, options)
    return replace(model, report=report | {"curve": curve, "options": asdict(options)})


def train_actor(stage: Stage, options: Options) -> tuple[Weights, list[dict[str, float]]]:
    """DDPG's policy and its learning curve."""
    curve = []
    with _bar("DDPG", options.episodes, "episode") as bar:
        for last in train_ddpg(stage.training.environment, options):
            curve.append(
                {"episodes": last.episodes, "score": last.score, "diversity": last.diversity}
            )
            bar.set_postfix_str(f"score {last.score:.1f}, diversity {last.diversity:.1f}", False)
            bar.update(last.episodes - bar.n)
    return last.policy, curve


def train_ranker(stage: Stage, options: Options) -> Weights:
    with _bar("Ranker", ranker_steps(options), "step") as bar:
        return learn_ranker(stage.learning, options, bar.update)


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
        "training_score": stage.training.play(lambda: by_model(model, trained_in))["score"],
        **rivals,
        "environment": foresight(trained_in, _foretold(stage, options)),
        "sessions": {"training": len(stage.learning), "held_out": len(stage.held_out)},
    }


def _against_placebo(
    model: Model, ranker: Weights, stage: Stage, options: Options
) -> dict[str, Any]:
    """Trains again with the features shuffled among the tracks. Whatever survives that owes
    nothing to sound. The autoencoders are kept, since they are still given the same vectors."""
    learning, held_out = shuffled([stage.learning, stage.held_out], options.seed)
    placebo = _stage(learning, held_out, stage.weights, options)
    its_ranker = train_ranker(placebo, options)
    if options.nearest:
        its_model = replace(model, policy=train_actor(placebo, options)[0])
    else:
        its_model = replace(model, ranker=its_ranker)
    real, fake = _foretold(stage, options), _foretold(placebo, options)
    forecasts = (
        ranker_forecast(ranker, real),
        ranker_forecast(its_ranker, fake),
        baseline_forecast(stage.learning, real),
    )
    on_shelf = on_a_shelf(partial(DeepAgent, its_model), placebo.test)["score"]
    return {
        "sound": worth_of_sound(*forecasts, real, options.seed),
        "placebo": {
            "environment_auc": foresight(placebo.training.environment, fake)["auc"],
            "shelf_lead": on_shelf - at_random(placebo.test, shelf=True)["score"],
        },
    }


def _foretold(stage: Stage, options: Options) -> Sessions:
    return stage.held_out.at_most(MOST_FORETOLD, options.seed)


def _bar(name: str, total: int, unit: str) -> "tqdm[Any]":
    return tqdm(desc=name, total=total, unit=unit, mininterval=1, leave=False)
