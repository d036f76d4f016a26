import socket

import pytest

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.sources.directory import Directory, Listing, find_servers
from tests.support.directory import DirectoryServer, record

BRITAIN = "The United Kingdom Of Great Britain And Northern Ireland"
STATIONS = [
    record(
        "Quiet & Co", "http://quiet.test/", tags="rock", votes=1, country=BRITAIN, countrycode="GB"
    ),
    record(
        "Loud\nFM",
        "http://loud.test/a.pls",
        url_resolved="http://loud.test/a",
        tags="rock,metal",
        votes=9,
        country="Poland",
        countrycode="pl",
    ),
    record("Loud again", "https://LOUD.test/a/", tags="rock", votes=8, countrycode="PL"),
    record("Barock", "http://barock.test/", tags="barock", votes=5, bitrate=None, codec=None),
    record("Dead", "http://dead.test/", tags="rock", votes=99, lastcheckok=0),
    record("Old", "mms://old.test/", tags="rock", votes=50),
    record("Local", "file:///", tags="rock", votes=40),
]


@pytest.fixture
def server():
    with DirectoryServer(STATIONS) as server:
        yield server


def names(listings):
    return [listing.station.name for listing in listings]


def test_working_playable_stations_once_each_and_the_popular_first(server):
    found = Directory(server.url + "/").search(tag=" Rock ")
    loud = Station("Loud FM", ("http://loud.test/a.pls", "http://loud.test/a"))
    assert found[0] == Listing(loud, ("rock", "metal"), "Poland", "MP3", 128)
    assert names(found) == ["Loud FM", "Quiet & Co"]
    assert all(path.startswith("/json/stations/search?") for path in server.requests)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"name": "t & c"}, ["Quiet & Co"]),
        ({"name": "é#?\udcff"}, []),
        ({"country": "PL"}, ["Loud FM"]),
        ({"country": "poland"}, ["Loud FM"]),
        ({"country": "uk"}, ["Quiet & Co"]),
        ({"country": "united kingdom", "tag": "rock"}, ["Quiet & Co"]),
        ({"limit": 2}, ["Loud FM", "Barock"]),
    ],
)
def test_filters(server, query, expected):
    assert names(Directory(server.url).search(**query)) == expected


def test_pages_that_repeat_come_to_an_end(server):
    server.failure = 200, b'[{"stationuuid": "1", "name": "A", "url": "http://a.test/"}, {}]'
    assert names(Directory(server.url).search(limit=2)) == ["A"]


def test_replacements_leave_out_known_and_restricted_stations(server):
    hosts = ["ice1.somafm.com", "stream.zeno.fm", "icecast.radiofrance.fr", "lyd.nrk.no"]
    hosts += ["x.stream.laut.fm", "prem2.di.fm:80", "listen.radiotunes.com"]
    server.stations += [
        record(f"Station {n}", f"http://{hosts[n % 7]}/{n}", tags="rock", votes=20)
        for n in range(120)
    ]
    server.stations += [
        record("SomaFM Relay", "http://relay.test/", tags="rock"),
        record("Hidden", "http://cdn.test/", homepage="https://laut.fm/x", tags="rock"),
        record("Verdi FM", "http://verdi.fm.test/", tags="rock"),
    ]
    directory = Directory(server.url)
    assert names(directory.replacements("rock", ["https://loud.test/a"])) == [
        "Quiet & Co",
        "Verdi FM",
    ]
    assert names(directory.search(name="soma")) == ["SomaFM Relay"]
    assert directory.replacements("", []) == []


@pytest.mark.parametrize("failure", [(503, b""), (200, b"<html>"), (200, b'{"error": 1}')])
def test_fails_over_and_stays_with_the_server_that_answers(server, monkeypatch, failure):
    monkeypatch.setattr("random.shuffle", list.reverse)
    with DirectoryServer() as broken:
        broken.failure = failure
        directory = Directory(resolver=lambda: [server.url, broken.url])
        for _ in range(2):
            assert names(directory.search("quiet")) == ["Quiet & Co"]
        assert len(broken.requests) == 1
        server.failure = failure
        with pytest.raises(RadioError, match="directory is not answering"):
            directory.search("quiet")
        server.failure = None
        assert names(directory.search("quiet")) == ["Quiet & Co"]


def test_servers_are_named_by_reverse_lookup(monkeypatch):
    reverse = {"192.0.2.1": "xx1.api.radio-browser.info", "192.0.2.2": "host.hoster.test"}
    found = [(0, 0, 0, "", (address, 443)) for address in reverse]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    monkeypatch.setattr(socket, "gethostbyaddr", lambda address: (reverse[address], [], []))
    assert find_servers() == ["https://xx1.api.radio-browser.info"]
    del found[0]
    assert find_servers() == ["https://all.api.radio-browser.info"]


def test_no_network_is_a_sentence(monkeypatch):
    def offline(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", offline)
    with pytest.raises(RadioError, match="network"):
        find_servers()
