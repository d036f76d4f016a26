import os
import struct

import numpy as np
import pytest
from mutagen.flac import FLAC
from mutagen.id3 import ID3, PCST, TIT2, TPE1
from mutagen.mp4 import MP4
from mutagen.wave import WAVE

from rlradio.audio.measure import measure
from rlradio.errors import RadioError
from rlradio.library.scan import FolderReader
from rlradio.library.songs import read_songs
from rlradio.library.tags import Tags, read_tags
from rlradio.sources.folders import Listing, walk
from tests.support.audio import convert, generate
from tests.support.library import mp3_tone, song_file
from tests.support.music import write_wav

SHEET = """REM GENRE "Folk"
REM DATE 1999
PERFORMER "Луна"
TITLE "Тихая гавань"
FILE "album.wav" WAVE
  TRACK 01 AUDIO
    TITLE "Первая песня"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "The "Long" Way"
    PERFORMER "Vela"
    INDEX 00 00:01:00
    INDEX 01 00:01:15
"""
SHEET_SONGS = [
    ("Луна", "Первая песня", "Тихая гавань", 1, 0.0, 1.2),
    ("Vela", 'The "Long" Way', "Тихая гавань", 2, 1.2, None),
]


def silence(path):
    return write_wav(path, np.zeros(16000), 8000)


def songs_of(path):
    songs = FolderReader(Listing(path.parent)).songs(path)
    return [(s.artist, s.title, s.album, s.track, s.start, s.end) for s in songs]


@pytest.fixture(scope="module")
def flac(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("flac") / "a.flac", "sine=d=3:r=8000").read_bytes()


@pytest.mark.parametrize(
    "suffix", ["mp3", "flac", "ogg", "opus", "m4a", "wma", "wv", "wav", "mka", "webm", "tta", "caf"]
)
def test_tags_as_ffmpeg_writes_them(tmp_path, suffix):
    given = ["artist=Renée", "title=Луна", "album=Dusk", "genre=Folk", "track=3"]
    options = [word for tag in given for word in ("-metadata", tag)]
    path = convert(silence(tmp_path / "source.wav"), tmp_path / f"track.{suffix}", *options)
    assert path in walk(tmp_path)
    length = pytest.approx(2, abs=0.3)
    assert read_tags(path) == Tags(length, "Renée", "Луна", "Dusk", genre="Folk", track=3)


@pytest.mark.parametrize("speed", [1, 4])
def test_a_dsf_file_is_found_read_and_decoded(tmp_path, speed):
    blocks, bits = 2 * 43, 43 * 4096 * 8
    data = b"data" + struct.pack("<Q", 12 + blocks * 4096) + b"\x69" * blocks * 4096
    form = b"fmt " + struct.pack("<QIIIIIIQII", 52, 1, 0, 2, 2, 2_822_400 * speed, 1, bits, 4096, 0)
    path = tmp_path / "Vela - Dusk.dsf"
    path.write_bytes(b"DSD " + struct.pack("<QQQ", 28, 80 + len(data), 0) + form + data)
    assert list(walk(tmp_path)) == [path]
    assert songs_of(path) == [("Vela", "Dusk", "", 0, 0.0, None)]
    assert measure(path).seconds == pytest.approx(0.5 / speed, abs=0.01)


def test_a_video_is_not_a_song(tmp_path):
    graph = "testsrc=d=1:s=32x32:r=2[out0];sine=d=1[out1]"
    with pytest.raises(RadioError, match="video"):
        read_tags(generate(tmp_path / "holiday.mp4", graph, "-c:v", "mpeg4"))


def test_id3_in_a_wav_with_two_artists(tmp_path):
    audio = WAVE(silence(tmp_path / "track.wav"))
    audio.add_tags()
    audio.tags.add(TPE1(encoding=3, text=["Vela", "Ash"]))
    audio.tags.add(TIT2(encoding=3, text="Dusk\nand dawn"))
    audio.save()
    assert read_tags(tmp_path / "track.wav") == Tags(2.0, "Vela; Ash", "Dusk and dawn")


@pytest.mark.parametrize(
    ("artist", "title", "code_page"),
    [
        ("Vela", "Тихая гавань", "cp1251"),
        ("Кино", "Группа крови", "cp1251"),
        ("Björk", "Jóga", "latin-1"),
        ("Mötley Crüe", "Home", "latin-1"),
        ("Renée", "Café", "utf-8"),
    ],
)
def test_latin_1_tags_that_hold_another_code_page(tmp_path, artist, title, code_page):
    names = [name.encode(code_page) for name in (title, artist)]
    version_1 = tmp_path / "1.mp3"
    version_1.write_bytes(mp3_tone() + struct.pack("3s30s30s64xB", b"TAG", *names, 255))
    as_latin = dict(zip(("title", "artist"), (n.decode("latin-1") for n in names), strict=True))
    for path in (version_1, song_file(tmp_path / "2.mp3", encoding=0, **as_latin)):
        assert songs_of(path)[0][:2] == (artist, title)


def test_tags_are_bounded_and_cleaned(tmp_path):
    path = song_file(tmp_path / "a.mp3", title="x" * 3_000_000, artist="Ve\x1b[2Jla\u202e")
    assert songs_of(path)[0][:2] == ("Ve [2Jla", "x" * 300)


@pytest.mark.linux
@pytest.mark.linux
def test_an_undecodable_name_gives_a_title_that_can_be_stored(tmp_path):
    path = silence(tmp_path / os.fsdecode(b"caf\xe9.wav"))
    assert list(walk(tmp_path)) == [path]
    assert songs_of(path)[0][:2] == ("", "café")


@pytest.mark.parametrize(
    ("name", "artist", "title"),
    [
        ("Vela - Dusk", "Vela", "Dusk"),
        ("03 - Vela - Dusk - Live", "Vela", "Dusk - Live"),
        ("03. Vela - Dusk", "Vela", "Dusk"),
        ("Vela - Harbour - 03 - Dusk", "Vela", "Dusk"),
        ("Vela_Ash_-_Dusk", "Vela Ash", "Dusk"),
        ("03 - Dusk", "", "Dusk"),
        ("50 Cent - 21", "50 Cent", "21"),
        ("Track 3 - Dusk", "", "Track 3 - Dusk"),
        ("Jean-Luc 2", "", "Jean-Luc 2"),
    ],
)
def test_an_untagged_file_is_named_by_its_name(tmp_path, name, artist, title):
    assert songs_of(song_file(tmp_path / f"{name}.mp3"))[0][:2] == (artist, title)


@pytest.mark.parametrize("tags", [{}, {"artist": "Unknown Artist"}, {"artist": "Vela"}])
def test_nameless_songs_of_two_albums_differ_in_origin(tmp_path, tags):
    files = [song_file(tmp_path / album / "CD1/Track 01.mp3", **tags) for album in "AB"]
    assert len({read_songs(file)[0].origin for file in files}) == 2


def test_two_copies_of_a_named_song_do_not(tmp_path):
    assert read_songs(song_file(tmp_path / "Vela - Dusk.mp3"))[0].origin == ""


@pytest.mark.parametrize("name", ["a.mp3", "a.wav", "a.flac", "a.ogg", "a.m4a", "a.txt"])
@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>" * 50, None])
def test_what_is_not_audio_is_an_error(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(RadioError, match=name):
        read_tags(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("x.cue", SHEET.encode()),
        ("x.CUE", SHEET.replace("\n", "\r\n").encode("cp1251")),
        ("x.cue", SHEET.replace("\n", "\r").encode("utf-16")),
        ("x.cue", SHEET.replace('"album.wav"', "C:\\Rips\\ALBUM.ape").encode("utf-8-sig")),
        ("x.cue", SHEET.replace("TRACK", "track").replace("INDEX", "\tIndex").encode()),
        ("album.cue", SHEET.replace("album.wav", "CDImage.wav").encode()),
    ],
    ids=["plain", "cp1251", "utf-16", "another-suffix", "letter-case", "renamed"],
)
def test_a_cue_sheet_divides_its_file(tmp_path, flac, name, data):
    (tmp_path / name).write_bytes(data)
    for file in ("album.flac", "bonus.flac"):
        (tmp_path / file).write_bytes(flac)
    assert songs_of(tmp_path / "album.flac") == SHEET_SONGS
    assert songs_of(tmp_path / "bonus.flac") == [("", "bonus", "", 0, 0.0, None)]


def test_a_cue_sheet_inside_the_file(tmp_path, flac):
    (path := tmp_path / "a.flac").write_bytes(flac)
    audio = FLAC(path)
    audio["cuesheet"] = SHEET
    audio.save()
    assert songs_of(path) == SHEET_SONGS
    assert [(s.seconds, s.genre, s.year) for s in read_songs(path)] == [
        (1.2, "Folk", 1999),
        (1.8, "Folk", 1999),
    ]


def test_a_sheet_of_many_files_names_the_untagged_and_drops_what_is_not_there(tmp_path):
    (tmp_path / "a.cue").write_text(
        'FILE "1.wav" WAVE\nTRACK 01 AUDIO\nTITLE One\nINDEX 01 00:00:00\n'
        'TRACK 02 AUDIO\nTITLE Two\nINDEX 00 00:00:50\nFILE "2.wav" WAVE\nINDEX 01 00:00:00\n'
        "TRACK 03 AUDIO\nTITLE Beyond\nINDEX 01 59:00:00\n"
    )
    files = song_file(tmp_path / "1.mp3", title="Tagged"), song_file(tmp_path / "2.mp3")
    assert [song[1] for file in files for song in songs_of(file)] == ["Tagged", "Two"]


def test_audiobooks_and_podcasts_are_told_from_music(tmp_path):
    podcast = ID3(song_file(tmp_path / "a.mp3", title="Episode"))
    podcast.add(PCST(value=0))
    podcast.save()
    book = MP4(generate(tmp_path / "b.m4a", "sine=d=1"))
    (tmp_path / "c.m4b").write_bytes((tmp_path / "b.m4a").read_bytes())
    book["stik"] = [2]
    book.save()
    song_file(tmp_path / "d.mp3", genre="Hörbuch")
    song_file(tmp_path / "e.mp3", genre="Fiction; Audio Book")
    song_file(tmp_path / "Audiobooks/Author/Book/1.mp3")
    music = song_file(tmp_path / "Speech Debelle/Speech Therapy/1.mp3", genre="Hip-Hop")
    assert [file for file in walk(tmp_path) if not read_songs(file)[0].spoken] == [music]
