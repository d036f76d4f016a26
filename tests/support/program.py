"""The real `rlradio` command, driven from outside as a listener would."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rlradio.model import Channel, Station, channel_id
from rlradio.paths import Paths
from rlradio.remote.client import NotRunning, ask
from rlradio.store import Store
from tests.support.waiting import wait_for

COMMAND = [sys.executable, "-m", "rlradio"]
NEXT_BUTTON = (500, 525)
"""A point on it, in a window of the size that it first opens at."""


def attempt(*arguments, **environment):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def rlradio(*arguments):
    done = attempt(*arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout


def status():
    """What `rlradio status --json` prints, without the cost of a process."""
    try:
        return ask("status")
    except NotRunning:
        return {"state": "absent", "ready": {}, "title": None, "position_s": None, "messages": []}


def heard_for(seconds):
    return wait_for(
        lambda: (now := status())["position_s"] and now["position_s"] >= seconds and now
    )


@contextmanager
def running(*arguments, until="playing", **environment):
    process = subprocess.Popen(
        [*COMMAND, *arguments], env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    try:
        wait_for(lambda: process.poll() is not None or status()["state"] == until, 60)
        assert process.poll() is None
        yield process
        if process.poll() is None:
            process.terminate()
            assert process.wait(20) == 0
    finally:
        process.kill()
        process.wait()


def exported_log(*options):
    with tempfile.TemporaryDirectory() as folder:
        rlradio(*options, "export", f"{folder}/log.csv")
        with Path(folder, "log.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


@contextmanager
def screen():
    """A real X server; yields the environment that puts a window on it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
    command += ["-noreset"]  # A client that connects while the server resets can wait for ever.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            display = server.stdout.readline().decode().strip()
            yield {"DISPLAY": f":{display}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


@contextmanager
def session_bus():
    command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
        try:
            yield {"DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().strip()}
        finally:
            bus.terminate()


def set_channels(**sources):
    """These channels in place of the defaults, so that no real station is ever contacted."""
    channels = [
        Channel(channel_id(name), name, tuple(Station(name, (str(each),)) for each in its))
        for name, its in sources.items()
    ]
    Store(Paths.own().database, channels).close()


def stored_log():
    with Store(Paths.own().database, []) as store:
        return list(store.log.plays())


def xdotool(display, *arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | display, capture_output=True, text=True).stdout


def point_at_next(display):
    window = wait_for(lambda: xdotool(display, "search", "--onlyvisible", "--name", "RLradio"))
    xdotool(display, "mousemove", "--window", window.split()[0], *NEXT_BUTTON)


def click_next(display):
    point_at_next(display)
    xdotool(display, "click", 1)
