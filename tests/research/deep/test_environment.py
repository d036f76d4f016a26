import jax
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlradio.research.deep.environment import Outcome
from rlradio.research.deep.foresight import auc
from rlradio.research.deep.gym import TrackEnv
from rlradio.research.deep.neighbours import Neighbours
from rlradio.research.deep.sessions import SOUND
from tests.support.deep import liked


@pytest.fixture
def world(stage):
    return stage.training.environment


def test_the_estimate_comes_from_choices_close_in_both_state_and_action():
    states, actions = np.array([[0.0, 0, 9, 9]]).T, np.array([[0.0, 9, 0, 9]]).T
    closeness = [np.eye(1), np.eye(1), np.log(1e-9)]
    neighbours = Neighbours.under(closeness, states, actions, np.array([1.0, 0, 0, 1]))
    assert neighbours.chance(states, actions + 0.2)[0] == pytest.approx([1, 0, 0, 1], abs=1e-6)
    assert neighbours.chances(states[2], actions[:2]) == pytest.approx([0, 1], abs=1e-6)


def test_an_action_with_no_neighbours_earns_nothing_even_if_sound_never_mattered():
    actions = np.random.default_rng(0).normal(size=(50, 2))
    closeness = [np.eye(1), np.zeros((2, 2)), np.zeros(())]
    neighbours = Neighbours.under(closeness, np.zeros((50, 1)), actions, np.ones(50))
    chance, supported = neighbours.chance(np.zeros((2, 1)), np.array([[0.0, 0], [9, 9]]))
    assert Outcome(chance, np.ones(2), supported).reward(1.0) == pytest.approx([2, 0])


def test_the_estimate_finds_the_planted_taste(stage):
    world = stage.test.environment
    tracks = np.arange(len(world.features))
    chance = world.judge(world.begin(tracks % 12), tracks).chance
    assert auc(chance, liked(world.features)) > 0.9


def test_diversity_is_rewarded_beyond_four_tenths_of_a_deviation(world):
    tracks = np.arange(len(world.features))
    last = world.codes[world.opening_tracks[0, -1]]
    apart = np.linalg.norm(world.codes - last, axis=1) / np.linalg.norm(world.codes.std(0))
    diverse = world.judge(world.begin(0 * tracks), tracks).diverse
    assert diverse.tolist() == (apart > 0.4).tolist() and 1 < (~diverse).sum() < 50


def test_an_action_becomes_the_nearest_real_track_not_yet_played(world):
    centre, half_width = world.weights["box"]
    episodes, action = world.begin(np.array([0])), np.full((1, 8), 0.3, np.float32)
    by_distance = np.linalg.norm(world.codes - (centre + 0.3 * half_width), axis=1).argsort()
    for track in [t for t in by_distance if t not in world.opening_tracks[0]][:3]:
        episodes, _ = world.step(episodes, action, np.zeros(1))
        assert np.array_equal(episodes.history[0, 0, SOUND], world.features[track])


def test_compiled_and_numpy_steps_agree(world):
    def step(world):
        return world.step(world.begin(np.arange(4)), np.eye(4, 8, dtype="f"), np.full(4, 0.5, "f"))

    for ours, compiled in zip(
        *map(jax.tree.leaves, (step(world), jax.jit(step)(world))), strict=True
    ):
        assert np.allclose(ours, compiled, atol=1e-3)


def test_it_is_a_gymnasium_environment_of_fifteen_steps(world):
    env = TrackEnv(world)
    check_env(env, skip_render_check=True)
    env.reset(seed=1)
    steps = [env.step(np.zeros(8)) for _ in range(15)]
    assert [cut for *_, cut, _ in steps] == [False] * 14 + [True]
    assert all(r == pytest.approx(i["chance"] + i["diverse"]) for _, r, *_, i in steps)


def test_auc_counts_ties_as_half():
    assert auc(np.array([0, 1, 1, 2]), np.array([0, 0, 1, 1])) == 0.875
    assert auc(np.array([0, 1]), np.array([1, 1])) is None
