import io
from dataclasses import replace

import av
import pytest
from mutagen.ogg import OggPage

from tests.support.station import Stream, tone_song
from tests.support.station_audio import decode
from tests.support.station_listener import pitches

SUFFIXES = {"vorbis": ".ogg", "opus": ".opus", "flac": ".oga"}


def link(number, codec, title=None):
    rate = 16000 if number % 2 else 24000
    return tone_song(400 + 100 * number, 30, title or f"Ä - {number}", codec, rate=rate, kbps=32)


def joined_midway(song):
    """As Icecast sends it: the headers, and then pages from well into the link."""
    file, pages = io.BytesIO(song.audio), []
    while file.tell() < len(song.audio):
        pages.append(OggPage(file))
    kept = [page for page in pages if not 0 < page.position < pages[-1].position // 3]
    return replace(song, audio=b"".join(page.write() for page in kept))


@pytest.mark.parametrize("codec", SUFFIXES)
def test_each_link_is_a_track_with_its_own_title(hear, codec):
    heard = hear([joined_midway(link(0, codec)), link(1, codec), link(2, codec)])
    assert [(r.artist, r.title, r.has_start) for r in heard.ended] == [
        ("Ä", "0", False),
        ("Ä", "1", True),
        ("Ä", "2", True),
    ]
    assert [pitches(track) for track in heard.tracks] == [(500, 500), (600, 600)]
    assert [track.seconds for track in heard.tracks] == pytest.approx([30, 30], abs=0.01)
    for piece in heard.ended:
        assert piece.path.suffix == SUFFIXES[codec]
        samples, rate = decode(piece.path.read_bytes())
        assert len(samples) / rate == pytest.approx(piece.seconds, abs=0.05)
        with av.open(piece.path) as container:
            assert next(container.decode(audio=0)).time == pytest.approx(0, abs=0.05)
            assert container.duration / av.time_base == pytest.approx(piece.seconds, abs=0.05)


def test_the_codec_may_change_from_link_to_link(hear):
    heard = hear([link(n, codec) for n, codec in enumerate(SUFFIXES)])
    assert [track.path.suffix for track in heard.tracks] == list(SUFFIXES.values())


def test_a_link_that_only_repeats_the_tags_is_no_new_track(hear):
    heard = hear([link(1, "vorbis"), link(1, "vorbis"), link(2, "vorbis")])
    assert [(track.title, round(track.seconds)) for track in heard.tracks] == [("1", 60), ("2", 30)]


def test_untagged_links_are_tracks_and_short_ones_are_not(hear):
    bare, jingle = (tone_song(500, s, None, "opus", rate=16000, kbps=32) for s in (30, 8))
    heard = hear([link(1, "opus"), bare, jingle, bare])
    assert [round(track.seconds) for track in heard.tracks] == [30, 30, 30]


def test_icy_titles_cut_an_unchained_stream(hear):
    one = tone_song(500, 90, None, "vorbis", rate=16000, kbps=32)
    third = len(one.audio) // 3 + 1
    parts = [
        replace(one, audio=one.audio[n * third :][:third], seconds=30, title=f"A - {n}")
        for n in range(3)
    ]
    assert hear(Stream(parts, metaint=500)).titles[-2:] == ["1", "2"]
