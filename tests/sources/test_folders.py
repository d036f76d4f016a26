import os

import pytest

from rlradio.errors import RadioError
from rlradio.sources.folders import walk

ORDER = [
    "1 Intro.mp3",
    "2 air.FLAC",
    "10 Gigue.ogg",
    "Album 2/Disc 1/a.mp3",
    "Album 2/Disc 1/B.mp3",
    "Album 2/Disc 1/c.mp3",
    "album 10/Suite.opus",
    "album 10/Suite 2.opus",
    "zither.wav",
]


def make(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder / name for name in names]


def test_natural_order_without_hidden_or_other_files(tmp_path):
    make(tmp_path, ["cover.jpg", "._1 Intro.mp3", ".Trash/old.mp3", "list.m3u"])
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.mp3")
    assert make(tmp_path, ORDER) == list(walk(tmp_path))


@pytest.mark.parametrize("place", range(len(ORDER)))
def test_resumes_behind_a_file_even_when_it_is_gone(tmp_path, place):
    files = make(tmp_path, ORDER)
    assert list(walk(tmp_path, files[place])) == files[place + 1 :]
    files[place].unlink()
    assert list(walk(tmp_path, files[place])) == files[place + 1 :]


def test_resumes_behind_a_lost_folder_and_starts_over_for_a_place_elsewhere(tmp_path):
    files = make(tmp_path, ORDER)
    assert list(walk(tmp_path, tmp_path / "Album 3/z.mp3")) == files[6:]
    assert list(walk(tmp_path, tmp_path.parent / "z.mp3")) == files


def test_a_folder_is_listed_only_when_reached(tmp_path):
    first, second = make(tmp_path, ["a/1.mp3", "b/1.mp3"])
    files = walk(tmp_path)
    assert next(files) == first
    added = make(tmp_path, ["b/2.mp3"])
    assert list(files) == [second, *added]


@pytest.mark.linux  # Wine makes no symbolic links.
def test_links_are_followed_but_never_loop_or_repeat(tmp_path):
    music = tmp_path / "music"
    make(tmp_path, ["music/a/1.mp3", "drive/2.mp3"])
    links = {"music/a/up": music, "music/again": music / "a", "music/out": tmp_path / "drive"}
    links |= {"drive/back": music, "music/parent": tmp_path, "music/broken.mp3": tmp_path / "no"}
    links |= {"music/self": music / "self"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    assert list(walk(music)) == [music / "a/1.mp3", music / "out/2.mp3"]


def test_an_unreadable_folder_is_passed(tmp_path, monkeypatch):
    files, scandir = make(tmp_path, ["a/1.mp3", "b/2.mp3"]), os.scandir

    def guarded(path):  # File modes do not stop root.
        if path == tmp_path / "a":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    assert list(walk(tmp_path)) == files[1:]
    with pytest.raises(RadioError, match="Permission denied"):
        walk(tmp_path / "a")


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(RadioError, match="missing"):
        walk(tmp_path / "gone")
