import os
import struct
import zlib

import pytest

from rlradio.covers.cache import CoverCache
from rlradio.covers.pictures import MAX_BYTES
from rlradio.library.art import cover_of
from tests.support.audio import convert
from tests.support.library import picture, seen, song_file

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture
def covers(tmp_path):
    return CoverCache(tmp_path / "covers")


def blank_png(side):
    """A few kilobytes that unpack to `side` squared pixels."""

    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes(side * (1 + side // 8))))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "bmp", "ico"])
def test_each_usual_format_is_read(covers, tmp_path, suffix):
    (tmp_path / "source.png").write_bytes(picture(RED, 64))
    data = convert(tmp_path / "source.png", tmp_path / f"a.{suffix}").read_bytes()
    assert seen(covers.keep(data)) == (64, 64, (*RED, 255))


def test_a_large_picture_is_made_small_and_a_logo_stays_see_through(covers):
    assert seen(covers.keep(picture(BLUE, 1500, 1001, "mjpeg"))) == (600, 400, (*BLUE, 255))
    assert seen(covers.keep(picture((*GREEN, 102)))) == (64, 64, (*GREEN, 102))
    assert seen(covers.keep(blank_png(4000)))[:2] == (600, 600)


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"<html>Not found</html>",
        lambda: b'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"/>',
        lambda: picture(RED)[:60],
        lambda: picture(RED, 1),
        lambda: picture(RED) + bytes(MAX_BYTES),
        lambda: blank_png(8000),
    ],
)
def test_what_is_no_picture_or_too_large_is_no_cover(covers, tmp_path, make):
    assert covers.keep(make()) is None
    assert not list(tmp_path.glob("covers/*"))


def test_the_cache_is_bounded_and_keeps_what_is_used(tmp_path):
    size = CoverCache(tmp_path / "other").keep(picture(RED)).stat().st_size
    covers = CoverCache(tmp_path / "covers", max_bytes=int(2.5 * size))
    red, green = covers.keep(picture(RED)), covers.keep(picture(GREEN))
    (inner := tmp_path / "covers/small").mkdir()
    for age, path in enumerate((inner, red, green)):
        os.utime(path, (age, age))
    assert covers.keep(picture(RED)) == red
    blue = covers.keep(picture(BLUE))
    assert set((tmp_path / "covers").iterdir()) == {inner, red, blue}


def test_a_cache_that_cannot_be_written_costs_only_the_cover(tmp_path):
    (tmp_path / "covers").touch()
    assert CoverCache(tmp_path / "covers").keep(picture(RED)) is None


def test_a_files_own_picture_comes_before_its_folders(covers, tmp_path):
    album = tmp_path / "album"
    own = song_file(album / "1.mp3", picture=picture(RED))
    damaged = song_file(album / "2.mp3", picture=b"damaged")
    on_a_disc = song_file(album / "Disc 2/1.mp3")
    (album / "back.jpg").write_bytes(picture(BLUE, codec="mjpeg"))
    os.utime(album, (1, 1))  # The file system's clock is too coarse to tell the next write from it.
    assert cover_of(on_a_disc, covers) is None
    (album / "Cover.JPG").write_bytes(picture(GREEN, codec="mjpeg"))
    colours = [seen(cover_of(file, covers))[2][:3] for file in (own, damaged, on_a_disc)]
    assert colours == [RED, GREEN, GREEN]
