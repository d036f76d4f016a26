"""Only Windows minds an open file: see `scripts/test-wine`."""

import threading

from rlradio.files import replacing
from rlradio.shelf import cache


def held_open(path):
    path.write_text("old")
    closing = threading.Timer(0.1, path.open().close)
    closing.start()
    return closing


def test_a_file_that_is_being_read_is_replaced(tmp_path):
    reader = held_open(tmp_path / "settings.json")
    with replacing(tmp_path / "settings.json") as scratch:
        scratch.write_text("new")
    reader.join()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_track_that_is_still_fading_out_leaves_the_cache(tmp_path):
    reader = held_open(tmp_path / "track.mp3")
    cache.delete([tmp_path / "track.mp3"])
    reader.join()
    assert list(tmp_path.iterdir()) == []
