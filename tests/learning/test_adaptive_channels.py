"""How `adaptive` chooses a channel."""

import re

import numpy as np
import pytest

from benchmarks.agents.skips import summary
from rlradio.errors import RadioError
from rlradio.learning import Candidate
from rlradio.learning.adaptive.agent import Adaptive
from rlradio.learning.adaptive.forecast import TERMS, Forecast
from rlradio.learning.adaptive.reasons import NUMBERS
from rlradio.learning.adaptive.transitions import TransitionValues
from rlradio.learning.policy import fit_policy
from tests.support.learning import EVEN, SKIP, chances, hates, listen, play, started, through_json

FLOOR = 0.05 / 3
"""The least chance of one of three even channels."""


def hating_metal(agent=None):
    agent = agent or started()
    for _ in range(8):
        agent.begin_session(EVEN)
        for channel in ("blues", "metal", "opera", "opera", "metal", "blues"):
            agent.observe(Candidate(channel), hates("metal")(channel))
    agent.begin_session(EVEN)
    return agent


def test_the_forecast_finds_the_weights_and_tastes_behind_the_verdicts():
    rng, forecast = np.random.default_rng(0), Forecast(without=["mood"])
    weights = np.array([term.mean + term.sd * (-1) ** n for n, term in enumerate(TERMS)])
    tastes, found = {"blues": 1.0, "metal": -1.0}, []
    for channel in rng.choice(list(tastes), 4000).tolist():
        x = rng.normal(0, 0.5, len(TERMS))
        heard = float(weights @ x + tastes[channel] + rng.logistic() > 0)
        forecast.learn(channel, "", x.tolist(), 0.0, heard, 1.0)
        found.append([forecast.channel(each)[0] for each in tastes])
    assert forecast.weights == pytest.approx(weights, abs=0.3)
    assert np.mean(found[1000:], axis=0) == pytest.approx([1, -1], abs=0.25)


@pytest.mark.parametrize(
    ("channels", "history", "largest_share", "longest_run", "least_played"),
    [
        (2, "a", 0.68, 6, 0.7),
        (2, "aaa", 0.8, 9, 0.4),
        (4, "a", 0.45, 5, 0.65),
        (4, "abc", 0.65, 7, 0.35),
        (4, "abCacD", 0.65, 8, 0.2),
        (4, "aBaBacBcd", 0.85, 10, 0.1),
        (9, "abCacD", 0.5, 6, 0.15),
        (40, "abCacD", 0.2, 3, 0.1),
    ],
)
def test_a_few_skips_only_tilt_the_mix(channels, history, largest_share, longest_run, least_played):
    share, run, least = summary("adaptive", channels, history, seeds=30)
    assert share <= largest_share
    assert run <= longest_run
    assert least >= least_played


@pytest.mark.parametrize("channels", [2, 9, 40])
def test_one_skip_leaves_every_channel_half_its_chance(channels):
    agent = started(sliders={str(number): 1 + number for number in range(channels)})
    agent.observe(Candidate("1"), SKIP)
    assert all(chance >= agent.sliders[c] / 2 for c, chance in chances(agent).items())


def test_no_channel_ever_falls_under_its_floor():
    agent = started(sliders={"blues": 0.1, "metal": 0.7, "opera": 0.2})
    agent.freedom, lowest = 1, 1
    for _ in range(150):
        agent.observe(Candidate("metal"), SKIP)
        listen(agent, hates("metal", "opera"), 1, session=0)
        lowest = min(lowest, *(p / agent.sliders[c] for c, p in chances(agent).items()))
    assert lowest == pytest.approx(0.05)


def test_the_mix_comes_back_when_the_listener_is_content():
    agent = started()
    listen(agent, hates("metal", "opera"), 200)
    listen(agent, hates(), 45, session=0)
    assert chances(agent) == pytest.approx(EVEN, abs=0.05)


def test_who_never_skips_gets_exactly_their_mix():
    mix = {"blues": 0.75, "metal": 0.2, "opera": 0.05}
    agent = started(sliders=mix)
    listen(agent, lambda channel: 0.97, 150)
    assert chances(agent) == pytest.approx(mix)


def test_one_early_skip_does_not_cost_the_mix():
    agent = started(sliders={"blues": 0.5, "metal": 0.3, "opera": 0.2})
    agent.observe(Candidate("metal"), SKIP)
    played = listen(agent, hates(), 400)
    assert {c: played.count(c) / 400 for c in EVEN} == pytest.approx(agent.sliders, abs=0.1)


def test_freedom_runs_from_the_sliders_to_what_was_learned():
    agent, metal = hating_metal(), []
    for agent.freedom in (0, 0.2, 0.5, 0.7, 1):
        metal.append(chances(agent)["metal"])
    assert metal[0] == pytest.approx(1 / 3, abs=1e-12)
    assert metal[0] > metal[1] > metal[2] > metal[3]
    assert metal[4] == pytest.approx(FLOOR, abs=0.001)


@pytest.mark.parametrize("move", ["set_sliders", "begin_session"])
def test_a_raised_slider_is_felt_at_once_and_for_a_while(move):
    agent = hating_metal()
    getattr(agent, move)({"blues": 0.1, "metal": 0.8, "opera": 0.1})
    assert chances(agent)["metal"] >= 0.79
    agent.observe(Candidate("metal"), SKIP)
    agent.set_sliders({"blues": 0.11, "metal": 0.79, "opera": 0.1})
    assert chances(agent)["metal"] > 0.6
    listen(agent, hates("metal"), 30, session=0)
    assert chances(agent)["metal"] < 0.79 * 0.05 + 0.02


def test_a_lowered_slider_is_felt_at_once():
    agent = started()
    listen(agent, hates("metal", "opera"), 100)
    agent.set_sliders({"blues": 0.1, "metal": 0.45, "opera": 0.45})
    assert chances(agent)["blues"] < 0.15


def test_raising_a_favourite_does_not_lower_it():
    agent = started()
    listen(agent, hates("metal", "opera"), 100)
    before = chances(agent)["blues"]
    agent.set_sliders({"blues": 0.6, "metal": 0.2, "opera": 0.2})
    assert chances(agent)["blues"] >= before


@pytest.mark.parametrize("seed", range(3))
def test_a_change_of_taste_is_followed_within_a_few_tracks(seed):
    agent = started(seed=seed)
    listen(agent, hates("metal", "opera"), 410)
    assert listen(agent, hates("blues", "opera"), 12, session=0)[6:].count("metal") >= 5


def test_a_mood_passes_and_a_taste_lasts():
    agent = hating_metal()
    for channel in ("blues", "opera") * 3:
        agent.observe(Candidate(channel), hates("blues")(channel))
    assert chances(agent)["blues"] < 0.05
    agent.begin_session(EVEN)
    assert chances(agent, ["blues", "metal"])["blues"] > 0.95


@pytest.mark.parametrize("wants_runs", [True, False])
def test_the_wish_to_stay_or_to_move_on_is_learned(wants_runs):
    agent, rng, last = started(), np.random.default_rng(0), None
    for _ in range(120):
        channel = str(rng.choice(list(EVEN)))
        agent.observe(Candidate(channel), 1.0 if (channel == last) == wants_runs else 0.3)
        last = channel
    assert (chances(agent)[last] > 0.5) == wants_runs


def test_r_learning_finds_which_channel_follows_which():
    follows = {"blues": "metal", "metal": "opera", "opera": "blues"}

    def right_steps(agent):
        agent.begin_session(EVEN)
        played = ["blues"]

        def hears(channel):
            played.append(channel)
            return 1.0 if follows[played[-2]] == channel else SKIP

        rng = np.random.default_rng(0)
        for _ in range(400):
            channel = str(rng.choice(list(EVEN)))
            agent.observe(Candidate(channel), hears(channel))
        right = 0.0
        for channel in follows:
            agent.begin_session(EVEN)
            agent.observe(Candidate(channel), 1.0)
            right += chances(agent)[follows[channel]] / 3
        return right

    assert right_steps(Adaptive(0)) > 0.95 * (1 - 2 * FLOOR)
    assert right_steps(Adaptive(0, without=["rlearning"])) < 0.7


def test_skips_in_a_streak_count_for_less():
    def loss(order):
        agent = started(sliders=dict.fromkeys("abcxyz", 1))
        for channel in order:
            agent.observe(Candidate(channel), hates(*"abc")(channel))
        return -sum(sum(agent.forecast.channel(channel)[:2]) for channel in "abc")

    assert loss("xyzabcabcxyz") < 0.7 * loss("xaybzcxaybzc")


def test_the_exact_amount_heard_counts():
    agent = started(sliders={"blues": 1, "metal": 1})
    for _ in range(10):
        agent.observe(Candidate("blues"), 0.55)
        agent.observe(Candidate("metal"), 0.2)
    assert agent.appeal()["blues"].mean > agent.appeal()["metal"].mean + 0.1


def test_six_minutes_of_an_opera_is_a_full_hearing():
    long, whole = started(), started()
    long.observe(Candidate("opera"), 0.1, seconds=360)
    whole.observe(Candidate("opera"), 1.0, seconds=200)
    assert long.appeal() == whole.appeal()
    assert chances(long) == pytest.approx(EVEN)


def test_a_night_left_playing_cannot_rewrite_a_taste():
    empty, present = hating_metal(), hating_metal()
    before = empty.appeal()["metal"].mean
    for channel in ("metal", "metal", "blues", "metal", "opera") * 30:
        empty.observe(Candidate(channel), 1.0)
        present.observe(Candidate(channel), 1.0, interacted=True)
    empty.begin_session(EVEN)
    assert chances(empty)["metal"] < FLOOR + 0.02
    assert empty.appeal()["metal"].mean - before < (present.appeal()["metal"].mean - before) / 2


def test_an_untried_channel_gets_the_benefit_of_the_doubt():
    def chance(agent):
        agent.begin_session({"known": 1, "new": 1})
        for number in range(30):
            agent.begin_session(agent.sliders)
            agent.observe(Candidate("known"), 1.0 if number % 3 else SKIP)
        agent.begin_session(agent.sliders)
        return chances(agent)["new"]

    assert chance(Adaptive(0, without=["mix"])) > chance(Adaptive(0, without=["mix", "doubt"]))


def test_channels_come_and_go_without_loss():
    agent = hating_metal()
    before = agent.appeal()
    agent.begin_session({"blues": 1, "polka": 1})
    agent.begin_session(EVEN | {f"off {n}": 0 for n in range(500)})
    assert agent.appeal() == before


def test_an_unknown_part_is_refused():
    with pytest.raises(RadioError, match="no part"):
        Adaptive(without=["moods"])


def test_every_reason_is_true():
    rng, agent, kinds = np.random.default_rng(2), started(), set()
    shelf, ever = [Candidate(c, channel_name=c.title()) for c in EVEN], []
    for _ in range(40):
        agent.begin_session(EVEN)
        mood, tonight = dict(zip(EVEN, rng.uniform(0.2, 1, 3), strict=True)), []
        for _ in range(15):
            choice = agent.choose(shelf)
            channel, reason = shelf[choice.index].channel, choice.reason
            assert channel.title() in reason
            if found := re.search(r"heard the last (\w+) to the end", reason):
                run = NUMBERS.index(found[1]) if found[1].isalpha() else int(found[1])
                assert tonight[-run:] == [(channel, 1.0)] * run
                kinds.add("stay")
            elif found := re.search(r"skipped the last one on (\w+)", reason):
                assert tonight[-1] == (found[1].lower(), SKIP)
                kinds.add("leave")
            elif found := re.search(r"(?:change|step) from (\w+)", reason):
                assert tonight[-1][0] == found[1].lower() != channel
                kinds.add("change")
            elif found := re.search(r"(\d+) of its (\d+) songs( this session)?", reason):
                heard = [f for c, f in (tonight if found[3] else ever) if c == channel]
                assert (heard.count(1.0), len(heard)) == (int(found[1]), int(found[2]))
                kinds.add("mood" if found[3] else "taste")
            if rng.random() < 0.05:
                agent.pass_over()
                tonight.append(("no verdict", 0.5))
                continue
            bored = 0.3 * ([c for c, _ in tonight[-3:]] == [channel] * 3)
            fraction = 1.0 if rng.random() < mood[channel] - bored else SKIP
            agent.observe(shelf[choice.index], fraction)
            tonight.append((channel, fraction))
            ever.append((channel, fraction))
    assert kinds == {"stay", "leave", "change", "mood", "taste"}


def test_the_prior_in_a_policy_file_of_0_1_0_is_used():
    policy = through_json(fit_policy([play(0, "blues", 1.0, sliders=EVEN)]))
    names = "patience|slider|just heard|lately heard|stay after hearing|stay after skipping"
    weights = dict.fromkeys(f"{names}|go back|one skip|two skips|form".split("|"), 0.25)
    policy["adaptive"] = {"weights": weights, "tastes": {"metal": -2.0}}
    agent = started(policy=policy)
    assert agent.forecast.weights == [0.25] * len(TERMS)
    assert agent.appeal()["metal"].mean < agent.appeal()["blues"].mean - 0.2


def test_the_best_transition_is_the_highest_value_of_an_open_action():
    rng, q, channels = np.random.default_rng(0), TransitionValues(), list("abcde")
    for _ in range(300):
        length = rng.integers(1, 3)
        state = tuple((str(rng.choice(channels)), int(rng.integers(3))) for _ in range(length))
        q.actions = rng.choice(channels, rng.integers(1, 6), replace=False).tolist()
        assert q.best(state) == pytest.approx(max(q.value(state, each) for each in q.actions))
        if rng.random() < 0.2:
            q.add(state, str(rng.choice(channels)), rng.normal())
