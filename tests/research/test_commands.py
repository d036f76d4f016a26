import io
import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from rlradio.learning import make_agent
from rlradio.paths import Paths
from rlradio.research.logs.bundle import write_bundle
from rlradio.research.study.participation import Participation, join
from rlradio.research.study.protocol import EXAMPLES, read_protocol
from rlradio.research.study.record import Record
from rlradio.settings import read_policy
from rlradio.store import Store
from tests.support.research import START, full_play

PAPER = EXAMPLES / "paper.toml"
WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["scipy", "pyarrow", "matplotlib", "jinja2", "gymnasium"]))
from rlradio.cli.main import main
print([main(line.split()) for line in sys.argv[1:]])
"""


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.StringIO(text))


def listen(paths):
    paths.create()
    with Store(paths.database) as store:
        store.log.append(*(full_play(listener=store.listeners.current().id) for _ in range(3)))


def test_the_walk_through_in_the_docs(rlradio, tmp_path):
    page = (Path(__file__).parents[2] / "docs/research.md").read_text("utf-8")
    script = re.search(r"## Run a study with people.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    printed = ""
    for program, *words in filter(
        None, (shlex.split(x, comments=True) for x in script.split("\n"))
    ):
        assert program == "rlradio"
        printed += rlradio(*words)
    assert abs(int(re.search(r"on the ([\d,]+) events", printed)[1].replace(",", "")) - 1723) < 200
    report = json.loads((tmp_path / "study-report.json").read_text())
    assert report["simulated"]
    assert report["listened"]["n"] == report["survey"][2]["n"] == 30
    assert sum(arm["listeners"] for arm in report["feedback"].values()) == 70 + 30
    assert 0 < report["attended"]["listened"]["n"] <= 30
    assert report["notes"] == []
    learned = report["learning"]["rlearning"]
    assert learned["mode"] == "shared"
    assert "policy that came during the study" in learned["sentence"]
    assert 0 < learned["best_actions_changed"] < 1
    html = (tmp_path / "study-report.html").read_text("utf-8")
    assert all(name in html for name in ("Table 2", "Table 3", "Table 4", "Figure 3"))


def test_a_study_can_start_from_the_policy_of_another(rlradio):
    rlradio("study", "example", "--training", "training.toml")
    rlradio("study", "simulate", "training.toml", "training", "--recruit", 4, "--plays", 20)
    assert "verdicts of 4" in rlradio("train", "training", "--out", "policy.json")
    rlradio("study", "example", "paper.toml", "--policy", "policy.json")
    rlradio("study", "simulate", "paper.toml", "returned", "--recruit", 2, "--plays", 20)
    learned = json.loads(rlradio("study", "report", "returned", "--json"))["learning"]
    assert "policy fitted to other logs" in learned["rlearning"]["sentence"]


def test_a_report_says_when_only_one_arm_explored_muted_channels(rlradio, tmp_path):
    lopsided = rlradio("study", "example").replace('"rlearning"', '"rlearning"\nexplore_all = true')
    (tmp_path / "old.toml").write_text(lopsided)
    rlradio("study", "simulate", "old.toml", "returned", "--recruit", 4)
    (note,) = json.loads(rlradio("study", "report", "returned", "--json"))["notes"]
    assert "Only rlearning played channels whose slider was at zero" in note


@pytest.mark.parametrize("agents", [["sliders", "deep"], []], ids=["now", "as 0.1.0 wrote it"])
def test_a_report_credits_an_arm_only_with_its_own_agents_plays(rlradio, tmp_path, agents):
    arms = ["sliders", "deep"]
    record = Record.of(read_protocol(PAPER), 1, listener="first", number=1, consented_at=START)
    record = replace(record, arms=arms, order=arms, agents=agents)
    plays = [full_play(phase="1"), *(full_play(phase="2", agent="adaptive") for _ in range(3))]
    write_bundle(tmp_path / "back.zip", record.to_json(), plays, {})
    report = json.loads(rlradio("study", "report", "back.zip", "--json"))
    assert (report["agents"], report["listened"]["n"]) == (["sliders"], 0)
    assert "All 3 plays in the phases of deep were chosen by adaptive" in report["notes"][0]


def test_deep_without_a_model_is_not_estimated(rlradio):
    assert "no model yet" in rlradio("evaluate", "--agent", "deep", fails=True)


def test_joining_takes_consent(rlradio, typing):
    for answer in ("no\n", ""):
        typing(answer)
        assert "consent" in rlradio("study", "join", PAPER, fails=True)
        assert Participation.current(Paths.own()) is None
    typing("Yes\n")
    assert "What is recorded" in rlradio("study", "join", PAPER, "--number", 2)
    status = rlradio("study", "status", "--json")
    assert (json.loads(status)["step"], "rlearning" in status) == ("listening", False)
    assert "No survey is due" in rlradio("study", "survey", fails=True)


def test_survey_hand_back_and_withdrawal(rlradio, typing, tmp_path):
    study = join(Paths.own(), PAPER, number=1, now=datetime.now(UTC) - timedelta(days=13))
    listen(study.paths)
    assert "rlradio study survey" in rlradio("study", "status")
    assert "from 1" in rlradio("study", "survey", 1, 2, 3, "good", fails=True)
    typing("4\nseven\n-\n2\n5\n")
    assert "Phase 2 begins" in rlradio("study", "survey")
    assert Participation.current(Paths.own()).record.surveys[0].answers == [4, None, 2, 5]
    assert "Saved 3 plays" in rlradio("study", "hand-back")
    assert (tmp_path / "rlradio-2012-1.zip").exists()
    typing("")
    rlradio("study", "withdraw", fails=True)
    assert study.folder.exists()
    rlradio("study", "withdraw", "--yes")
    assert not study.folder.exists()
    assert "not in a study" in rlradio("study", "hand-back", fails=True)


def test_an_edited_protocol_is_not_overwritten(rlradio, tmp_path):
    (tmp_path / "mine.toml").write_text("edited")
    assert "exists" in rlradio("study", "example", "mine.toml", fails=True)
    assert (tmp_path / "mine.toml").read_text() == "edited"


def test_train_fits_the_players_own_policy_from_its_own_log(rlradio):
    own = Paths.own()
    assert "nothing to learn from" in rlradio("train", fails=True)
    assert not own.policy.exists()
    listen(own)
    study = join(own, PAPER)
    assert "3 verdicts of 1 listener then updated one shared table" in rlradio("train", "--shared")
    assert make_agent("rlearning", policy=read_policy(own.policy)).table.learned
    assert not study.paths.policy.exists()
    assert "must end in .json" in rlradio("train", "-o", "log.csv", fails=True)


def test_only_research_needs_the_research_extra(rlradio):
    listen(Paths.own())
    plain = ["export a.csv", "export a.jsonl", "train", "train a.jsonl", "study example a.toml"]
    plain += ["study join a.toml --consent", "study hand-back", "study withdraw --yes"]
    heavy = ["export a.parquet", "study report a.csv", "simulate", "evaluate a.csv"]
    heavy += ["study simulate a.toml out", "train a.csv"]
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA, *plain, *heavy]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ran.stdout.endswith(f"{[0] * len(plain) + [1] * len(heavy)}\n"), ran.stderr
    assert ran.stderr.count("--extra research") == len(heavy)
