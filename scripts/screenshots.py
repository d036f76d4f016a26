"""Make docs/images from the real window, playing the demo's music without sound.

    .venv/bin/python scripts/screenshots.py

The twelve weeks of listening in the pictures are simulated: the real agent chose, and a few lines
below stand in for the listener.
"""

import itertools
import os
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))
os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "2"}

from PySide6.QtWidgets import QApplication  # noqa: E402

from rlradio.app.program import Program  # noqa: E402
from rlradio.app.workspace import choose_workspace  # noqa: E402
from rlradio.gui.window import COMPACT, FULL, MainWindow  # noqa: E402
from rlradio.learning import Candidate, Lessons, make_agent  # noqa: E402
from rlradio.model import shares  # noqa: E402
from rlradio.paths import Paths  # noqa: E402
from rlradio.radio import commands as cmd  # noqa: E402
from rlradio.settings import change_settings  # noqa: E402
from tests.support.fake_player import FakePlayer  # noqa: E402
from tests.support.research import play  # noqa: E402

FREEDOM = 35
# Each channel's slider, and how often the simulated listener hears one of its tracks out.
TASTE = {
    "blues": (28, 0.88),
    "jazz-fusion": (18, 0.8),
    "pop": (10, 0.35),
    "ambient": (14, 0.7),
    "classical": (9, 0.6),
    "rock": (12, 0.45),
    "opera": (3, 0.25),
    "baroque": (6, 0.75),
}


def simulate_listening(store):
    chance, lessons = random.Random(3), Lessons(make_agent("adaptive", seed=3))
    lessons.agent.freedom = FREEDOM / 100
    listener = store.listeners.current().id
    sliders = shares({channel: slider for channel, (slider, _) in TASTE.items()})
    store.listeners.set_sliders(listener, sliders)
    shelf, plays = [Candidate(channel) for channel in TASTE], []
    for days in range(84, 0, -2):
        state = ()
        for number in range(14):
            lessons.situate(str(days), sliders)
            channel = shelf[lessons.agent.choose(shelf).index].channel
            bored = 0.35 * (bool(state) and state[0][0] == channel)
            heard = 1 if chance.random() < TASTE[channel][1] - bored else chance.uniform(0.02, 0.3)
            when = datetime.now(UTC) - timedelta(days=days, minutes=-3 * number)
            where = {"listener": listener, "session": str(days), "channel_id": channel}
            rest = {"sliders": sliders, "state": state, "artist": "", "title": ""}
            plays.append(play(heard, started_at=when, interacted=True, **where, **rest))
            lessons.teach(plays[-1])
            state = ((channel, plays[-1].reward),)
    store.log.append(*plays)


def wait(condition=lambda: True, at_least=0.6):
    start = time.monotonic()
    while time.monotonic() < start + at_least or not condition():
        assert time.monotonic() < start + 300, "the demo did not get ready"
        QApplication.processEvents()
        time.sleep(0.01)


def listen(program, clock, tracks):
    """Hear some of the demo's own tracks, by moving the player's clock, and end on Blues."""
    chance = random.Random(1)
    for number in itertools.count():
        wait(
            lambda: (
                program.status.playing and all(c.ready for c in program.status.channels.values())
            )
        )
        playing = program.status.playing
        if number >= tracks and playing.channel.id == "blues":
            return
        if number % 3 != 1:
            program.send(cmd.Resume())  # Someone is there.
            clock[0] += 60
            wait(lambda playing=playing: program.status.playing.play_id != playing.play_id)
        else:
            clock[0] += chance.uniform(2, 9)
            program.send(cmd.Next())


def main():
    images = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/images"
    images.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"RLRADIO_HOME": home, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/none"}
        own, clock = Paths.own(), [0.0]
        own.create()
        demo = choose_workspace(own, demo=True)
        with demo.open_store() as store:
            simulate_listening(store)
        change_settings(demo.paths.settings, welcomed=True, theme="light", freedom=FREEDOM)
        application = QApplication([])
        program = Program(own, FakePlayer(lambda: clock[0] + time.monotonic()), demo=True)
        window = MainWindow(program)
        window.resize(FULL)
        window.show()

        def save(name):
            wait()
            window.grab().save(str(images / f"{name}.png"))

        try:
            listen(program, clock, 10)
            wait()
            program.send(cmd.Seek(12))
            window.player.like.click()
            save("window")
            window.set_compact(True)
            window.resize(COMPACT)
            save("compact")
            window.set_compact(False)
            window.resize(FULL)
            window.link.set(theme="dark")
            window.tabs.open("Taste", quietly=True)
            save("window-dark")
        finally:
            window.end()
            program.quit()
            program.wait()
            application.quit()


if __name__ == "__main__":
    main()
