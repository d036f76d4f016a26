import csv
import json
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlradio.learning import Lessons, make_agent
from rlradio.learning.policy import fit_policy
from rlradio.paths import Paths
from rlradio.research.agents import Setup
from rlradio.research.logs import read_logs, write_log
from rlradio.research.logs.writing import write_batches
from rlradio.research.simulation.comparing import Comparison, Experiment, line_up
from rlradio.research.simulation.fitting import chosen_population
from rlradio.research.simulation.population import Population
from rlradio.research.simulation.sessions import read_sessions
from rlradio.research.study.participation import join
from tests.support.simulated import CHANNELS, simulated_log

ENVIRONMENT = "rlradio.research.simulation.environment:RLradio-v0"
SMALL = ("--listeners", 4, "--sessions", 2, "--tracks", 10)
PLUG_IN = """
from rlradio.learning import Agent, Choice

class First(Agent):
    name = "first"

    def __init__(self, seed, version="1", model=None):
        self.version = open(model).read() if model else version
        super().__init__()

    def choose(self, candidates):
        return Choice(0, [{chance}] + [0.0] * (len(candidates) - 1))

    def observe(self, candidate, fraction, **details):
        pass
"""


@pytest.mark.filterwarnings("error")
def test_the_environment_passes_gymnasiums_checker():
    check_env(gymnasium.make(ENVIRONMENT).unwrapped)


def test_an_episode_is_one_listeners_sessions():
    env = gymnasium.make(ENVIRONMENT, channels=CHANNELS[:3], sessions=2, tracks=3)
    env.reset(seed=1)
    steps = [env.step(action) for action in (0, 1, 2, 1, 1, 1)]
    assert [step[3] for step in steps] == [False] * 5 + [True]
    assert [list(step[0]["channels"]) for step in steps[:4]] == [[0, 3], [1, 0], [3, 3], [1, 3]]
    assert list(steps[1][0]["levels"]) == [steps[1][1], steps[0][1]]


def test_the_baseline_is_near_the_papers():
    plays, _ = simulated_log(Setup("sliders"), 150, sessions=2)
    means = np.reshape([play.fraction for play in plays], (150, -1)).mean(axis=1)
    assert (means.mean(), means.std()) == pytest.approx((0.64, 0.21), abs=0.04)


def compared(setups, population, listeners=30):
    comparison = Comparison(Experiment(population, CHANNELS, listeners, 1, 20), setups)
    with TemporaryDirectory() as folder:
        write_batches(file := Path(folder, "log.jsonl"), comparison.run(logged=True))
        return list(read_logs([file])), {each.agent: each for each in comparison.results()}


def test_every_agent_meets_the_same_listeners_with_the_same_luck():
    indifferent = Population(popularity=0, taste=0, mood=0, artist=0, satiety=0)
    _, results = compared(line_up(["sliders", "rlearning"], None), indifferent)
    assert (results["rlearning"].gain.low, results["rlearning"].gain.high) == (0, 0)


def test_an_agents_figures_do_not_depend_on_its_rivals():
    _, alone = compared(line_up(["sliders"], None), Population(), 5)
    _, among = compared(line_up(["rlearning", "sliders"], None), Population(), 5)
    assert alone["sliders"].heard == among["sliders"].heard


def test_where_tastes_are_common_a_newcomer_gains_from_others():
    alike = Population(popularity=2, taste=0.2, misjudgement=5)
    policy = fit_policy(simulated_log(Setup("sliders"), 60, seed=9, population=alike)[0])
    _, results = compared(line_up(["adaptive"], policy), alike, 60)
    assert results["adaptive+policy"].newcomer_gain.low > 0


@pytest.mark.parametrize("name", ["rlearning", "adaptive"])
def test_each_listener_gets_the_agent_that_the_player_would_make(name):
    plays, _ = simulated_log(Setup("sliders"), 3, sessions=1)
    policy = fit_policy(plays, shared_online=True)
    setup = Setup(name, policy)
    for _ in range(2):  # The second must know nothing of the first.
        ours, players = Lessons(setup.make(7)), Lessons(make_agent(name, 7, policy=policy))
        for play in plays:
            ours.teach(play)
            players.teach(play)
        assert ours.agent.snapshot() == players.agent.snapshot()


def test_a_shared_table_is_taught_in_time_order_and_says_so():
    # Everyone sets much the same sliders, and so meets the states that others have visited.
    alike = Population(taste=0, misjudgement=0)
    plays, results = compared(line_up(["rlearning"], None, shared=True), alike)
    private, shared = plays[:600], plays[600:]
    assert [each.learning for each in results.values()] == ["private", "shared"]
    assert shared == sorted(shared, key=lambda play: play.started_at)
    assert {play.agent_version for play in shared} == {f"{private[0].agent_version}+shared"}

    def opening_chances(plays):
        return [[a.probability for a in play.alternatives] for play in plays if not play.state]

    assert opening_chances(private)[0] == opening_chances(shared)[0]
    assert opening_chances(private) != opening_chances(shared)


def test_fitting_recovers_a_known_population(tmp_path):
    truth = replace(Population(), patience=-0.3, streak=1.8, opening=1.2, early=0.5)
    plays, _ = simulated_log(Setup("sliders"), 400, sessions=1, population=truth)
    write_log(tmp_path / "log.jsonl", (replace(play, alternatives=()) for play in plays))
    fitted, fit = chosen_population([tmp_path / "log.jsonl"], [], CHANNELS, None)
    assert (fitted.patience, fitted.streak) == pytest.approx((-0.3, 1.8), abs=0.35)
    assert fitted.early == pytest.approx(0.5, abs=0.03)
    assert all(m.simulated == pytest.approx(m.real, abs=0.03) for m in fit.measures if m.fitted)


def test_other_players_logs_are_read_as_outcomes(tmp_path):
    with (tmp_path / "mssd.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [
                ["session_id", "session_position", "skip_1", "skip_2", "skip_3", "not_skipped"],
                ["s", 10, "FALSE", "FALSE", "FALSE", "TRUE"],
                ["s", 2, "FALSE", "TRUE", "TRUE", "FALSE"],
                ["s", 1, "TRUE", "TRUE", "TRUE", "FALSE"],
                ["s", 3, "FALSE", "FALSE", "TRUE", "FALSE"],
            ]
        )
    (tmp_path / "own.csv").write_text("sitting,fraction\n1,0.02\n1,1\n2,0.7\n")
    files = [tmp_path / name for name in ("mssd.csv", "own.csv", "mssd.csv")]
    assert read_sessions(files) == [[0, 1, 2, 3], [0, 3], [2]]


def test_the_command_compares_draws_and_exports(rlradio, tmp_path):
    words = ("simulate", *SMALL, "--export", "plays.csv", "--curves", "curves.svg", "--json")
    printed = rlradio(*words)
    assert printed == rlradio(*words)
    agents = {each["agent"]: each for each in json.loads(printed)["agents"]}
    assert "adaptive" in (tmp_path / "curves.svg").read_text()
    report = json.loads(rlradio("study", "report", "plays.csv", "--json"))
    assert report["listened"]["n"] == 4
    assert report["listened"]["means"]["sliders"] == pytest.approx(
        agents["sliders"]["heard"]["value"]
    )
    assert "simulated listeners" in rlradio(
        "simulate", *SMALL, "--export", "b.csv", "--set", "mood=2"
    )
    assert len(list(read_logs([tmp_path / "plays.csv", tmp_path / "b.csv"]))) == 2 * 3 * 80


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["oracle"], "No agent is called"),
        (["sliders", "deep"], "no other agent may stand in"),
        (["deep:model=gone.npz"], "gone.npz cannot be read"),
        (["sliders:model=x"], "no option 'model'"),
        (["rlearning:alpha=fast"], "must be from 0 to 1"),
        (["adaptive:freedom=70"], "freedom must be from 0 to 1"),
        (["adaptive:freedom"], "KEY=VALUE"),
        (["--set", "mod=1"], "not NAME=NUMBER"),
        (["--set", "early=2"], "early must be from 0 to 1"),
        (["sliders", "--shared"], "needs the agent rlearning"),
        (["--fit", "short.csv"], "too few to fit"),
        (["--listeners", 100_000, "--sessions", 10_000], "over the limit"),
    ],
)
def test_what_cannot_be_simulated_is_refused(rlradio, tmp_path, words, cause):
    (tmp_path / "short.csv").write_text("sitting,fraction\n1,1\n")
    assert cause in rlradio("simulate", *words, fails=True)


def test_two_processes_give_the_figures_and_the_log_of_one(rlradio, tmp_path):
    words = "simulate", "--listeners", 3, "--sessions", 26, "--json", "sliders", "rlearning"
    alone, both = (rlradio(*words, "--shared", "--jobs", n, "--export", f"{n}.csv") for n in (1, 2))
    assert alone == both
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


def test_options_and_freedom_reach_each_agent(rlradio, tmp_path):
    agents = "rlearning:epsilon=1,alpha=0", "adaptive:freedom=0", "adaptive:without=sound"
    rlradio("simulate", *agents, *SMALL, "--freedom", 1, "--export", "log.jsonl")
    plays = list(read_logs([tmp_path / "log.jsonl"]))
    assert {(p.agent, p.freedom) for p in plays} == set(zip(agents, (1, 0, 1), strict=True))
    for play in plays[:80]:
        assert play.probability == pytest.approx(1 / len(play.sliders))
    for play in plays[80:160]:
        chance = sum(a.probability for a in play.alternatives if a.channel == play.channel_id)
        assert chance == pytest.approx(play.sliders[play.channel_id])


def test_tracks_have_a_sound_that_listeners_can_care_about():
    def explained(sound):
        kind = Population(sound=sound, taste=0, popularity=0, listener_spread=0)
        plays, _ = simulated_log(Setup("sliders"), 1, sessions=40, population=kind)
        assert all(p.features == p.alternatives[p.chosen].features for p in plays)
        terms = np.array([(*play.features, 1) for play in plays])
        heard = np.array([play.fraction for play in plays])
        return 1 - np.linalg.lstsq(terms, heard)[1][0] / len(heard) / heard.var()

    assert explained(0) < 0.08 < 0.2 < explained(3)


@pytest.mark.parametrize(("chance", "mixes"), [(0, 1), (1, 5)])
def test_sliders_can_move_between_sessions(chance, mixes):
    plays, _ = simulated_log(Setup("sliders"), 1, population=Population(slider_moves=chance))
    assert len({tuple(play.sliders.items()) for play in plays}) == mixes
    assert all(play.channel_id in play.sliders for play in plays)


def test_the_logs_of_29_strangers_help_rlearning():
    policy = fit_policy(simulated_log(Setup("sliders", explore=0.1), 29, sessions=3, seed=20)[0])
    experiment = Experiment(Population(), CHANNELS, 200, 2, 20)
    comparison = Comparison(experiment, line_up(["rlearning"], policy))
    list(comparison.run())
    assert comparison.results()[1].gain.low > 0


@pytest.fixture
def install_plug_in(tmp_path, monkeypatch):
    def install(chance):
        about = tmp_path / "site" / "first_agent-1.dist-info"
        about.mkdir(parents=True)
        (about / "METADATA").write_text("Name: first-agent\nVersion: 1\n")
        (about / "entry_points.txt").write_text("[rlradio.agents]\nfirst = first_agent:First\n")
        (about.parent / "first_agent.py").write_text(PLUG_IN.format(chance=chance))
        monkeypatch.syspath_prepend(about.parent)

    yield install
    sys.modules.pop("first_agent", None)


def test_a_plug_in_runs_in_the_simulator_and_in_a_study(rlradio, tmp_path, install_plug_in):
    install_plug_in(1.0)
    rlradio("simulate", "first", *SMALL, "--export", "plays.csv")
    assert {(p.agent, p.chosen) for p in read_logs([tmp_path / "plays.csv"])} == {("first", 0)}
    protocol = tmp_path / "mine.toml"
    protocol.write_text(rlradio("study", "example").replace('"sliders"', '"first"'))
    assert join(Paths.own(), protocol, number=1).rules().agent == "first"


def test_a_protocol_gives_a_plug_in_options_a_model_and_freedom(rlradio, tmp_path, install_plug_in):
    install_plug_in(1.0)
    (tmp_path / "weights.txt").write_text("from the model")
    (tmp_path / "mine.toml").write_text(
        """id = "mine"
        title = "Mine"
        phases.days = 1
        agents = [
            { name = "first", label = "A", model = "weights.txt", freedom = 0.2 },
            { name = "first", label = "B", options = { version = "from an option" } },
        ]"""
    )
    rlradio("study", "simulate", "mine.toml", "back", "--recruit", 1, "--plays", 2)
    logged = {(p.agent_version, p.freedom) for p in read_logs([tmp_path / "back"])}
    assert logged == {("from the model", 0.2), ("from an option", 0.7)}
    study = join(Paths.own(), tmp_path / "mine.toml", number=1)
    (tmp_path / "weights.txt").unlink()  # The study has its own copy.
    rules = study.rules()
    assert (rules.make_agent("first", 0).version, rules.freedom) == ("from the model", 0.2)


def test_a_plug_in_with_false_probabilities_is_stopped(rlradio, install_plug_in):
    install_plug_in(0.5)
    assert "summing to 1" in rlradio("simulate", "first", *SMALL, fails=True)
