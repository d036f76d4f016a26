"""Channels that find, judge and replace their own stations, on simulated ones."""

import itertools

import pytest

from rlradio.model import Standing
from rlradio.radio.commands import GetStations, GetWelcome, Next, Reload, SetMix
from rlradio.shelf.source import Activity
from tests.support.first_minutes import GENRES, listed_genres, press_often
from tests.support.simulation import Piece, endless_songs


def good(count, name="good"):
    return [endless_songs(f"{name}{number}", 0) for number in range(count)]


def verdicts(world):
    return {each.station.name: each.verdict for each in world.send(GetStations())}


def names(world, channel="g"):
    return [each.name for each in world.store.channels.some([channel])[0].stations]


@pytest.mark.parametrize("after_change", [False, True])
def test_songs_keep_beginning_for_a_listener_who_keeps_pressing(make_world, after_change):
    world = make_world({"before": 1}, genres=listed_genres(0))
    if after_change:
        world.launch({"before": 1})
        world.clock.run(1200)
        world.send(SetMix(dict.fromkeys(GENRES, 1)))
    else:
        world.launch(dict.fromkeys(GENRES, 1))
    begun, returns = press_often(world)
    assert begun >= 25
    assert returns == 0
    world.clock.run(600)
    assert len(world.open) <= 5


def test_one_genre_alone_gets_enough_stations_and_only_while_it_needs_them(make_world):
    world = make_world({}, genres={"g": good(40)})
    world.launch()
    world.clock.run(10)
    assert (len(names(world)), len(world.open)) == (8, 3)
    world.send(Next())
    world.clock.run(2)
    assert len(world.open) == 24
    world.clock.run(75)
    assert len(world.open) <= 9


def test_a_burst_opens_no_more_talk_stations(make_world):
    bulletins = [itertools.repeat(Piece("", "", speech=True)) for _ in range(30)]
    world = make_world({}, genres={"news": bulletins})
    world.launch()
    for _ in range(4):
        world.skip_after(10)
        assert 1 <= len(world.open) <= 3
    assert len(names(world, "news")) == 8


def test_the_data_saver_keeps_its_limit_however_often_next_is_pressed(make_world):
    world = make_world({}, genres=listed_genres(0))
    world.launch(data_saver="on")
    for _ in range(15):
        world.skip_after(20)
        assert len(world.open) <= 2


def test_a_channel_whose_stations_are_all_dead_mends_itself(make_world):
    world = make_world({"g": 3}, genres={"g": good(5)})
    for address, station in world.on_air.items():
        station.down = "listed" not in address
    world.launch()
    assert world.status.playing.station.startswith("listed")
    world.clock.run(120)
    assert names(world) == [f"listed g {number}" for number in range(3)]


def test_a_station_that_was_good_may_be_down_for_an_hour(make_world):
    world = make_world({"g": 3}, genres={"g": []})
    world.launch()
    world.clock.run(3600)
    world.set_down(True, "g.invalid/0")
    world.clock.run(3 * 3600, until=lambda: verdicts(world)["g 0"] == "Did not answer last time")
    world.clock.run(3000)
    assert "g 0" in names(world)
    world.clock.run(1500)
    assert verdicts(world)["g 0"] == "Dropped: does not answer"


@pytest.mark.parametrize(
    ("pieces", "verdict"),
    [
        ([Piece("A", "One"), Piece("A", "Two")], "repeats its songs"),
        ([Piece("", "")], "does not name its songs"),
        ([Piece("Host", "News", speech=True), Piece("", "", 60, junk=True)], "mostly ads and talk"),
    ],
)
def test_a_useless_station_is_replaced_unless_the_listener_chose_it(make_world, pieces, verdict):
    world = make_world({"g": [itertools.cycle(pieces) for _ in range(2)]}, genres={"g": good(3)})
    world.directory_is_down = True
    world.launch()
    world.store.channels.set_standing(2, Standing.PINNED)
    world.send(Reload())
    world.clock.run(3000)
    assert names(world) == ["g 0", "g 1"]
    world.directory_is_down = False
    world.clock.run(3000)
    found = verdicts(world)
    assert (found["g 0"], found["g 1"]) == (f"Dropped: {verdict}", verdict.capitalize())
    assert len(names(world)) == 4


def test_an_outage_of_our_own_network_costs_no_station(make_world):
    world = make_world({}, genres={"g": good(40)})
    world.launch()
    world.clock.run(300)
    world.set_down(True)
    world.clock.run(3 * 3600)
    assert len(names(world)) == 16
    world.set_down(False)
    world.clock.run(600)
    assert not any("answer" in verdict for verdict in verdicts(world).values())
    assert world.status.playing


def test_a_new_genre_says_that_the_directory_is_down_and_asks_again_seldom(make_world):
    world = make_world({"own": 1}, genres={"g": good(2)})
    world.directory_is_down = True
    world.launch()
    channel = world.status.channels["g"]
    assert channel.activity is Activity.FAILING
    assert channel.health == "The station directory is not answering. RLradio will ask again later."
    world.clock.run(1800)
    assert world.status.playing.channel.id == "own"
    assert 3 <= len(world.searches) <= 9
    world.directory_is_down = False
    world.clock.run(601)
    assert world.status.channels["g"].activity is Activity.RECEIVING


@pytest.mark.parametrize(
    ("rules", "mix", "metered"),
    [({"phase": "a"}, None, False), ({}, {"own": 1}, False), ({}, None, None)],
    ids=["in a study", "at zero", "before the first answer"],
)
def test_the_directory_is_not_asked(make_world, rules, mix, metered):
    world = make_world({"own": 1}, genres={"g": good(2)}, **rules)
    world.launch(mix, metered=metered)
    world.clock.run(60)
    assert world.searches == []


def test_more_is_received_from_the_stations_that_are_heard_out(make_world):
    world = make_world({}, genres={"g": [*good(4, "dull"), *good(3), *good(9, "dull later")]})
    world.launch()
    for _ in range(90):
        is_dull = world.status.playing.title.startswith("dull")
        world.skip_after(30) if is_dull else world.hear_out()
    late = [play.title for play in world.log[-30:]]
    assert sum(title.startswith("good") for title in late) >= 22
    world.quit()
    world.launch()
    best = world.send(GetStations())[:3]
    assert {each.station.name[-1] for each in best} == set("456")
    assert best[0].verdict == "Earns its place"
    assert 11 < best[0].songs_an_hour < 20


def test_the_notice_counts_the_bit_rate_that_really_arrives(make_world):
    world = make_world({"a": 1}, kbits=320)
    world.launch()
    assert "about 130 MB an hour" in world.send(GetWelcome())
    world.clock.run(900)
    assert "about 330 MB an hour" in world.send(GetWelcome())
