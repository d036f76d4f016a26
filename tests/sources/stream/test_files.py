"""Plain FLAC, covers and albums, and addresses that are one finite file."""

import base64
import io
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from mutagen.flac import Picture
from mutagen.id3 import APIC, ID3, TALB, TIT2, TPE1
from mutagen.oggvorbis import OggVorbis

from rlradio.sources.reception import Condition
from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.formats.flac import FlacSplitter
from rlradio.sources.stream.titles.metadata import from_icy
from tests.support.station import Reply, Song, Stream, titled, tone, tone_song
from tests.support.station_audio import decode
from tests.support.station_listener import pitches

RATE = 8000


def flac(samples, *options):
    command = f"ffmpeg -v error -f f32le -ar {RATE} -i - -sample_fmt s16".split()
    data = np.asarray(samples, "f4").tobytes()
    return subprocess.check_output([*command, *options, "-f", "flac", "-"], input=data)


def tones(*hertz):
    return np.concatenate([[*tone(each, 30, rate=RATE), *tone(0, 1, rate=RATE)] for each in hertz])


def test_plain_flac_is_cut_at_its_titles_with_no_sample_changed(hear):
    data = flac(tones(400, 500, 600))
    frames = [e.packets[0] for e in FlacSplitter().feed(data) if isinstance(e, Frame)]
    assert b"".join(frames) in data
    heard = hear(titled(data, 93, (0, "A - 0"), (31, "A - 1"), (62, "A - 2")))
    assert (heard.tracks[0].title, pitches(heard.tracks[0])) == ("1", (500, 500))
    joined = np.concatenate([decode(piece.path.read_bytes())[0] for piece in heard.ended])
    assert len(joined) > 92 * RATE and np.array_equal(joined, decode(data)[0][: len(joined)])


def test_flac_files_one_after_another(hear):
    files = [flac(tones(400 + 100 * n), "-metadata", f"title=A - {n}") for n in range(3)]
    heard = hear(Stream([Song(data, 31) for data in files], metaint=0))
    assert (heard.tracks[0].title, pitches(heard.tracks[0])) == ("1", (500, 500))


def test_flac_that_is_joined_after_its_header(station, listen):
    def answer(request):
        request.answer("HTTP/1.0 200 OK", {"Content-Type": "audio/flac"})
        request.send(flac(tones(400))[20_001:])

    piece = listen(station.serve("/", answer)).until(lambda it: it.ended).stop().ended[0]
    assert pitches(piece) == (400, 400)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_flac_in_any_chunks(size):
    data = flac(np.random.default_rng(0).normal(0, 0.2, RATE)) * 2
    splitter, whole = FlacSplitter(), list(FlacSplitter().feed(data))
    parts = (splitter.feed(data[at : at + size]) for at in range(0, len(data), size))
    assert [event for part in parts for event in part] == whole and len(whole) > 20


def tagged_mp3():
    tag, file = ID3(), io.BytesIO()
    for frame in TPE1(text="Vela"), TIT2(text="Dusk"), TALB(text="Tides"), APIC(data=b"picture"):
        tag.add(frame)
    tag.save(file)
    return file.getvalue() + tone_song(400, 300, rate=RATE, kbps=8).audio


@pytest.mark.parametrize("uncut", [False, True])
def test_a_file_is_fetched_once(station, listen, quick_retries, uncut):
    url = station.serve("/a.mp3", Reply(tagged_mp3()))
    first = listen(url, uncut=uncut).until(lambda it: len(it.troubles) > 5).stop()
    assert first.healths[-1].condition is Condition.DEAD
    assert "one recording of 5:00" in first.healths[-1].detail
    (piece,) = first.ended if uncut else first.tracks
    assert (piece.artist, piece.title, round(piece.seconds)) == ("Vela", "Dusk", 300)
    assert (piece.album, piece.art_data) == ("Tides", b"picture")
    listen(url, habits=first.habits).until(lambda it: len(it.troubles) > 2).stop()
    assert station.connections() == 1


def test_a_file_with_no_tags_is_one_track(station, listen):
    url = station.serve("/a.mp3", Reply(tone_song(400, 300, rate=RATE, kbps=8).audio))
    (track,) = listen(url).until_trouble("one recording").tracks
    assert (track.title, round(track.seconds)) == ("", 300)


def test_a_live_stream_with_an_enormous_length_is_no_file(station, listen):
    def answer(request):
        request.answer("HTTP/1.0 200 OK", {"Content-Length": 2**31 - 1})
        request.send(tone_song(400, 30, gap=1).audio)
        request.hold()

    assert not listen(station.serve("/", answer)).until(lambda it: it.begun).begun[0].has_start


def test_mpeg_dash_is_refused_by_name(station, listen):
    manifest = '<?xml version="1.0"?>\n<MPD xmlns="urn:mpeg:dash:schema:mpd:2011"><Period/></MPD>'
    listen(station.serve("/a.mpd", Reply(manifest))).until_trouble("MPEG-DASH")


def test_the_cover_and_album_in_ogg_tags(hear):
    link, picture = tone_song(400, 30, "A - B", "vorbis", rate=16000, kbps=32), Picture()
    picture.data = bytes(range(256)) * 400
    tags = OggVorbis(file := io.BytesIO(link.audio))
    tags.update(album="Tides", metadata_block_picture=base64.b64encode(picture.write()).decode())
    file.seek(0)
    tags.save(file)
    (piece,) = hear([replace(link, audio=file.getvalue())]).ended
    assert (piece.album, piece.art_data) == ("Tides", picture.data)


@pytest.mark.parametrize(
    ("url", "art", "album"),
    [
        ("https://a.test/c/1 2.jpg?s=9", "https://a.test/c/1%202.jpg?s=9", ""),
        ("https://a.test/image/ab67", "https://a.test/image/ab67", ""),
        (
            "&album=Low%20Tide&picture=http%3A%2F%2Fa.test%2F1.png",
            "http://a.test/1.png",
            "Low Tide",
        ),
        ("https://www.a.test/", "", ""),
        ("file:///home/cover.jpg", "", ""),
    ],
)
def test_the_cover_and_album_in_stream_url(url, art, album):
    sent = from_icy(f"StreamTitle='A - B';StreamUrl='{url}';".encode())
    assert (sent.art_url, sent.album) == (art, album)


def test_what_a_station_says_of_itself(station, listen):
    def answer(request):
        about = {"icy-name": "Rádio\x1b Mar", "icy-genre": "News", "icy-br": "128,128"}
        request.answer("ICY 200 OK", about)
        request.send(tone_song(400, 30, gap=1).audio)

    health = listen(station.serve("/", answer)).until(lambda it: it.begun).healths[1]
    assert (health.name, health.genre, health.kbps) == ("Rádio Mar", "News", 128)
