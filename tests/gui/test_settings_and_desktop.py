import asyncio
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSystemTrayIcon

from rlradio.gui import theme
from rlradio.gui.words import for_tooltip, for_tray
from rlradio.radio import commands as cmd
from rlradio.settings import load_settings
from tests.support.program import session_bus
from tests.support.window import furnish, until

MARKUP = '<img src="x"> R&B &amp; <b>soul</b>'


def test_settings_count_at_once_and_are_stored(desk):
    desk.page("Settings")
    output = desk.find("Output")
    until(lambda: output.count() == 3)
    for name in ("Output", "Songs are chosen by", "Data saver", "Colours"):
        QTest.keyClick(desk.find(name), Qt.Key.Key_End if name == "Colours" else Qt.Key.Key_Down)
    desk.find("Room for songs ahead").setValue(900)
    desk.click("Even out the loudness")
    until(lambda: desk.player.device == "speakers" and desk.status.agent == "rlearning")
    until(
        lambda: (
            theme.colours() is theme.DARK
            and desk.window.listen.mixer.freedom.parentWidget().isHidden()
        )
    )
    desk.sees("Used today: 0 of 300 MB")
    until(lambda: not load_settings(desk.program.paths.settings)[0].even_loudness)
    assert load_settings(desk.program.paths.settings)[0].shelf_mb == 900
    desk.send(cmd.ChangeSettings({"fade_ms": 900}))
    until(lambda: desk.find("Fade between songs").value() == 900)


@pytest.mark.parametrize("has_tray", [True, False])
def test_closing_quits_unless_there_is_a_tray_and_it_was_chosen(desk, monkeypatch, has_tray):
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: has_tray)
    closes = []
    desk.window.closed.connect(lambda: closes.append("for good"))
    desk.window.client.preferences.setValue("tray", True)
    desk.window.close()
    assert closes == ([] if has_tray else ["for good"])
    desk.send(cmd.RaiseWindow())
    until(desk.window.isVisible)


def test_a_damaged_window_file_does_no_harm(folders, open_desk, home):
    furnish(folders)
    (home / "config/window.ini").write_bytes(
        b"[General]\npages=@ByteArray(\xff)\ncards=x\ntab=9\n["
    )
    desk = open_desk()
    desk.sees(desk.playing().title)


def test_the_tray_names_the_song_and_likes_it(desk):
    playing, tray = desk.playing(), desk.window.tray
    items = {action.text(): action for action in tray.menu.actions()}
    assert f"{playing.artist} – {playing.title}" in items
    assert playing.title in tray.icon.toolTip()
    items["Like"].trigger()
    until(lambda: desk.status.playing.liked and items["Like"].text() == "Unlike")


def test_outside_text_stays_text_in_tooltips_and_the_tray(qapp):
    document = QTextDocument()
    document.setHtml(for_tooltip(MARKUP))
    assert document.toPlainText() == MARKUP
    document.setHtml(for_tray(MARKUP))
    assert document.toPlainText() == for_tray(MARKUP)


@pytest.mark.linux
@pytest.mark.parametrize(
    ("abilities", "body"), [(["body-markup"], "R&amp;B &lt;b&gt;"), (["body"], "R&B <b>")]
)
def test_a_notification_is_escaped_only_for_a_desktop_that_reads_markup(
    monkeypatch, abilities, body
):
    from dbus_fast import Message
    from dbus_fast.aio import MessageBus

    from rlradio.gui.shell.notifications import SERVICE, notify

    shown = []

    def answer(message):
        if message.member == "GetCapabilities":
            return Message.new_method_return(message, "as", [abilities])
        if message.member == "Notify":
            shown.append((message.body[1], *message.body[3:5], message.body[6]["image-path"].value))
            return Message.new_method_return(message, "u", [8])
        return None

    async def desktop():
        bus = await MessageBus().connect()
        bus.add_message_handler(answer)
        await bus.request_name(SERVICE)
        number = await asyncio.to_thread(notify, "Dusk", "R&B <b>", Path("/covers/a b.jpg"), 7)
        bus.disconnect()
        return number

    assert notify("Dusk", "", None, 0) == 0  # There is no bus yet.
    with session_bus() as environment:
        monkeypatch.setenv(*environment.popitem())
        assert asyncio.run(desktop()) == 8
    assert shown == [(7, "Dusk", body, "file:///covers/a%20b.jpg")]
