import io
import subprocess

import pytest
from mutagen.id3 import ID3, PRIV, TIT2, TPE1

from rlradio.sources import http
from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.formats.mpeg import MpegSplitter
from tests.support.station import Reply, tone_song
from tests.support.station_listener import lead_in, pitches

HEAD = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-KEY:METHOD=NONE\n"
FRAMES_A_SEGMENT = 172
SONG_SECONDS = 31


def audio():
    return b"".join(tone_song(400 + 100 * n, 30, codec="aac", gap=1).audio for n in range(4))


def id3(number):
    """The tag of a segment, whose title is that of the song on at its start."""
    tag, file = ID3(), io.BytesIO()
    tag.add(PRIV(owner="com.apple.streaming.transportStreamTimestamp", data=bytes(8)))
    tag.add(TPE1(text="Vela"))
    tag.add(TIT2(text=str(number * 4 // SONG_SECONDS)))
    tag.save(file, padding=lambda _: 200)
    return file.getvalue()


def packed():
    frames = [e.packets[0] for e in MpegSplitter().feed(audio()) if isinstance(e, Frame)]
    starts = range(0, len(frames), FRAMES_A_SEGMENT)
    return [b"".join(frames[start : start + FRAMES_A_SEGMENT]) for start in starts]


def segmented(folder, kind):
    """As FFmpeg's own HLS writer makes them."""
    command = "ffmpeg -v error -f aac -i - -c copy -hls_time 4 -hls_list_size 0 -hls_segment_type"
    options = ["-bsf:a", "aac_adtstoasc"] if kind == "fmp4" else []
    names = ["-hls_segment_filename", folder / "%03d.seg", folder / "list.m3u8"]
    subprocess.run(
        [*command.split(), kind, *options, *names], input=audio(), check=True, cwd=folder
    )
    return [path.read_bytes() for path in sorted(folder.glob("*.seg"))]


def timed_id3(tag):
    """A tag as a private stream of a transport stream."""
    pes = b"\0\0\1\xbd" + (len(tag) + 8).to_bytes(2) + b"\x84\x80\x05\x21\0\1\0\1" + tag
    return b"".join(
        bytes((0x47, 0x01 if at else 0x41, 0x77, 0x10)) + pes[at : at + 184].ljust(184, b"\xff")
        for at in range(0, len(pes), 184)
    )


def emsg(tag):
    body = b"\1\0\0\0" + bytes(20) + b"https://aomedia.org/emsg/ID3\0\0" + tag
    return (len(body) + 8).to_bytes(4) + b"emsg" + body


def serve_live(station, segments, *, head=HEAD, entry=lambda number: "#EXTINF:4.0,no desc"):
    """A window of six segments, which moves on by three at each reload."""
    for number, segment in enumerate(segments):
        station.serve(f"/hls/{number}.bin", Reply(segment))
    windows = [
        f"{head}#EXT-X-MEDIA-SEQUENCE:{first + 70}\n"
        + "".join(f"{entry(n)}\n{n}.bin\n" for n in range(first, min(first + 6, len(segments))))
        for first in range(0, len(segments) - 3, 3)
    ]
    return station.serve("/hls/live.m3u", *map(Reply, windows))


@pytest.mark.parametrize("kind", ["packed", "mpegts", "fmp4"])
def test_hls_plays_and_is_cut_at_its_titles(station, listen, tmp_path, kind):
    wrap = {"packed": bytes, "mpegts": timed_id3, "fmp4": emsg}[kind]
    segments = packed() if kind == "packed" else segmented(tmp_path, kind)
    head = HEAD
    if kind == "fmp4":
        station.serve("/hls/init.mp4", Reply((tmp_path / "init.mp4").read_bytes()))
        head += '#EXT-X-MAP:URI="init.mp4"\n'
    serve_live(station, [wrap(id3(n)) + data for n, data in enumerate(segments)], head=head)
    master = (
        '#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=200000,CODECS="ec-3"\ndolby.m3u8\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=64000,CODECS="mp4a.40.2"\nhls/live.m3u\n'
    )
    heard = listen(station.serve("/master", Reply(master))).until(lambda it: len(it.tracks) == 2)
    assert [(t.artist, t.title, pitches(t)) for t in heard.tracks[:2]] == [
        ("Vela", "1", (500, 500)),
        ("Vela", "2", (600, 600)),
    ]
    assert lead_in(heard.tracks[0]) < 0.07 and not heard.troubles
    assert station.connections("/hls/4.bin") == 1 and not station.connections("/dolby.m3u8")


def test_titles_and_ad_cues_in_the_playlist(station, listen):
    def entry(number):
        cue = {8: "#EXT-X-CUE-OUT:31\n", 16: "#EXT-X-CUE-IN\n"}.get(number, "")
        cue = "#EXT-X-CUE-OUT-CONT\n" if 8 < number < 16 else cue
        return f'{cue}#EXTINF:4,title="{number // 8}",artist="Vela"'

    heard = listen(serve_live(station, packed(), entry=entry)).until(lambda it: it.tracks)
    assert [(r.title, pitches(r)) for r in heard.ended[:2]] == [
        ("0", (400, 400)),
        ("2", (600, 600)),
    ]


def test_byte_ranges_of_one_file(station, listen):
    data = audio()

    def ranged(request):
        first, last = map(int, request.headers["range"].removeprefix("bytes=").split("-"))
        Reply(data[first : last + 1], 206, {"Content-Range": f"bytes {first}-{last}/*"})(request)

    station.serve("/all.aac", ranged)
    entries = "#EXTINF:4,\n#EXT-X-BYTERANGE:50000\nall.aac\n" * 6
    url = station.serve("/a", Reply(f"{HEAD}{entries}#EXT-X-ENDLIST\n"), Reply(status=404))
    (piece,) = listen(url).until_trouble("404").ended
    assert data.startswith(piece.path.read_bytes()) and piece.size > 299_000


@pytest.mark.parametrize(
    ("playlist", "cause"),
    [
        ('#EXT-X-KEY:METHOD=AES-128,URI="key"\n#EXTINF:4,\na.ts', "encrypted"),
        ("#EXT-X-STREAM-INF:BANDWIDTH=1\n/a", "without end"),
        ("#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{local}", "only HTTP"),
        ("#EXT-X-TARGETDURATION:four\n", "cannot be read"),
        ("#EXT-X-TARGETDURATION:4\n#EXTINF:4,\ngone.ts", "404"),
    ],
)
def test_playlists_that_cannot_be_played(station, listen, tmp_path, playlist, cause):
    body = "#EXTM3U\n" + playlist.format(local=(tmp_path / "own.aac").as_uri())
    listen(station.serve("/a", Reply(body))).until_trouble(cause)


def test_a_playlist_that_stops_moving(station, listen, monkeypatch):
    head = HEAD.replace("DURATION:4", "DURATION:1")
    monkeypatch.setattr(http, "STALL_SECONDS", 3)
    listen(serve_live(station, packed()[:6], head=head)).until_trouble("nothing new")
