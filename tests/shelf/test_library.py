"""A library as a channel: shuffled, in order, and asked for by name."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import pairwise

import pytest

from rlradio.audio import measure
from rlradio.audio.measurement import Measurement
from rlradio.library.channels import genre_channel
from rlradio.library.index import Index
from rlradio.library.search import genres, search_albums, search_songs
from rlradio.model import FEATURE_COUNT, MarkKind
from rlradio.radio import commands
from rlradio.radio.status import State
from rlradio.sources.given import stations_from
from tests.support.audio import generate
from tests.support.library import mp3_tone, picture, seen, song_file


@pytest.fixture
def music(tmp_path):
    return tmp_path / "music"


@pytest.fixture
def quick(monkeypatch):
    """Every file measures as four minutes of music, or of talk if its name says so."""

    def measured(path, **_):
        return Measurement(240, -14, -6, (0.5,) * FEATURE_COUNT, "talk" in path.name, 0, 0)

    monkeypatch.setattr(measure, "measure", measured)


def launched(make_world, source, in_order=False, **more):
    world = make_world({"mine": stations_from(str(source), in_order=in_order), **more})
    world.launch({"mine": 1})
    return world


def albums(music, artists, songs):
    for artist in artists:
        for track in range(1, songs + 1):
            tags = {"artist": artist, "album": f"{artist} LP", "track": track}
            song_file(music / artist / f"{track}.mp3", title=f"{artist}{track}", **tags)


def skipping(world, count):
    heard = []
    for _ in range(count):
        heard.append(world.status.playing)
        world.skip_after(2)
    return heard


def test_the_agent_chooses_across_a_folder_and_repeats_nothing(make_world, music, quick):
    albums(music, "ABCDE", 8)
    for chapter in range(5):
        song_file(music / f"Book/{chapter}.mp3", genre="Audiobook")
    world = launched(make_world, music)
    heard = skipping(world, 40)
    assert len({playing.title for playing in heard if playing.artist}) == 40
    assert len({playing.artist for playing in heard[:15]}) >= 4
    assert max(len(play.alternatives) for play in world.log) == 6
    assert world.status.playing.artist


def test_artists_that_are_heard_out_come_more_often(make_world, music, quick, monkeypatch):
    monkeypatch.setattr("rlradio.library.scanner.SMALL_FOLDER", 999)
    albums(music, [f"A{number}-" for number in range(20)], 10)
    world = launched(make_world, music)
    history = [(f"A{n}-", f"Old {k}", 1.0 if n < 2 else 0.1) for k in range(8) for n in range(20)]
    monkeypatch.setattr(world.store.lessons, "imported", lambda listener: history)
    world.send(commands.Relearn())
    for _ in range(60):
        world.skip_after(300 if world.status.playing.artist in ("A0-", "A1-") else 20)
    counts = Counter(play.artist for play in world.log)
    assert 12 <= counts["A0-"] + counts["A1-"] <= 30  # By chance it would be 6.
    assert len(counts) >= 12
    assert all(first.artist != second.artist for first, second in pairwise(world.log))


def test_untagged_talk_leaves_the_shuffle_and_a_folder_of_books_plays_in_order(
    make_world, music, quick, tmp_path
):
    albums(music, "AB", 3)
    song_file(music / "talk 1.mp3")
    for chapter in range(1, 5):
        song_file(tmp_path / f"Audiobooks/Chapter {chapter}.mp3")
    world = launched(make_world, music, books=stations_from(str(tmp_path / "Audiobooks")))
    assert "talk 1" not in [playing.title for playing in skipping(world, 16)]
    world.send(commands.SetMix({"books": 1}))
    world.skip_after(3)
    assert [playing.title[-1] for playing in skipping(world, 4)] == list("1234")


def test_a_ban_on_an_artist_covers_their_guest_spots_and_no_band_of_a_like_name(
    make_world, music, quick
):
    credits = ["Vela feat. Ash", "Bo ft. Vela", "Vela", "Vela & the Embers", "Ash"]
    for number, artist in enumerate(credits):
        song_file(music / f"{number}.mp3", artist=artist, title=f"Song {number}")
    song_file(music / "9.mp3", artist="Cy", title="Dusk (feat. Vela)")
    world = launched(make_world, music, in_order=True)
    assert world.send(commands.MarkPlaying(MarkKind.BAN_ARTIST))[0] == "Vela"
    assert {playing.artist for playing in skipping(world, 6)} == {"Vela & the Embers", "Ash"}


def test_a_song_is_one_wherever_its_guest_is_named(make_world, music, quick):
    song_file(music / "1.mp3", artist="Vela feat. Ash", title="Dusk")
    song_file(music / "2.mp3", artist="Bo", title="Noon")
    song_file(music / "3.mp3", artist="Vela", title="Dusk (ft. Ash)")
    song_file(music / "4.mp3", artist="Cy", title="Dawn")
    world = launched(make_world, music, in_order=True)
    world.send(commands.SetMark(MarkKind.LIKE, "Vela", "Dusk [feat. Ash]", True))
    assert world.status.playing.liked
    world.send(commands.SetMark(MarkKind.LIKE, "Vela feat. Ash", "Dusk", False))
    assert world.store.marks.all(world.status.listener.id) == []
    assert [playing.artist for playing in skipping(world, 3)] == ["Vela feat. Ash", "Bo", "Cy"]


def test_hearing_or_banning_one_track_01_leaves_the_other(make_world, music, quick):
    red, blue = (255, 0, 0), (0, 0, 255)
    for album, colour in (("One", red), ("Two", blue)):
        song_file(music / album / "Track 01.mp3")
        song_file(music / album / "Track 02.mp3")
        (music / album / "cover.png").write_bytes(picture(colour))

    def heard(count):
        return [(seen(each.art)[2][:3], each.title[-1]) for each in skipping(world, count)]

    world = launched(make_world, music, in_order=True)
    assert heard(4) == [(red, "1"), (red, "2"), (blue, "1"), (blue, "2")]
    world.send(commands.MarkPlaying(MarkKind.BAN_TRACK))
    world.quit()
    shutil.rmtree(world.paths.cache)
    world.launch()
    assert set(heard(6)) == {(red, "2"), (blue, "1"), (blue, "2")}


def test_an_album_in_order_plays_at_one_gain_and_shuffled_each_at_its_own(make_world, music):
    for track, level in enumerate((0.1, 0.3, 0.15), 1):
        song_file(music / f"{track}.mp3", mp3_tone(3, level=level), album="LP", track=track)
    world = launched(make_world, music, in_order=True)
    world.clock.run(8)
    assert len({cue.path for cue in world.player.cues}) == 3
    assert len({cue.gain_db for cue in world.player.cues}) == 1
    assert max(cue.fade_out for cue in world.player.cues) < 0.05
    world.store.channels.set_shuffle(world.store.channels.all()[0].stations[0].id, True)
    world.send(commands.Reload())
    world.clock.run(20)
    gains = [cue.gain_db for cue in world.player.cues[-4:]]
    assert max(gains) - min(gains) == pytest.approx(9.5, abs=0.5)


def test_a_cue_sheets_songs_play_in_turn_across_a_restart(make_world, music):
    music.mkdir()
    generate(music / "album.flac", "sine=d=30:r=8000")
    tracks = (f'TRACK {n} AUDIO\nTITLE "Song {n}"\nINDEX 01 00:{5 * n - 5}:00' for n in range(1, 7))
    (music / "album.cue").write_text('TITLE LP\nFILE "album.flac" WAVE\n' + "\n".join(tracks))
    world = launched(make_world, music, in_order=True)
    world.quit()
    world.launch()
    assert (world.status.playing.title, world.status.playing.album) == ("Song 2", "LP")
    assert world.status.playing.position_s < 2.1
    assert (world.player.cue.start, world.player.cue.end) == pytest.approx((5, 10), abs=0.02)
    world.clock.run(24)
    plays = world.log[1:]
    assert [play.title for play in plays] == [f"Song {n}" for n in range(2, 7)]
    assert {(round(play.length_s), round(play.fraction, 1)) for play in plays} == {(5, 1)}


def test_a_long_piece_resumes_after_a_skip_and_a_restart_and_is_no_verdict(
    make_world, music, quick
):
    song_file(music / "1.mp3", genre="Podcast", title="Episode")
    song_file(music / "2.mp3", title="Song")
    world = launched(make_world, music, in_order=True)
    world.skip_after(100 - world.status.playing.position_s)
    world.skip_after(100)
    assert world.status.playing.title == "Episode"
    assert world.player.cue.start == pytest.approx(100, abs=0.1)
    world.clock.run(50)
    world.quit()
    world.launch()
    assert world.status.playing.title == "Episode"
    assert world.player.cue.start == pytest.approx(150, abs=0.1)
    world.hear_out()
    world.clock.run(1)
    assert (world.log[-1].end_reason, world.log[-1].reward) == ("finished", None)
    assert world.player.cue.start == 0
    world.hear_out()
    assert (world.status.playing.title, world.player.cue.start) == ("Episode", 0)


def test_an_album_or_a_song_plays_now_even_from_a_channel_at_zero(make_world, music, quick):
    albums(music, "AB", 4)
    world = launched(make_world, music, radio=1)
    world.send(commands.SetMix({"radio": 1}))
    world.stock_up()
    world.quit()
    world.launch()
    index = Index(world.paths.library)
    [album], [second] = search_albums(index, "B LP"), search_songs(index, "B2")
    world.send(commands.PlayAlbum(album.id, second.id))
    assert (world.status.playing.title, world.status.playing.channel.id) == ("B2", "mine")
    world.hear_out()
    world.skip_after(5)
    world.send(commands.Back())
    assert [playing.title for playing in skipping(world, 2)] == ["B3", "B4"]
    assert world.status.playing.channel.id == "radio"
    assert [play.probability for play in world.log[-5:]] == [None] * 5

    world.send(commands.PlayAlbum(album.id))
    world.send(commands.PlaySong(search_songs(index, "A3")[0].id))
    assert [playing.channel.id for playing in skipping(world, 2)] == ["mine", "radio"]
    second.path.unlink()
    world.send(commands.PlaySong(second.id))
    assert "cannot be read" in world.status.notices["track"]
    assert world.status.state is State.PLAYING


def test_a_genres_slider_plays_that_genre_and_a_removed_folder_leaves_the_index(
    make_world, music, quick
):
    for number in range(9):
        song_file(music / f"{number}.mp3", genre=("Hip Hop", "Jazz", "hip-hop")[number % 3])
    world = launched(make_world, music)
    index = Index(world.paths.library)
    channel = world.store.channels.add(*genre_channel(genres(index, [music])[0]))
    world.store.channels.remove(["mine"])
    world.send(commands.Reload())
    world.skip_after(3)
    assert {playing.title for playing in skipping(world, 12)} == set("023568")
    world.store.channels.remove([channel.id])
    world.send(commands.Reload())
    assert search_songs(index, "") == []


def test_a_playlist_is_a_channel_that_sees_new_entries(make_world, music, quick):
    albums(music, "AB", 2)
    (playlist := music / "list.m3u").write_text("B/2.mp3\nA/1.mp3\n")
    world = launched(make_world, playlist)
    assert {playing.title for playing in skipping(world, 4)} == {"B2", "A1"}
    playlist.write_text("B/2.mp3\nA/1.mp3\nB/1.mp3\n")
    assert {playing.title for playing in skipping(world, 25)} == {"B2", "A1", "B1"}


def test_a_shuffle_plays_without_its_index_and_waits_for_its_drive(make_world, music, quick):
    albums(music, "AB", 5)
    world = make_world({"mine": stations_from(str(music))})
    world.paths.library.mkdir(parents=True)
    world.launch()
    assert len({playing.title for playing in skipping(world, 5)}) == 5
    away = music.rename(music.with_name("away"))
    world.skip_after(2)
    world.clock.run(30)
    assert "Is its drive connected" in world.status.channels["mine"].health
    away.rename(music)
    world.clock.run(30)
    assert world.status.state is State.PLAYING


def test_the_index_keeps_nothing_of_a_guest_or_of_a_deleted_listener(make_world, music, quick):
    def plays():
        with closing(sqlite3.connect(world.paths.library)) as raw:
            return raw.execute("SELECT listener, path FROM plays").fetchall()

    albums(music, "AB", 9)
    world = launched(make_world, music)
    me = world.status.listener.id
    skipping(world, 2)
    world.send(commands.SetGuest(True))
    world.clock.run(1)
    skipping(world, 3)
    assert [listener for listener, _ in plays()] == [me] * 3
    world.quit()
    world.store.listeners.delete(me)
    assert plays() == []
    assert me.encode() not in world.paths.library.read_bytes()
