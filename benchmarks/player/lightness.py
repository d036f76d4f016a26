"""Launch, CPU, memory and the quick commands, each beside its peer in one run.

    python -m benchmarks.player.lightness MUSIC_FOLDER [--minutes 30] [--parts playing paused]

Nine stations send that music as four-minute MP3s at their real pace, each song with a cover. A
tenth channel is a library of 5,000 files with covers. The shelf is stocked first, a third of the
tracks are skipped, and the window is open. The same run is the real-time soak. Memory is also taken
on a first run, when all nine stations are open, and in the demo.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.player.rig import TUNED_MPV, desktop, distant, fresh_home, mpv, spread
from rlradio.remote.client import ask
from tests.support.icecast import Icecast
from tests.support.library import picture
from tests.support.program import rlradio, running, set_channels, status
from tests.support.sound import RATE, Recorder
from tests.support.station import Reply, Station, Stream, song
from tests.support.waiting import wait_for

RLRADIO = Path(sys.executable).with_name("rlradio")
PARTS = ("launch", "playing", "paused", "first-run")


def excerpts(folder, count=6):
    found = []
    for file in sorted(
        p for p in folder.rglob("*") if p.suffix in (".ogg", ".mp3", ".opus", ".flac")
    ):
        command = ["ffmpeg", "-v", "error", "-ss", "15", "-t", "239", "-i", file, "-ar", str(RATE)]
        raw = subprocess.run([*command, "-ac", "2", "-f", "f32le", "-"], capture_output=True).stdout
        samples = np.frombuffer(raw, "f4").reshape(-1, 2).T
        if samples.shape[1] > 200 * RATE:
            found.append(song(np.pad(samples, ((0, 0), (0, RATE))), kbps=128))
        if len(found) == count:
            break
    return found


def programme(music, name):
    return [
        replace(music[n % len(music)], title=f"{name} {n} - Song {name} {n}") for n in range(60)
    ]


def cover(number):
    return picture((number % 256, 90, 160), 1000, codec="mjpeg")


def with_covers(station, songs):
    url = f"http://127.0.0.1:{station.port}/cover"
    return [
        replace(each, title=f"StreamTitle='{each.title}';StreamUrl='{url}{n}.jpg';".encode())
        for n, each in enumerate(songs)
    ]


def add_library(folder, music, albums=500):
    """The files are links to a few, so they take no room."""
    folder.mkdir()
    for number, each in enumerate(music):
        (folder / f".{number}.mp3").write_bytes(each.audio)
    for album in range(albums):
        (place := folder / f"Album {album}").mkdir()
        (place / "cover.jpg").write_bytes(cover(album))
        for track in range(10):
            name = f"Artist {album // 3} - Song {album} {track}.mp3"
            (place / name).hardlink_to(folder / f".{track % len(music)}.mp3")
    rlradio("channels", "add", "Records", folder)
    rlradio("library", "scan")


def launch_to_sound(sound, command, times=7):
    taken = []
    for _ in range(times):
        with Recorder(sound) as recorder:
            mark, launched = recorder.mark(), time.monotonic()
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                wait_for(lambda r=recorder, m=mark: r.since(m).any(), step=0.1)
                taken.append(
                    recorder.arrival(mark + np.argmax(recorder.since(mark) != 0)) - launched
                )
                time.sleep(1.5)
                process.terminate()
    return taken


def command_time(*command):
    taken = []
    for _ in range(25):
        began = time.monotonic()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        taken.append(time.monotonic() - began)
        time.sleep(0.05)
    return np.median(taken)


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def memory(process):
    state = Path(f"/proc/{process.pid}/status").read_text()
    now, peak = (int(re.search(rf"{name}:\s*(\d+)", state)[1]) for name in ("VmRSS", "VmHWM"))
    return f"{now * 1024 / 1e6:.0f} MB resident (peak {peak * 1024 / 1e6:.0f})"


def first_run(music, names):
    """Each station is reached through a playlist, and sends its titles in Latin-1."""
    with fresh_home(), Station() as station:
        channels = {}
        for number, name in enumerate(names):
            songs = [
                replace(each, title=f"StreamTitle='Renée {each.title}';".encode("latin-1"))
                for each in programme(music, name)
            ]
            url = station.serve(f"/{name}", Stream(songs, speed=1, start=25 * number))
            channels[name] = [station.serve(f"/{name}.m3u", Reply(url))]
        set_channels(**channels)
        with running() as process:
            for minute in (2, 4, 6, 8):
                time.sleep(120)
                print(f"First run, minute {minute}: {memory(process)}", flush=True)
        with running("--demo") as process:
            for _ in range(10):
                time.sleep(3)
                ask("next")
            time.sleep(5)
            print(f"Demo: {memory(process)}", flush=True)


def listen(radio, peer, cache, minutes):
    """Both play at once, so that both meet the same machine."""
    draw, playing, skip_at = random.Random(0), None, None
    began, ours, theirs = time.monotonic(), cpu_seconds(radio), cpu_seconds(peer)
    for part in range(1, 7):
        while time.monotonic() - began < part * minutes * 10:
            time.sleep(5)
            now = status()
            if now["title"] != playing:
                playing, skip_at = (
                    now["title"],
                    draw.uniform(5, 60) if draw.random() < 1 / 3 else 1e9,
                )
            if now["position_s"] > skip_at:
                ask("next")
        disk = sum(file.stat().st_size for file in cache.rglob("*") if file.is_file())
        print(
            f"  minute {part * minutes / 6:4.1f}: {memory(radio)}, "
            f"{radio.num_threads()} threads, {radio.num_fds()} descriptors, "
            f"{disk / 1e6:.0f} MB on disk",
            flush=True,
        )
    spent = time.monotonic() - began
    ours, theirs = (cpu_seconds(radio) - ours) / spent, (cpu_seconds(peer) - theirs) / spent
    print(f"CPU playing: {ours:.2%} of a core, mpv {theirs:.2%}: {ours / theirs:.2f} times")
    print(f"mpv: {memory(peer)}")


def launch(sound, url):
    peer = ["mpv", "--no-config", "--no-video", "--no-terminal", "--ao=pulse", "--ytdl=no"]
    for name, command in (
        ("RLradio, window", [RLRADIO]),
        ("RLradio, --no-gui", [RLRADIO, "--no-gui"]),
        ("mpv, default", [*peer, url]),
        ("mpv, tuned", [*peer, *TUNED_MPV, url]),
    ):
        print(f"Launch to sound, {name:18} {spread(launch_to_sound(sound, command))}", flush=True)


def paused(station):
    with running() as process:
        radio = psutil.Process(process.pid)
        ask("pause")
        time.sleep(10)
        before = cpu_seconds(radio)
        time.sleep(60)
        share = (cpu_seconds(radio) - before) / 60
        print(f"CPU paused, {station.open_connections} stations open: {share:.2%} of a core")
        bare = command_time(sys.executable, "-c", "pass")
        for words in (["status"], ["--help"], ["next"]):
            taken = command_time(RLRADIO, *words)
            print(f"{words[0]:7} {1000 * taken:.0f} ms, {taken / bare:.1f} times bare Python")


def stock(station, music, names, batch):
    """Fill the shelf from fast stations, and then put them back to their real pace."""
    for name in names:
        songs = with_covers(station, programme(music, name + batch))
        station.serve(f"/{name}", Stream(songs, speed=100))
    with running("--no-gui"):
        wait_for(lambda: min(status()["ready"].values()) >= 2 and not station.open_connections, 300)
        time.sleep(5)
    for name in names:
        songs = with_covers(station, programme(music, f"{name}{batch} live"))
        station.serve(f"/{name}", Stream(songs, speed=1, live=True, start=100))


def main(folder, minutes, parts):
    music, names = excerpts(folder), [f"c{number}" for number in range(9)]
    with desktop() as desk, fresh_home() as home, Station() as station, Icecast() as icecast:
        set_channels(**{name: [f"http://127.0.0.1:{station.port}/{name}"] for name in names})
        add_library(home / "music", music)
        for number in range(60):
            station.serve(f"/cover{number}.jpg", Reply(cover(number)))
        icecast.mount("/peer", programme(music, "peer"))
        with distant(icecast.port) as port:
            url = f"http://127.0.0.1:{port}/peer"
            if "launch" in parts:
                stock(station, music, names, "a")
                launch(desk.sound, url)
            if "playing" in parts:
                stock(station, music, names, "b")
                with running() as process, mpv(url) as (other, _):
                    time.sleep(10)
                    both = psutil.Process(process.pid), psutil.Process(other.pid)
                    listen(*both, home / "cache", minutes)
        if "paused" in parts:
            stock(station, music, names, "c")
            paused(station)
        if "first-run" in parts:
            first_run(music, names)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("music", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    main(args.music, args.minutes, args.parts)
