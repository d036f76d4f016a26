"""Properties: chunking changes nothing, and any bytes give a result or a clear error."""

import tempfile
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.sources.reception import Began, Ended
from rlradio.sources.stream.cutting.cutter import Cutter, CutterContext
from rlradio.sources.stream.cutting.pieces import InterruptedPiece
from rlradio.sources.stream.cutting.prerolls import PrerollDetector
from rlradio.sources.stream.events import Frame, Metadata
from rlradio.sources.stream.formats.mpeg import MpegSplitter, self_contained
from rlradio.sources.stream.formats.ogg import OggSplitter
from rlradio.sources.stream.titles.reader import TitleReader
from rlradio.sources.stream.transport.icy import split_icy
from rlradio.sources.stream.transport.segments import SegmentReader
from tests.support.station import Stream, encode, tone, tone_song
from tests.support.station_audio import decode

seeded = settings(derandomize=True, deadline=None, max_examples=12)
CODECS = ["mp3", "aac", "opus"]
INTERVAL = 1000


def songs(codec):
    return [
        tone_song(400 + 100 * n, 21, f"A - {n}", codec, gap=1, rate=16000, kbps=16)
        for n in range(3)
    ]


@cache
def wire(codec):
    return b"".join(data for _, data in Stream(songs(codec), metaint=INTERVAL, title_lag=3).wire())


def chunked(data, sizes):
    at = 0
    for size in cycle(sizes):
        if at >= len(data):
            return
        yield data[at : at + size]
        at += size


def events(chunks, codec):
    splitter = OggSplitter() if codec == "opus" else MpegSplitter()
    for part in split_icy(chunks, INTERVAL):
        if isinstance(part, bytes):
            yield splitter.feed(part)
        elif codec != "opus":
            yield [part]


def pieces(batches):
    reports = []
    with tempfile.TemporaryDirectory() as folder:
        context = CutterContext(Path(folder), reports.append, {}, False, InterruptedPiece())
        cutter = Cutter(context, TitleReader({}, Station("Test FM", ("",))), PrerollDetector({}))
        with suppress(RadioError):
            for batch in batches:
                for event in batch:
                    (cutter.add_frame if isinstance(event, Frame) else cutter.add_metadata)(event)
                cutter.flush()
        cutter.finish(cleanly=True)
        context.interrupted.settle(None)
        begun, ended = ([e.recording for e in reports if isinstance(e, k)] for k in (Began, Ended))
        assert begun == ended and all(r.size == r.path.stat().st_size for r in ended)
        assert all(r.seconds >= 0 for r in ended)
        return [(r.title, r.has_start, r.outcome, r.seconds, r.path.read_bytes()) for r in ended]


@cache
def unchunked(codec):
    return pieces(events([wire(codec)], codec))


@pytest.mark.parametrize("codec", CODECS)
@seeded
@given(sizes=st.lists(st.integers(1, 5000), max_size=12))
def test_any_chunking_gives_the_same_tracks(codec, sizes):
    assert [piece[0] for piece in unchunked(codec)] == ["0", "1", "2"]
    assert pieces(events(chunked(wire(codec), [*sizes, 701]), codec)) == unchunked(codec)


@pytest.mark.parametrize("codec", CODECS)
def test_byte_by_byte(codec):
    def flat(chunks):
        return [event for batch in events(chunks, codec) for event in batch]

    start = wire(codec)[:9000]
    assert flat(chunked(start, [1])) == flat([start]) != []


@pytest.mark.parametrize("codec", CODECS)
@seeded
@given(st.lists(st.tuples(st.integers(0, 120_000), st.integers(0, 900), st.binary()), max_size=20))
def test_any_damage_gives_a_result_or_a_clear_error(codec, damage):
    data = bytearray(wire(codec))
    for at, length, junk in damage:
        data[at : at + length] = junk
    assert sum(piece[3] for piece in pieces(events([bytes(data)], codec))) < 70


@settings(seeded, max_examples=200)
@given(
    st.lists(st.sampled_from([b"\xff\xfb", b"\xff\xf1", b"ID3\3\0", b"OggS\0", b"G"]) | st.binary())
)
def test_any_bytes_give_events_or_a_clear_error(parts):
    data = b"".join(parts) * 40
    readers = MpegSplitter(read_tags=True).feed, OggSplitter().feed, SegmentReader().read
    for read in readers:
        with suppress(RadioError):
            assert all(isinstance(event, Frame | Metadata) for event in read(data))


LABELS = [
    *(Metadata(f"A - {n}", exact=n == 3) for n in range(4)),
    Metadata(),
    Metadata("Test FM"),
    Metadata("Test FM - All Day"),
    Metadata("Sunny - Days", exact=True),
    Metadata(is_ad=True),
    Metadata(is_ad=True, seconds=4),
]


@cache
def frames(hertz, rate):
    return list(MpegSplitter().feed(tone_song(hertz, 70, rate=rate, kbps=16).audio))


@settings(seeded, max_examples=30)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(LABELS),
            st.sampled_from([(0, 8000), (400, 8000), (400, 8000), (700, 8000), (400, 11025)]),
            st.sampled_from([0, 5, 30, 80, 150, 200, 450, 950]),
        ),
        max_size=14,
    )
)
def test_any_order_of_titles_and_sounds_gives_sound_files(programme):
    batches = [[label, *frames(*sound)[:count]] for label, sound, count in programme]
    sent = sum(e.samples / e.format.rate for batch in batches for e in batch[1:])
    found = pieces(batches)
    assert sum(piece[3] for piece in found) <= sent + 1e-6
    for *_, seconds, data in found:
        written = sum(frame.samples / frame.format.rate for frame in MpegSplitter().feed(data))
        assert written == pytest.approx(seconds, abs=0.15)


@pytest.mark.parametrize(
    ("rate", "channels", "kbps"), [(44100, 2, 128), (48000, 1, 64), (22050, 2, 48)]
)
def test_an_mp3_cut_anywhere_is_heard_from_its_first_frame(rate, channels, kbps):
    sound = np.tile(tone(500, 2, rate=rate) + tone(3100, 2, rate=rate), (channels, 1))
    data = encode(sound, rate=rate, kbps=kbps)
    cut = list(MpegSplitter().feed(data))
    packets, (whole, _) = [frame.packets[0] for frame in cut], decode(data)
    for first in (20, 33, 41):
        opening = self_contained(packets[first], packets[:first])
        samples, _ = decode(opening + b"".join(packets[first + 1 :]))
        expected = whole[first * cut[0].samples :]
        assert opening != packets[first]
        # The decoder's filters take 1,105 samples to fill, as they do in any MP3.
        assert samples[1105:5000] == pytest.approx(expected[1105:5000], abs=1e-3)
