"""Starting policies: policy iteration, pooling, and the data file."""

import copy
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rlradio.errors import RadioError
from rlradio.learning import Lessons, make_agent
from rlradio.learning.policy import fit_policy, table_changes
from rlradio.learning.pooled_prior import fit_prior
from rlradio.learning.starting import ListeningModel, smooth, solve
from rlradio.learning.state import advance, reward
from rlradio.learning.verdicts import verdicts
from tests.support.learning import EVEN, SKIP, chances, play, started, through_json


def community(listeners=8, tracks=40):
    """Everyone skips metal and little else."""
    rng, plays = np.random.default_rng(0), []
    for listener in range(listeners):
        for number in range(tracks):
            if number % 10 == 0:
                state = ()
            channel = str(rng.choice(list(EVEN)))
            fraction = SKIP if rng.random() < (0.9 if channel == "metal" else 0.2) else 1.0
            names = {"listener": str(listener), "session": str(number // 10)}
            when = number * listeners + listener
            plays.append(play(when, channel, fraction, sliders=EVEN, state=state, **names))
            state = advance(state, channel, reward(fraction))
    return plays


@pytest.fixture(scope="module")
def policy():
    return through_json(fit_policy(community(), shared_online=True))


def test_smoothing_leans_on_the_prior_until_there_is_data():
    assert smooth([0, 0, 0], [0.2, 0.3, 0.5]) == pytest.approx([0.2, 0.3, 0.5])
    assert smooth([1, 0, 0], [0.2, 0.3, 0.5]) == pytest.approx([0.4, 0.225, 0.375])
    assert smooth([1000, 0, 0], [0.2, 0.3, 0.5])[0] > 0.99


@pytest.mark.parametrize("visited", [0.05, 0.3, 1.0])
def test_policy_iteration_agrees_with_a_linear_programme_over_the_whole_table(visited):
    linprog = pytest.importorskip("scipy.optimize").linprog
    rng, channels = np.random.default_rng(5), list("abc")
    steps = list(product(channels, range(3)))
    states = [(), *((verdict,) for verdict in steps), *product(steps, steps)]
    counts = {
        state: {c: rng.integers(0, 9, 3).tolist() for c in channels if rng.random() < 0.7}
        for state in states
        if rng.random() < visited
    }
    by_level = rng.dirichlet([3, 3, 3], 4).tolist()
    model = ListeningModel((("a", 2),), by_level, {}, counts, repeats=(-0.3, 0, 0.2))

    # The least V with V(s) >= r(s, a) + 0.8 E V(s') for every action.
    moves, rewards = np.zeros((len(states), 3, len(states))), np.zeros((len(states), 3))
    for (row, state), (action, channel) in product(enumerate(states), enumerate(channels)):
        for level, chance in enumerate(model.chances(state, channel)):
            moves[row, action, states.index(((channel, level), *state)[:2])] += chance
            rewards[row, action] += chance * level
    bounds = (0.8 * moves - np.eye(len(states))[:, None]).reshape(-1, len(states))
    optimum = linprog(np.ones(len(states)), bounds, -rewards.ravel()).x

    solved = solve(model, channels)
    assert [solved.state_value(state) for state in states] == pytest.approx(optimum)
    values = np.array([[solved.value(state, c) for c in channels] for state in states])
    assert values == pytest.approx(rewards + 0.8 * moves @ optimum)


def test_a_trained_rlearning_starts_where_the_logs_point():
    plays = community()
    agent = started("rlearning", policy=through_json(fit_policy(plays)))
    assert chances(agent)["metal"] == pytest.approx(0.1 / 3)
    assert agent.average.rho == pytest.approx(np.mean([each.reward for each in plays]))
    start = agent.table.starts[agent.profile]
    steps = list(product(EVEN, range(3)))
    for recent, channel in product(product(steps, steps), EVEN):
        expected = start.value(recent, channel) + agent.offsets[channel]
        assert agent.value((agent.profile, recent), channel) == expected


def test_the_prior_is_not_fooled_by_who_listens_to_what():
    """The patient listener mostly plays blues, but both hear more of metal than of blues."""
    heard = {("a", "blues"): [1.0] * 720 + [SKIP] * 180, ("a", "metal"): [1.0] * 100}
    heard |= {("b", "blues"): [SKIP] * 100, ("b", "metal"): [1.0] * 180 + [SKIP] * 720}
    rows = [(who, c, fraction) for (who, c), fractions in heard.items() for fraction in fractions]
    plays = [
        play(n, channel, fraction, sliders=EVEN, listener=who, session=str(n))
        for n, (who, channel, fraction) in enumerate(rows)
    ]
    effects = fit_prior(verdicts(plays)).channels
    assert 0.2 < effects["metal"] - effects["blues"] < 0.4


def test_a_newcomer_starts_from_their_own_sliders_and_not_the_nearest_strangers():
    theirs = {"blues": 0.9, "rock": 0.1}
    policy = fit_policy([play(n, c, 1.0, sliders=theirs) for n, c in enumerate(theirs)])
    agent = started("rlearning", {"blues": 0.1, "rock": 0.9}, policy=policy)
    assert chances(agent, ["blues", "rock"])["rock"] == pytest.approx(0.95)


def test_a_newcomer_to_adaptive_starts_from_the_community(policy):
    appeal = started(policy=policy).appeal()
    assert appeal["metal"].mean < 0.4 < 0.6 < appeal["blues"].mean
    assert chances(started(policy=policy)) == pytest.approx(EVEN)


@pytest.mark.parametrize("name", ["rlearning", "adaptive"])
def test_a_policy_serves_a_listener_with_other_channels(policy, name):
    offered = chances(started(name, {"blues": 1, "polka": 1}, policy=policy), [*EVEN, "polka"])
    assert offered["polka"] > 0 == offered["metal"]


def test_order_and_a_missing_state_make_no_difference(policy):
    bare = [replace(each, state=()) for each in reversed(community())]
    assert through_json(fit_policy(iter(bare), shared_online=True)) == policy


def test_a_log_without_sliders_is_enough():
    bare = [replace(each, state=(), sliders={}) for each in community()]
    assert chances(started("rlearning", policy=fit_policy(bare)))["metal"] == pytest.approx(0.1 / 3)


def test_shared_learning_is_every_listener_on_one_table_in_time_order(policy):
    private = fit_policy(community())
    assert (private["shared_online"], policy["shared_online"]) == (False, True)
    first, lessons = make_agent("rlearning", policy=private), {}
    assert not first.table.learned
    for each in sorted(community(), key=lambda each: each.started_at):
        lessons.setdefault(each.listener, Lessons(first.sharing())).teach(each)
    assert make_agent("rlearning", policy=policy).table.learned == first.table.learned


def test_states_visited_and_best_actions_changed():
    mix = {"blues": 0.7, "rock": 0.3}
    plays = [play(0, "blues", SKIP, sliders=mix), play(1, "blues", 1.0, sliders=mix)]
    changes = table_changes(plays)
    assert (changes.states_visited, changes.share_changed) == (2, 0.5)
    plays.append(play(2, "blues", 1.0, sliders=mix, listener="two"))
    assert table_changes(plays).share_changed == 0
    assert table_changes(plays, shared=False).share_changed == pytest.approx(1 / 3)


def test_a_table_too_large_to_solve_is_refused():
    channels = [str(number) for number in range(4000)]
    counts = {((channel, 0),): {} for channel in channels}
    with pytest.raises(RadioError, match="fewer plays"):
        solve(ListeningModel((), [], {}, counts), channels)


def test_no_verdicts_make_no_policy():
    with pytest.raises(RadioError, match="nothing to learn"):
        fit_policy([play(0, "blues", 0.5, reward=None)])


@pytest.mark.parametrize("data", [{}, [], "policy", {"format": 2}, {"format": 1}])
def test_what_is_no_policy_is_refused(data):
    with pytest.raises(RadioError, match="starting policy"):
        make_agent("adaptive", policy=data)


def places(data, path=()):
    """Every kind of place in JSON data: all keys, and the first few items of each list."""
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(3, len(data))):
            yield from places(data[key], (*path, key))


@pytest.mark.parametrize("junk", [None, float("nan"), 1e300, [[None]]])
def test_damage_anywhere_is_refused(junk):
    policy = through_json(fit_policy(community(2, 4), shared_online=True))
    for part in ("rlearning", "adaptive"):
        for *path, last in places(policy[part], (part,)):
            inside = damaged = copy.deepcopy(policy)
            for key in path:
                inside = inside[key]
            inside[last] = junk
            with pytest.raises(RadioError, match="damaged"):
                make_agent("rlearning", policy=damaged)
