"""A polite listener with a bounded shelf."""

import itertools
import shutil

import pytest

from rlradio.radio import commands
from rlradio.radio.status import State
from rlradio.shelf.refill import MAX_STREAMS
from tests.support.simulation import Piece


def ready(world):
    return {name: each.ready for name, each in world.status.channels.items()}


def test_it_hangs_up_when_full_and_comes_back_when_needed(stocked):
    stocked.clock.run(1)
    assert stocked.open == []
    assert min(ready(stocked).values()) >= 2
    for _ in range(7):
        stocked.skip_after(2)
    assert stocked.open


def test_a_slider_at_zero_opens_no_connection(make_world):
    world = make_world({"on": 1, "off": 2})
    world.launch({"on": 1})
    world.clock.run(3600)
    assert [each.connections > 0 for each in world.on_air.values()] == [True, False, False]


def test_a_favourite_gets_a_deeper_shelf_and_its_other_stations(make_world):
    world = make_world({"favourite": 3, "rare": 3})
    world.launch({"favourite": 90, "rare": 10})
    assert len(world.open) == 4
    world.stock_up()
    assert ready(world)["favourite"] >= 2 * ready(world)["rare"]


def test_any_number_of_channels_fills_within_the_limit_on_streams(make_world):
    world = make_world({f"c{number}": 1 for number in range(60)})
    world.launch()
    assert len(world.open) == MAX_STREAMS
    world.send(commands.Pause())
    world.clock.run(3600)
    assert min(ready(world).values()) >= 1


def test_the_shelf_survives_a_restart_and_plays_through_an_outage(stocked):
    before, playing = ready(stocked), stocked.status.playing
    (stocked.paths.shelf / "half.mp3").write_bytes(b"left by a crash")
    stocked.quit()
    stocked.set_down(True)
    stocked.launch()
    assert sum(ready(stocked).values()) == sum(before.values()) - 1
    assert not (stocked.paths.shelf / "half.mp3").exists()
    stocked.clock.run(3 * 3600)
    heard = [play.title for play in stocked.log if play.end_reason == "finished"]
    assert len(heard) == sum(before.values())
    assert playing.title not in heard
    assert (stocked.status.state, stocked.status.offline) == (State.WAITING, True)
    stocked.set_down(False)
    stocked.clock.run(60)
    assert stocked.status.state is State.PLAYING


def test_a_truncated_or_garbled_track_is_not_offered_after_a_restart(stocked):
    cut, garbled, *_ = stocked.labels
    stocked.quit()
    cut.write_bytes(b"short")
    garbled.with_name(garbled.name + ".label").write_text("[1")
    stocked.launch()
    stocked.clock.run(3600)
    assert not {cut, garbled} & {cue.path for cue in stocked.player.cues}
    assert not (cut.exists() or garbled.exists())


def test_a_dead_station_never_stops_the_others(make_world):
    world = make_world({"dead": 2, "half": 2, "well": 1})
    world.set_down(True, "dead")
    world.on_air["http://half.invalid/0"].down = True
    world.launch()
    world.clock.run(3600)
    channels = world.status.channels
    assert {play.channel for play in world.log} == {"half", "well"}
    assert [each.all_dead for each in channels.values()] == [True, False, False]
    assert "refused" in channels["dead"].health


def test_the_shelf_keeps_within_its_size_without_downloading_in_circles(make_world):
    world = make_world({f"c{number}": 1 for number in range(6)})
    world.launch(shelf_mb=50)
    world.send(commands.Pause())
    world.clock.run(3 * 3600)
    received = world.received_bytes
    world.clock.run(3 * 3600)
    assert world.received_bytes - received < 10**6
    assert sum(file.stat().st_size for file in world.paths.shelf.iterdir()) < 50.1e6


def test_old_tracks_expire(stocked):
    stocked.quit()
    stocked.clock.run(15 * 86_400)
    stocked.set_down(True)
    stocked.launch()
    assert stocked.status.state is State.WAITING
    assert list(stocked.paths.shelf.glob("*.mp3")) == []


def test_the_data_saver_holds_two_streams_and_stops_at_the_cap(make_world):
    world = make_world({f"c{number}": 3 for number in range(9)})
    world.set_down(True, "c0")
    world.launch(metered=True, daily_cap_mb=60)
    for _ in range(720):
        assert len(world.open) <= 2
        world.clock.run(10)
    assert 60e6 <= world.status.bytes_today < 61e6
    assert "data is used up" in world.status.summary
    world.quit()
    world.launch(metered=True)
    assert world.open == []
    world.clock.run(86_400, until=lambda: world.open)
    assert world.open


def test_a_station_with_no_music_is_given_a_rest(make_world):
    world = make_world({"news": [itertools.repeat(Piece("", "Ads", junk=True))], "pop": 1})
    world.launch()
    world.clock.run(3000)
    assert "no new music" in world.status.channels["news"].health
    assert all(tuner.on_air is not world.on_air["http://news.invalid/0"] for tuner in world.open)


def test_a_station_of_very_long_pieces_is_not_taken_for_one_with_no_music(make_world):
    acts = (Piece("Wagner", f"Opera {number}", seconds=2400) for number in itertools.count())
    world = make_world({"opera": [acts]})
    world.launch()
    world.send(commands.Pause())
    for _ in range(30):
        world.clock.run(300)
        assert "no new music" not in world.status.channels["opera"].health
    assert ready(world)["opera"] >= 2


def test_a_station_that_loops_two_songs_is_not_held_open(make_world):
    world = make_world({"loop": [itertools.cycle([Piece("A", "One"), Piece("A", "Two")])]})
    world.launch()
    world.stock_up()
    assert world.clock.time < 3600


def test_it_plays_on_when_the_cache_is_deleted(stocked):
    shutil.rmtree(stocked.paths.cache)
    stocked.skip_after(5)
    stocked.clock.run(5)
    assert stocked.player.cue.path.exists()
    assert sum(ready(stocked).values()) == 0
    assert [play.end_reason for play in stocked.log[-1:]] == ["skipped"]


def test_a_station_of_long_works_is_not_taken_for_one_without_music(make_world):
    acts = (Piece("Wagner", f"Opera {number}", 1700) for number in itertools.count())
    world = make_world({"opera": [acts]})
    world.launch()
    world.clock.run(3 * 3600)
    assert sum(play.listened_s for play in world.log) > 2.5 * 3600
    assert world.on_air["http://opera.invalid/0"].connections == 1


def test_twenty_channels_on_a_small_shelf_stop_downloading_when_paused(make_world):
    world = make_world({f"c{number}": 1 for number in range(20)})
    world.launch(shelf_mb=50)
    world.send(commands.Pause())
    world.clock.run(5 * 3600)
    assert world.received_bytes < 100e6
    assert sum(ready(world).values()) >= 8


def test_a_clock_that_was_wrong_for_a_while_loses_no_track(stocked):
    stocked.send(commands.Pause())
    before = ready(stocked)
    for jump in (-365 * 86_400, 365 * 86_400):
        stocked.clock.epoch += jump
        stocked.clock.run(70)
    assert ready(stocked) == before


def test_the_data_saver_moves_on_from_channels_that_are_skipped(make_world):
    world = make_world({f"c{number}": 1 for number in range(9)})
    world.launch(data_saver="on")
    while world.clock.time < 2 * 3600:
        world.skip_after(100)
    assert len({play.channel for play in world.log}) >= 4


@pytest.mark.parametrize(("channels", "leaves"), [(3, True), (2, False)])
def test_the_data_saver_leaves_a_skipped_song_if_another_station_is_free(
    make_world, channels, leaves
):
    def songs(name):
        return (Piece(name, f"Song {number}") for number in itertools.count())

    world = make_world({name: [songs(name)] for name in "abc"[:channels]})
    world.launch(data_saver="on")
    world.clock.run(3600, until=lambda: getattr(world.player.cue.recording, "has_start", False))
    skipped, channel = world.player.cue.recording, world.status.playing.channel.id
    world.skip_after(5)
    world.clock.run(12)
    assert skipped.outcome is None and world.status.can_go_back
    world.clock.run(15)
    assert (skipped.outcome is not None) == leaves
    assert world.status.can_go_back != leaves
    assert len(world.open) == 2
    assert (channel in {tuner.on_air.sent[0].artist for tuner in world.open}) != leaves
