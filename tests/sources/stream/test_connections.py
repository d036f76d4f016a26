"""Addresses, playlists, mirrors, failures and reconnecting."""

import errno
import shutil
import socket
import struct
import threading
import time
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from rlradio import __version__
from rlradio.sources import http
from rlradio.sources.reception import Condition, Outcome
from rlradio.sources.stream import backoff, receiver
from tests.support.icecast import Icecast
from tests.support.station import Reply, Song, Stream, tone_song
from tests.support.station_listener import pitches
from tests.support.waiting import wait_for


def track(number, gap=1.0):
    return tone_song(400 + 100 * number, 30, f"A - {number}", gap=gap)


@pytest.fixture
def live(station):
    return station.serve("/live", Stream([track(0)]))


def plays(listener):
    return listener.until(lambda it: it.begun).begun[0].title == "0"


def endless(head, filler):
    def answer(request):
        request.send(head)
        while not request.stopping.is_set():
            request.send(filler * 4096)

    return answer


@pytest.mark.parametrize("line", ["ICY 200 OK", "ICY 200", "HTTP/1.0 200 OK", "HTTP/1.1 200 OK"])
def test_status_lines(station, listen, line):
    assert plays(listen(station.serve("/", Stream([track(0)], status_line=line))))
    assert station.requests[0].headers["user-agent"] == f"RLradio/{__version__}"


@pytest.mark.linux
def test_a_real_icecast(listen):
    with Icecast(burst_bytes=4000) as icecast:
        listeners = []
        for codec in ("mp3", "vorbis"):
            songs = [tone_song(400 + 100 * n, 30, f"A - {n}", codec, gap=1) for n in range(3)]
            listeners.append(listen(icecast.mount(f"/{codec}", songs, speed=15, lead=10)))
        for listener in listeners:
            first = listener.until(lambda it: it.tracks).stop().tracks[0]
            assert pitches(first) == (400 + 100 * int(first.title),) * 2
            assert first.seconds == pytest.approx(31, abs=0.2)


@pytest.mark.parametrize(
    "page", ["<!DOCTYPE html><title>Radio</title>", "\ufeff\n <HTML lang=en>http://a.invalid/"]
)
def test_a_web_page_is_called_one(station, listen, page):
    url = station.serve("/", Reply(page, headers={"Content-Type": "audio/mpeg"}))
    assert "web page" in listen(url).until_trouble().troubles[0].detail


def test_redirects_keep_asking_for_titles(station, listen, live):
    hops = [
        ("/a/b", 301, "location", "../c d"),
        ("/c%20d", 302, "LOCATION", f"//127.0.0.1:{station.port}/é"),
        ("/%C3%A9", 303, "Location", "?x=1"),
        ("/%C3%A9?x=1", 307, "Location", f"HTTP://127.0.0.1:{station.port}/e#part"),
        ("/e", 308, "Location", live),
    ]
    for path, status, name, target in hops:
        station.serve(path, Reply("<html>Moved", status, {name: target}))
    assert plays(listen(station.url("/a/b")))


PLAYLISTS = {
    "m3u": lambda url: f"#EXTM3U\n#EXTINF:-1,Name\n{url}\n".encode(),
    "bare": lambda url: url.encode(),
    "relative": lambda url: b"#EXTM3U\nlive\n",
    "pls": lambda url: f"\ufeff[Playlist]\rNumberOfEntries=7\rFILE1={url}\r".encode(),
    "utf-16": lambda url: f"[playlist]\r\nTitle1=Луна\r\nFile1={url}\r\n".encode("utf-16"),
    "asx": lambda url: f'<ASX version="3"><Entry><Ref href="{url}"/></Entry></ASX>'.encode(),
}


@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_is_told_by_its_content(station, listen, live, kind):
    inner = station.serve("/list.m3u8", Reply(PLAYLISTS[kind](live)))
    assert plays(listen(station.serve("/p.php?f=m3u", Reply(inner))))


def test_playlists_that_lead_nowhere(station, listen, tmp_path):
    (tmp_path / "own.mp3").write_bytes(track(0).audio)
    for depth in range(9):
        station.serve(f"/{depth}", Reply(station.url(f"/{depth + 1}")))
    station.serve("/back", Reply(station.url("/cycle")))
    many = "\n".join(station.url(f"/gone{n}") for n in range(500))
    causes = {
        station.url("/0"): "nested over 4 deep",
        station.serve("/cycle", Reply(station.url("/back"))): "leads back to itself",
        station.serve("/file", Reply(f"#EXTM3U\n{(tmp_path / 'own.mp3').as_uri()}")): "only HTTP",
        station.serve("/many", Reply(many)): "None of the first 20",
    }
    for url, cause in causes.items():
        assert not listen(url).until_trouble(cause).stop().begun


def test_mirrors_are_tried_in_turn_and_the_good_one_is_remembered(station, listen, live):
    dead, full = station.url("/dead"), station.serve("/full", Reply(status=503))
    pls = station.serve("/a.pls", Reply(f"[playlist]\nFile1={dead}\nFile2={full}\nFile3={live}"))
    first = listen(dead, pls).until(lambda it: "mirror" in it.habits).stop()
    assert [r.path for r in station.requests] == ["/dead", "/a.pls", "/dead", "/full", "/live"]
    assert plays(listen(dead, pls, habits=first.habits))
    assert station.requests[5].path == "/a.pls"


@pytest.mark.parametrize("status", [401, 403, 404, 429, 503])
def test_a_refusal_is_shown_and_the_station_is_still_tried(station, listen, quick_retries, status):
    url = station.serve("/", *[Reply(status=status)] * 5, Stream([track(0)]))
    listener = listen(url).until(lambda it: it.habits.get("failures") == 0)
    assert all(f"HTTP {status}" in health.detail for health in listener.troubles)
    conditions = [health.condition for health in listener.healths]
    assert conditions[1] is Condition.RETRYING
    assert conditions[-2:] == [Condition.DEAD, Condition.RECEIVING]


def test_shoutcasts_own_refusal(station, listen):
    url = station.serve("/", lambda request: request.send(b"ICY 404 Resource Not Found\r\n\r\n"))
    listen(url).until_trouble("HTTP 404")


def test_waits_grow_with_jitter_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(backoff, "time", SimpleNamespace(time=lambda: 0.0))
    waits = backoff.Backoff({})
    shares = set()
    for longest in [1, 2, 4, 8, *(16 * 1.2**n for n in range(17)), 300, 300]:
        waits.failed([http.HttpError("Full.", 503, None)], "Full.")
        shares.add(waits.seconds_left() / longest)
    assert len(shares) == 23 and all(0.6 <= share <= 1 for share in shares)
    waits.failed([http.NetworkError("Down.")], "Down.")
    assert waits.seconds_left() <= 30


def test_a_new_run_tries_at_once_but_keeps_to_retry_after(monkeypatch):
    habits = {}
    busy = http.HttpError("Full.", 503, 900)
    waits = backoff.Backoff(habits)
    waits.note("http://busy/", busy)
    for _ in range(30):
        waits.failed([busy], "Full.")
    assert backoff.Backoff(habits).seconds_left() > 100
    monkeypatch.setattr(backoff, "_THIS_RUN", "another")
    waits = backoff.Backoff(habits)
    assert (waits.seconds_left(), waits.failures) == (0, 0) and waits.refusal("http://busy/")


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_outlasts_the_receiver(station, listen, quick_retries, as_date):
    when = formatdate(time.time() + 900, usegmt=True) if as_date else "900"
    busy = station.serve("/busy", Reply(status=429, headers={"Retry-After": when}))
    mirrors = busy, station.url("/dead")
    first = listen(*mirrors).until(lambda it: len(it.troubles) > 4).stop()
    second = listen(*mirrors, habits=first.habits)
    second.until(lambda it: len(it.troubles) > 2).until_trouble("429")
    assert station.connections("/busy") == 1 < station.connections("/dead")


def test_it_tries_again_when_retry_after_is_up(station, listen, quick_retries):
    busy = Reply(status=503, headers={"Retry-After": "1"})
    assert plays(listen(station.serve("/", busy, Stream([track(0)]))))
    assert station.requests[1].at - station.requests[0].at > 0.9


@pytest.mark.parametrize("gap", [0.0, 1.0])
def test_songs_are_whole_when_the_server_closes_at_every_break(hear, gap):
    jingle = tone_song(1500, 10, "Jingle - 1", gap=gap)
    heard = hear([track(0, gap)], [track(1, gap)], [jingle], [track(2, gap)], [track(3)])
    assert heard.titles == ["1", "2", "3"]
    assert all("404" in health.detail for health in heard.troubles)


def test_songs_that_sound_alike_are_whole_when_the_server_closes_at_every_break(hear):
    heard = hear(*([replace(track(0), title=f"A - {n}")] for n in (0, 1, 0, 1)))
    assert heard.titles == ["1", "0", "1"]


def test_a_close_in_the_middle_of_a_song_leaves_no_track_of_it(hear):
    rest = replace(track(2), title="A - 1")
    heard = hear([track(0), track(1, gap=0)], [rest, track(3)])
    assert heard.ended[1].outcome is Outcome.BROKEN and heard.titles == ["3"]


def cut_off(song):
    return replace(song, audio=song.audio[: len(song.audio) * 5 // 6], seconds=song.seconds * 5 / 6)


def test_a_song_that_a_close_cuts_off_is_no_track_whatever_title_follows(hear):
    heard = hear([track(0), cut_off(track(1))], [track(2), track(3)])
    assert heard.ended[1].outcome is Outcome.BROKEN and heard.titles == ["3"]


def test_nor_is_it_on_a_server_that_otherwise_closes_at_breaks(hear):
    assert hear([track(0)], [track(1)], [cut_off(track(2))], [track(3)]).titles == ["1"]


def test_a_server_that_ends_every_song_in_full_flow_still_gives_tracks(hear):
    heard = hear(*([cut_off(track(number))] for number in range(5)))
    assert heard.titles == ["2", "3"]


def test_a_close_after_a_sleep_is_not_taken_for_a_break(station, listen, monkeypatch):
    slept, woken = [], threading.Event()
    clock = SimpleNamespace(time=lambda: time.time() + sum(slept), monotonic=time.monotonic)
    monkeypatch.setattr(receiver, "time", clock)

    def sleeps(request):
        Stream([track(0), track(1, gap=0)], then="close")(request)
        woken.wait(60)

    listener = listen(station.serve("/", sleeps, Stream([track(2), track(3), track(4)])))
    listener.until(lambda it: it.begun)
    slept.append(3600)
    woken.set()
    assert listener.until(lambda it: it.tracks).titles[0] == "3"


def test_a_dropped_connection_is_made_again(station, listen, quick_retries):
    drop = threading.Event()

    def drops(request):
        Stream([track(0), track(1, gap=0)], then="close")(request)
        drop.wait(60)
        request.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    listener = listen(station.serve("/", drops, Stream([track(2), track(3), track(4)])))
    listener.until(lambda it: len(it.begun) == 2)
    drop.set()
    assert listener.until(lambda it: it.tracks).titles[0] == "3"
    assert "dropped" in listener.troubles[0].detail


def test_the_same_few_seconds_every_time(station, listen, live, quick_retries):
    loop = station.serve("/loop", Stream([tone_song(1500, 3, "Sorry - Off air")], then="close"))
    alone = listen(loop).until(lambda it: it.healths and it.healths[-1].condition is Condition.DEAD)
    alone.stop()
    assert "the same 3 seconds" in alone.healths[-1].detail
    assert not alone.tracks and len(alone.begun) <= 2
    listen(loop, live).until(lambda it: "0" in [piece.title for piece in it.begun])


def test_a_file_of_unstated_length_is_not_fetched_over_and_over(station, listen, quick_retries):
    url = station.serve("/a.mp3", Stream([tone_song(400, 110)], metaint=0, name="", then="close"))
    listener = listen(url).until(lambda it: it.habits.get("failures", 0) > 4)
    assert "the same 110 seconds" in listener.troubles[-1].detail and station.connections() == 2


def test_the_codec_and_rate_may_differ_after_a_reconnect(hear):
    other = [tone_song(hertz, 30, f"B - {hertz}", "aac", gap=1, rate=22050) for hertz in (800, 900)]
    heard = hear([track(0), track(1)], other)
    assert [(t.path.suffix, pitches(t)[0]) for t in heard.tracks] == [
        (".mp3", 500),
        (".aac", 800),
        (".aac", 900),
    ]


@pytest.mark.parametrize("lag", [-5, 0, 5])
def test_the_rate_may_change_within_a_connection(hear, lag):
    slower = tone_song(800, 30, "A - Slower", gap=1, rate=22050)
    heard = hear(Stream([track(0), slower, track(1)], title_lag=lag))
    assert [(t.title, pitches(t)) for t in heard.tracks] == [
        ("Slower", (800, 800)),
        ("1", (500, 500)),
    ]


def test_an_open_socket_with_nothing_coming(station, listen, live, monkeypatch):
    monkeypatch.setattr(http, "STALL_SECONDS", 0.3)
    stalled = listen(live).until_trouble("sent nothing")
    assert all(piece.outcome is Outcome.BROKEN for piece in stalled.stop().ended)
    monkeypatch.setattr(http, "ANSWER_SECONDS", 0.3)
    listen(station.serve("/mute", lambda request: request.hold())).until_trouble("did not answer")


@pytest.mark.parametrize(
    ("head", "filler", "cause"),
    [
        (b"ICY 200 OK\r\nicy-name: ", b"x", "header that is too long"),
        (b"HTTP/1.0 200 OK\r\n", b"a: b\r\n", "header that is too long"),
        (b"HTTP/1.0 200 OK\r\n\r\n#EXTM3U\n", b"#comment\n", "over the limit"),
        (b"HTTP/1.0 200 OK\r\n\r\n", b"\1\2\3\4", "no audio"),
    ],
)
def test_what_never_ends_meets_a_limit(station, listen, head, filler, cause):
    assert not listen(station.serve("/", endless(head, filler))).until_trouble(cause).begun


def test_noise_is_not_audio(station, listen):
    noise = Song(np.random.default_rng(0).bytes(300_000), 20, "A - B")
    listener = listen(station.serve("/", Stream([noise], then="close")))
    assert not listener.until_trouble("no audio").begun


def test_closing_hangs_up_and_breaks_the_piece(station, listen, live):
    listener = listen(live).until(lambda it: it.receiver.received_bytes > len(track(0).audio))
    listener.until(lambda it: it.begun).stop()
    assert [piece.outcome for piece in listener.ended] == [Outcome.BROKEN]
    wait_for(lambda: station.open_connections == 0)


def test_a_late_title_from_one_station_never_reaches_another(station, listen):
    old = listen(station.serve("/old", Stream([track(0), track(1)], speed=50, then="loop")))
    old.until(lambda it: it.begun).receiver.close()
    new = listen(station.serve("/new", Stream([track(2), track(3)])))
    assert [r.title for r in new.until(lambda it: len(it.begun) == 2).begun] == ["2", "3"]


def test_a_deleted_folder_is_made_again(station, listen, quick_retries):
    listener = listen(station.serve("/", Stream([track(0), track(1)], speed=30, then="loop")))
    listener.until(lambda it: it.begun)
    shutil.rmtree(listener.folder, ignore_errors=True)
    listener.until_trouble("deleted").until(lambda it: it.begun[-1].path.exists())


def test_a_full_disk_is_a_trouble(station, listen, monkeypatch, quick_retries):
    listener = listen(station.serve("/", Stream([track(0), track(1)], speed=30, then="loop")))
    listener.until(lambda it: it.begun)
    real_open = Path.open

    def full(path, *arguments, **options):
        if path.parent == listener.folder:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full)
        listener.until_trouble("No space left")
        begun = len(listener.begun)
    listener.until(lambda it: len(it.begun) > begun)


def test_a_folder_that_cannot_be_written_is_a_trouble(listen, live, tmp_path, quick_retries):
    (tmp_path / "0").write_text("in the way")
    listener = listen(live).until_trouble("Cannot write")
    (tmp_path / "0").unlink()
    assert plays(listener)
