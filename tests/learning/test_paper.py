"""The paper's state, baseline and R-Learning."""

from collections import defaultdict
from math import comb

import numpy as np
import pytest

from rlradio.errors import RadioError
from rlradio.learning import Candidate, make_agent
from rlradio.learning.average_reward import AverageReward
from rlradio.learning.state import (
    nearest_profile,
    preference_level,
    profile,
    reward,
    state_count,
)
from tests.support.learning import chances, started

MIX = {"blues": 0.7, "rock": 0.3, "pop": 0.0}


def test_rewards_split_at_15_and_60_percent():
    assert [reward(f) for f in (0, 0.149, 0.15, 0.6, 0.601, 1)] == [0, 0, 1, 1, 2, 2]


def test_preferences_split_at_15_40_and_60_percent():
    shares = (0, 0.149, 0.15, 0.35 - 0.2, 0.399, 0.4, 0.6, 0.2 * 3, 0.601)
    assert [preference_level(share) for share in shares] == [0, 0, 1, 1, 1, 2, 2, 2, 3]


def test_the_size_of_the_papers_table():
    assert state_count(channels=9, profiles=77) == 56_133
    assert state_count(channels=9, profiles=77) * 9 == 505_197


def test_a_profile_maps_to_the_nearest_known():
    own = profile({"rock": 20, "blues": 70, "pop": 10, "jazz": 0})
    near, far = (("blues", 2), ("rock", 1)), (("rock", 3),)
    assert own == (("blues", 3), ("rock", 1))
    assert nearest_profile(own, [far, near]) == near
    assert nearest_profile(own, []) == own


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.7, 0.3, 0]),
        ({"explore_all": True}, [0.7, 0.3, 0]),
        ({"explore": 0.1}, [0.68, 0.32, 0]),
        ({"explore": 0.1, "explore_all": True}, [0.63 + 0.1 / 3, 0.27 + 0.1 / 3, 0.1 / 3]),
    ],
)
def test_the_baseline(options, expected):
    assert list(chances(started("sliders", MIX, **options), MIX).values()) == pytest.approx(
        expected
    )


def test_exploration_is_a_share():
    with pytest.raises(RadioError, match="from 0 to 1"):
        make_agent("sliders", explore=10)


def test_rlearning_is_epsilon_greedy_from_the_sliders():
    assert chances(started("rlearning", MIX), MIX) == pytest.approx(
        {"blues": 0.95, "rock": 0.05, "pop": 0}
    )
    everywhere = chances(started("rlearning", MIX, explore_all=True), MIX)
    assert everywhere == pytest.approx({"blues": 0.9 + 0.1 / 3, "rock": 0.1 / 3, "pop": 0.1 / 3})


def test_updates_worked_by_hand():
    # Blues is at level 3 and expects a reward of 1.5, rock at level 1 and 1.3. So every state is
    # worth 1.5 / (1 - 0.8) = 7.5, Q(blues) = 7.5, Q(rock) = 1.3 + 0.8 * 7.5 = 7.3, and rho = 1.3.
    agent = started("rlearning", MIX)

    def step(channel, fraction):
        state = agent.state
        agent.observe(Candidate(channel), fraction)
        return agent.value(state, channel), agent.average.rho

    # Q = 7.5 + 0.3 (2 - 1.3 + 7.5 - 7.5). It is the best, so rho = 1.3 + 0.4 (0.7 + 7.5 - 7.71).
    assert step("blues", 1.0) == pytest.approx((7.71, 1.496))
    # Q = 7.3 + 0.3 (0 - 1.496 + 7.5 - 7.3). It is not the best, so rho stays.
    assert step("rock", 0.1) == pytest.approx((6.9112, 1.496))
    assert agent.recent == (("rock", 0), ("blues", 2))
    # Q = 7.5 + 0.3 (1 - 1.496), still the best; rho = 1.496 + 0.4 (-0.496 + 7.5 - 7.3512).
    assert step("blues", 0.5) == pytest.approx((7.3512, 1.35712))
    # Q = 7.3 + 0.3 (2 - 1.35712 + 0.2) has become the best; rho += 0.4 (0.64288 + 7.5 - Q).
    assert step("rock", 1.0) == pytest.approx((7.552864, 1.5931264))

    # This leads to a state already changed, so it tells max Q(s') from max Q(s).
    agent.recent = (("rock", 0), ("rock", 0))
    # Q = 7.5 + 0.3 (1 - 1.5931264 + 7.552864 - 7.5); rho += 0.4 (-0.5931264 + 7.552864 - Q).
    assert step("blues", 0.5) == pytest.approx((7.33792128, 1.441852928))


def test_listeners_share_a_table_but_not_an_average_reward():
    first = started("rlearning", MIX)
    first.observe(Candidate("rock"), 1.0)
    second = first.sharing(1)
    second.begin_session(MIX)
    assert chances(second)["rock"] == pytest.approx(0.95)
    assert second.average.rho == 1.3 != first.average.rho


SERVERS, FREED, PAY = 10, 0.06, (1, 2, 4, 8)


class QueueValues:
    """Sutton and Barto's access-control queue: a state is free servers and the customer's pay."""

    def __init__(self):
        self.q = defaultdict(float)

    def value(self, state, accept):
        return self.q[state, accept]

    def best(self, state):
        return max(self.q[state, False], self.q[state, True]) if state[0] else self.q[state, False]

    def add(self, state, accept, amount):
        self.q[state, accept] += amount

    def accepts(self, state):
        return state[0] > 0 and self.q[state, True] >= self.q[state, False]


def queue_after(free):
    """The chances of each number of free servers one step later."""
    busy, row = SERVERS - free, np.zeros(SERVERS + 1)
    row[free:] = [comb(busy, n) * FREED**n * (1 - FREED) ** (busy - n) for n in range(busy + 1)]
    return row


def queue_gain(accepts=None):
    """The exact average reward of a policy, or of the best one, by relative value iteration."""
    after, values = np.array([queue_after(n) for n in range(SERVERS + 1)]), np.zeros(SERVERS + 1)
    for _ in range(400):
        ahead, new = after @ values, np.zeros(SERVERS + 1)
        for free in range(SERVERS + 1):
            for pay in PAY:
                no, yes = ahead[free], pay + ahead[free - 1] if free else -np.inf
                new[free] += (yes if (accepts((free, pay)) if accepts else yes > no) else no) / 4
        values = new - new[0]
    return new[0]


def test_r_learning_solves_the_access_control_queue():
    rng, values, steps = np.random.default_rng(0), QueueValues(), 400_000
    learner, state, rhos = AverageReward(0.0, alpha=0.01, beta=0.01), (SERVERS, 8), []
    freed = (rng.random((steps, SERVERS)) < FREED).cumsum(axis=1, dtype=np.int8)
    for step, (luck, pay) in enumerate(
        zip(rng.random(steps), rng.choice(PAY, steps).tolist(), strict=True)
    ):
        accept = state[0] > 0 and (bool(luck < 0.05) if luck < 0.1 else values.accepts(state))
        free = state[0] - accept
        following = free + (int(freed[step, SERVERS - free - 1]) if free < SERVERS else 0), pay
        learner.learn(values, state, accept, state[1] * accept, following)
        state = following
        rhos.append(learner.rho)
    best = queue_gain()
    assert best == pytest.approx(2.73, abs=0.03)  # the book's figure
    assert queue_gain(lambda state: state[0] > 0) < 0.8 * best
    assert queue_gain(values.accepts) > 0.99 * best
    assert np.mean(rhos[steps // 2 :]) == pytest.approx(best, abs=0.1)
    assert all(values.accepts((free, 8)) for free in range(1, 7))
    assert not any(values.accepts((free, 1)) for free in range(1, 5))
