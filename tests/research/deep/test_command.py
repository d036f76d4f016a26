import json

import pytest

from rlradio.cli.main import main
from rlradio.learning import make_agent
from rlradio.paths import Paths
from rlradio.research.deep import training
from rlradio.research.deep.model import save_model
from rlradio.research.logs import write_log
from rlradio.store import Store
from tests.support.deep import QUICK_FLAGS, feature_rows, log_rows, make_plays, write_csv


@pytest.fixture
def mssd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "log.csv", log_rows())
    write_csv(tmp_path / "tf.csv", feature_rows())
    return ["--log", "log.csv", "--features", "tf.csv"]


def test_mssd_gives_a_report_and_leaves_the_players_model_alone(mssd, model, capsys):
    Paths.own().create()
    save_model(model, Paths.own().deep_model)
    before = Paths.own().deep_model.read_bytes()
    assert main(["deep", "train", *mssd, *QUICK_FLAGS, "--json"]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert 0 < report["feature_mse"] < report["window_mse"] < 1 and report["skip_accuracy"] > 0.7
    assert 3 < report["logged_score"] < report["score"] < 15 and 0 < report["diversity"] <= 15
    assert "not saved" in err and "too few" in err
    assert Paths.own().deep_model.read_bytes() == before


@pytest.mark.parametrize("exported", [False, True])
def test_rlradio_logs_give_the_player_its_model(exported, model, tmp_path, monkeypatch, capsys):
    given = []
    monkeypatch.setattr(training, "train", lambda sessions, _: given.append(sessions) or model)
    if exported:
        write_log(tmp_path / "pooled.csv", make_plays(6))
    else:
        Paths.own().create()
        with Store(Paths.own().database) as store:
            me = store.listeners.all()[0].id
            store.log.append(*make_plays(6, listener=me))
    log = ["--log", str(tmp_path / "pooled.csv")] if exported else []
    assert main(["deep", "train", *log]) == 0
    assert given[0].lengths.tolist() == [20] * 6
    assert make_agent("deep").name == "deep"
    trained = capsys.readouterr().out
    assert main(["deep", "show", "--curves", str(tmp_path / "curves.svg")]) == 0
    assert capsys.readouterr().out == trained and f"{model.report['score']:.2f}" in trained
    assert "Tracks not skipped" in (tmp_path / "curves.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("train", "no listening log yet"),
        ("show", "no model at"),
        ("train --log log.csv", "--features"),
        ("train --features tf.csv", "--log"),
        ("train --replay 0", "--replay is 0"),
        ("train --noise nan", "--noise is nan"),
        ("train --out nowhere/model.npz", "cannot be written"),
        ("train --out log.csv", "will not be replaced"),
        ("train --curves curves.txt", ".png"),
        ("train --log log.csv --features tf.csv --out {own}", "cannot use MSSD's features"),
    ],
)
def test_mistakes_are_named_before_any_training(mssd, arguments, complaint, capsys):
    words = [word.format(own=Paths.own().deep_model) for word in arguments.split()]
    assert main(["deep", *words]) == 1
    out, err = capsys.readouterr()
    assert not out and complaint in err
