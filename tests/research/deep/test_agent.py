import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from rlradio.errors import RadioError
from rlradio.learning import Candidate, make_agent
from rlradio.model import MarkKind
from rlradio.paths import Paths
from rlradio.radio import commands
from rlradio.remote.client import ask
from rlradio.research.deep.agent import DeepAgent
from rlradio.research.deep.model import load_model, save_model
from rlradio.research.deep.mssd import FEATURES
from rlradio.research.logs import read_logs
from tests.support.deep import liked, make_tracks
from tests.support.music import tone_folder
from tests.support.program import exported_log, heard_for, running, set_channels, status
from tests.support.simulation import Piece
from tests.support.sound import Recorder

SLIDERS = {"rock": 0.75, "jazz": 0.25, "metal": 0.0}
NEW = make_tracks(30, seed=5)
SHELF = [Candidate([*SLIDERS][n % 3], features=tuple(row.tolist())) for n, row in enumerate(NEW)]
BY_SLIDERS = [0.075, 0.025, 0.0] * 10


@pytest.fixture
def path():
    Paths.own().create()
    return Paths.own().deep_model


@pytest.fixture
def agent(model):
    agent = DeepAgent(model, seed=0)
    agent.begin_session(SLIDERS)
    for candidate, fraction in zip(SHELF, (1, 0.1, 0.1, 1, 0.5), strict=False):
        agent.observe(candidate, fraction)
    return agent


def test_it_favours_new_tracks_of_the_learnt_taste_and_never_a_channel_at_zero(agent):
    chances = np.array(agent.choose(SHELF).probabilities)
    assert chances.sum() == pytest.approx(1) and chances[liked(NEW)].sum() > 0.8
    assert not chances[2::3].any() and chances[::3].all()
    with pytest.raises(RadioError, match="slider above zero"):
        agent.choose(SHELF[2:3])


def test_probabilities_and_reasons_are_true_and_choosing_changes_nothing(agent):
    agent.freedom, before = 0.4, agent.snapshot()
    choices = [agent.choose(SHELF) for _ in range(1500)]
    drawn = np.bincount([choice.index for choice in choices], minlength=30) / len(choices)
    assert drawn == pytest.approx(choices[0].probabilities, abs=0.04)
    for choice in choices:
        favoured = choice.probabilities[choice.index] > BY_SLIDERS[choice.index]
        assert ("2 of your last 5" if favoured else "of your mix") in choice.reason
    assert agent.snapshot() == before


def test_it_follows_the_sliders_without_freedom_or_without_a_history(agent, model):
    agent.freedom, fresh = 0, DeepAgent(model)
    fresh.begin_session(SLIDERS)
    for each in (agent, fresh):
        assert each.choose(SHELF).probabilities == pytest.approx(BY_SLIDERS)


@pytest.mark.parametrize("features", [None, (0.5,), (float("nan"),) * 20])
def test_an_unmeasured_track_keeps_its_sliders_chance(agent, features):
    unmeasured = Candidate("rock", features=features)
    agent.observe(unmeasured, 1.0)
    chances = agent.choose([unmeasured, *SHELF[1:]]).probabilities
    assert chances[0] == pytest.approx(0.075) and sum(chances) == pytest.approx(1)
    assert agent.choose([unmeasured]).probabilities == [1]


def test_a_snapshot_restores_it_on_a_saved_model(agent, model, path):
    save_model(model, path)
    twin = make_agent("deep", seed=0)
    twin.restore(json.loads(json.dumps(agent.snapshot())))
    assert (twin.name, twin.notice) == ("deep", "")
    assert twin.choose(SHELF) == agent.choose(SHELF)


def test_it_is_simulated_with_a_model_of_ones_choice(rlradio, model, tmp_path):
    save_model(model, tmp_path / "mine.npz")
    rlradio("simulate", "deep:model=mine.npz", "--listeners", 1, "--export", "log.jsonl")
    plays = list(read_logs([tmp_path / "log.jsonl"]))
    assert any(play.probability > play.sliders[play.channel_id] for play in plays)


def test_the_player_needs_none_of_the_extra(model, path):
    save_model(model, path)
    script = (
        "import sys; from rlradio.learning import make_agent; print(make_agent('deep').name, "
        "*{'jax', 'optax', 'duckdb', 'scipy', 'gymnasium'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["deep"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda model, path: path.unlink(), "no model yet"),
        (lambda model, path: save_model(replace(model, features=FEATURES), path), "other features"),
        (lambda model, path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda model, path: save_model(replace(model, policy={}), path), "damaged"),
        (lambda model, path: np.savez(path, about=np.array([print])), "damaged"),
        (lambda model, path: np.savez_compressed(path, about=np.zeros(3_000_000)), "limit"),
    ],
)
def test_without_a_usable_model_it_says_so_and_is_adaptive(model, path, spoil, cause):
    save_model(model, path)
    spoil(model, path)
    agent = make_agent("deep")
    assert agent.name == "adaptive"
    assert cause in agent.notice and "rlradio deep train" in agent.notice


def test_a_model_that_diverged_is_not_saved_over_a_good_one(model, path):
    save_model(model, path)
    diverged = replace(model, policy={"actor": [np.nan * w for w in model.policy["actor"]]})
    with pytest.raises(RadioError, match="diverged"):
        save_model(diverged, path)
    assert load_model(path).report == model.report


def test_the_radio_plays_and_logs_with_it(model, path, make_world):
    save_model(model, path)
    by_two = [Piece("XY"[number % 2], f"Song {number}") for number in range(200)]
    world = make_world({"pop": [by_two], "rock": 1, "jazz": 1}, agent="deep")
    world.launch({"pop": 1, "rock": 1})
    world.send(commands.SetMark(MarkKind.BAN_ARTIST, "x", "", True))
    world.stock_up()
    before = len(world.log)
    for _ in range(30):
        world.hear_out()
    plays = world.log[before:]
    assert {play.channel for play in plays} == {"pop", "rock"}
    assert {play.agent for play in plays} == {"deep"}
    assert all(each.artist != "X" for play in plays for each in play.alternatives)
    for play in plays:
        assert play.probability == play.alternatives[play.chosen].probability
        assert sum(each.probability for each in play.alternatives) == pytest.approx(1)


def test_the_real_program_sounds_the_tracks_that_a_trained_model_picks(
    model, path, sound, tmp_path
):
    save_model(model, path)
    folders = [tone_folder(tmp_path / name, 10, seconds=20) for name in "abc"]
    set_channels(**{folder.name: [folder] for folder in folders})
    with Recorder(sound) as recorder, running("--no-gui", "--agent", "deep"):
        for _ in range(9):
            heard_for(0.6)
            ask("next")
        heard_for(0.3)
        assert recorder.record(0.2).std() > 0.01
        assert status()["messages"] == []
    rows = exported_log()
    assert {row["agent"] for row in rows} == {"deep"}

    def by_sliders(row):
        sliders, offered = json.loads(row["sliders"]), json.loads(row["alternatives"])
        return sliders[row["channel_id"]] / sum(sliders[each["channel"]] for each in offered)

    # Each folder offers its next track, so without the model the sliders would be the chances.
    assert any(
        abs(float(row["probability"]) - by_sliders(row)) > 0.001
        for row in rows[6:]
        if row["alternatives"]
    )
