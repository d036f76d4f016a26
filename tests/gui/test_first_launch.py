import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rlradio import defaults
from rlradio.gui.shell.window import Mode
from rlradio.radio import commands as cmd
from rlradio.radio.radio import Radio
from tests.support.directory import DirectoryServer, record
from tests.support.station import Station, Stream, tone_song
from tests.support.text_layout import faults
from tests.support.window import channel, furnish, until

NOTICE = "MB an hour"


@pytest.fixture
def station():
    with Station() as station:
        yield station


@pytest.fixture
def newcomer(station, monkeypatch):
    """Default channels and a directory that are both on loopback. Yields the directory."""

    def stream(path, title):
        return station.serve(path, Stream([tone_song(440, 30, title)], speed=5, then="loop"))

    usual = [channel(name, stream(f"/{name}", f"Vela - {name}")) for name in ("Opera", "Metal")]
    monkeypatch.setattr(defaults, "default_channels", lambda: usual)
    listed = [record("Isle FM", stream("/isle", "Tide - Sun"), tags="reggae")]
    with DirectoryServer(listed) as directory:
        furnish(usual, welcomed=False, directory_server=directory.url)
        yield directory


def assert_nobody_is_contacted(station, *others):
    end = time.monotonic() + 0.5
    until(lambda: time.monotonic() > end)
    assert not any(server.requests for server in (station, *others))


def names(desk):
    return sorted(each.channel.name for each in desk.status.channels.values())


def test_the_chosen_genres_play_and_nobody_is_contacted_before(station, newcomer, open_desk):
    desk = open_desk()
    desk.sees(NOTICE)
    desk.window.resize(900, 600)
    desk.click("Reggae")
    QTest.keyClick(desk.fill("Another genre", "sea shanty, hiphop"), Qt.Key.Key_Return)
    assert desk.find("Hip-hop").isChecked()
    desk.click("Hip-hop")
    desk.press(Qt.Key.Key_F11)
    assert_nobody_is_contacted(station, newcomer)
    assert faults(desk.window) == []
    desk.click("Start listening")
    assert desk.playing().title == "Sun"
    assert names(desk) == ["Reggae", "Sea shanty"]
    assert desk.window.mode is Mode.PAGES and NOTICE not in desk.words()
    assert open_desk().window.mode is Mode.PAGES


def test_one_click_skips_the_question_also_after_the_demo(station, newcomer, open_desk):
    desk = open_desk(demo=True)
    desk.click("Leave demo")
    desk.sees("What do you like?")
    assert_nobody_is_contacted(station, newcomer)
    desk.click("Skip, and play nine usual genres")
    assert desk.playing().artist == "Vela"
    assert names(desk) == ["Metal", "Opera"]


def test_a_command_that_changes_the_mix_answers_the_question(newcomer, open_desk):
    desk = open_desk()
    desk.sees("What do you like?")
    desk.program.store.channels.remove(["metal"])
    desk.send(cmd.Reload())
    assert desk.playing().title == "Opera"
    desk.find("Got it")


def test_with_channels_of_ones_own_it_waits_only_for_the_banner(station, open_desk):
    furnish([channel("Blues", station.serve("/a", Stream([])))], welcomed=False)
    desk = open_desk(show=False)
    assert_nobody_is_contacted(station)
    desk.window.show()
    until(lambda: station.requests)
    desk.sees(NOTICE)
    desk.click("Data saver")
    desk.click("Got it")
    until(lambda: NOTICE not in desk.words())
    assert desk.status.saving_data


def test_it_connects_after_the_demo_though_a_slow_drive_lets_the_banner_come_first(
    station, open_desk, monkeypatch
):
    furnish([channel("Blues", station.serve("/a", Stream([])))], welcomed=False)
    desk = open_desk(demo=True)
    desk.settle()
    monkeypatch.setattr(Radio, "when_stored", lambda radio, call: None)
    desk.click("Leave demo")
    desk.sees(NOTICE)
    until(lambda: station.requests)
