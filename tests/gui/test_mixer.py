import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QSlider

from rlradio.gui.dialogs.mixes import with_share
from rlradio.gui.mixer.row import TROUBLES, MixerRow
from rlradio.model import Channel, Station
from rlradio.radio import commands as cmd
from tests.support.window import LEFT_BUTTON, channel, furnish, until


def sliders(desk):
    """In percent, by the channel's name in lower case."""
    shares, channels = desk.status.sliders, desk.status.channels
    return {each.channel.name.lower(): round(100 * shares[id_]) for id_, each in channels.items()}


def names(desk):
    return [row.entry.name for row in desk.window.findChildren(MixerRow) if row.isVisible()]


@pytest.mark.parametrize(
    ("others", "share", "mix"),
    [
        ({"a": 0.3, "b": 0.1}, 0.2, {"a": 0.6, "b": 0.2, "c": 0.2}),
        ({"a": 0.3}, 0, {"a": 1}),
        ({"a": 0.3}, 1, {"c": 1}),
        ({}, 0.2, {"c": 1}),
        ({}, 0, {}),
    ],
)
def test_the_other_sliders_keep_their_proportions(others, share, mix):
    assert with_share(others, "c", share) == pytest.approx(mix)


def test_dragging_to_the_end_and_back_loses_nothing(desk):
    slider = desk.find("Blues", QSlider)
    QTest.mousePress(slider, LEFT_BUTTON, pos=QPoint(slider.width() - 1, 10))
    until(lambda: sliders(desk) == {"blues": 100})
    QTest.mouseMove(slider, QPoint(round(slider.place(50)), 10))
    QTest.mouseRelease(slider, LEFT_BUTTON)
    until(lambda: sliders(desk) == {"blues": 50, "jazz": 25, "rock": 25})
    assert desk.find("Jazz", QSlider).value() == 25


def test_the_keyboard_moves_between_sliders_and_turns_one_off(desk):
    desk.find("Blues", QSlider).setFocus()
    desk.press(Qt.Key.Key_Down)
    desk.press(Qt.Key.Key_Home)
    until(lambda: sliders(desk) == {"blues": 50, "rock": 50})
    QTest.keyClick(desk.window.listen.mixer.freedom, Qt.Key.Key_End)
    until(lambda: desk.status.settings.freedom == 100)


def test_it_follows_changes_from_elsewhere(desk, music):
    store = desk.program.store
    folk = store.channels.add("Folk", [Station("Folk", (str(music),))])
    store.channels.remove(["jazz"])
    desk.send(cmd.Reload())
    desk.send(cmd.SetMix({folk.id: 9, "rock": 1}))
    until(lambda: names(desk) == ["Blues", "Rock", "Folk"])
    until(lambda: desk.find("Folk", QSlider).value() == 90)


def test_a_slider_in_hand_keeps_its_channel_when_the_list_changes(desk):
    slider = desk.find("Jazz", QSlider)
    QTest.mousePress(slider, LEFT_BUTTON, pos=QPoint(round(slider.place(33)), 10))
    desk.program.store.channels.remove(["blues"])
    desk.send(cmd.Reload())
    until(lambda: sliders(desk) == {"jazz": 50, "rock": 50})
    until(lambda: "blues" not in desk.window.index.entries)
    QTest.mouseMove(slider, QPoint(round(slider.place(80)), 10))
    QTest.mouseRelease(slider, LEFT_BUTTON)
    until(lambda: sliders(desk) == {"jazz": 80, "rock": 20} and names(desk) == ["Jazz", "Rock"])


def test_a_bad_source_is_refused_in_the_form_and_a_good_one_added(desk, music):
    desk.click("Add")
    desk.fill("Genre, station, address or folder", music / "missing")
    desk.click("Add")
    desk.sees(f"There is no folder {music / 'missing'}")
    desk.fill("Genre, station, address or folder", music)
    desk.fill("Name", "R&B <b>")
    desk.submit("Add")
    until(lambda: desk.find("R&B <b>", QSlider).value() == 25)


def test_a_removed_channel_comes_back_whole_with_undo(desk):
    before = desk.program.store.channels.find("Jazz")[0]
    desk.send(cmd.SetMix({"blues": 1, "jazz": 6, "rock": 3}))
    desk.click("Options for Jazz")
    desk.choose("Remove")
    until(lambda: names(desk) == ["Blues", "Rock"])
    desk.click("Undo")
    until(lambda: sliders(desk) == {"blues": 10, "jazz": 60, "rock": 30})
    [after] = desk.program.store.channels.find("Jazz")
    assert (after.colour, after.stations[0].mirrors) == (before.colour, before.stations[0].mirrors)


def test_the_editor_changes_name_talk_mirrors_and_encoding(open_desk):
    secret = "http://me:secret@127.0.0.1:1/a"
    stations = (Station("One", (secret,)), Station("Two", ("http://127.0.0.1:1/b",)))
    furnish([Channel("news", "News", stations)])
    desk = open_desk()
    desk.click("Options for News")
    desk.choose("Stations and name…")
    desk.click("Addresses of One")
    addresses = desk.find("Addresses of One, one a line")
    assert "secret" not in addresses.toPlainText()
    addresses.appendPlainText("gopher://127.0.0.1/no")
    desk.fill("Name", "Talk")
    desk.click("Save")
    until(desk.open_form().refusal.isVisible)
    assert desk.program.store.channels.all()[0].name == "News"
    addresses.undo()
    addresses.appendPlainText("http://127.0.0.1:1/mirror")
    encoding = desk.find("Encoding of the titles of One", QComboBox)
    encoding.setCurrentIndex(encoding.findData("cp1251"))
    desk.click("A talk channel: keep speech")
    desk.click("Take out Two")
    desk.submit("Save")
    [saved] = desk.program.store.channels.all()
    assert (saved.id, saved.name, saved.talk) == ("news", "Talk", True)
    assert [(s.name, s.mirrors, s.encoding) for s in saved.stations] == [
        ("One", (secret, "http://127.0.0.1:1/mirror"), "cp1251")
    ]


def test_a_mix_is_saved_used_and_deleted(desk):
    desk.send(cmd.SetMix({"blues": 3, "rock": 1}))
    until(lambda: "jazz" not in sliders(desk))
    desk.click("Mixes")
    desk.choose("Save this mix…")
    desk.fill("Name", "Rock & roll")
    desk.submit("Save")
    until(lambda: desk.status.listener.mixes)
    desk.send(cmd.SetMix({"jazz": 1}))
    desk.click("Mixes")
    desk.choose("Rock && roll")
    until(lambda: sliders(desk) == {"blues": 75, "rock": 25})
    desk.click("Mixes")
    desk.choose("Delete", "Rock && roll")
    until(lambda: not desk.status.listener.mixes)


def test_a_long_list_makes_few_rows_and_can_be_searched_and_walked(folders, open_desk):
    furnish(folders)
    desk = open_desk()
    many = [channel(f"Número {n}", f"http://127.0.0.1:1/{n}") for n in range(500)]
    desk.program.store.channels.put(many)
    desk.send(cmd.Reload())
    desk.fill("Find a channel", "numero 499")
    until(lambda: names(desk) == ["Número 499"])
    desk.find("Número 499", QSlider).setValue(40)
    until(lambda: sliders(desk).get("número 499") == 40)
    desk.fill("Find a channel", "")
    assert names(desk)[:5] == ["Blues", "Jazz", "Rock", "Número 499", "Número 0"]
    desk.find("Blues", QSlider).setFocus()
    for _ in range(30):
        desk.press(Qt.Key.Key_Down)
    assert QApplication.focusWidget().accessibleName() == "Número 26"
    assert len(desk.window.findChildren(MixerRow)) < 20


def test_listeners_are_added_switched_and_deleted(desk):
    desk.send(cmd.SetMix({"blues": 3, "rock": 1}))
    desk.click("Me")
    desk.choose("Add a listener…")
    desk.fill("Name", "me")
    desk.click("Save")
    desk.sees("There is already a listener named")
    desk.fill("Name", "Second")
    desk.submit("Save")
    until(lambda: sliders(desk) == {"blues": 50, "rock": 50})
    desk.click("Second")
    desk.choose("Guest: nothing is recorded")
    desk.page("History")
    desk.sees("A guest is listening")
    desk.click("Guest")
    desk.choose("Me")
    until(lambda: sliders(desk) == {"blues": 75, "rock": 25} and not desk.status.guest)
    desk.click("Me")
    desk.choose("Delete", "Second…")
    desk.submit("Delete")
    assert [each.name for each in desk.program.store.listeners.all()] == ["Me"]


def test_a_network_that_is_down_is_said_once(folders, open_desk):
    streams = [channel(name, f"http://127.0.0.1:1/{name}") for name in ("Pop", "Soul", "Folk")]
    furnish([*streams, folders[0]])
    desk = open_desk()
    desk.playing()
    desk.sees("No station can be reached")
    assert desk.words().count("reached") == 1
    assert not any(words in desk.words() for words in ("127.0.0.1", *TROUBLES.values()))
