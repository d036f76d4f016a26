"""The real socket, or on Windows the named pipe, of a radio with a silent player."""

import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from rlradio.app.program import Program
from rlradio.errors import RadioError
from rlradio.paths import Paths
from rlradio.radio import commands
from rlradio.remote import client
from rlradio.remote.client import NotRunning, ask
from tests.support.fake_player import FakePlayer
from tests.support.program import rlradio, set_channels
from tests.support.station_audio import encode, tone
from tests.support.waiting import wait_for


class ClosingPlayer(FakePlayer):
    def on_close(self):
        """The player is the last thing that the radio closes."""

    def close(self):
        super().close()
        self.on_close()


@pytest.fixture
def player():
    return ClosingPlayer()


@pytest.fixture
def program(tmp_path, player):
    (music := tmp_path / "music").mkdir()
    for name in ("Луна", "Tide"):
        (music / f"{name}.mp3").write_bytes(encode(tone(440, 60, rate=8000), rate=8000, kbps=16))
    set_channels(Music=[music])
    Paths.own().create()
    program = Program(Paths.own(), player)
    wait_for(lambda: ask("status")["state"] == "playing")
    yield program
    program.quit()
    program.wait()


def test_another_process_controls_the_radio(program):
    first = rlradio("status", "--json")["title"]
    rlradio("next")
    second = wait_for(lambda: (title := ask("status")["title"]) != first and title)
    assert {first, second} == {"Луна", "Tide"}
    rlradio("quit")
    program.wait()
    with pytest.raises(NotRunning):
        ask("status")


def test_commands_that_come_at_once_are_all_answered(program):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: ask("status")["state"], range(40))) == {"playing"}


def test_the_status_shows_a_command_by_the_time_that_it_is_answered(program):
    shown = SimpleQueue()
    for muted in [True, False] * 50:
        answer = program.send(commands.SetMuted(muted))
        answer.add_done_callback(lambda _: shown.put(program.status.muted))
        assert shown.get(timeout=30) is muted


def test_a_command_sent_as_the_radio_closes_or_afterwards_is_refused_once(program, player, caplog):
    answers, threads = [], []

    def send_last():
        answers.append(program.send(commands.GetWelcome()))
        threads.append(threading.current_thread())

    player.on_close = send_last
    program.quit()
    program.wait()
    answers.append(program.send(commands.Pause()))
    assert [str(answer.exception(30)) for answer in answers] == ["The radio has closed."] * 2
    threads[0].join()
    assert "InvalidStateError" not in caplog.text


def test_a_radio_that_hangs_does_not_hang_the_command(program, monkeypatch):
    hung, released = threading.Event(), threading.Event()
    program.subscribe(lambda _: hung.set() or released.wait(30))
    monkeypatch.setattr(client, "ANSWER_SECONDS", 0.2)
    try:
        with pytest.raises(RadioError, match="did not answer"):
            ask("pause")
            hung.wait(30)
            ask("status")
    finally:
        released.set()
