from dataclasses import replace

import numpy as np

from rlradio.research.deep import networks as nets
from rlradio.research.deep.ddpg import train_ddpg
from rlradio.research.deep.grading import by_actor
from rlradio.research.deep.model import load_model, save_model
from rlradio.research.deep.sessions import HEARD
from rlradio.research.deep.training import train
from tests.support.deep import QUICK, liked, make_sessions


def test_the_autoencoders_give_back_held_out_sessions(model):
    report = model.report
    assert report["feature_mse"] < report["feature_variance"] / 100
    assert report["window_mse"] < report["feature_variance"] * 0.6
    assert report["skip_accuracy"] > 0.7


def test_ddpg_learns_the_planted_taste(stage, model):
    report = model.report
    assert report["score"] > report["catalogue"]["random"]["score"] + 3
    assert report["shelf"]["deep"]["score"] > report["shelf"]["random"]["score"] + 2
    assert report["curve"][-1]["score"] > report["curve"][0]["score"]
    truly = replace(stage.test, truth=lambda names, history, features: 1.0 * liked(features))
    assert truly.play(lambda: by_actor(model, truly.environment))["score"] > 12


def test_the_score_comes_from_held_out_verdicts(stage, model):
    world = stage.test.environment
    sulking = world._replace(neighbours=world.neighbours._replace(heard=0 * world.neighbours.heard))
    trial = replace(stage.test, environment=sulking)
    assert trial.play(lambda: by_actor(model, sulking))["score"] == 0
    assert len(world.neighbours.heard) == 15 * len(stage.held_out) == 15 * 12
    assert model.report["score"] == stage.test.play(lambda: by_actor(model, world))["score"]


def test_the_same_seed_gives_the_same_policy(stage, model):
    *_, again = train_ddpg(stage.training.environment, QUICK)
    assert all(map(np.array_equal, again.policy["actor"], model.policy["actor"]))


def test_all_the_options_work_together(tmp_path):
    options = replace(
        QUICK, episodes=3, groups=3, whole_history=True, combinational=True, end_to_end=True
    )
    sessions = make_sessions()
    save_model(train(sessions, options), tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    assert model.report["skip_accuracy"] > 0.7 and "skip_decoder" not in model.weights
    for name in ("play_encoder", "lstm", "time_encoder"):
        assert not np.array_equal(model.policy[name][0], model.weights[name][0])

    history = sessions.histories(np.arange(60), np.full(60, 12))
    state = nets.state_of(model.weights, history)
    assert (state[:, 9:].sum(1) == 1).all() and state[:, 9:].any(0).tolist() == [True] * 3
    opening = nets.state_of(model.weights, sessions.histories(np.arange(60), np.full(60, 5)))
    assert np.array_equal(opening[:, 9:], state[:, 9:])
    history[:, 6, HEARD] = 1 - history[:, 6, HEARD]
    assert not np.allclose(nets.state_of(model.weights, history), state)
