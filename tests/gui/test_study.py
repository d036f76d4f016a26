import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtWidgets import QRadioButton, QSlider

from rlradio.learning.policy import fit_policy
from rlradio.paths import Paths
from rlradio.research.study.participation import Participation, join
from tests.support.research import full_play
from tests.support.station import Station, Stream, tone_song
from tests.support.window import furnish, until

PROTOCOL = """
id = "trial"
title = "A <b>trial</b>"
[phases]
days = 1
pause_days = 0
[[agents]]
name = "adaptive"
[player]
bans = false
back = false
seek = false
track_choice = false
[survey]
statements = ["I liked it.", "It was easy."]
[[channels]]
name = "Live"
sources = ["{url}"]
"""


@pytest.fixture
def protocol(tmp_path):
    with Station() as station:
        url = station.serve("/a", Stream([tone_song(440, 30, "Vela - Dusk")], speed=5, then="loop"))
        (tmp_path / "trial.toml").write_text(PROTOCOL.format(url=url))
        yield tmp_path / "trial.toml"


def test_a_participant_consents_sees_no_agent_and_withdraws(desk, protocol):
    desk.page("Taste")
    desk.click("Menu")
    desk.choose("Join a study…")
    desk.pick(protocol)
    assert "What is recorded" in desk.find("What the study records").toPlainText()
    desk.click("Join")
    desk.sees("gives your consent")
    assert Participation.current(Paths.own()) is None
    desk.click("I have read this, and I consent to take part")
    desk.submit("Join")
    desk.find("Live", QSlider)
    assert desk.status.playing is None
    desk.click("Start listening")
    desk.sees("Vela")

    pages = desk.window.pages
    for name in ("Listen", "History", "Settings", "Study"):
        desk.page(name)
        assert "adapt" not in desk.words().lower()
        for control in ("Back", "Never play this", "Ban", "Replay", "Songs are chosen by", "Add"):
            assert not desk.offers(control)
    assert not desk.window.listen.player.position.isEnabled()
    for name in ("Taste", "Discover"):
        desk.window.open_page(name)
    assert pages.current == "Study"
    desk.click("Menu")
    assert not any("Export" in action.text() for action in desk.menu().actions())
    desk.menu().close()

    desk.click("Withdraw…")
    desk.submit("Withdraw")
    desk.find("Blues", QSlider)
    until(lambda: pages.current != "Study" and desk.window.listen.mixer.freedom.isVisible())
    assert not list(Paths.own().studies.glob("*/"))


def test_a_phase_that_awaits_a_policy_begins_with_the_researchers_file(
    folders, protocol, open_desk, tmp_path
):
    furnish(folders)
    arm = 'name = "adaptive"'
    first = '[[agents]]\nname = "sliders"\n[[agents]]'
    text = protocol.read_text().replace(arm, f"{arm}\nawaits_policy = true")
    protocol.write_text(text.replace("[[agents]]", first))
    join(Paths.own(), protocol, number=2)
    desk, policy = open_desk(), tmp_path / "policy.json"
    desk.page("Study")
    policy.write_text("{}")
    desk.click("Open the researcher’s file…")
    desk.pick(policy)
    desk.sees("not a starting policy")
    policy.write_text(json.dumps(fit_policy([full_play()])))
    desk.click("Open the researcher’s file…")
    desk.pick(policy)
    until(lambda: desk.program.workspace.rules.policy == json.loads(policy.read_text()))
    desk.page("Listen")
    desk.click("Start listening")
    desk.sees("Vela")


def test_a_survey_that_is_due_is_answered_and_handed_back(folders, protocol, open_desk, tmp_path):
    furnish(folders)
    join(Paths.own(), protocol, now=datetime.now(UTC) - timedelta(days=2))
    desk = open_desk()
    desk.click("Answer the survey")
    until(desk.open_form).findChildren(QRadioButton)[3].click()
    desk.submit("Save")
    desk.click("Save the file to hand back…")
    desk.pick(tmp_path / "mine.zip")
    desk.sees("Please send it to the researcher")
    desk.sees("Your file is saved")
    with zipfile.ZipFile(tmp_path / "mine.zip") as bundle:
        assert bundle.testzip() is None
    assert Participation.current(Paths.own()).record.surveys[0].answers == [4, None]
