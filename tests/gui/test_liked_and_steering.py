import json

from mutagen import File
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from rlradio.model import LIKED_CHANNEL
from rlradio.scrobbling import account
from tests.support.station import Reply, Station, Stream
from tests.support.window import channel, furnish, until


def test_a_liked_song_is_played_saved_looked_up_unliked_and_liked_again(
    desk, tmp_path, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    page = desk.page("Liked")
    desk.sees("The songs that you like stay here")
    first = desk.hear(5)
    desk.press(Qt.Key.Key_L)
    until(lambda: page.table.selected and page.table.selected.file)
    desk.click("Next")
    second = desk.playing(other_than=first)
    desk.click("Play now")
    assert desk.playing(other_than=second).title == first.title

    desk.click("Save…")
    desk.choose("Copies of all…")
    (tmp_path / "copies").mkdir()
    desk.pick(tmp_path / "copies")
    desk.sees("Saved 1")
    [copy] = (tmp_path / "copies").iterdir()
    assert File(copy, easy=True)["title"] == [first.title]
    desk.click("Save…")
    desk.choose("The list, as a spreadsheet…")
    desk.pick(tmp_path / "list")
    desk.sees("Wrote 1 song")
    assert first.artist in (tmp_path / "list.csv").read_text("utf-8-sig")

    desk.click("Look up")
    assert not opened
    desk.choose("On Bandcamp")
    assert [url.host() for url in opened] == ["bandcamp.com"]
    desk.click("Unlike", within=page)
    desk.sees("The songs that you like stay here")
    desk.click("Undo")
    until(lambda: page.table.selected and page.table.selected.file)
    desk.click("Add to my mix")
    until(lambda: desk.status.sliders.get(LIKED_CHANNEL))


def test_a_channel_is_asked_for_and_more_like_this_shows_while_it_lasts(desk):
    other = "Jazz" if desk.playing().channel.name != "Jazz" else "Rock"
    desk.click(f"Play {other} now")
    until(lambda: desk.playing().channel.name == other)
    desk.click("More like this")
    until(lambda: desk.find("More like this").active)
    desk.sees(f"The next few songs will be like {desk.playing().artist}")
    for _ in range(3):
        before = desk.playing()
        desk.click("Next")
        desk.playing(other_than=before)
    until(lambda: not desk.find("More like this").active)


def test_a_channel_that_has_no_song_yet_says_so(folders, open_desk):
    with Station() as station:
        furnish([folders[0], channel("Slow", station.serve("/a", Stream([])))])
        desk = open_desk()
        desk.playing()
        desk.click("Play Slow now")
        desk.sees("Slow starts as soon as a song arrives.")


def test_a_scrobbling_token_is_checked_never_shown_and_erased(desk):
    def kept():
        return account.load(desk.program.own, desk.status.listener.id)

    with Station() as server:
        valid = json.dumps({"valid": True, "user_name": "vela"}).encode()
        address = server.serve("/1/validate-token", Reply(valid)).removesuffix("/1/validate-token")
        desk.page("Settings")
        desk.click("Sign in…")
        token = desk.fill("Token", "s3cret")
        assert "s3cret" not in token.displayText()
        desk.fill("Server", "nowhere")
        desk.click("Sign in")
        desk.sees("The server must be an address")
        desk.fill("Server", address)
        desk.submit("Sign in")
        desk.sees("as vela")
        assert kept().token == "s3cret" and "s3cret" not in desk.words()
        desk.click("Sign out")
        desk.find("Sign in…")
        assert kept() is None
