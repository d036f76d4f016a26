import itertools

import pytest

from rlradio.covers.cache import CoverCache
from rlradio.covers.stations import MAX_FETCH_BYTES, Address, SentArt, StationCovers
from rlradio.radio.commands import Pause
from tests.support.library import picture, seen
from tests.support.simulation import Piece
from tests.support.station import Reply, Station

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def server():
    with Station() as server:
        yield server


def colour(cover):
    return cover and seen(cover)[2][:3]


def world_with(make_world, *, public, **sent):
    world = make_world(
        {"a": [(Piece("Vela", f"Song {n}", sent_with=sent) for n in itertools.count())]}
    )
    for station in world.on_air.values():
        station.public = public
    return world


def test_the_streams_own_picture_then_its_address_then_the_logo(server, tmp_path):
    covers = StationCovers(CoverCache(tmp_path))
    now = server.serve("/now.png", Reply(picture(GREEN)), Reply(picture(RED)), Reply("<html>"))
    addresses = Address(now, False), Address(server.serve("/logo", Reply(picture(BLUE))), False)
    assert colour(covers.find(SentArt(picture(RED), *addresses), 0)) == RED
    assert server.connections() == 0
    found = [colour(covers.find(SentArt(b"junk", *addresses), 0)) for _ in range(4)]
    assert found == [GREEN, RED, BLUE, BLUE]
    assert (server.connections("/now.png"), server.connections("/logo")) == (3, 1)


def test_a_picture_past_the_limit_is_no_cover(server, tmp_path):
    large = server.serve("/large", Reply(picture(RED) + bytes(MAX_FETCH_BYTES)))
    art = SentArt(b"", Address(large, False), Address("", False))
    assert StationCovers(CoverCache(tmp_path)).find(art, 0) is None


def test_art_is_fetched_as_tracks_arrive_and_never_as_they_play(make_world, server):
    address = server.serve("/now.png", Reply(picture(GREEN)))
    world = world_with(make_world, public=False, album="Harbour", art_url=address)
    world.launch()
    world.stock_up()
    world.send(Pause())
    world.quit()
    fetched = server.connections()
    world.set_down(True)
    world.launch()
    world.skip_after(5)
    assert (world.status.playing.album, colour(world.status.playing.art)) == ("Harbour", GREEN)
    assert server.connections() == fetched


@pytest.mark.parametrize(("public", "saver"), [(True, "off"), (False, "on")])
def test_none_from_this_computer_for_a_public_station_nor_with_the_saver(
    make_world, server, public, saver
):
    world = world_with(make_world, public=public, art_url=server.serve("/a", Reply(picture(RED))))
    world.launch(data_saver=saver)
    world.clock.run(600)
    assert world.status.playing.art is None
    assert server.connections() == 0
