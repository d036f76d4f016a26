import os

import pytest

from tests.support.sound import SoundServer

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the real listener's data, speakers, desktop or proxy."""
    monkeypatch.setenv("RLRADIO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-sound-server")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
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
