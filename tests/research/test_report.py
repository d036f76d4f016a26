import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from rlradio.research.console import as_json
from rlradio.research.logs import write_log
from rlradio.research.logs.bundle import write_bundle
from rlradio.research.report import significance
from rlradio.research.report.building import build_report
from rlradio.research.report.page import render
from rlradio.research.report.pooling import pool_of
from rlradio.research.study.protocol import EXAMPLES, read_protocol
from rlradio.research.study.record import Record, Survey
from tests.support.research import START, full_play, play
from tests.support.simulated import twin_study

DAY = 24 * 60
HEARD = {  # By listener: with sliders, with rlearning.
    "a": ([0.1, 0.5], [0.4, 0.6, 0.8]),
    "b": ([0.6], [0.5]),
    "c": ([0.2, 0.2, 0.2], [0.7]),
    "d": ([0.9], [1.0]),
    "dropout": ([0.0], []),
}


def sitting(listener, agent, fractions, day=0, **changes):
    where = {"listener": listener, "agent": agent, "session": f"{agent}{day}"} | changes
    return [play(heard, minute=day * DAY + 4 * n, **where) for n, heard in enumerate(fractions)]


def study(heard=HEARD):
    """Every other listener begins with rlearning."""
    return [
        each
        for number, (who, (first, second)) in enumerate(heard.items())
        for each in sitting(who, "sliders", first, 1)
        + sitting(who, "rlearning", second, 2 - number % 2 * 2)
    ]


def report_of(plays, records=(), **options):
    report = build_report(pool_of(plays, records), **options)
    page = render(report)
    assert "None" not in page.split("<body>")[1].split("<img")[0]
    json.loads(as_json(report))
    return report


def record(listener, number, *answers):
    surveys = [Survey(START, each) for each in answers]
    protocol = read_protocol(EXAMPLES / "paper.toml")
    return Record.of(
        protocol, number, listener=listener, number=number, consented_at=START, surveys=surveys
    )


def test_listened_is_the_mean_of_each_listeners_own_mean():
    no_verdict = play(0.0, listener="a", agent="rlearning", reward=None, end_reason="quit")
    found = report_of([*study(), no_verdict])
    first, second = [0.3, 0.6, 0.2, 0.9], [0.6, 0.5, 0.7, 1.0]
    assert found.listened.n == 4
    assert found.listened.means == pytest.approx({"sliders": 0.5, "rlearning": 0.7})
    assert found.listened.p == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert found.listened.relative.value == pytest.approx(40)
    gain = found.listened.points.gain
    interval = stats.ttest_rel(second, first).confidence_interval()
    assert (gain.value, gain.low, gain.high) == pytest.approx(100 * np.array([0.2, *interval]))
    assert found.listened.points.effect_size.value == pytest.approx(0.2 / (0.2 / 3) ** 0.5)
    assert found.better.listeners == {"sliders": 1, "rlearning": 3}
    assert {name: amount.events for name, amount in found.feedback.items()} == {
        "sliders": 8,
        "rlearning": 6,
    }
    assert "too few to rely on" in found.listened.note


def test_the_papers_gain_in_points_and_relative():
    listened = report_of(study({"a": ([0.6435], [0.6741])})).listened
    assert (round(listened.points.gain.value, 2), round(listened.relative.value, 2)) == (3.06, 4.76)


def test_daily_minutes_count_every_listener_and_their_own_midnight():
    # 18:00 UTC is just before midnight here, so the second and third tracks are on the next day.
    late = sitting("late", "rlearning", [0.3, 0.9, 0.9], utc_offset=358)
    daily = report_of(study() + late).daily
    first = np.array([0.6, 0.6, 0.6, 0.9, 0.0]) * 200 / 60
    second = np.array([1.8, 0.5, 0.7, 1.0, 0.3, 1.8]) * 200 / 60
    test = stats.ttest_ind(second, first, equal_var=False)
    assert daily.days == {"sliders": 5, "rlearning": 6}
    assert daily.p == pytest.approx(test.pvalue)
    assert (daily.minutes.gain.low, daily.minutes.gain.high) == pytest.approx(
        test.confidence_interval()
    )


def test_five_untouched_tracks_in_a_row_exclude_a_session():
    touched = sitting("b", "rlearning", [1.0] * 8, 6)
    touched[4] = replace(touched[4], interacted=True)
    plays = study() + sitting("a", "rlearning", [0.1, *[1.0] * 5], 5) + touched
    found = report_of(plays[::-1])
    amount = found.feedback["rlearning"]
    assert (amount.unattended_sessions, amount.unattended_events) == (1, 6)
    assert found.listened.pairs[0] == pytest.approx((0.3, 6.9 / 9))
    assert found.attended.listened.pairs[0] == pytest.approx((0.3, 0.6))
    assert found.attended.listened.pairs[1] == found.listened.pairs[1]


def test_an_effect_of_order_is_told_from_the_agents():
    rng, heard = np.random.default_rng(0), {}
    for number in range(21):
        # rlearning is worth 5 points, and so is coming second, twice over.
        first, second = rng.normal(0.5, 0.01, 2) + np.array(
            [0.1, 0.05] if number % 2 else [0, 0.15]
        )
        heard[f"listener{number}"] = [first], [second]
    order = report_of(study(heard)).order
    assert order.first == {"sliders": 11, "rlearning": 10}
    assert order.period.gain.value == pytest.approx(10, abs=0.7)
    assert order.adjusted.gain.value == pytest.approx(5, abs=0.7)
    assert order.period.p < 0.001 < order.carry_over.p


def test_power_agrees_with_the_textbook():
    # Cohen's tables: a paired test needs 34 for d = 0.5, and an unpaired one 64 in each group.
    sample = stats.zscore(np.arange(20.0), ddof=1)
    found = significance.paired(np.zeros(20), sample)
    power = significance.power(found, 0.5, 20)
    assert (power.needed, round(power.power, 2), round(power.detectable, 2)) == (34, 0.56, 0.66)
    assert significance.power(significance.unpaired(sample, sample), 0.5, 40).needed == 128


def test_the_survey_is_matched_to_agents_through_each_order():
    gains = [1, 2, 0, 1, -1, 1, 2, 1]
    records = [record("dropout", 9, [1, 1, 1, 1])]
    for number, gain in enumerate(gains, 1):
        answers = [[3, 3, 3, None], [3, 3, 3 + gain, 5]]
        records.append(record(str(number), number, *answers[:: 1 if number % 2 else -1]))
    same, _, third, skipped = report_of(study(), records).survey
    assert (third.n, third.means) == (8, {"sliders": 3, "rlearning": 3 + 7 / 8})
    assert third.p == pytest.approx(stats.wilcoxon(gains).pvalue)
    assert third.effect_size == pytest.approx((25 - 3) / 28)
    assert (same.p, same.gain.value, skipped.n) == (None, 0, 0)
    assert significance.holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])


@pytest.mark.parametrize(
    ("heard", "words"),
    [
        ({}, "No listener has tried two"),
        ({"a": ([0.5], [])}, "No listener has tried two"),
        ({"a": ([0.5], []), "b": ([], [0.5])}, "No listener has tried two"),
        ({"a": ([0.0], [0.5])}, "Only one listener"),
        ({"a": ([0.1], [0.2]), "b": ([0.7], [0.8])}, "the very same difference"),
        ({who: ([1.0] * 5, [1.0] * 5) for who in "abcd"}, "the very same difference"),
    ],
)
def test_too_little_data_is_said_in_words(heard, words):
    found = report_of(study(heard))
    assert found.listened.p is None
    assert words in found.listened.note
    assert words in render(found)


def test_of_three_agents_the_most_compared_pair_is_taken():
    plays = study() + sitting("a", "adaptive", [0.9], 9)
    assert report_of(plays).agents == ["sliders", "rlearning"]
    assert "also hold adaptive" in report_of(plays).notes[0]
    assert report_of(plays, agents=["rlearning", "adaptive"]).listened.pairs == [(0.6, 0.9)]


def test_states_and_sliders_are_counted():
    plays = [
        full_play(0.0, agent="rlearning", minute=n, session=str(n), state=(), sliders=sliders)
        for n, sliders in enumerate([{"blues": 0.7, "rock": 0.3}] * 2 + [{"blues": 1.0}])
    ]
    found = report_of(plays)
    learned = found.learning["rlearning"]
    assert (learned.mode, learned.states_visited, learned.best_actions_changed) == (
        "private",
        2,
        0.5,
    )
    assert found.sessions_by_channels == {1: 1, 2: 2}


def test_names_from_files_stay_text_in_the_page():
    name = "<script>$x^$</script>"
    plays = [replace(each, agent=name) if each.agent == "sliders" else each for each in study()]
    page = render(build_report(pool_of(plays)))
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "http" not in page.replace("http-equiv", "").split("base64")[0]


def test_the_command_pools_files_of_every_kind(rlradio, tmp_path):
    plays = study()
    write_log(tmp_path / "all.csv", plays)
    write_log(tmp_path / "some.parquet", plays[3:9])
    for name, answers in (("late", [[3] * 4, [4] * 4]), ("early", [[3] * 4])):
        write_bundle(tmp_path / f"{name}.zip", record("a", 1, *answers).to_json(), plays[:5], {})
    files = ["some.parquet", "late.zip", "early.zip", "all.csv", "all.csv"]
    found = json.loads(rlradio("study", "report", *files, "--json"))
    assert found["listened"]["means"] == pytest.approx({"sliders": 0.5, "rlearning": 0.7})
    assert found["survey"][0]["means"] == {"sliders": 3, "rlearning": 4}
    assert not list(tmp_path.glob("*.html"))
    assert "+20.00 points" in rlradio("study", "report", *files)
    assert json.loads((tmp_path / "study-report.json").read_text()) == found
    assert "must end in .html" in rlradio("study", "report", *files, "-o", "all.csv", fails=True)


def test_studies_that_differ_are_pointed_out():
    other = replace(record("b", 1), protocol_checksum="other", simulated=True)
    notes = " ".join(report_of(study(), [record("a", 1), other]).notes)
    assert all(words in notes for words in ("same protocol", "mixed with real", "the number 1"))


def test_two_identical_agents_seem_to_differ_about_one_time_in_twenty():
    values = [twin_study("sliders", 8, 8, seed).listened.p for seed in range(200)]
    assert 3 <= sum(p < 0.05 for p in values) <= 19  # 99.5% of Binomial(200, 0.05)
    assert stats.kstest(values, "uniform").pvalue > 0.01
