from dataclasses import replace

import pytest

from rlradio.sources.stream import backoff
from tests.support.station import Reply, Station, Stream
from tests.support.station_listener import Listener


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(backoff, "FIRST_WAIT_SECONDS", 0.01)


@pytest.fixture
def station():
    with Station() as server:
        yield server


@pytest.fixture
def listen(tmp_path):
    listeners = []

    def start(*mirrors, **options):
        listeners.append(Listener(tmp_path / str(len(listeners)), *mirrors, **options))
        return listeners[-1]

    yield start
    for listener in listeners:
        listener.stop()


@pytest.fixture
def hear(station, listen):
    """Receive each stream, or list of songs, on a connection of its own, until none is left."""

    def hear(*streams, **options):
        streams = [s if isinstance(s, Stream) else Stream(s) for s in streams]
        answers = [replace(stream, then="close") for stream in streams]
        url = station.serve("/live", *answers, Reply(status=404))
        listener = listen(url, **options).until_trouble("404").stop()
        listener.habits.update(failures=0, retry_at=0)
        return listener

    return hear
