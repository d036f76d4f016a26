import os
import sys

import pytest

from tests.support.sound import SoundServer

if sys.platform != "win32":  # There, the offscreen platform finds no fonts.
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

if sys.platform != "linux":  # These need libVLC, a sound server that can be recorded, or D-Bus.
    collect_ignore = ["end_to_end", "playback", "sources/stream/test_playing.py"]
    collect_ignore += ["gui/test_screen_reader.py"]


def pytest_configure(config):
    config.addinivalue_line("markers", "linux: needs Linux's programs or file system")


def pytest_runtest_setup(item):
    if sys.platform != "linux" and (
        item.get_closest_marker("linux") or "sound" in item.fixturenames
    ):
        pytest.skip("needs Linux")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the real listener's data, speakers, desktop or proxy."""
    monkeypatch.setenv("RLRADIO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-sound-server")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    if sys.platform != "linux":
        monkeypatch.setattr("rlradio.remote.media_keys.listen", lambda host: lambda: None)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    return tmp_path / "home"


@pytest.fixture
def sound(home, monkeypatch):
    with SoundServer() as server:
        monkeypatch.setenv("PULSE_SERVER", server.address)
        yield server


@pytest.fixture
def make_world(home):
    from tests.support.simulation import World

    worlds = []

    def make(channels, **options):
        worlds.append(World(home, channels, **options))
        return worlds[-1]

    yield make
    for world in worlds:
        if world.is_running:
            world.quit()


@pytest.fixture
def stocked(make_world):
    """Three channels with a full shelf, and the first whole track just begun."""
    world = make_world({"blues": 1, "jazz": 1, "rock": 1})
    world.launch()
    world.stock_up()
    return world
