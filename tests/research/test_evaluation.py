import json
from dataclasses import replace

import pytest

from rlradio.errors import RadioError
from rlradio.model import Alternative
from rlradio.research.agents import Setup
from rlradio.research.estimators import Estimates, Totals
from rlradio.research.evaluation import evaluate, replay
from rlradio.research.logs import write_log
from tests.support.research import full_play
from tests.support.simulated import open_log, replayed_with_truth, simulated_log


@pytest.fixture(scope="module")
def sliders_log():
    return simulated_log(Setup("sliders", explore=0.1), 12, sessions=3)[0]


def test_the_three_estimates_by_hand():
    groups = [Totals() for _ in range(4)]
    for group, reward, weight in zip(groups, [2, 0, 1, 2], [2, 0.5, 0, 1.5], strict=True):
        group.add(reward, 1.25 * weight, 1, 1.2)
    found = Estimates(groups)
    assert found.ips.value == pytest.approx(1.25 * 7 / 4)
    assert found.self_normalised.value == pytest.approx(7 / 4)
    assert found.doubly_robust.value == pytest.approx(1.2 + 1.25 * (2 - 0.5 + 1.5) / 4)
    assert found.effective_size == pytest.approx(16 / 6.5)


def test_the_estimates_find_the_simulators_true_value():
    replayed, truth, _ = replayed_with_truth(
        open_log(Setup("sliders", explore=0.5), 100), "rlearning"
    )
    found = evaluate(replayed)
    for estimate in (found.ips, found.self_normalised, found.doubly_robust):
        assert estimate.low < truth < estimate.high
    assert 0 < found.gain.low < truth - found.logged.value < found.gain.high


@pytest.mark.parametrize("agent", ["sliders", "rlearning", "adaptive"])
def test_an_exported_log_replays_its_own_agents_chances(rlradio, tmp_path, agent):
    write_log(tmp_path / "log.csv", simulated_log(Setup(agent), 3, sessions=2)[0][::-1])
    found = json.loads(rlradio("evaluate", "log.csv", "--agent", agent, "--json"))
    assert found["effective_sample_size"] == pytest.approx(120)
    assert found["largest_weight"] == pytest.approx(1)
    assert found["ips"] == pytest.approx(found["logged"])
    assert found["intervals_over"] == "sessions"


def test_a_default_log_judges_the_agents_that_choose_channels(rlradio, tmp_path):
    replayed, truth, _ = replayed_with_truth(open_log(Setup("adaptive"), 40, sessions=3), "sliders")
    write_log(tmp_path / "log.parquet", (each.play for each in replayed))
    found = json.loads(rlradio("evaluate", "log.parquet", "--agent", "sliders", "--json"))
    assert found["weighed_by"] == "channel"
    for name in ("ips", "self_normalised", "doubly_robust"):
        assert found[name]["low"] < truth < found[name]["high"]
    assert "rlearning, IPS" in rlradio("evaluate", "log.parquet", "--agent", "rlearning")


def test_a_channel_is_weighed_by_the_chances_of_all_its_tracks():
    tracks = [Alternative(*each) for each in (("blues", 0.1), ("rock", 0.5), ("blues", 0.4))]
    logged = full_play(alternatives=tuple(tracks), chosen=2, probability=0.4)
    (found,) = replay([logged], Setup("sliders"))
    assert found.new[found.taken] / found.logged[found.taken] == pytest.approx(0.75 / 0.5)


def test_the_text_says_what_is_assumed(rlradio, tmp_path, sliders_log):
    write_log(tmp_path / "log.jsonl", sliders_log)
    text = " ".join(rlradio("evaluate", "log.jsonl", "--agent", "sliders").split())
    assert all(words in text for words in ("doubly robust", "Effective", "no sequence effects"))


def halved(play):
    alternatives = [replace(each, probability=each.probability / 2) for each in play.alternatives]
    return replace(play, alternatives=tuple(alternatives))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda plays: [], "it is empty"),
        (lambda plays: plays[:80], "effective sample size of 7"),
        (lambda plays: [replace(p, listener="a", session="b") for p in plays], "takes 5 sessions"),
        (lambda plays: [replace(p, probability=None) for p in plays], "have no probability"),
        (lambda plays: [replace(p, alternatives=()) for p in plays], "only a full export"),
        (lambda plays: map(halved, plays), "not 1. The new agent favours"),
    ],
)
def test_no_number_where_the_log_cannot_support_one(rlradio, tmp_path, sliders_log, spoil, cause):
    write_log(tmp_path / "log.csv", spoil(sliders_log))
    assert cause in rlradio("evaluate", "log.csv", "--agent", "sliders", fails=True)


def test_no_number_for_choices_that_were_never_possible():
    plays, _ = simulated_log(Setup("sliders", explore_all=True), 10, sessions=2)
    exploring = Setup("sliders", explore=0.5, explore_all=True)
    with pytest.raises(RadioError, match="would never have played"):
        evaluate(replay(plays, exploring))
