from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from rlradio.model import Channel, Standing
from rlradio.sources.lists import read_list
from tests.support.directory import DirectoryServer, record
from tests.support.station import Reply, Station, Stream, tone_song
from tests.support.window import channel, furnish, until


@pytest.fixture
def station():
    with Station() as station:
        yield station


@pytest.fixture
def directory(station):
    url = station.serve("/live", Stream([tone_song(440, 30, "Vela - Dusk")], speed=5, then="loop"))
    found = [
        record("Delta FM", url, tags="blues", countrycode="US", votes=9),
        record("Delta Zwei", f"{url}?2", tags="pop", countrycode="DE"),
    ]
    with DirectoryServer(found) as server:
        yield server


def sources(desk, name):
    return [s.name for c in desk.program.store.channels.all() if c.name == name for s in c.stations]


def test_a_station_is_found_previewed_and_added(folders, directory, open_desk):
    furnish(folders, directory_server=directory.url)
    desk = open_desk()
    page = desk.page("Discover")
    assert not directory.requests
    desk.fill("Search for stations", "delta")
    QTest.keyClick(desk.fill("Country", "us"), Qt.Key.Key_Return)
    desk.sees("1 station found")
    assert page.table.selected.station.name == "Delta FM"
    desk.click("Preview")
    desk.page("Listen")
    desk.sees("Live · Delta FM")
    desk.page("Discover")
    desk.click("Next")
    until(lambda: desk.status.playing and not desk.status.playing.live)
    desk.click("Add to…")
    desk.choose("Jazz")
    until(lambda: sources(desk, "Jazz") == ["Jazz FM", "Delta FM"])
    desk.click("Add as a channel")
    until(lambda: len(desk.status.sliders) == 4)
    desk.page("Listen")
    desk.click("Options for Delta FM")
    desk.choose("Listen live, uncut")
    until(lambda: (now := desk.status.playing) and now.live and now.channel.name == "Delta FM")


def test_the_one_field_takes_a_genre_or_searches_and_several_are_added_at_once(
    folders, directory, open_desk
):
    furnish(folders, directory_server=directory.url)
    desk = open_desk()
    desk.click("Add")
    desk.fill("Genre, station, address or folder", "hiphop")
    desk.sees("A channel of Hip-hop")
    desk.submit("Add")
    desk.find("Hip-hop", QSlider)
    desk.click("Add")
    desk.fill("Genre, station, address or folder", "delta")
    desk.submit("Search")
    desk.sees("2 stations found")
    desk.page("Discover").table.selectAll()
    desk.click("Add as one channel…")
    desk.submit("Save")
    assert sources(desk, "Delta") == ["Delta FM", "Delta Zwei"]


def test_a_station_of_a_genre_is_pinned_refused_and_taken_back(directory, open_desk):
    def standings():
        [its] = desk.program.store.channels.all()
        return [each.standing for each in (*its.stations, *its.left_out)]

    furnish(
        [Channel("blues", "Blues", tag="blues")],
        [{"started_at": datetime.now(UTC)}],
        directory_server=directory.url,
    )
    desk = open_desk()
    desk.playing()
    stations = desk.page("Taste").stations.table
    until(lambda: stations.content.rows)
    stations.selectRow(0)
    desk.click("Always keep")
    desk.find("Keep while good")
    assert standings() == [Standing.PINNED]
    desk.click("Never use")
    until(lambda: standings() == [Standing.REFUSED])
    desk.page("Listen")
    desk.click("Options for Blues")
    desk.choose("Stations and name…")
    QTest.keyClick(desk.find("Whether to keep Delta FM"), Qt.Key.Key_Up)
    desk.submit("Save")
    assert standings() == [Standing.AUTOMATIC]


def test_a_directory_that_is_down_is_said_in_place(folders, directory, open_desk):
    furnish(folders, directory_server=directory.url)
    directory.failure = (503, b"")
    desk = open_desk()
    desk.page("Discover")
    desk.click("Folk")
    desk.sees("The directory cannot be reached")
    desk.click("Add it as a genre anyway")
    desk.sees("Folk is in your mix")
    directory.failure = None
    desk.click("Search")
    desk.sees("No station matches")


def test_a_stations_names_are_swapped_in_one_step_and_back(station, open_desk):
    url = station.serve("/a", Stream([tone_song(440, 300, "Dusk - Vela")], speed=5))
    furnish([channel("Blues", url)])
    desk = open_desk()
    until(lambda: desk.playing().title == "Vela")
    desk.click("More about this song")
    desk.choose("Swap this station’s artist and title")
    until(lambda: desk.playing().title == "Dusk")
    desk.click("Undo")
    until(lambda: desk.playing().title == "Vela")


def test_a_dead_channel_says_so_in_its_row(station, folders, open_desk):
    furnish([channel("Old", station.serve("/gone", Reply(status=404))), folders[1]])
    desk = open_desk()
    desk.sees("Off the air")
    assert "has nothing at this address" in desk.find("Old").accessibleDescription()


def test_a_dropped_list_is_imported_with_its_refusals_and_exported_again(desk, tmp_path):
    lines = [f"#EXTINF:-1,Station {n}\nhttp://127.0.0.1:1/{n}" for n in range(8)]
    (tmp_path / "in.m3u").write_text("\n".join([*lines, "#EXTINF:-1,Old\nmms://127.0.0.1/x"]))
    desk.drop(tmp_path / "in.m3u")
    assert "mms://127.0.0.1/x" in desk.find("Left out").toPlainText()
    desk.sees("Added 8 of 8 stations")
    desk.submit("Close")
    assert len(desk.status.sliders) == 3
    desk.page("Discover")
    desk.click("Export…")
    desk.pick(tmp_path / "out.xspf")
    desk.sees("Wrote 11 channels")
    assert len(read_list(tmp_path / "out.xspf").stations) == 11
    desk.click("Import a list…")
    desk.pick(tmp_path / "out.xspf")
    desk.sees("Added nothing.")


def test_a_dropped_folder_is_a_channel_and_a_stray_file_is_refused(desk, music, tmp_path):
    desk.drop(music)
    until(lambda: len(desk.status.sliders) == 4)
    (tmp_path / "page.html").write_text("<html><body>Hello</body></html>")
    desk.drop(tmp_path / "page.html")
    desk.sees("page.html cannot be imported")
