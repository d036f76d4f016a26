"""The real `rlradio` command, driven from outside as a listener would."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from rlradio.remote.client import NotRunning, ask
from tests.support.waiting import wait_for

COMMAND = [sys.executable, "-m", "rlradio"]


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
    return wait_for(lambda: (now := status())["position_s"] and now["position_s"] >= seconds and now)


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
