"""The listener chooses, and the log never passes that off as the agent's draw."""

import itertools

import pytest

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.radio import commands
from tests.support.library import mp3_tone, song_file
from tests.support.simulation import Piece, rebuilt


def test_a_song_of_this_channel_now(stocked):
    for channel in ("jazz", "jazz", "rock"):
        stocked.clock.run(5)
        stocked.send(commands.Next(channel))
        assert stocked.status.playing.channel.id == channel
    stocked.hear_out()
    asked = [(play.probability, play.alternatives, play.reward) for play in stocked.log[-3:]]
    assert asked == [(None, (), 0), (None, (), 0), (None, (), 2)]
    stocked.quit()
    assert stocked.agent.snapshot() == rebuilt(stocked.log)


def test_a_channel_at_zero_is_fetched_for_that_one_song(make_world):
    world = make_world({"on": 1, "off": 1})
    world.launch({"on": 1})
    world.stock_up()
    world.send(commands.Next("off"))
    assert world.player.cue
    world.clock.run(3)
    assert world.status.playing.channel.id == "off"
    assert (world.log[-1].end_reason, world.log[-1].reward) == ("switched", None)
    world.send(commands.Next())
    assert all(tuner.on_air is world.on_air["http://on.invalid/0"] for tuner in world.open)


def test_a_channel_with_nothing_to_play_says_so_and_the_music_goes_on(make_world):
    world = make_world({"well": 1, "dead": 1})
    world.set_down(True, "dead")
    world.launch()
    playing = world.status.playing
    world.send(commands.Next("dead"))
    world.clock.run(25)
    assert world.status.playing.play_id == playing.play_id
    assert "no new song" in world.status.notices["track"]


def test_more_like_this_goes_by_artist_for_three_tracks(make_world):
    def songs(name):
        return (Piece(f"{name} feat. Guest {n}", f"{name} {n}") for n in itertools.count())

    world = make_world({name: [songs(name)] for name in ("Vela", "Ash")})
    world.launch()
    world.stock_up()
    model = world.status.playing
    world.send(commands.MoreLikeThis())
    assert model.title in world.status.steering
    for _ in range(5):
        world.hear_out()
    steered, after = world.log[-4:-1], world.log[-1]
    assert [(play.channel, play.probability) for play in steered] == [
        (model.channel.name, None)
    ] * 3
    assert after.probability and not world.status.steering


def test_more_like_this_finds_the_artist_anywhere_in_a_library(make_world, tmp_path, monkeypatch):
    monkeypatch.setattr("rlradio.library.scanner.SMALL_FOLDER", 999)
    for artist, number in itertools.product(range(25), range(4)):
        names = {"artist": f"Band {artist}", "title": f"Song {artist} {number}"}
        song_file(tmp_path / f"music/{artist}/{number}.mp3", mp3_tone(6), **names)
    world = make_world({"mine": [Station("Mine", (str(tmp_path / "music"),), shuffle=True)]})
    world.launch()
    model = world.status.playing
    world.send(commands.MoreLikeThis())
    for _ in range(3):
        world.skip_after(2)
        assert world.status.playing.artist == model.artist


def test_back_goes_through_a_run_of_skips(stocked):
    stocked.hear_out()
    before, titles = stocked.agent.appeal(), []
    for _ in range(3):
        titles.append(stocked.status.playing.title)
        stocked.skip_after(5)
    for title in reversed(titles):
        stocked.send(commands.Back())
        assert stocked.status.playing.title == title
        assert stocked.player.cue.start == pytest.approx(5, abs=0.05)
    with pytest.raises(RadioError, match="no skip"):
        stocked.send(commands.Back())
    assert stocked.agent.appeal() == before
    stocked.hear_out()
    assert (stocked.log[-1].reward, stocked.log[-1].probability) == (2, None)
