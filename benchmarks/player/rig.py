"""What the player's benchmarks share: a private desktop, a slow network, and mpv."""

import json
import os
import socket
import socketserver
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np

from tests.support.program import screen, session_bus
from tests.support.sound import SoundServer, strength
from tests.support.waiting import wait_for

ROUND_TRIP = 0.08
TUNED_MPV = [
    *("--profile=low-latency", "--cache=no", "--demuxer-lavf-format=mp3"),
    *("--demuxer-lavf-probesize=32", "--demuxer-lavf-analyzeduration=0.01"),
]


@contextmanager
def desktop(sound_server=None):
    """A sound server, a screen and a bus of our own, set in the environment."""
    with SoundServer(sound_server) as sound, screen() as display, session_bus() as bus:
        os.environ.update(display | bus | {"PULSE_SERVER": sound.address})
        yield SimpleNamespace(sound=sound, display=display)


@contextmanager
def fresh_home():
    with tempfile.TemporaryDirectory() as home:
        os.environ["RLRADIO_HOME"] = home
        yield Path(home)


@contextmanager
def distant(port):
    """A relay to a loopback port that adds the round trip, the handshake's too. Yields its port."""

    def carry(source, target):
        def deliver():
            with suppress(OSError):
                while (parcel := parcels.get())[1]:
                    time.sleep(max(parcel[0] - time.monotonic(), 0))
                    target.sendall(parcel[1])
                target.shutdown(socket.SHUT_RDWR)

        parcels = SimpleQueue()
        (courier := threading.Thread(target=deliver, daemon=True)).start()
        with suppress(OSError):
            while courier.is_alive() and (data := source.recv(65536)):
                parcels.put((time.monotonic() + ROUND_TRIP / 2, data))
        parcels.put((0, b""))
        courier.join()

    def relay(client, *_):
        time.sleep(1.5 * ROUND_TRIP)
        with socket.create_connection(("127.0.0.1", port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with suppress(OSError):  # The request has been under way during the wait above.
                request = client.recv(65536)
                server.sendall(request)
            threading.Thread(target=carry, args=(client, server), daemon=True).start()
            carry(server, client)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as server:
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


@contextmanager
def mpv(*options):
    """Yields the process, and a function that sends it a command."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as control:
        fixed = ["--no-config", "--no-video", "--no-terminal", "--ao=pulse", "--idle", "--ytdl=no"]
        process = subprocess.Popen(["mpv", *fixed, f"--input-ipc-server={folder}/ipc", *options])
        try:
            wait_for(lambda: control.connect_ex(f"{folder}/ipc") == 0)
            yield (
                process,
                lambda *words: control.sendall(json.dumps({"command": words}).encode() + b"\n"),
            )
        finally:
            process.kill()
            process.wait()


def onset(recorder, mark, hertz):
    """When a tone began to come out of the sink after `mark`: where it reached half strength."""

    def crossing():
        level = strength(recorder.since(mark), hertz, window=882)
        settled = len(level) > 8820 and np.median(level[-4410:])
        return settled > 0.02 and [int(np.argmax(level > settled / 2)) - 441]

    return recorder.arrival(mark + wait_for(crossing, step=0.25)[0])


def spread(seconds):
    median, high = 1000 * np.percentile(seconds, [50, 95])
    return f"median {median:4.0f} ms, p95 {high:4.0f} ms"
