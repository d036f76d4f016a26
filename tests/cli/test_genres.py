"""Genre channels at the command line, with no radio running."""

import pytest

from tests.cli.test_commands import run  # noqa: F401
from tests.support.directory import DirectoryServer, record


@pytest.fixture
def directory(run):  # noqa: F811
    tags = ["hiphop", "hip-hop", "hip hop"]
    listed = [
        record(f"S{n}", f"http://s.test/{n}", tags=tags[n % 3], votes=50 - n) for n in range(12)
    ]
    with DirectoryServer(listed) as server:
        run("settings", f"directory_server={server.url}")
        server.run = run
        yield server


def sources(directory):
    return [url[14:] for url in directory.run("channels", "list", "--json")[-1]["sources"]]


def test_a_genre_gets_the_best_stations_of_all_its_spellings(directory):
    assert "Beats has 8 sources" in directory.run(
        "channels", "add", "Beats", "--genre", "Hip", "Hop"
    )
    assert sources(directory) == list("01234567")
    directory.run("channels", "edit", "Beats", "--refuse", "s0", "--pin", "http://s.test/1")
    directory.run("channels", "add", "Beats", "--genre", "hiphop")
    assert sources(directory) == list("12345678")
    shown = directory.run("channels", "list")
    assert "S0  http://s.test/0  (refused)" in shown
    assert "S1  http://s.test/1  (pinned)" in shown
    assert len(directory.requests) == 4
    directory.run("channels", "edit", "Beats", "--no-genre")
    assert "genre: hip hop" in shown
    assert "genre: hip hop" not in directory.run("channels", "list")


def test_a_directory_that_is_down_is_a_sentence_and_the_channel_is_kept(directory):
    directory.failure = 503, b""
    assert "will ask again" in directory.run("channels", "add", "T", "--genre", "techno")
    assert "(genre: techno)" in directory.run("channels", "list")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--genre", "tecno"], "spelling"), (["techno"], "--genre"), ([], "--genre")],
)
def test_a_mistake_makes_no_channel(directory, arguments, cause):
    assert cause in directory.run("channels", "add", "T", *arguments, fails=True)
    assert len(directory.run("channels", "list", "--json")) == 9
