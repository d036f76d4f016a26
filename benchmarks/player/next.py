"""From the press to the new sound at the sink, beside mpv and libVLC changing station.

    python -m benchmarks.player.next [--presses 20] [--sound pipewire] [--codecs aac flac]

It runs on PulseAudio and then on PipeWire. All players use one Icecast behind an 80 ms round trip.
Our stations run eight times as fast as real time, so receiving and measuring go on throughout. Last
come WAV files that begin at full level, and a count of dropouts with every core busy.
"""

import argparse
import asyncio
import ctypes
import json
import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import vlc
from dbus_fast import Message
from dbus_fast.aio import MessageBus

from benchmarks.player.rig import TUNED_MPV, desktop, distant, fresh_home, mpv, onset, spread
from rlradio.remote.mpris import NAME, PATH
from tests.support.icecast import Icecast
from tests.support.music import write_wav
from tests.support.program import heard_for, point_at_next, running, set_channels, status
from tests.support.sound import KINDS, RATE, Recorder, strength, treble
from tests.support.station_audio import CODECS, tone, tone_song
from tests.support.waiting import wait_for


def peer_times(recorder, stations, change, presses):
    times = []
    for number in range(presses + 1):
        hertz, url = stations[number % 2]
        time.sleep(random.uniform(0.3, 0.8))
        mark, pressed = recorder.mark(), time.monotonic()
        change(url)
        times.append(onset(recorder, mark, hertz) - pressed)
    return times[1:]


def peers(recorder, stations, presses):
    for name, options in (("mpv, default", []), ("mpv, tuned", TUNED_MPV)):
        with mpv(*options) as (_, send):
            yield name, peer_times(recorder, stations, lambda url: send("loadfile", url), presses)
    for name, options in (("libVLC, default", []), ("libVLC, tuned", ["--network-caching=50"])):
        player = vlc.Instance("--quiet", "--no-video", *options).media_player_new()

        def change(url, player=player):
            player.set_mrl(url)
            player.audio_set_volume(100)
            player.play()

        yield name, peer_times(recorder, stations, change, presses)
        player.stop()


def clicker(display):
    """The mouse button, straight through the X server, with no program to start first."""
    x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display["DISPLAY"].encode()))

    def click():
        for down in (1, 0):
            xtest.XTestFakeButtonEvent(connection, 1, down, 0)
        x11.XFlush(connection)

    return click


def mpris_caller():
    async def connect():
        return await MessageBus().connect()

    loop = asyncio.new_event_loop()
    bus = loop.run_until_complete(connect())
    interface = "org.mpris.MediaPlayer2.Player"
    return lambda: loop.run_until_complete(bus.call(Message(NAME, PATH, interface, "Next")))


def songs(codec, channel, count):
    """No two alike in title, and no two neighbours on any channel alike in pitch."""
    for number in range(count):
        hertz = 400 + 900 * channel + 150 * (number % 6)
        title = f"Band {channel}{number} - Tone{channel}{number}x{hertz}"
        yield tone_song(hertz, 30, title, codec, gap=1, kbps=128)


def pitch_of(title):
    return int(title.rpartition("x")[2])


def our_times(recorder, press, presses):
    times = []
    while len(times) < presses:
        wait_for(lambda: sum(status()["ready"].values()), 60)
        before = pitch_of(heard_for(random.uniform(0.6, 1.0))["title"])
        mark, pressed = recorder.mark(), time.monotonic()
        press()
        time.sleep(0.25)
        # Two songs of one pitch cannot be told apart.
        if (hertz := pitch_of(status()["title"])) != before:
            times.append(onset(recorder, mark, hertz) - pressed)
    return times


def report(name, times, best):
    print(f"{name:24} {spread(times)}, {best / np.median(times):.0f} times faster", flush=True)


def time_peers(desk, presses):
    """Returns the median of the fastest."""
    with Icecast() as icecast, distant(icecast.port) as port, Recorder(desk.sound) as recorder:
        stations = [(hertz, f"http://127.0.0.1:{port}/{hertz}") for hertz in (500, 1200)]
        for hertz, _ in stations:
            icecast.mount(f"/{hertz}", [tone_song(hertz, 60, "A - B", kbps=128)])
        medians = []
        for name, times in peers(recorder, stations, max(presses // 3, 3)):
            medians.append(np.median(times))
            print(f"{name:24} {spread(times)}", flush=True)
    return min(medians)


def time_streams(desk, codec, ways, presses, best):
    with fresh_home(), Icecast() as icecast, distant(icecast.port) as port:
        for number in range(3):
            icecast.mount(f"/c{number}", list(songs(codec, number, presses + 20)), speed=8)
        set_channels(**{f"c{n}": [f"http://127.0.0.1:{port}/c{n}"] for n in range(3)})
        with running(), Recorder(desk.sound) as recorder:
            point_at_next(desk.display)
            for way, press in ways.items():
                report(f"RLradio {codec}, {way}", our_times(recorder, press, presses), best)


def time_folder(desk, press, presses, best):
    with fresh_home() as home:
        for number in range(2 * presses + 15):
            hertz = 400 + 150 * (number % 17)
            write_wav(home / f"music/Tone{number}x{hertz}.wav", tone(hertz, 12))
        set_channels(Mine=[home / "music"])
        with running():
            with Recorder(desk.sound) as recorder:
                report("RLradio wav, MPRIS", our_times(recorder, press, presses), best)
                print(f"The old track dies away in {1000 * fade_time(recorder, press):.0f} ms")
            with busy_cores():
                ours = dropouts(desk.sound, press, presses)
        with mpv(write_wav(home / "long.wav", tone(500, 2 * presses + 10))), busy_cores():
            time.sleep(2)
            theirs = dropouts(desk.sound, lambda: None, presses)
    print(f"Dropouts with every core busy: {ours} in {presses} presses; mpv playing on: {theirs}")


def fade_time(recorder, press):
    """From the press until the old tone is down to half strength; the median of five."""
    times = []
    for _ in range(5):
        hertz, mark, pressed = pitch_of(heard_for(1)["title"]), recorder.mark(), time.monotonic()
        press()
        time.sleep(0.6)
        level = strength(recorder.since(mark), hertz, window=882)
        last = np.flatnonzero(level > level.max() / 2)[-1] - 441
        times.append(recorder.arrival(mark + last) - pressed)
    return np.median(times)


@contextmanager
def busy_cores():
    command = [sys.executable, "-c", "while True: pass"]
    processes = [subprocess.Popen(command) for _ in range(os.cpu_count())]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def dropouts(sound, press, presses):
    """Pure tones have no treble, so any there is a break in the sound."""
    # A recorder that asks for less delay than this makes the sound server itself drop out.
    with Recorder(sound, latency_ms=40) as recorder:
        mark = recorder.mark()
        for _ in range(presses):
            time.sleep(random.uniform(0.8, 1.2))
            press()
        time.sleep(1)
        heard = recorder.since(mark)
    edges = np.minimum(np.arange(len(heard)), np.arange(len(heard))[::-1])
    breaks = np.flatnonzero(np.abs(treble(heard * np.minimum(edges / 2000, 1))) > 0.002)
    return int(np.sum(np.diff(breaks, prepend=-RATE) > RATE // 10))


def main(sound_servers, codecs, presses):
    command = [Path(sys.executable).with_name("rlradio"), "next"]
    for kind in sound_servers:
        with desktop(kind) as desk:
            info = json.loads(desk.sound.pactl("--format=json", "info"))
            print(f"== {info['server_name']} {info['server_version']}", flush=True)
            best, mpris = time_peers(desk, presses), mpris_caller()
            ways = {"MPRIS": mpris, "click": clicker(desk.display)}
            by_command = {"command": lambda: subprocess.run(command, check=True)}
            time_streams(desk, "mp3", ways | by_command, presses, best)
            for codec in codecs:
                time_streams(desk, codec, {"MPRIS": mpris}, presses, best)
            time_folder(desk, mpris, presses, best)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=20)
    parser.add_argument("--sound", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--codecs", nargs="+", choices=CODECS, default=[], help="besides MP3")
    args = parser.parse_args()
    main(args.sound, args.codecs, args.presses)
