"""From the press to the new sound at the sink, beside mpv and libVLC changing station.

    python -m benchmarks.next [--presses 30] [--codecs mp3 aac]

All three use one Icecast behind an 80 ms round trip. Our stations run eight times as fast as real
time, so receiving and measuring go on throughout.
"""

import argparse
import asyncio
import ctypes
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import vlc
from dbus_fast import Message
from dbus_fast.aio import MessageBus

from benchmarks.rig import TUNED_MPV, desktop, distant, fresh_home, mpv, onset, spread
from rlradio.remote.mpris import NAME, PATH
from tests.support.icecast import Icecast
from tests.support.program import heard_for, point_at_next, running, set_channels, status
from tests.support.sound import Recorder
from tests.support.station_audio import CODECS, tone_song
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
        title = f"{channel} {number} - {hertz}"
        yield tone_song(hertz, 30, title, codec, gap=1, kbps=128)


def our_times(recorder, press, presses):
    times = []
    while len(times) < presses:
        wait_for(lambda: sum(status()["ready"].values()), 60)
        before = heard_for(random.uniform(0.6, 1.0))["title"]
        mark, pressed = recorder.mark(), time.monotonic()
        press()
        time.sleep(0.25)
        if (title := status()["title"]) != before:  # Two songs of one pitch cannot be told apart.
            times.append(onset(recorder, mark, int(title)) - pressed)
    return times


def main(codecs, presses):
    with desktop() as desk, Icecast() as icecast, distant(icecast.port) as port:

        def mount(path, programme, **options):
            icecast.mount(path, list(programme), **options)
            return f"http://127.0.0.1:{port}{path}"

        stations = [
            (hz, mount(f"/{hz}", [tone_song(hz, 60, "A - B", kbps=128)])) for hz in (500, 1200)
        ]
        with Recorder(desk.sound) as recorder:
            best = float("inf")
            for name, times in peers(recorder, stations, min(presses // 3, 15)):
                best = min(best, np.median(times))
                print(f"{name:22} {spread(times)}", flush=True)
        command = [Path(sys.executable).with_name("rlradio"), "next"]
        ways = {"click": clicker(desk.display), "MPRIS": mpris_caller()}
        for codec in codecs:
            with fresh_home(), Icecast() as icecast, distant(icecast.port) as port:
                programmes = [list(songs(codec, n, presses + 20)) for n in range(3)]
                set_channels(
                    **{f"c{n}": [mount(f"/c{n}", p, speed=8)] for n, p in enumerate(programmes)}
                )
                also = (
                    {"command": lambda: subprocess.run(command, check=True)}
                    if codec == "mp3"
                    else {}
                )
                with running(), Recorder(desk.sound) as recorder:
                    point_at_next(desk.display)
                    for way, press in (ways | also).items():
                        times = our_times(recorder, press, presses)
                        faster = f"{best / np.median(times):.0f} times faster"
                        print(f"RLradio {codec:6} {way:7} {spread(times)}, {faster}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=30)
    parser.add_argument("--codecs", nargs="+", choices=CODECS, default=list(CODECS))
    args = parser.parse_args()
    main(args.codecs, args.presses)
