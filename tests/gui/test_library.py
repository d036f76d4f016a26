import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from rlradio.gui.pages.library import page as library_page
from rlradio.gui.player.cover import Cover
from rlradio.library.index import Index
from rlradio.library.search import search_albums
from rlradio.radio import commands as cmd
from tests.support.library import mp3_tone, picture, song_file
from tests.support.waiting import wait_for
from tests.support.window import LEFT_BUTTON, channel, furnish, until

RED = (255, 0, 0)


@pytest.fixture
def albums(tmp_path):
    """Two albums of three songs. Only the first has a cover."""
    for artist, album, genre, cover in (
        ("Alto", "Red", "Soul", picture(RED)),
        ("Brill", "Plain", "Folk", None),
    ):
        for track, word in enumerate(("One", "Two", "Three"), 1):
            tags = {"artist": artist, "album": album, "genre": genre, "track": track}
            file = tmp_path / "music" / album / f"{word}.mp3"
            song_file(file, mp3_tone(40), title=f"{album} {word}", picture=cover, **tags)
    return tmp_path / "music"


def colour_in(widget, place):
    """Roughly, since covers are kept as JPEG."""
    parts = widget.grab().toImage().pixelColor(place).getRgb()[:3]
    return tuple(51 * round(part / 51) for part in parts)


def titles(page):
    return [song.title for song in page.songs.content.rows] if page.songs.isVisible() else []


def test_a_folder_is_added_browsed_and_an_album_played_with_its_cover(albums, open_desk):
    furnish([])
    desk = open_desk()
    page = desk.page("Library")
    desk.click("Add a music folder")
    desk.pick(albums)
    desk.sees("6 songs in 1 folder.")
    grid = page.albums
    until(lambda: [album.title for album in grid.content.rows] == ["Red", "Plain"])
    first = grid.visualRect(grid.content.index(0, 0)).center()
    until(lambda: colour_in(grid.viewport(), first) == RED)
    QTest.mouseClick(grid.viewport(), LEFT_BUTTON, pos=first)
    until(lambda: titles(page) == ["Red One", "Red Two", "Red Three"])
    page.songs.selectRow(1)
    before = desk.playing()
    QTest.keyClick(page.songs, Qt.Key.Key_Return)
    assert desk.playing(other_than=before).title == "Red Two"
    desk.click("Next")
    until(lambda: desk.playing().title == "Red Three")
    cover = desk.page("Listen").findChild(Cover)
    desk.sees("Alto · Red")
    until(lambda: colour_in(cover, cover.rect().center()) == RED)


def test_a_song_is_found_and_played_and_genres_become_sliders(albums, open_desk):
    furnish([channel("Mine", albums)])
    desk = open_desk()
    page = desk.page("Library")
    desk.sees("6 songs in 1 folder.")
    desk.fill("Search the library", "brill thr")
    until(lambda: titles(page) == ["Plain Three"])
    before = desk.playing()
    desk.click("Play now")
    assert desk.playing(other_than=before).title == "Plain Three"
    desk.fill("Search the library", "nobody")
    desk.sees("Nothing matches")
    desk.click("Sliders from genres…")
    desk.click("Folk · 3")
    desk.submit("Add")
    desk.page("Listen")
    desk.find("My Folk", QSlider)
    assert not desk.offers("My Soul")


def test_more_albums_are_read_as_the_grid_scrolls_also_during_a_scan(
    tmp_path, open_desk, monkeypatch
):
    monkeypatch.setattr(library_page, "FIRST_ALBUMS", 24)
    for n in range(60):
        song_file(tmp_path / f"music/{n}/a.mp3", artist=f"Band {n:02}", album=f"No. {n}", title="A")
    furnish([channel("Mine", tmp_path / "music")])
    desk = open_desk()
    grid = desk.page("Library").albums
    desk.sees("60 songs in 1 folder.")
    until(lambda: len(grid.content.rows) == 24)
    desk.settle()
    song_file(tmp_path / "music/new/a.mp3", artist="Abbey", album="New", title="A")
    index = Index(desk.program.paths.library)
    # Asked again, since a rescan is passed over if the page's own is still listing the folder.
    wait_for(lambda: desk.send(cmd.RescanLibrary()) or search_albums(index, "abbey"), step=0.2)
    until(lambda: grid.scrollToBottom() or len(grid.content.rows) == 61)
    bands = [f"Band {n:02}" for n in range(60)]
    assert [album.artist for album in grid.content.rows] == ["Abbey", *bands]


def test_a_folder_is_put_in_order_in_the_editor(albums, open_desk):
    furnish([])
    desk = open_desk()
    desk.click("Add")
    desk.fill("Genre, station, address or folder", albums)
    desk.click("Play it in order")
    desk.submit("Add")
    assert desk.playing().title == "Plain One"
    desk.click("Options for music")
    desk.choose("Stations and name…")
    desk.click("In order")
    desk.submit("Save")
    assert desk.program.store.channels.all()[0].stations[0].shuffle
