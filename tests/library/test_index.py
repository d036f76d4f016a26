import os
import shutil
import time

import pytest

from rlradio.errors import RadioError
from rlradio.library import scan as scanning
from rlradio.library.index import Index
from rlradio.library.scan import Changes, find_files, keep_only, sample_songs, scan
from rlradio.library.scanner import SMALL_FOLDER, Scanner
from rlradio.library.search import album_songs, genres, search_albums, search_songs, summary
from tests.support.library import song_file
from tests.support.waiting import wait_for


def titles(index, text=""):
    return [song.title for song in search_songs(index, text)]


def state_of(folder):
    return {path: path.stat().st_ctime_ns for path in (folder, *folder.rglob("*"))}


def test_a_rescan_reads_only_what_changed_and_never_writes_to_the_folder(index, music):
    for name in "abc":
        song_file(music / name / "1.mp3", title=name)
    (music / "broken.mp3").write_text("no audio")
    before = state_of(music)
    assert scan(index, music) == Changes(read=4, missing=0)
    assert scan(index, music) == Changes(read=0, missing=0)
    assert state_of(music) == before
    assert (summary(index, music).songs, summary(index, music).unreadable) == (3, 1)

    first, was = search_songs(index, "a")[0], (music / "a/1.mp3").stat()
    time.sleep(0.02)  # The file system's clock is coarse.
    retagged = song_file(music / "a/1.mp3", title="z")
    if os.name == "posix":  # On Windows, stat gives no time of the last change but this one.
        os.utime(retagged, ns=(was.st_atime_ns, was.st_mtime_ns))
    (music / "b/1.mp3").unlink()
    song_file(music / "d/1.mp3", title="d")
    assert scan(index, music) == Changes(read=2, missing=1)
    assert titles(index) == ["z", "c", "d"]
    assert search_songs(index, "z")[0].id == first.id


def test_a_cue_sheet_that_comes_or_goes_changes_its_files_songs(index, music):
    song_file(music / "album.mp3")
    scan(index, music)
    tracks = "".join(f"TRACK {n} AUDIO\nTITLE s{n}\nINDEX 01 00:00:{20 * n}\n" for n in (1, 2))
    (music / "album.cue").write_text(f'FILE "album.mp3" MP3\n{tracks}')
    scan(index, music)
    assert titles(index) == ["s1", "s2"]
    (music / "album.cue").unlink()
    scan(index, music)
    assert titles(index) == ["album"]


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_loses_nothing(index, music, tmp_path, mount_point_stays):
    song_file(music / "a.mp3")
    scan(index, music)
    before = search_songs(index, "")
    music.rename(tmp_path / "away")
    if mount_point_stays:
        music.mkdir()
        scan(index, music)
        music.rmdir()
    else:
        with pytest.raises(RadioError, match="Is its drive connected"):
            scan(index, music)
    assert search_songs(index, "") == before
    (tmp_path / "away").replace(music)
    assert scan(index, music) == Changes(0, 0)


@pytest.mark.linux
@pytest.mark.linux
def test_a_drive_inside_the_folder_is_hidden_then_dropped(index, music, tmp_path, monkeypatch):
    song_file(music / "a.mp3")
    song_file(tmp_path / "drive/b.mp3")
    link = music / "usb"
    for plugged, read, expected in ((1, 2, "ab"), (0, 0, "a"), (1, 0, "ab"), (0, 0, "a")):
        link.symlink_to(tmp_path / "drive") if plugged else link.unlink()
        assert scan(index, music).read == read
        assert titles(index) == list(expected)
    monkeypatch.setattr(scanning, "KEEP_MISSING_SECONDS", 0)
    scan(index, music)
    link.symlink_to(tmp_path / "drive")
    assert scan(index, music).read == 1


@pytest.mark.linux
@pytest.mark.linux
def test_folders_with_like_names_are_apart_and_a_removed_one_is_dropped(index, music, tmp_path):
    odd = tmp_path / os.fsdecode(b"music \xe9")
    _, *kept = map(song_file, (music / "a.mp3", music / "inner/b.mp3", odd / "c.mp3"))
    for root in (music, odd, music / "inner"):
        scan(index, root)
    assert [summary(index, root).songs for root in (music, odd, music / "inner")] == [2, 1, 1]
    keep_only(index, [odd, music / "inner"])
    assert {song.path for song in search_songs(index, "")} == set(kept)


def test_a_playlist_is_indexed_as_a_folder_is(index, music):
    for name in "abc":
        song_file(music / f"{name}.mp3")
    (playlist := music / "list.m3u").write_text("a.mp3\nb.mp3\nlost.mp3\n")
    scan(index, playlist)
    assert titles(index) == ["a", "b"]
    playlist.write_text("c.mp3\n")
    scan(index, playlist)
    assert summary(index, playlist).songs == 1
    assert [song.title for song in sample_songs(playlist, 5)] == ["c"]


def test_a_damaged_index_is_built_anew(index, music):
    song_file(music / "a.mp3")
    index.path.write_bytes(b"not a database" * 100)
    with pytest.raises(RadioError, match=r"library\.db"):
        scan(index, music)
    scan(index, music)
    assert titles(index) == ["a"]


def test_a_large_folder_is_scanned_by_another_process(index, music, monkeypatch):
    for number in range(SMALL_FOLDER + 1):
        song_file(music / f"{number % 7}/{number}.mp3")
    monkeypatch.setattr(scanning, "read_songs", None)
    scanner = Scanner(index)
    scanner.refresh(music, now=0)
    wait_for(lambda: not scanner.is_scanning(music))
    assert summary(index, music).songs == SMALL_FOLDER + 1
    shutil.rmtree(music / "0")
    scanner.refresh(music, now=10)
    assert summary(index, music).songs == SMALL_FOLDER + 1
    scanner.refresh(music, now=1000)
    assert summary(index, music).songs == SMALL_FOLDER + 1 - 9


@pytest.mark.parametrize("few", [1, 1000])
def test_search_puts_the_closest_first_and_takes_any_text(index, music, monkeypatch, few):
    monkeypatch.setattr("rlradio.library.search.FEW_SONGS", few)
    names = [("Ash", "Stones"), ("Ash", "Oneself"), ("Bo", "The One I Met"), ("Zoë", "One")]
    names += [("東京事変", "群青日和"), ("!!!", "100% [*]")]
    for number, (artist, title) in enumerate(names):
        song_file(music / f"{number}.mp3", artist=artist, title=title, album="X", track=number + 1)
    scan(index, music)
    assert titles(index, "one") == ["One", "The One I Met", "Oneself", "Stones"]
    assert titles(index, "ONE zoe") == ["One"]
    assert titles(index, "青日") == ["群青日和"]
    assert titles(index, "!!!") == titles(index, "100%") == ["100% [*]"]
    for nothing in ("*", "%", "[", "' OR 1 --", "\udce9", "aaa", "x" * 100_000):
        assert titles(index, nothing) == []


def test_albums_span_discs_and_artists(index, music):
    for disc, track in ((2, 1), (1, 2), (1, 1)):
        path = music / f"Harbour/CD{disc}/{9 - track}.mp3"
        song_file(path, artist="Vela", album="Harbour", title=f"{disc}.{track}", track=track)
    for artist in ("Ash", "Bo"):
        song_file(music / f"Hits/{artist}.mp3", artist=artist, album="Hits", year=1999)
    song_file(music / "Tape/Track 01.mp3")
    scan(index, music)
    albums = search_albums(index, "")
    assert [(a.artist, a.title, a.songs, a.year) for a in albums] == [
        ("Various artists", "Hits", 2, 1999),
        ("Vela", "Harbour", 3, 0),
        ("", "Tape", 1, 0),
    ]
    assert search_albums(index, "", 1) == albums[:1]
    assert search_albums(index, "vela") == [albums[1]]
    assert [song.title for song in album_songs(index, albums[1].id)] == ["1.1", "1.2", "2.1"]


def test_genres_are_one_whatever_their_spelling(index, music):
    tags = ["Hip-Hop", "hip hop", "Hip-Hop/Rap", "R&B", "RnB", "R&B", "(17)", "Other", "Podcast"]
    for number, tag in enumerate(tags):
        song_file(music / f"inner/{number}.mp3", genre=tag)
    scan(index, music)
    found = [(genre.name, genre.songs) for genre in genres(index, [music, music / "inner"])]
    assert found == [("Hip-Hop", 3), ("R&B", 3), ("Rap", 1), ("Rock", 1)]


def test_a_folder_that_is_removed_during_its_scan_leaves_nothing(index, music):
    def removed_midway():
        yield from find_files(music)
        keep_only(index, [])

    song_file(music / "a.mp3")
    with pytest.raises(RadioError, match="taken out"):
        scan(index, music, removed_midway())
    assert titles(index) == []


def test_nothing_is_made_again_after_closing_or_where_the_data_was_deleted(index, music, tmp_path):
    song_file(music / "a.mp3")
    index.close()
    for each in (index, Index(tmp_path / "deleted/library.db")):
        with pytest.raises(RadioError):
            scan(each, music)
    assert list(tmp_path.glob("*/library.db")) == list(tmp_path.glob("library.db")) == []
