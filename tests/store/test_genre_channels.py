"""What is stored for channels that keep their own stations."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from rlradio.model import Standing, Station
from rlradio.store import Store

A, B, C = (
    Station(name, (f"http://{name}.test/",), None, 0, "", True, 96, Standing.AUTOMATIC)
    for name in "abc"
)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "radio.db") as store:
        yield store


def standings(store, name="Techno"):
    [channel] = store.channels.find(name)
    return {each.name: each.standing.value for each in (*channel.stations, *channel.left_out)}


@pytest.fixture
def techno(store):
    channel = store.channels.add_genre("techno")
    store.channels.replace_stations(channel.id, "techno", [A, B, C])
    return store.channels.some([channel.id])[0]


def test_the_first_answer_replaces_the_defaults(store):
    assert store.channels.is_untouched()
    store.channels.start_with(["hiphop", "blues", "Hip Hop", "news"])
    found = [(c.name, c.tag, c.talk, len(c.stations)) for c in store.channels.all()]
    assert found == [
        ("Blues", "blues", False, 3),
        ("Hip-hop", "hip hop", False, 0),
        ("News", "news", True, 0),
    ]
    assert list(store.listeners.current().sliders.values()) == pytest.approx([1 / 3] * 3)
    assert not store.channels.is_untouched()


def test_a_listener_who_has_changed_anything_keeps_their_channels(store):
    store.channels.rename("opera", "Arias")
    store.channels.start_with(["techno"])
    assert len(store.channels.all()) == 10


def test_a_genre_does_not_take_over_a_channel_that_only_shares_its_name(store):
    store.channels.add("Jazz", [Station("Records", ("/music",))])
    assert [store.channels.add_genre("jazz").name for _ in range(2)] == ["Jazz radio"] * 2


def test_the_radio_changes_only_what_is_its_own(store, techno):
    a, b, c = techno.stations
    assert a == replace(A, id=a.id)
    store.channels.set_standing(a.id, Standing.PINNED)
    store.channels.remove_station(b.id)
    store.channels.replace_stations(techno.id, "techno", [B], [a.id, c.id])
    assert standings(store) == {"a": "pinned", "b": "refused", "c": "dropped"}
    store.channels.replace_stations(techno.id, "another genre", [C])
    assert standings(store)["c"] == "dropped"
    store.channels.replace_stations(techno.id, "techno", [C])
    assert store.channels.find("techno")[0].stations[-1] == c


def test_a_station_that_the_listener_adds_too_becomes_theirs(store, techno):
    store.channels.remove_station(techno.stations[0].id)
    store.channels.add("Techno", [Station("Mine", A.mirrors)])
    store.channels.import_stations([Station("Mine", B.mirrors)])
    assert standings(store) == {"a": "pinned", "b": "pinned", "c": "automatic"}
    store.channels.add_genre("house", "Techno")
    assert standings(store) == {"a": "pinned", "b": "pinned"}


def test_a_strangers_address_stays_guarded_until_it_is_gone(store, techno):
    a, b, _ = techno.stations
    store.channels.set_mirrors(a.id, [*a.mirrors, "http://mine.test/"])
    store.channels.set_mirrors(b.id, ["http://mine.test/b"])
    assert [s.public_only for s in store.channels.find("techno")[0].stations] == [True, False, True]


def test_the_released_defaults_become_replaceable_and_the_listeners_own_do_not(tmp_path):
    lounge = "https://mediaserv33.live-streams.nl:8036/stream"
    with closing(sqlite3.connect(tmp_path / "old.db")) as raw:
        raw.executescript(
            Path(__file__).with_name("format_0001").joinpath("rlradio.sql").read_text("utf-8")
        )
        raw.execute("INSERT INTO channels VALUES ('pop', 'Pop', 20, 0, 'pop', 0)")
        raw.execute("INSERT INTO channels VALUES ('rock', 'Rock', 21, 0, 'rock', 0)")
        for id_, channel, address in (
            (20, "pop", lounge),
            (21, "pop", "http://edited.test/"),
            (22, "rock", "http://edited.test/"),
            (26, "pop", "http://sc3.radiocaroline.net:8030"),
        ):
            row = id_, channel, f"S{id_}", json.dumps([address])
            raw.execute("INSERT INTO stations VALUES (?, ?, ?, ?, NULL, NULL)", row)
        raw.commit()
    with Store(tmp_path / "old.db") as store:
        assert standings(store, "Pop") == {"S20": "automatic", "S21": "pinned", "S26": "pinned"}
        pop, rock = store.channels.find("Pop", "Rock")
    assert (pop.tag, rock.tag) == ("pop", "")
    assert [each.public_only for each in pop.stations] == [True, False, False]
    assert (pop.stations[0].mirrors[0][-10:], pop.stations[0].kbps) == (":8086/live", 320)
