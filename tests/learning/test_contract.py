"""What every built-in agent promises."""

import importlib.metadata
import json
import math
from collections import Counter

import numpy as np
import pytest

from rlradio.errors import RadioError
from rlradio.learning import Candidate, Lessons, agent_names, make_agent
from tests.support.learning import EVEN, chances, hates, listen, play, started, through_json

every_agent = pytest.mark.parametrize("name", ["sliders", "rlearning", "adaptive"])


def random_track(rng):
    names = f"artist {rng.integers(8)} feat. artist {rng.integers(8)}", f"title {rng.integers(5)}"
    channel, features = str(rng.choice(list(EVEN))), tuple(rng.random(20).tolist())
    return Candidate(channel, *names, features, station=f"{channel} {rng.integers(2)}")


def varied_log(count=300):
    rng, plays, sliders = np.random.default_rng(1), [], EVEN
    for number in range(count):
        if number % 37 == 36:
            sliders = dict(zip(EVEN, rng.dirichlet([2, 2, 2]).tolist(), strict=True))
        track = random_track(rng)
        columns = {"artist": track.artist, "title": track.title, "features": track.features}
        columns |= {"station_id": track.station}
        columns |= {"reward": None} if number % 11 == 5 else {}
        fraction = 1.0 if track.features[0] > 0.4 else float(rng.random() / 2)
        columns |= {"session": str(number // 23), "sliders": sliders}
        plays.append(play(number, track.channel, fraction, **columns))
    return plays


@every_agent
def test_probabilities_are_those_of_the_draw(name):
    agent = started(name, {"blues": 5, "metal": 3, "opera": 2})
    agent.freedom = 0.3
    listen(agent, hates("blues"), 10)
    shelf = [Candidate(channel) for channel in ("opera", "blues", "opera", "metal", "pop")]
    told = agent.choose(shelf).probabilities
    drawn = Counter(agent.choose(shelf).index for _ in range(1500))
    assert all(type(chance) is float for chance in told)
    assert sum(told) == pytest.approx(1)
    assert [drawn[index] / 1500 for index in range(5)] == pytest.approx(told, abs=0.04)
    assert told[4] == drawn[4] == 0
    assert (told[2] > 0) == (drawn[2] > 0) == agent.chooses_tracks


@every_agent
def test_zero_never_plays_however_well_it_did(name):
    agent = started(name)
    listen(agent, hates("blues", "opera"), 40)
    agent.set_sliders({"blues": 0.5, "metal": 0, "opera": 0.5})
    assert chances(agent, EVEN)["metal"] == 0


@every_agent
@pytest.mark.parametrize("shelf", [[], [Candidate("pop")], [Candidate("off")]])
def test_nothing_playable_is_an_error(name, shelf):
    with pytest.raises(RadioError, match="No channel"):
        started(name, {"blues": 1, "off": 0}, explore_all=True).choose(shelf)


@every_agent
def test_more_candidates_do_not_favour_a_channel(name):
    agent = started(name)
    listen(agent, hates("opera"), 15)
    alone = chances(agent)
    more = [Candidate("metal", f"artist {n}", f"title {n}") for n in range(30)]
    crowded = agent.choose([Candidate("blues"), Candidate("opera"), *more]).probabilities
    assert sum(crowded[2:]) == pytest.approx(alone["metal"])
    assert all(crowded[3:]) if agent.chooses_tracks else not any(crowded[3:])


@every_agent
def test_the_log_rebuilds_an_agent_whatever_it_was_asked_meanwhile(name):
    live, rebuilt = Lessons(make_agent(name, 1)), Lessons(make_agent(name, 2))
    rng = np.random.default_rng(0)
    for row in varied_log():
        if row.session != live.session:
            live.situate("a session that logged nothing", {"pop": 1})
        live.situate(row.session, {"metal": 0.9, "pop": 0.1})
        live.situate(row.session, row.sliders)
        live.agent.freedom = rng.random()
        live.agent.set_likes([(row.artist, row.title)])
        live.agent.choose([random_track(rng) for _ in range(5)])
        live.agent.appeal()
        live.agent.station_appeal()
        live.agent.artist_appeal()
        live.teach(row)
        rebuilt.teach(row)
    assert live.agent.snapshot() == rebuilt.agent.snapshot()


@every_agent
@pytest.mark.parametrize("cut", [0, 1, 38, 250])
def test_a_snapshot_through_json_carries_on_exactly(name, cut):
    log, whole = varied_log(), Lessons(make_agent(name))
    whole.agent.remember("artist 1", "title 1", 0.1)
    for row in log[:cut]:
        whole.teach(row)
    snapshot = whole.agent.snapshot()
    resumed = Lessons(make_agent(name), whole.session)
    for row in log[cut:]:
        whole.teach(row)
    resumed.agent.restore(through_json(snapshot))  # late: learning must not have changed it
    for row in log[cut:]:
        resumed.teach(row)
    assert resumed.agent.snapshot() == whole.agent.snapshot()
    for estimates in ("appeal", "station_appeal", "artist_appeal"):
        assert getattr(resumed.agent, estimates)() == getattr(whole.agent, estimates)()
    rng = np.random.default_rng(0)
    shelf = [random_track(rng) for _ in range(9)]
    assert resumed.agent.choose(shelf).probabilities == whole.agent.choose(shelf).probabilities


@every_agent
def test_a_seed_repeats_the_choices(name):
    first, again, other = (listen(started(name, seed=s), hates(), 40) for s in (3, 3, 4))
    assert first == again != other


@every_agent
def test_one_channel_and_hundreds(name):
    assert chances(started(name, {"only": 7})) == {"only": 1}
    agent = started(name, {f"channel {n}": 1 + n % 3 for n in range(400)})
    assert len(set(listen(agent, hates(), 30))) > 1
    assert sum(chances(agent).values()) == pytest.approx(1)


@every_agent
def test_a_verdict_needs_no_sliders(name):
    agent = make_agent(name)
    Lessons(agent).teach(play(0, "blues", 0.5))
    agent.begin_session({"metal": 1})
    assert chances(agent, EVEN) == {"blues": 0, "metal": 1, "opera": 0}


@pytest.mark.parametrize("name", ["rlearning", "adaptive"])
@pytest.mark.parametrize("bad", [math.nan, math.inf, -0.5])
def test_nonsense_is_refused_and_changes_nothing(name, bad):
    agent = started(name)
    before = json.dumps(agent.snapshot())
    with pytest.raises(RadioError, match="fraction"):
        agent.observe(Candidate("blues"), bad)
    with pytest.raises(RadioError, match="slider of metal"):
        agent.set_sliders({"blues": 1, "metal": bad})
    assert json.dumps(agent.snapshot()) == before


@pytest.mark.parametrize("name", ["rlearning", "adaptive"])
def test_a_channel_that_is_always_skipped_fades(name):
    played = listen(started(name, {"blues": 0.4, "metal": 0.6}), hates("metal"), 200)
    assert played[100:].count("metal") <= 15


def test_plug_ins_are_found_by_entry_point(monkeypatch):
    targets = {
        "mine": "tests.support.learning:PlugIn",
        "broken": "no_such_module:make",
        "odd": "builtins:dict",
    }
    points = [importlib.metadata.EntryPoint(n, t, "rlradio.agents") for n, t in targets.items()]
    monkeypatch.setattr(
        importlib.metadata, "entry_points", lambda group: importlib.metadata.EntryPoints(points)
    )
    assert agent_names() == ["adaptive", "rlearning", "sliders", "broken", "mine", "odd"]
    assert make_agent("mine", 1).name == "mine"
    for name, words in [("broken", "loaded"), ("odd", "subclass"), ("typo", "sliders, broken")]:
        with pytest.raises(RadioError, match=words):
            make_agent(name)
