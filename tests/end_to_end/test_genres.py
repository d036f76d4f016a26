"""A genre channel in the whole program, with a directory and stations on loopback."""

from urllib.parse import parse_qs, urlsplit

from rlradio.model import Standing
from rlradio.model import Station as Listed
from rlradio.paths import Paths
from rlradio.store import Store
from tests.support.directory import DirectoryServer, record
from tests.support.program import heard_for, rlradio, running, set_channels, status
from tests.support.station import Reply, Station, Stream, tone_song
from tests.support.waiting import wait_for


def test_a_genre_finds_a_station_that_plays_and_drops_those_that_do_not(sound):
    with Station() as server, DirectoryServer() as directory:
        stream = Stream([tone_song(400, 30, "A - B", gap=1)], speed=1, then="loop")
        dead, live = server.serve("/dead", Reply(status=404)), server.serve("/live", stream)
        set_channels()
        rlradio("settings", f"directory_server={directory.url}")
        assert "0 sources" in rlradio("channels", "add", "Beats", "--genre", "techno")
        # As a public directory might have listed it.
        lure = Listed("Lure", (server.url("/lure"),), public_only=True, standing=Standing.AUTOMATIC)
        with Store(Paths.own().database) as store:
            store.channels.replace_stations(store.channels.all()[0].id, "techno", [lure])
        for cached in Paths.own().directory.iterdir():
            cached.unlink()
        directory.stations = [
            record("Dead", dead, tags="techno"),
            record("Live", live, tags="techno"),
        ]
        with running("--no-gui"):
            assert heard_for(0.5)["station"] == "Live"
            wait_for(lambda: dead not in rlradio("channels", "list", "--json")[0]["sources"], 60)
            assert status()["state"] == "playing"
    assert server.connections("/lure") == 0
    assert {parse_qs(urlsplit(path).query)["tag"][0] for path in directory.requests} == {"techno"}
