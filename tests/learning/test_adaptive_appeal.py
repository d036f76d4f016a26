"""What `adaptive` tells the listener about channels, stations and artists."""

import numpy as np
import pytest

from benchmarks.agents.intervals import PATIENCE, coverage
from rlradio.learning import Candidate, make_agent
from tests.support.learning import SKIP, hates, listen, started


@pytest.mark.parametrize("patience", PATIENCE.values(), ids=PATIENCE)
def test_the_intervals_hold_the_truth_about_nine_times_in_ten(patience):
    held = np.mean([coverage(patience, seed, (44, 100)) for seed in range(40)], axis=(0, 1))
    assert held == pytest.approx([0.91, 0.91], abs=0.075)


@pytest.mark.parametrize("heard", [0.0, 0.02, 0.5, 0.97, 1.0])
def test_a_listener_who_always_hears_the_same_is_told_so(heard):
    agent = started(sliders=dict.fromkeys("abcd", 1))
    listen(agent, lambda channel: heard, 44)
    for appeal in agent.appeal().values():
        assert appeal.low <= heard <= appeal.high < appeal.low + 0.2
        assert appeal.mean == pytest.approx(heard, abs=0.04)


def test_an_interval_narrows_with_evidence():
    agent, widths = started(), []
    for _ in range(3):
        metal = agent.appeal()["metal"]
        assert 0 <= metal.low < metal.mean < metal.high <= 1
        widths.append(metal.high - metal.low)
        listen(agent, hates("metal"), 60)
    assert widths[0] > 0.8 > widths[1] > widths[2]
    assert agent.appeal()["metal"].high < 0.3 < 0.9 < agent.appeal()["blues"].low


def test_an_agent_that_knows_nothing_has_no_estimates():
    agent = make_agent("adaptive")
    assert agent.appeal() == agent.station_appeal() == agent.artist_appeal() == {}


def test_stations_are_told_apart_and_one_heard_once_is_uncertain():
    agent = started()
    for _ in range(15):
        agent.observe(Candidate("blues", station="good"), 1.0)
        agent.observe(Candidate("blues", station="bad"), SKIP)
        agent.observe(Candidate("metal"), 1.0)
    agent.observe(Candidate("blues", station="new"), 0.5)
    stations = agent.station_appeal()
    assert stations.keys() == {"good", "bad", "new"}
    assert stations["bad"].high < 0.35 < 0.7 < stations["good"].low
    assert stations["new"].high - stations["new"].low > 0.5


def test_artists_are_counted_here_and_in_imported_history():
    agent = started()
    for number in range(4):
        agent.remember("Véla", str(number), 1.0)
        agent.remember("Dross", str(number), 0.25)
    agent.observe(Candidate("blues", "Ash feat. Véla", "Dusk"), 1.0)
    agent.observe(Candidate("blues", "", "untold"), 1.0)
    artists = agent.artist_appeal()
    best_first = sorted(artists, key=lambda key: -artists[key].lift)
    assert best_first == ["vela", "ash", "dross"]
    assert [artists[key][:3] for key in best_first] == [
        ("Véla", 5, 1.0),
        ("Ash", 1, 1.0),
        ("Dross", 4, 0.25),
    ]
    assert artists["ash"].lift > 0 > artists["dross"].lift
