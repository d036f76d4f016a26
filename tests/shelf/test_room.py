"""Whatever the shelf holds and the stations send, a paused radio stops downloading."""

import itertools
from dataclasses import replace

import pytest

from rlradio.radio import commands
from rlradio.radio.status import State
from tests.support.simulation import Piece, endless_songs

HOUR = 3600


def channels(count, stations=1, longer=1):
    def programme(name):
        return (replace(song, seconds=longer * song.seconds) for song in endless_songs(name, 0))

    return {
        f"c{number}": [programme(f"{number} {station}") for station in range(stations)]
        for number in range(count)
    }


def assert_it_comes_to_rest(world):
    world.send(commands.Pause())
    world.clock.run(8 * HOUR)
    received = world.received_bytes
    world.clock.run(4 * HOUR)
    assert world.received_bytes == received
    assert world.open == []


def ready(world):
    return sum(channel.ready for channel in world.status.channels.values())


@pytest.mark.parametrize("saver", ["on", "off"])
@pytest.mark.parametrize(
    ("count", "stations", "longer", "kbits", "shelf_mb", "least"),
    [
        (6, 1, 1, 128, 50, 8),
        (20, 1, 1, 128, 50, 8),
        (6, 3, 1, 320, 50, 2),
        (9, 3, 4, 128, 100, 3),
        (9, 1, 1, 1000, 600, 12),
    ],
)
def test_a_full_shelf_keeps_its_size_and_its_tracks(
    make_world, saver, count, stations, longer, kbits, shelf_mb, least
):
    world = make_world(channels(count, stations, longer), kbits=kbits)
    world.launch(shelf_mb=shelf_mb, data_saver=saver, daily_cap_mb=10_000)
    assert_it_comes_to_rest(world)
    assert ready(world) >= least
    assert sum(file.stat().st_size for file in world.paths.shelf.iterdir()) < (shelf_mb + 0.1) * 1e6


def test_channels_at_zero_give_their_room_to_the_one_that_is_wanted(make_world):
    world = make_world(channels(20))
    world.launch(shelf_mb=100)
    world.stock_up()
    world.send(commands.SetMix({"c0": 1}))
    assert_it_comes_to_rest(world)
    assert ready(world) >= 10


def test_a_station_with_no_music_is_tried_again_only_while_someone_listens(make_world):
    world = make_world({"news": [itertools.repeat(Piece("", "News", speech=True))], "pop": 1})
    news = world.on_air["http://news.invalid/0"]
    world.launch()
    assert_it_comes_to_rest(world)
    tries = news.connections
    world.send(commands.Resume())
    world.clock.run(5)
    assert news.connections == tries + 1


def test_a_station_that_always_breaks_off_mid_song_is_left_during_a_pause(make_world):
    world = make_world({"shaky": 1})
    world.launch()

    def break_off():
        for tuner in world.open:
            tuner.fail()
        world.clock.later(80, break_off)

    break_off()
    assert_it_comes_to_rest(world)
    world.send(commands.Resume())
    world.clock.run(5)
    assert world.open


def test_tracks_larger_than_the_shelf_play_live_and_are_not_fetched_in_vain(make_world):
    world = make_world(channels(2, longer=4), kbits=1000)
    world.launch(shelf_mb=50)
    for _ in range(60):
        world.clock.run(60)
        assert world.status.state is State.PLAYING
    assert_it_comes_to_rest(world)
    assert all("No room" in channel.health for channel in world.status.channels.values())


def test_a_station_tuned_by_hand_is_left_during_a_long_pause_and_found_again(stocked):
    station = stocked.status.channels["jazz"].channel.stations[0]
    stocked.send(commands.Tune(station, "jazz"))
    stocked.clock.run(60)
    assert_it_comes_to_rest(stocked)
    stocked.send(commands.Resume())
    stocked.clock.run(HOUR)
    assert stocked.status.state is State.PLAYING
    assert stocked.status.playing.live
    assert stocked.player.cue.recording


def test_a_skipped_track_of_a_removed_channel_leaves_no_file(make_world):
    world = make_world(channels(3))
    world.launch()
    skipped, file = world.status.playing, world.player.cue.path
    world.skip_after(5)
    world.store.channels.remove([skipped.channel.id])
    world.send(commands.Reload())
    world.skip_after(5)
    assert not file.exists()
