import io
import subprocess

import pytest
from mutagen.id3 import ID3, PRIV, TIT2, TPE1

from rlradio.sources import http
from rlradio.sources.stream.events import Frame
from rlradio.sources.stream.formats.mpeg import MpegSplitter
from rlradio.sources.stream.transport import hls
from rlradio.sources.stream.transport.hls_playlist import parse_playlist
from tests.support.station import Reply, tone_song
from tests.support.station_listener import lead_in, pitches

HEAD = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-KEY:METHOD=NONE\n"
FRAMES_A_SEGMENT = 172
SONG_SECONDS = 31


@pytest.fixture
def quick_reloads(monkeypatch):
    monkeypatch.setattr(hls, "reload_seconds", lambda playlist, changed: 0.05)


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
def test_hls_plays_and_is_cut_at_its_titles(station, listen, quick_reloads, tmp_path, kind):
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


def date(number):
    return f"2026-03-01T08:{number * 4 // 60:02}:{number * 4 % 60:02}Z"


CUES = {
    "continued": {8: "CUE-OUT:31", **dict.fromkeys(range(9, 16), "CUE-OUT-CONT"), 16: "CUE-IN"},
    "out and in": {8: "CUE-OUT", 16: "CUE-IN"},
    "longer than stated": {8: "CUE-OUT:DURATION=28", 16: "CUE-IN"},
    "by its length": {8: "CUE-OUT:32"},
    "by dates": {
        n: f'PROGRAM-DATE-TIME:{date(n)}\n#EXT-X-DATERANGE:ID="1",START-DATE="{date(8)}",'
        "PLANNED-DURATION=32,SCTE35-OUT=0xFC"
        for n in range(40)
    },
}


@pytest.mark.parametrize("cues", CUES)
def test_titles_and_ad_cues_in_the_playlist(station, listen, quick_reloads, cues):
    def entry(number):
        cue = f"#EXT-X-{CUES[cues][number]}\n" if number in CUES[cues] else ""
        return f'{cue}#EXTINF:4,title="{number // 8}",artist="Vela"'

    heard = listen(serve_live(station, packed(), entry=entry)).until(lambda it: it.tracks)
    assert [(r.title, pitches(r)) for r in heard.ended[:2]] == [
        ("0", (400, 400)),
        ("2", (600, 600)),
    ]


def whole_playlist(station, entries, path="/a"):
    return station.serve(path, Reply(f"{HEAD}{entries}#EXT-X-ENDLIST\n"))


def received(listen, url):
    pieces = listen(url).until_trouble("one recording").ended
    return b"".join(piece.path.read_bytes() for piece in pieces)


def test_aes_128_with_keys_that_change(station, listen):
    segments, entries = packed()[:6], "#EXT-X-MEDIA-SEQUENCE:7\n"
    for index, segment in enumerate(segments):
        key, iv = bytes([index // 3]) * 16, f"{7 + index if index < 3 else 0xABC:032x}"
        command = ["openssl", "aes-128-cbc", "-K", key.hex(), "-iv", iv]
        station.serve(f"/{index}", Reply(subprocess.check_output(command, input=segment)))
        if index % 3 == 0:
            station.serve(f"/key{index}", Reply(key))
            entries += f'#EXT-X-KEY:METHOD=AES-128,URI="key{index}"{f",IV=0x{iv}" * bool(index)}\n'
            entries += '#EXT-X-KEY:METHOD=SAMPLE-AES,URI="skd://a",KEYFORMAT="com.apple.x"\n'
        entries += f"#EXTINF:4,\n{index}\n"
    assert received(listen, whole_playlist(station, entries)) == b"".join(segments)
    assert station.connections("/key0") == station.connections("/key3") == 1


def test_the_default_rendition_with_variables_a_gap_and_a_start(station, listen):
    segments = packed()[:9]
    for index, segment in enumerate(segments):
        station.serve(f"/en/{index}?t=9", Reply(segment))
    entries = '#EXT-X-DEFINE:IMPORT="in"\n#EXT-X-DEFINE:QUERYPARAM="t"\n'
    entries += '#EXT-X-PROGRAM-DATE-TIME:soon\n#EXT-X-PART:DURATION=1,URI="part"\n'
    for n in range(9):
        entries += "#EXT-X-GAP\n" * (n == 4) + f"#EXTINF:4,\n{{$in}}/{n}?t={{$t}}\n"
    whole_playlist(station, entries, "/second?t=9")
    master = (
        '#EXTM3U\n#EXT-X-DEFINE:NAME="in",VALUE="en"\n#EXT-X-START:TIME-OFFSET=9\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="1",DEFAULT=NO,URI="first"\n'
        '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="2",DEFAULT=YES,URI="second?t=9"\n'
        '#EXT-X-STREAM-INF:BANDWIDTH=64000,AUDIO="a"\nfirst\n'
    )
    data = received(listen, station.serve("/master", Reply(master)))
    assert data == b"".join(segments[2:4] + segments[5:])
    assert not station.connections("/first") and not station.connections("/en/4?t=9")


@pytest.mark.parametrize(
    ("lengths", "changed", "seconds"), [([6] * 3, True, 6), ([6] * 3, False, 3), ([2] * 3, True, 2)]
)
def test_the_wait_before_a_reload(lengths, changed, seconds):
    text = "#EXT-X-TARGETDURATION:6\n" + "".join(f"#EXTINF:{n},\na\n" for n in lengths)
    assert hls.reload_seconds(parse_playlist(text, "http://a/"), changed=changed) == seconds


def test_byte_ranges_of_one_file(station, listen):
    data = audio()

    def ranged(request):
        first, last = map(int, request.headers["range"].removeprefix("bytes=").split("-"))
        Reply(data[first : last + 1], 206, {"Content-Range": f"bytes {first}-{last}/*"})(request)

    station.serve("/all.aac", ranged)
    entries = "#EXTINF:4,\n#EXT-X-BYTERANGE:50000\nall.aac\n" * 6
    (piece,) = listen(whole_playlist(station, entries)).until_trouble("one recording").ended
    assert data.startswith(piece.path.read_bytes()) and piece.size > 299_000


@pytest.mark.parametrize(
    ("playlist", "cause"),
    [
        ('#EXT-X-KEY:METHOD=AES-128,URI="a"\n#EXTINF:4,\na', "key does not fit"),
        ('#EXT-X-KEY:METHOD=AES-128,URI="{local}"\n#EXTINF:4,\na', "only HTTP"),
        (
            '#EXT-X-KEY:METHOD=SAMPLE-AES,KEYFORMAT="com.apple.streamingkeydelivery"\n#EXTINF:4,\na',
            "DRM (FairPlay)",
        ),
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
    listen(serve_live(station, packed()[:6], head=head)).until_trouble("nothing new").stop()
    # A second after the first load, and then each half second, of the three that it waits.
    times = [request.at for request in station.requests if request.path == "/hls/live.m3u"]
    assert times[1] - times[0] > 0.7 and len(times) <= 8
