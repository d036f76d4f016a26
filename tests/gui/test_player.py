import time

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from rlradio.gui.pages.page import Page
from rlradio.gui.shell import toast
from rlradio.gui.shell.window import Mode
from rlradio.model import MarkKind
from rlradio.playback.player import Output
from rlradio.radio import commands as cmd
from rlradio.radio.status import State
from tests.support.program import NEXT_BUTTON
from tests.support.window import LEFT_BUTTON, channel, furnish, until

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_next_acts_on_the_press_and_only_once(desk):
    first, button = desk.hear(5), desk.find("Next")
    QTest.mousePress(button, LEFT_BUTTON)
    second = desk.playing(other_than=first)
    QTest.mouseMove(button, QPoint(-30, -30))
    QTest.mouseMove(button, button.rect().center())
    QTest.mouseRelease(button, LEFT_BUTTON)
    desk.sees(second.title)
    desk.sees(second.reason)
    desk.send(cmd.Save())
    assert [play.end_reason for play in until(desk.log)] == ["skipped"]
    assert desk.window.windowTitle() == f"{second.artist} – {second.title} – RLradio"


def test_next_is_the_largest_control_and_keeps_its_place(desk):
    window, button = desk.window, desk.window.listen.player.next
    buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
    assert max(buttons, key=lambda each: each.width() * each.height()) is button
    assert window.childAt(*NEXT_BUTTON) is button
    place = button.mapTo(window, QPoint()), button.size()
    desk.send(cmd.SetNotice("disk", "The disk is full. " * 9))
    desk.sees("The disk is full.")
    desk.send(cmd.SetMix({}))
    desk.click("Next")
    desk.sees("Nothing to play yet")
    assert (button.mapTo(window, QPoint()), button.size()) == place


def test_the_keyboard_skips_goes_back_pauses_seeks_and_mutes(desk):
    first = desk.hear(8)
    desk.press(Key.Key_N)
    second = desk.playing(other_than=first)
    desk.press(Key.Key_B)
    assert desk.playing(other_than=second).title == first.title
    until(lambda: desk.log() and desk.log()[0].end_reason == "undone")
    desk.press(Key.Key_Space)
    until(lambda: desk.status.state is State.PAUSED)
    assert desk.offers("Play")
    before = desk.status.playing.position_s
    desk.press(Key.Key_Right)
    until(lambda: desk.status.playing.position_s == pytest.approx(before + 10, abs=0.1))
    desk.press(Key.Key_Minus)
    until(lambda: desk.player.volume == 95)
    desk.press(Key.Key_M)
    until(lambda: desk.player.level == 0 and desk.offers("Unmute"))


def test_typing_in_a_search_field_skips_nothing(desk):
    first = desk.playing()
    desk.press(Key.Key_F, CONTROL)
    QTest.keyClicks(QApplication.focusWidget(), "n b m")
    assert desk.find("Search the history").text() == "n b m"
    desk.press(Key.Key_Escape)
    desk.press(Key.Key_L)
    until(lambda: desk.status.playing.liked)
    assert (desk.status.playing.play_id, desk.status.muted) == (first.play_id, False)


def test_a_click_on_the_bar_seeks(desk):
    bar = desk.window.listen.player.position
    until(lambda: bar.isEnabled() and bar.maximum() < 45)
    desk.click("Pause")
    QTest.mouseClick(bar, LEFT_BUTTON, pos=QPoint(round(bar.place(33)), 10))
    until(lambda: desk.status.playing.position_s == pytest.approx(33, abs=1))


def test_a_ban_moves_on_and_can_be_undone(desk):
    first = desk.playing()
    desk.click("Never play this")
    desk.choose("Never this artist")
    desk.playing(other_than=first)
    assert [(mark.kind, mark.artist) for mark in desk.status.marks] == [
        (MarkKind.BAN_ARTIST, first.artist)
    ]
    desk.sees(f"Never again: anything by {first.artist}")
    desk.press(Key.Key_Z, CONTROL)
    until(lambda: not desk.status.marks)


def test_the_sleep_timer_counts_down_and_can_be_cancelled(desk):
    desk.click("Sleep")
    desk.choose("Fade out in 30 minutes")
    desk.click("30 min")
    desk.choose("Cancel the timer")
    until(lambda: desk.status.sleep_at is None and desk.offers("Sleep"))


def test_a_lost_device_shows_in_place(desk):
    desk.player.system = Output(lost=True, unplugged=True)
    desk.click("Next")
    desk.sees("The sound device is gone")
    assert not desk.open_form()
    desk.click("Dismiss")
    until(lambda: "The sound device is gone" not in desk.words())


def test_compact_is_mostly_next_and_is_remembered(desk, open_desk):
    desk.press(Key.Key_C)
    desk.window.resize(600, 420)
    button = desk.find("Next")
    until(lambda: button.width() * button.height() > 0.5 * 600 * 420)
    assert not desk.window.listen.mixer.isVisible()
    again = open_desk()
    assert again.window.mode is Mode.COMPACT
    assert again.window.size().toTuple() == (600, 420)
    again.click("Full window")
    assert again.window.listen.mixer.isVisible()


def test_full_screen_has_the_song_next_and_the_volume_and_escape_leaves_it(desk):
    first, size = desk.hear(5), desk.window.size()
    desk.page("History")
    desk.press(Key.Key_F11)
    assert desk.window.isFullScreen()
    assert desk.offers("Volume") and not desk.offers("Search the history")
    desk.click("Next")
    desk.sees(desk.playing(other_than=first).title)
    desk.press(Key.Key_Escape)
    until(lambda: not desk.window.isFullScreen() and desk.window.size() == size)
    assert desk.offers("Search the history")


def test_every_page_has_next_and_the_keys_and_is_built_only_when_opened(desk):
    assert [page.accessibleName() for page in desk.window.findChildren(Page)] == ["Listen"]
    for number, name in list(enumerate(desk.window.pages.offered))[1:]:
        desk.press(Key(Key.Key_1 + number), CONTROL)
        assert desk.window.pages.current == name
        before = desk.playing()
        desk.click("Next") if number % 2 else desk.press(Key.Key_N)
        desk.sees(desk.playing(other_than=before).title)


def test_a_message_goes_by_itself_but_not_while_its_work_goes_on(desk, monkeypatch):
    monkeypatch.setattr(toast, "LEAST_MS", 0)
    monkeypatch.setattr(toast, "MS_A_LETTER", 1)
    desk.window.client.tell_progress("Reading…")
    end = time.monotonic() + 0.1
    until(lambda: time.monotonic() > end)
    assert desk.window.toast.isVisible()
    desk.window.client.show_error("It failed.")
    until(desk.window.toast.isHidden)


def test_only_the_progress_repaints_while_playing_and_nothing_when_paused(desk):
    painted = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(watched.mapTo(desk.window, event.rect().topLeft()))
            return False

    def quiet_for(seconds, allowed):
        painted.clear()
        end = time.monotonic() + seconds
        until(lambda: time.monotonic() > end)
        return all(map(allowed, painted))

    bar, watcher = desk.window.listen.player.position, Watcher()
    for widget in desk.window.findChildren(QWidget):
        widget.installEventFilter(watcher)
    until(lambda: quiet_for(1.2, lambda at: desk.window.childAt(at) is bar) and painted)
    desk.send(cmd.Pause())
    until(lambda: quiet_for(1.2, lambda at: False))


def test_offline_it_offers_a_folder_and_the_demo(open_desk, music):
    furnish([channel("Blues", "http://127.0.0.1:1/a")], welcomed=False)
    desk = open_desk()
    desk.sees("No station can be reached")
    desk.click("Try the demo")
    desk.sees("This is the demo")
    desk.click("Leave demo")
    desk.sees("MB an hour")
    desk.click("Add a music folder")
    desk.pick(music / "Jazz")
    assert desk.playing().title.startswith("Jazz at")
