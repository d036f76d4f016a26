"""The radio's side, with stand-ins for the helpers that only Windows and macOS can run."""

import os
import sys
from types import SimpleNamespace

import pytest

from rlradio.radio.status import State
from rlradio.remote.media_keys import HELPERS, listen
from tests.support.waiting import wait_for


def status(title, state=State.PLAYING):
    return SimpleNamespace(state=state, playing=SimpleNamespace(artist="Луна", title=title))


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Takes a helper's code, and returns the calls that publish a status and stop listening."""

    def start(code):
        (tmp_path / "stand_in.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setitem(HELPERS, sys.platform, "stand_in")
        subscribers = []
        stop = listen(SimpleNamespace(status=status("A"), subscribe=subscribers.append))
        return subscribers[0], stop

    return start


def test_the_helper_is_told_each_change_and_ends_with_the_radio(start, tmp_path):
    publish, stop = start(
        "import pathlib\n"
        "from rlradio.remote.media_keys.helper import press, updates\n"
        "press('next')\n"  # Refused, since no radio answers.
        "seen = [tuple(shown) for shown in updates()]\n"
        "pathlib.Path(__file__).with_name('seen').write_text(ascii(seen))\n"
    )
    for each in status("A"), status("A", State.PAUSED), status("B\n"):
        publish(each)
    stop()
    seen = wait_for(lambda: (tmp_path / "seen").exists() and (tmp_path / "seen").read_text())
    assert seen == ascii([(False, "Луна", "A"), (True, "Луна", "A"), (False, "Луна", "B\n")])


@pytest.mark.parametrize(
    ("code", "logged"), [("import no_binding", "no_binding"), ("import os; os._exit(11)", "11")]
)
def test_a_helper_that_fails_costs_only_the_keys(start, caplog, code, logged):
    publish, stop = start(code)
    wait_for(lambda: "media keys do not work" in caplog.text)
    publish(status("B"))
    stop()
    (warning,) = [r.getMessage() for r in caplog.records if r.name == listen.__module__]
    assert logged in warning


def test_a_helper_that_hangs_does_not_hold_the_radio_up(start, tmp_path, caplog):
    publish, stop = start(
        "import pathlib, time\n"
        "for _ in range(3000):\n"
        "    if pathlib.Path(__file__).with_name('go').exists(): raise SystemExit('released')\n"
        "    time.sleep(0.01)\n"
    )
    for number in range(2000):  # Far more than a pipe holds.
        publish(status(f"{number:200}"))
    stop()
    (tmp_path / "go").touch()
    wait_for(lambda: "released" in caplog.text)
