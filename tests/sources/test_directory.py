import math
import os
import socket
from urllib.parse import parse_qsl, urlsplit

import pytest

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.sources import local_network
from rlradio.sources.directory import Directory, search
from rlradio.sources.directory.client import find_servers
from rlradio.sources.genres import genre_of
from tests.support.directory import DirectoryServer, record

ROCK = genre_of("rock")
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
    loud = Station("Loud FM", ("http://loud.test/a.pls", "http://loud.test/a"), kbps=128)
    assert found[0].station == loud
    assert (found[0].tags, found[0].country, found[0].codec) == (("rock", "metal"), "Poland", "MP3")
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


def test_one_search_finds_names_genres_and_places(server):
    server.stations += [
        record("Radio Lyon", "http://a.test/", votes=2),
        record("Nova", "http://b.test/", state="Lyon, Rhône", votes=7),
        record("Sol", "http://c.test/", tags="lyon", votes=3),
        record("Lyon", "http://d.test/"),
        record("Beats", "http://e.test/", tags="hip-hop"),
        record("Rhymes", "http://f.test/", tags="hiphop", votes=1),
    ]
    directory = Directory(server.url)
    assert names(directory.find("lyon")) == ["Lyon", "Nova", "Sol", "Radio Lyon"]
    assert names(directory.find("Hip Hop")) == ["Rhymes", "Beats"]


def test_a_search_that_is_repeated_is_not_sent_again(server, monkeypatch):
    monkeypatch.setattr(search, "SEARCH_CACHE_SECONDS", math.inf)
    directory = Directory(server.url)
    assert directory.search("quiet") == directory.search("quiet")
    assert len(server.requests) == 1


def test_restricted_stations_can_be_searched_for_but_are_never_chosen(server):
    hosts = ["ice1.somafm.com", "stream.zeno.fm", "icecast.radiofrance.fr", "lyd.nrk.no"]
    hosts += ["x.stream.laut.fm", "prem2.di.fm:80", "listen.radiotunes.com"]
    server.stations += [
        record(f"Station {n}", f"http://{hosts[n % 7]}/{n}", tags="rock", votes=20)
        for n in range(120)
    ]
    server.stations += [
        record("SomaFM Relay", "http://relay.test/", tags="rock"),
        record("Hidden", "http://cdn.test/", homepage="https://laut.fm/x", tags="rock"),
        record("Behind", "http://list.test/", url_resolved="http://ice.somafm.com/", tags="rock"),
        record("Verdi FM", "http://verdi.fm.test/", tags="rock"),
    ]
    directory = Directory(server.url)
    assert names(directory.stations_for(ROCK)) == ["Loud FM", "Quiet & Co", "Verdi FM"]
    assert names(directory.search(name="soma")) == ["SomaFM Relay"]


def test_the_order_in_which_a_genres_stations_are_tried(server):
    listed = {
        "Chatter": {"tags": "rock,news,talk", "votes": 9000},
        "Heavy": {"bitrate": 320, "votes": 5000},
        "Tinny": {"bitrate": 24, "votes": 4000},
        "Everything": {"tags": "rock,pop,jazz,house,80s,90s,soul,dance", "votes": 1000},
        "Steady 192k": {"bitrate": 192_000, "votes": 300},
        "Steady (AAC 64)": {"bitrate": 64, "votes": 200},
        "Unknown": {"bitrate": 0, "votes": 100},
    }
    server.stations = [
        record(name, f"http://radio.test/{n}", **{"tags": "rock"} | fields)
        for n, (name, fields) in enumerate(listed.items())
    ]
    found = names(Directory(server.url).stations_for(ROCK))
    assert found == ["Steady 192k", "Unknown", "Everything", "Heavy", "Tinny", "Chatter"]


def test_a_genre_is_asked_for_once_and_outlasts_the_directory(server, tmp_path):
    found = Directory(server.url, cache=tmp_path).stations_for(ROCK)
    assert Directory(server.url, cache=tmp_path).stations_for(ROCK) == found
    [request] = server.requests
    sent = dict(parse_qsl(urlsplit(request).query))
    assert sent.keys() == {"tag", "tagExact", "hidebroken", "order", "reverse", "limit"}
    server.failure = 500, b""
    os.utime(next(tmp_path.glob("*.json")), (0, 0))
    assert Directory(server.url, cache=tmp_path).stations_for(ROCK) == found
    assert len(server.requests) == 2
    for damage in ("", "[1]", "[[1], true]"):
        next(tmp_path.glob("*.json")).write_text(damage)
        with pytest.raises(RadioError, match="not answering"):
            Directory(server.url, cache=tmp_path).stations_for(ROCK)


def test_only_a_directory_on_the_listeners_network_may_list_stations_there(
    server, monkeypatch, tmp_path
):
    server.stations = [record("A", "http://a.test/", tags="rock", favicon="http://a.test/a.png")]
    [own] = Directory(server.url).stations_for(ROCK)
    assert (own.station.public_only, own.station.logo) == (False, "http://a.test/a.png")
    with pytest.raises(RadioError, match="local network"):
        Directory(resolver=lambda: [server.url]).search("a")
    monkeypatch.setattr(local_network, "is_local_here", lambda _: False)
    for _ in ("asked", "cached"):
        [public] = Directory(server.url, cache=tmp_path).stations_for(ROCK)
        assert public.station.public_only


def test_it_is_not_asked_too_often(server):
    directory = Directory(server.url)
    for number in range(60):
        directory.search(f"name {number}")
    with pytest.raises(RadioError, match="at most 60 times a minute"):
        directory.search("one more")
    assert len(server.requests) == 60


def test_it_is_left_alone_when_it_asks_to_be(server):
    server.failure, server.headers = (429, b""), {"Retry-After": "120"}
    directory = Directory(server.url)
    for cause in ("we ask too often", "left alone"):
        with pytest.raises(RadioError, match=cause):
            directory.search("quiet")
    assert len(server.requests) == 1


@pytest.mark.parametrize("failure", [(503, b""), (200, b"<html>"), (200, b'{"error": 1}')])
def test_fails_over_and_stays_with_the_server_that_answers(server, monkeypatch, failure):
    monkeypatch.setattr("random.shuffle", list.reverse)
    monkeypatch.setattr(local_network, "is_local_here", lambda _: False)
    with DirectoryServer() as broken:
        broken.failure = failure
        directory = Directory(resolver=lambda: [server.url, broken.url])
        for name in ("quiet", "quie"):
            assert names(directory.search(name)) == ["Quiet & Co"]
        assert len(broken.requests) == 1
        server.failure = failure
        with pytest.raises(RadioError, match="directory is not answering"):
            directory.search("qui")
        server.failure = None
        assert names(directory.search("qui")) == ["Quiet & Co"]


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
