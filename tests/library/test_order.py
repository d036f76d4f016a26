import pytest

from rlradio.audio.measure import measure
from rlradio.library.loudness import album_level
from rlradio.library.order import in_order
from rlradio.library.songs import read_songs
from rlradio.sources.playlists import playlist_files
from tests.support.library import mp3_tone, song_file


def played(root, after=None):
    return [song.title for step in in_order(root, after) for song in step.songs]


def test_two_discs_in_one_folder_play_by_their_tags_and_resume_anywhere(music):
    for name, disc, track in (("a", 2, 1), ("b", 1, 2), ("d", 2, 2), ("e", 1, 1)):
        song_file(music / f"{name}.mp3", album="X", title=f"{disc}.{track}", disc=disc, track=track)
    song_file(music / "z/extra.mp3")
    order = ["1.1", "1.2", "2.1", "2.2", "extra"]
    assert played(music) == order
    for done, step in enumerate(in_order(music), 1):
        assert played(music, step.place) == order[done:]


def test_a_mixtape_and_unsure_numbers_play_by_name(music):
    for name, album, track in (("1", "X", 9), ("2", "Y", 1), ("3", "X", 2)):
        song_file(music / f"a/{name}.mp3", album=album, track=track)
    for name, track in (("4", 2), ("5", 1), ("6", 1)):
        song_file(music / f"b/{name}.mp3", album="Z", track=track)
    assert played(music) == list("123456")


def test_a_playlist_plays_as_listed_and_knows_its_albums(music):
    for name, album in (("a/1", "A"), ("a/2", "A"), ("b/3", "B")):
        song_file(music / f"{name}.mp3", album=album)
    (playlist := music / "list.m3u").write_text("b/3.mp3\nlost.mp3\na/2.mp3\na/1.mp3\n")
    assert played(playlist) == ["3", "2", "1"]
    assert played(playlist, music / "a/2.mp3") == ["1"]
    assert [len(step.album) for step in in_order(playlist)] == [1, 0, 2, 2]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.m3u", "../Café del Mar/b, c.wma\n{root}/a.wav", "utf-8"),
        ("a.m3u", "#EXTM3U\r\n#EXTINF:1,B\r\n..\\Café del Mar\\b, c.wma\r\n..\\a.wav", "cp1252"),
        ("a.m3u8", "file://{root}/Caf%C3%A9%20del%20Mar/b,%20c.wma\n\n./../a.wav", "utf-8-sig"),
        ("a.pls", "[playlist]\nFile1=../Café del Mar/b, c.wma\nFile2=../a.wav", "utf-16"),
        (
            "a.xspf",
            "<playlist><trackList><track><location>../Caf%C3%A9%20del%20Mar/b,%20c.wma</location>"
            "</track><track><location>../a.wav</location></track></trackList></playlist>",
            "utf-8",
        ),
        ("a.m3u", "../Café del Mar/b, c.wma\nhttp://a.invalid/a.mp3\n../a.wav", "utf-8"),
    ],
)
def test_playlists_as_players_save_them(music, name, text, encoding):
    files = [song_file(music / "Café del Mar/b, c.wma"), song_file(music / "a.wav")]
    (music / "lists").mkdir()
    (playlist := music / "lists" / name).write_bytes(text.format(root=music).encode(encoding))
    assert playlist_files(playlist) == files


def test_an_albums_loudness_is_that_of_all_its_songs(music):
    parts = [mp3_tone(30, level=level) for level in (0.05, 0.2, 0.1)]
    songs = [read_songs(song_file(music / f"{n}.mp3", part))[0] for n, part in enumerate(parts)]
    whole = measure(song_file(music / "whole.mp3", b"".join(parts)))
    level = album_level(tuple(songs))
    assert level.loudness == pytest.approx(whole.loudness, abs=0.5)
    assert whole.peak <= level.peak <= whole.peak + 6.1
