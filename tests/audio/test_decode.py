"""Files as they really come: cut, damaged, joined, misnamed, or not audio at all."""

import gc
import os
import random
import socket
import subprocess
import sys
import tracemalloc
import wave

import av.filter
import psutil
import pytest

from rlradio.audio.measure import measure
from rlradio.errors import RadioError
from tests.support.audio import convert, generate


@pytest.mark.parametrize(
    "suffix", ["mp3", "aac", "m4a", "ogg", "opus", "flac", "aiff", "ts", "webm", "wma", "wv"]
)
def test_each_format_is_known_by_its_content(song, tmp_path, suffix):
    path = convert(song, tmp_path / f"a.{suffix}").rename(tmp_path / "track.part")
    measured = measure(path)
    assert measured.seconds == pytest.approx(10, abs=0.15)
    assert measured.loudness == pytest.approx(measure(song).loudness, abs=1)


@pytest.mark.parametrize("suffix", ["mp3", "aac"])
@pytest.mark.parametrize("start", [1001, 7777, 20_011])
def test_a_stream_cut_at_any_byte(song, tmp_path, suffix, start):
    # Bytes that happen to look like an AAC header cost up to 8 kB, a third of a second here.
    whole = convert(song, tmp_path / f"a.{suffix}", "-b:a", "192k").read_bytes()
    (path := tmp_path / "cut").write_bytes(whole[start:-3333])
    assert measure(path).seconds == pytest.approx(10 * (1 - (start + 3333) / len(whole)), abs=0.5)


@pytest.mark.parametrize("suffix", ["mp3", "ogg", "opus", "flac", "wav"])
def test_a_file_still_growing(song, tmp_path, suffix):
    path = convert(song, tmp_path / f"a.{suffix}")
    os.truncate(path, path.stat().st_size // 2)
    assert 3.5 < measure(path).seconds < 5.5


@pytest.mark.parametrize("suffix", ["mp3", "aac", "ogg", "flac"])
def test_damaged_frames_are_passed_over(song, tmp_path, suffix):
    path = convert(song, tmp_path / f"a.{suffix}")
    data = bytearray(path.read_bytes())
    for place in (len(data) // 4, len(data) // 2):
        data[place : place + 900] = random.Random(place).randbytes(900)
    path.write_bytes(data)
    measured = measure(path)
    assert 7.5 < measured.seconds < 10.2
    assert measured.loudness == pytest.approx(measure(song).loudness, abs=1)


def test_a_damaged_flac_frame_is_never_a_burst_of_noise(song, tmp_path):
    path = convert(song, tmp_path / "a.flac", "-af", "volume=0.1", "-sample_fmt", "s16")
    data, peak = bytearray(path.read_bytes()), measure(path).peak
    for place in range(20_000, len(data), 20_000):
        data[place : place + 9] = random.Random(place).randbytes(9)
    path.write_bytes(data)
    assert measure(path).peak <= peak


@pytest.mark.parametrize("suffix", ["mp3", "aac"])
def test_rate_and_channels_may_change_midway(song, tmp_path, suffix):
    bare = ("-write_xing", 0, "-id3v2_version", 0, "-map_metadata", -1)
    first = convert(song, tmp_path / f"a.{suffix}", "-ar", 44_100, *bare).read_bytes()
    second = convert(song, tmp_path / f"b.{suffix}", "-ar", 22_050, "-ac", 1, *bare).read_bytes()
    (path := tmp_path / "joined").write_bytes(first + second)
    assert measure(path).seconds == pytest.approx(20, abs=0.4)


@pytest.mark.parametrize("suffix", ["ogg", "opus"])
def test_chained_ogg_is_read_to_its_end(song, tmp_path, suffix):
    links = [convert(song, tmp_path / f"{name}.{suffix}").read_bytes() for name in "ab"]
    (path := tmp_path / "chain").write_bytes(b"".join(links))
    assert measure(path).seconds == pytest.approx(20, abs=0.2)


@pytest.mark.linux
@pytest.mark.parametrize("name", ["concat:a|b.wav", "50%d é 日本?.wav", "-.wav", "song.mp3"])
def test_a_name_is_only_a_name(song, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(song.read_bytes())
    assert measure((tmp_path / name).relative_to(tmp_path)).seconds == pytest.approx(10)


@pytest.mark.parametrize("name", ["a.mp3", "a.aac", "a.ogg", "a.flac", "a"])
@pytest.mark.parametrize(
    "content",
    [b"", b"<html>Not found</html>" * 500, bytes(50_000), random.Random(1).randbytes(300_000)],
    ids=["empty", "page", "zeros", "random"],
)
def test_what_is_not_audio_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RadioError, match=f"^{name} .*audio"):
        measure(tmp_path / name)


def test_a_film_without_sound_is_refused(tmp_path):
    with pytest.raises(RadioError, match="no audio"):
        measure(generate(tmp_path / "a.mkv", "color=s=16x16:d=1", "-c:v", "ffv1"))


@pytest.mark.parametrize(("channels", "rate"), [(9, 8000), (1, 500), (1, 2_000_000)])
def test_what_is_past_the_limits_is_refused(tmp_path, channels, rate):
    with wave.open(str(tmp_path / "a.wav"), "w") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(18_000))
    with pytest.raises(RadioError, match=f"{channels} channels at {rate} Hz"):
        measure(tmp_path / "a.wav")


@pytest.mark.linux
def test_only_a_regular_file_is_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path, tmp_path / "missing.mp3", tmp_path / "pipe"):
        with pytest.raises(RadioError, match="no file"):
            measure(path)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp3"])
def test_a_playlist_opens_nothing_else(song, tmp_path, name):
    convert(song, tmp_path / "real.ts")
    hls = "#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\n{}\n#EXT-X-ENDLIST\n"
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for text in (
            hls.format("real.ts"),
            hls.format(address),
            "ffconcat version 1.0\nfile real.ts",
        ):
            (tmp_path / name).write_text(text)
            with pytest.raises(RadioError):
                measure(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_only_the_start_is_read_when_asked(song):
    assert measure(song, max_seconds=7.25).seconds == pytest.approx(7.25)
    assert measure(song, max_seconds=60) == measure(song)


def test_memory_does_not_grow_with_length(tmp_path):
    peaks = []
    for minutes in (3, 30):
        path = generate(tmp_path / f"{minutes}.wav", f"anoisesrc=r=4000:d={minutes * 60}")
        tracemalloc.start()
        measure(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_no_audio_waits_for_the_cycle_collector(song):
    # Buffers that FFmpeg holds are hidden from tracemalloc, and never prompt a collection.
    def held():
        return sum(isinstance(o, av.filter.Graph | av.AudioFrame) for o in gc.get_objects())

    gc.disable()
    try:
        before = held()
        measure(song)
        assert held() <= before
    finally:
        gc.enable()


def test_no_file_is_left_open(song):
    for limit in (None, 1):
        measure(song, max_seconds=limit)
    assert str(song) not in [file.path for file in psutil.Process().open_files()]


def test_the_light_modules_import_nothing_heavy():
    code = (
        "import sys, rlradio.audio.measurement, rlradio.audio.demo;"
        "sys.exit(bool({'numpy', 'av'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
