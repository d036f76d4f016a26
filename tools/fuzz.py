"""Fuzz one of our parsers. Any exception but RadioError is a finding, and so is a slow input.

    python -m tools.fuzz lists [--seconds 60]

It needs `pip install atheris` and ffmpeg. libFuzzer leaves a finding in the current folder.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import atheris
from mutagen.ogg import OggPage

with atheris.instrument_imports(include=["rlradio"]):
    from rlradio.errors import RadioError
    from rlradio.sources import lists
    from rlradio.sources.history import read_history
    from rlradio.sources.stream.formats import flac, mpeg, ogg
    from rlradio.sources.stream.titles import metadata, slogans, style
    from rlradio.sources.stream.transport import hls, hls_playlist, icy
    from rlradio.tables import parse_number, read_table
    from rlradio.text import decode_text
    from rlradio.words import one_line
    from tests.support.lists import SAMPLES

PLAYS = [
    {"endTime": "2024-03-01 18:00", "artistName": "A", "trackName": "B", "msPlayed": 95000},
    {
        "ts": "2024-03-01T18:05:00Z",
        "ms_played": 4000,
        "master_metadata_album_artist_name": "A",
        "master_metadata_track_name": "B",
        "reason_end": "fwdbtn",
    },
    {"listened_at": 1709316000, "track_metadata": {"artist_name": "A", "track_name": "B"}},
]


def station_lists(data, _):
    for address in lists.playlist_addresses(data, "http://base.test/a/b"):
        lists.address_key(address)
    repr(lists.parse_list(data)).encode()


def table(data, scratch):
    scratch.write_bytes(data)
    for _, row in read_table(scratch, ["a"]):
        parse_number(row["a"])


def history(data, scratch):
    scratch.write_bytes(data)
    assert all(0 < play.fraction <= 1 for play in read_history(scratch).plays)


def history_seeds():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.json", json.dumps(PLAYS))
    return [json.dumps(PLAYS).encode(), packed.getvalue()]


def same_in_any_chunks(data, split):
    size = 1 + sum(data[-1:])
    assert split([data]) == split([data[at : at + size] for at in range(0, len(data), size)])


def icy_titles(data, _):
    def split(chunks):
        parts = list(icy.split_icy(chunks, interval=8))
        audio = b"".join(part for part in parts if isinstance(part, bytes))
        return audio, [part for part in parts if not isinstance(part, bytes)]

    same_in_any_chunks(data, split)


def icy_seeds():
    blocks = [
        b"StreamTitle='O'Dell - Caf\xe9 &amp; <b>x</b>';StreamUrl='';",
        b'StreamTitle=\'Vela - text="Dusk" song_spot="M" TPID="1"\';',
        b"StreamTitle='';adw_ad='true';durationMilliseconds='9000';insertionType='preroll';",
    ]
    return [b"audio...\6" + block.ljust(96, b"\0") + b"audio...\0" for block in blocks]


def events(splitter, chunks):
    return [event for chunk in chunks for event in splitter.feed(chunk)]


def mpeg_frames(data, _):
    same_in_any_chunks(data, lambda chunks: events(mpeg.MpegSplitter(read_tags=True), chunks))


def ogg_pages(data, _):
    # Every checksum passes, or no mutated page would reach the parser behind it.
    with mock.patch.object(ogg, "_intact_page", lambda data: OggPage(io.BytesIO(data))):
        same_in_any_chunks(data, lambda chunks: events(ogg.OggSplitter(), chunks))


def flac_frames(data, _):
    with mock.patch.object(flac, "_crc8", lambda header: header[-1] & 1):
        same_in_any_chunks(data, lambda chunks: events(flac.FlacSplitter(), chunks))


def wordings(data, _):
    """Each line is a title, and its first byte says for how long it was up."""
    sent = [
        (line[0], metadata.from_text(decode_text(line[1:]))) for line in data.splitlines() if line
    ]
    showings = [slogans.Showing(each.text, byte // 2, byte % 2 == 0) for byte, each in sent[:12]]
    learned = style.learn_style(showings, ["Harbour FM"], {"vela": {"tide"}})
    for _, each in sent:
        reading = learned.read(each.text)
        assert all(name == one_line(name) for name in reading[1:4])


def wording_seeds():
    forms = [
        "xHarbour FM | {0} - {1} (www.a.example)\n)Feel Good",
        "y{1}  By: {0} - Live\n#ADWTAG_1 - Ad Break",
        "y{0}~{1}~~1999~2026-03-01T08:01:53~X",
        'y<?xml?><a><ARTIST>{0}</ARTIST><p name="title"><![CDATA[{1}]]></p></a>',
        'y{{"track": {{"title": "{1}", "artist": ["{0}"]}}}}',
        'ytitle="{1}",artist="{0}"\nyartist={0}&title={1}\nyArtist: {0} Title: {1}',
    ]
    songs = [("Vela", "Dusk"), ("JÃ¶rg", "Rain"), ("Noor", "Go"), ("Vela", "Sea")]
    return ["\n".join(form.format(*song) for song in songs).encode() for form in forms]


def hls_playlists(data, _):
    playlist = hls_playlist.parse_playlist(decode_text(data), "http://base.test/a/b?t=1")
    breaks = hls._Breaks(playlist.segments)
    for index in range(len(playlist.segments)):
        breaks.includes(playlist.segments, index)
    assert hls._start(playlist) >= 0 and 0.5 <= hls.reload_seconds(playlist, changed=True) <= 30


HLS_SEEDS = [
    b"""#EXTM3U
#EXT-X-DEFINE:NAME="a",VALUE="b"
#EXT-X-DEFINE:QUERYPARAM="t"
#EXT-X-START:TIME-OFFSET=-9
#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",DEFAULT=YES,URI="{$a}"
#EXT-X-STREAM-INF:BANDWIDTH=1,CODECS="mp4a.40.2",AUDIO="a"
v""",
    b"""#EXT-X-TARGETDURATION:4
#EXT-X-MEDIA-SEQUENCE:7
#EXT-X-KEY:METHOD=AES-128,URI="k",IV=0x1F
#EXT-X-MAP:URI="i",BYTERANGE="9@0"
#EXT-X-PROGRAM-DATE-TIME:2026-03-01T08:00:00Z
#EXT-X-DATERANGE:START-DATE="2026-03-01T08:00:00Z",DURATION=8,SCTE35-OUT=0xFC
#EXT-X-CUE-OUT:8
#EXTINF:4,A - B
#EXT-X-BYTERANGE:5@9
a
#EXT-X-CUE-IN
#EXT-X-GAP
#EXTINF:4,
b
#EXT-X-ENDLIST""",
]


def tones(*encodings):
    command = "ffmpeg -v error -f lavfi -i sine=d=0.3:r=8000 -metadata title=Dusk {} -"
    return [subprocess.check_output(command.format(options).split()) for options in encodings]


TARGETS = {
    "icy": (icy_titles, icy_seeds),
    "mpeg": (mpeg_frames, lambda: tones("-f mp3", "-f mp2 -ar 16000", "-f adts")),
    "ogg": (ogg_pages, lambda: tones("-f ogg -c libvorbis", "-f opus", "-f oga -c flac")),
    "flac": (
        flac_frames,
        lambda: tones("-f flac -frame_size 256 -t 0.1 -metadata_header_padding 0"),
    ),
    "wording": (wordings, wording_seeds),
    "hls": (hls_playlists, lambda: HLS_SEEDS),
    "lists": (station_lists, lambda: [sample.encode() for sample in SAMPLES.values()]),
    "table": (table, lambda: [b'Title\na,b\n1.5,"x\ny"\n', b"sep=;\nA;B\n1.234,5 %;2\n"]),
    "history": (history, history_seeds),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    target, seeds = TARGETS[arguments.target]
    with tempfile.TemporaryDirectory() as folder:
        corpus, scratch = Path(folder, "corpus"), Path(folder, "input")
        corpus.mkdir()
        for index, seed in enumerate(seeds()):
            (corpus / str(index)).write_bytes(seed)

        def run(data):
            with suppress(RadioError):
                target(data, scratch)

        options = [f"-max_total_time={arguments.seconds}", "-timeout=20", "-seed=1"]
        atheris.Setup([sys.argv[0], str(corpus), *options], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
