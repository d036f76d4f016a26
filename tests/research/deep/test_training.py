from dataclasses import replace
from functools import partial

import numpy as np

from rlradio.research.deep import networks as nets
from rlradio.research.deep.compressors import reconstruction
from rlradio.research.deep.ddpg import train_ddpg
from rlradio.research.deep.foresight import baseline_forecast, ranker_forecast, worth_of_sound
from rlradio.research.deep.grading import by_model
from rlradio.research.deep.model import load_model, save_model
from rlradio.research.deep.ranker_training import learn_ranker
from rlradio.research.deep.sessions import HEARD
from rlradio.research.deep.summary import describe
from rlradio.research.deep.training import train
from tests.support.deep import QUICK, liked, make_sessions


def test_the_autoencoders_give_back_held_out_sessions(model):
    report = model.report
    assert report["feature_mse"] < report["feature_variance"] / 100
    assert report["window_mse"] < report["feature_variance"] * 0.6
    assert report["skip_accuracy"] > 0.7


def test_the_ranker_and_ddpg_each_learn_the_planted_taste(stage, model):
    report = model.report
    for way in ("deep", "nearest"):
        assert report["catalogue"][way]["score"] > report["catalogue"]["random"]["score"] + 3
        assert report["shelf"][way]["score"] > report["shelf"]["random"]["score"] + 2
    assert report["curve"][-1]["score"] > report["curve"][0]["score"]
    truly = replace(stage.test, truth=lambda names, history, features: 1.0 * liked(features))
    for each in (model, replace(model, ranker={})):
        assert truly.play(partial(by_model, each, truly.environment))["score"] > 12


def test_a_planted_taste_does_not_survive_the_placebo(model):
    sound, placebo = model.report["sound"], model.report["placebo"]
    assert sound["helped"] and sound["ranker_auc"] > 0.8
    assert max(sound["placebo_auc"], sound["baseline_auc"], placebo["environment_auc"]) < 0.72
    assert placebo["shelf_lead"] < 2
    assert "Sound helped" in describe(model.report)


def test_it_says_so_when_only_streaks_foretell_skips(model):
    rng, sessions = np.random.default_rng(0), make_sessions(300)
    streaks = (rng.random((300, 20)) < 0.15).cumsum(1) + rng.integers(2, size=(300, 1))
    learning, held_out = replace(sessions, heard=np.float32(streaks % 2)).split(0)
    baseline = baseline_forecast(learning, held_out)
    ranked = ranker_forecast(learn_ranker(learning, QUICK, lambda steps: None), held_out)
    sound = worth_of_sound(ranked, 0 * baseline, baseline, held_out, 0)
    assert min(sound["baseline_auc"], sound["ranker_auc"]) > 0.8 and not sound["helped"]
    assert "Sound added nothing" in describe(model.report | {"sound": sound})


def test_tracks_that_share_one_vector_do_not_flatter_the_error(stage):
    features = stage.held_out.features
    padded = replace(stage.held_out, features=np.concatenate([features, features[[0] * 500]]))
    assert reconstruction(stage.weights, padded) == reconstruction(stage.weights, stage.held_out)


def test_the_score_comes_from_held_out_verdicts(stage, model):
    world = stage.test.environment
    sulking = world._replace(neighbours=world.neighbours._replace(heard=0 * world.neighbours.heard))
    trial = replace(stage.test, environment=sulking)
    assert trial.play(lambda: by_model(model, sulking))["score"] == 0
    assert len(world.neighbours.heard) == 15 * len(stage.held_out) == 15 * 12
    assert model.report["score"] == stage.test.play(lambda: by_model(model, world))["score"]


def test_the_same_seed_gives_the_same_policy(stage, model):
    *_, again = train_ddpg(stage.training.environment, QUICK)
    assert all(map(np.array_equal, again.policy["actor"], model.policy["actor"]))


def test_all_the_options_work_together(tmp_path):
    options = replace(
        QUICK, episodes=3, groups=3, whole_history=True, combinational=True, end_to_end=True
    )
    sessions = make_sessions()
    save_model(train(sessions, replace(options, nearest=True)), tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    assert not model.ranker and "nearest" not in model.report["shelf"]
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
