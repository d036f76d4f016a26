"""A liked song is kept whole, outside the cache, and Liked is a channel."""

import shutil

import pytest

from rlradio.errors import RadioError
from rlradio.liked.songs import liked_songs, unliked_songs
from rlradio.model import LIKED_CHANNEL, Station
from rlradio.radio import commands
from rlradio.store import write_queue
from tests.support.music import tone_folder
from tests.support.simulation import Piece


def liked(world, which=liked_songs):
    return which(world.paths, world.status.listener.id, world.status.marks)


def like(world):
    world.send(commands.MarkPlaying("like"))
    return world.status.playing


def set_like(world, playing, on):
    world.send(commands.SetMark("like", playing.artist, playing.title, on))


def test_a_liked_song_outlives_the_cache_and_plays_offline(stocked):
    assert stocked.store.channels.some([LIKED_CHANNEL]) == []
    song = like(stocked)
    assert [each.id for each in stocked.store.channels.find("Liked")] == [LIKED_CHANNEL]
    assert LIKED_CHANNEL not in stocked.status.sliders
    stocked.quit()
    shutil.rmtree(stocked.paths.cache)
    stocked.set_down(True)
    stocked.launch({LIKED_CHANNEL: 1})
    playing = stocked.status.playing
    assert (playing.title, playing.length_s, playing.liked) == (song.title, song.length_s, True)
    stocked.hear_out()
    assert (stocked.log[-1].channel, stocked.log[-1].reward) == ("Liked", 2)
    assert stocked.status.playing.title == song.title


@pytest.mark.parametrize("saver", ["on", "off"])
def test_a_song_that_is_still_arriving_is_kept_whole_whatever_comes_next(make_world, saver):
    def songs(name):
        return [Piece(name, "First", 60), *(Piece(name, f"Song {n}", 400) for n in range(99))]

    world = make_world({name: [songs(name)] for name in "abc"})
    world.launch(data_saver=saver)
    world.clock.run(900, until=lambda: world.status.playing.title == "Song 0")
    song = like(world)
    assert (song.length_s, liked(world)[0].file) == (None, None)
    world.send(commands.SetMix({name: 1 for name in "abc" if name != song.artist}))
    for _ in range(40):
        world.skip_after(15)
    [kept] = liked(world)
    assert (kept.seconds, kept.file.stat().st_size) == pytest.approx((400, 400 * 16_000))


def test_a_song_joined_midway_keeps_only_its_name(make_world):
    world = make_world({"blues": 1})
    world.launch()
    like(world)
    world.clock.run(600)
    [song] = liked(world)
    assert song.file is None
    with pytest.raises(RadioError, match="Only the name"):
        world.send(commands.PlayLiked(song.key))


def test_the_first_liked_song_can_be_asked_for_before_its_channel_is_stored(stocked):
    stocked.clock.hang(write_queue.LANE)
    song = like(stocked)
    stocked.skip_after(5)
    stocked.send(commands.PlayLiked(liked(stocked)[0].key))
    stocked.clock.hang(write_queue.LANE, False)
    stocked.clock.run(1)
    assert stocked.status.playing.title == song.title


def test_a_file_of_the_listeners_own_is_not_copied_and_can_be_played_again(make_world, tmp_path):
    world = make_world({"mine": [Station("Mine", (str(tone_folder(tmp_path / "own", 35)),))]})
    world.launch()
    song, file = like(world), world.player.cue.path
    for _ in range(28):
        world.skip_after(1)
    [kept] = liked(world)
    assert (kept.file, kept.size) == (file, 0)
    for command in (commands.PlayLiked(kept.key), commands.Next(LIKED_CHANNEL)):
        world.send(command)
        assert (world.status.playing.title, world.player.cue.path) == (song.title, file)
        world.skip_after(1)
        assert world.log[-1].probability is None


def test_when_the_room_is_full_it_says_so_and_deletes_nothing(stocked):
    stocked.send(commands.ChangeSettings({"liked_mb": 10}))
    for _ in range(5):
        like(stocked)
        stocked.skip_after(5)
    assert "Nothing was deleted" in stocked.status.notices["liked"]
    songs = liked(stocked)
    assert len(songs) == 5 and 0 < sum(song.size for song in songs) <= 10**7
    stocked.send(commands.ChangeSettings({"liked_mb": 100}))
    assert all(song.file.exists() for song in liked(stocked))
    assert "liked" not in stocked.status.notices


def test_unliking_can_be_undone_for_a_day(stocked):
    song = like(stocked)
    [kept] = liked(stocked)
    for days, is_there in ((0.9, True), (1.1, False)):
        set_like(stocked, song, False)
        assert (liked(stocked), liked(stocked, unliked_songs)) == ([], [kept])
        for seconds in (0, days * 86_400):
            stocked.quit()
            stocked.clock.run(seconds)
            stocked.launch()
        set_like(stocked, song, True)
        assert kept.file.exists() == is_there == (liked(stocked) == [kept])
        stocked.quit()
        stocked.launch()


def test_liked_songs_are_each_listeners_own_and_a_guest_or_a_study_keeps_none(make_world):
    world = make_world({"blues": 1})
    world.launch()
    world.stock_up()
    like(world)
    [kept], me = liked(world), world.status.listener.id
    world.send(commands.SetGuest(True))
    like(world)
    world.send(commands.SetGuest(False))
    assert liked(world) == [kept]
    world.store.listeners.delete(me)
    assert not kept.file.exists()
    world.quit()
    study = make_world({"blues": 1}, phase="1")
    study.launch()
    study.stock_up()
    like(study)
    assert liked(study)[0].file is None
