"""Talk stations play live, and a channel that yields nothing says why."""

import itertools
from dataclasses import replace

import pytest

from rlradio.model import Standing
from rlradio.radio import commands
from rlradio.sources.directory.listing import listing_from
from rlradio.sources.genres import tags_say_talk
from tests.support.simulation import Piece, endless_songs


def talk():
    return (Piece("", f"Programme {n}", 200, speech=True) for n in itertools.count())


def seconds_behind(world):
    cue = world.player.cue
    return cue.recording.seconds - world.player.progress().position


def change(world, **fields):
    (channel, *others) = world._channels
    stations = tuple(replace(station, **fields) for station in channel.stations)
    world._channels = [replace(channel, stations=stations), *others]


@pytest.mark.parametrize("tagged", [True, False])
def test_a_talk_station_is_played_live_beside_music(make_world, tagged):
    world = make_world({"news": [talk()], "pop": 1}, agent="sliders")
    change(world, talk=tagged)
    world.launch()
    world.clock.run(1800)
    heard = []
    for _ in range(20):
        world.skip_after(100)
        playing = world.status.playing
        heard.append(playing.channel.id)
        assert playing.talk == (playing.channel.id == "news")
        assert not playing.talk or seconds_behind(world) < 7
    assert 5 <= heard.count("news") <= 15
    assert not any(world.pieces[path].speech for path in world.labels)
    assert {play.reward for play in world.log if play.channel == "news"} == {None}


def test_talk_runs_on_and_is_still_live_days_later(make_world):
    world = make_world({"news": [talk()]})
    world.launch()
    world.clock.run(3600)
    assert sum(play.listened_s for play in world.log) > 3200 and not world.status.summary
    world.quit()
    world.clock.run(3 * 86_400)
    world.launch()
    on_air = world.on_air["http://news.invalid/0"]
    assert world.status.playing.title == on_air.sent[on_air.at(world.clock.time - 4)].title


def test_a_paused_radio_hangs_up_on_talk(make_world):
    world = make_world({"news": [talk()]})
    change(world, talk=True)
    world.launch()
    world.send(commands.Pause())
    world.clock.run(900)
    assert not world.open
    world.send(commands.Next())
    world.clock.run(3)
    assert world.status.playing.talk and seconds_behind(world) < 7


def test_a_station_that_was_joined_during_the_news_proves_to_be_music(make_world):
    programme = itertools.chain(itertools.islice(talk(), 1), endless_songs("pop", 0))
    world = make_world({"pop": [programme]})
    world.launch()
    world.clock.run(1500)
    assert not world.status.playing.talk and any(play.reward for play in world.log)


def test_a_long_bulletin_does_not_make_a_music_station_talk(make_world):
    songs = endless_songs("pop", 0)
    programme = itertools.chain(itertools.islice(songs, 3), itertools.islice(talk(), 5), songs)
    world = make_world({"pop": [programme]})
    world.launch()
    for _ in range(60):
        world.clock.run(30)
        assert not (world.status.playing and world.status.playing.talk)


def test_speech_that_is_kept_is_not_played_the_next_day(make_world):
    mixed = (Piece("A", f"Piece {n}", speech=n % 2 == 1) for n in itertools.count())
    world = make_world({"mixed": [mixed]})
    world.launch(skip_ads=False)
    world.stock_up()
    old = {path for path in world.labels if world.pieces[path].speech}
    world.quit()
    world.clock.run(86_400)
    world.launch()
    assert old and not old & {*world.labels, world.player.cue.path}


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        (Piece("", "News", speech=True), "only talk"),
        (Piece("", "Soap", 100, junk=True), "only ads"),
        (Piece("Banned", "Song"), "banned"),
    ],
)
def test_a_channel_that_yields_nothing_says_why(make_world, piece, words):
    world = make_world({"odd": [itertools.repeat(piece)], "pop": 1})
    change(world, standing=Standing.AUTOMATIC)
    world.launch()
    world.send(commands.SetMark("ban_artist", "Banned", "", True))
    world.clock.run(900)
    assert words in world.status.channels["odd"].health
    assert "only" not in world.status.channels["pop"].health


@pytest.mark.parametrize(
    ("tags", "is_talk"),
    [
        ("news, talk", True),
        ("News/Talk", True),
        ("local news,public radio", True),
        ("news,pop,rock", False),
        ("talking heads", False),
        ("", False),
    ],
)
def test_tags_that_say_talk(tags, is_talk):
    listing = listing_from({"name": "A", "url": "http://a.test/", "tags": tags}, public_only=True)
    assert listing.station.talk is is_talk is tags_say_talk([tags])
