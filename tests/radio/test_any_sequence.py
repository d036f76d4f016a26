"""Commands mixed with failures of each source, the agent, the disk and the output, in any order."""

import shutil
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from rlradio.errors import RadioError
from rlradio.learning import Choice
from rlradio.model import LIKED_CHANNEL, Station
from rlradio.playback.player import Output
from rlradio.radio import commands
from rlradio.radio.events import TrackEnded
from rlradio.radio.status import Situation, State
from rlradio.store import write_queue
from tests.support.music import tone_folder
from tests.support.simulation import Piece, World, rebuilt

FOLDERS, STREAMS = ("kitchen", "attic"), ("blues", "jazz")
SETTLE_SECONDS = 12
"""Time to give up on two drives that hang, and to try one that is back."""
COMMANDS = st.one_of(
    st.sampled_from([commands.Next(), commands.Next(), commands.Back(), commands.TogglePause()]),
    st.sampled_from([commands.Resume(), commands.Reload(), commands.Relearn()]),
    st.builds(commands.Next, st.sampled_from((*FOLDERS, *STREAMS, LIKED_CHANNEL))),
    st.just(commands.MoreLikeThis()),
    st.builds(commands.Seek, st.floats(0, 300)),
    st.builds(commands.SetMuted, st.booleans()),
    st.builds(commands.SetGuest, st.booleans()),
    st.builds(commands.MarkPlaying, st.sampled_from(["like", "ban_track"])),
    st.builds(
        commands.SetMix,
        st.dictionaries(st.sampled_from(FOLDERS + STREAMS), st.integers(1, 9), min_size=1),
    ),
)


class AnySequence(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 99), head_start=st.sampled_from([0, 900]))
    def launch(self, seed, head_start):
        self.scratch = tempfile.TemporaryDirectory()
        self.home, self.lock, self.agent_fails = Path(self.scratch.name), None, False
        self.impatient = patch.multiple(write_queue, PATIENCE_SECONDS=0, LAST_PATIENCE_SECONDS=0)
        self.impatient.start()
        folders = {name: tone_folder(self.home / name, 50, seconds=0.2) for name in FOLDERS}
        channels = {name: [Station(name, (str(folder),))] for name, folder in folders.items()}
        world = self.world = World(self.home, channels | dict.fromkeys(STREAMS, 1), seed=seed)
        world.pieces |= {f: Piece("", "", 100) for each in folders.values() for f in each.iterdir()}
        world.adapt_agent, self.ended, self.failing = self.make_fallible, [], set()
        world.subscriber = self.note
        world.launch()
        world.clock.run(head_start)

    def note(self, event):
        if isinstance(event, TrackEnded) and event.logged:
            self.ended.append(event.play.play_id)

    def make_fallible(self, agent):
        choose, observe = agent.choose, agent.observe

        def observe_then_fail(*arguments, **options):
            observe(*arguments, **options)
            if self.agent_fails:
                raise KeyError

        agent.choose = lambda offered: Choice(0, [7.0]) if self.agent_fails else choose(offered)
        agent.observe = observe_then_fail
        return agent

    @rule(
        sent=st.lists(
            st.tuples(COMMANDS, st.sampled_from([0, 0.2, 3, 40, 200])), min_size=1, max_size=4
        )
    )
    def listen(self, sent):
        for command, seconds in sent:
            with suppress(RadioError):
                self.world.send(command)
            self.world.clock.run(seconds)
        self.it_sounds_whenever_any_track_can()

    @rule(name=st.sampled_from(STREAMS))
    def tune(self, name):
        self.world.send(commands.Tune(Station(name, (f"http://{name}.invalid/0",)), name))

    @rule(name=st.sampled_from(STREAMS), down=st.booleans())
    def station_fails(self, name, down):
        self.world.set_down(down, name)

    @rule(name=st.sampled_from(FOLDERS), how=st.sampled_from(["gone", "hangs", "well"]))
    def folder_fails(self, name, how):
        folder, away = self.home / name, self.home / f"{name} away"
        with suppress(FileNotFoundError):
            (folder.rename(away) if how == "gone" else away.rename(folder))
        self.world.hang(folder, how == "hangs")
        (self.failing.discard if how == "well" else self.failing.add)(name)

    @rule()
    def cache_is_deleted(self):
        shutil.rmtree(self.world.paths.shelf, ignore_errors=True)

    @rule(fails=st.booleans())
    def agent_fails_or_recovers(self, fails):
        self.agent_fails = fails

    @rule(locked=st.booleans())
    def database_is_locked(self, locked):
        if self.lock:
            self.lock.close()
        self.lock = sqlite3.connect(self.world.paths.database) if locked else None
        if self.lock:
            self.lock.execute("BEGIN IMMEDIATE")

    @rule(output=st.sampled_from([Output(), Output(), Output(lost=True), Output(muted=True)]))
    def output_changes(self, output):
        self.world.player.system = output

    @rule()
    def restart(self):
        self.world.quit()
        self.world.launch()

    def it_sounds_whenever_any_track_can(self):
        def sounds():
            playing = world.status.playing
            if playing is None:
                return False
            return playing.position_s > first.setdefault(playing.play_id, playing.position_s)

        world, first = self.world, {}
        world.clock.run(SETTLE_SECONDS, until=sounds)
        status = world.status
        assert "fault" not in status.notices
        if status.state is not State.PAUSED and not sounds():
            waiting = [label["channel"] for file, label in world.labels.items() if file.exists()]
            can_play = {*waiting, *FOLDERS} - self.failing
            is_tuning_in = status.situation is Situation.TUNING
            assert is_tuning_in or not can_play & status.sliders.keys()

    def teardown(self):
        if not hasattr(self, "world"):
            return
        try:
            self.what_was_taught_is_what_was_logged()
        finally:
            self.impatient.stop()
            self.world.store.close()  # Reading the log opened it again.
            self.scratch.cleanup()

    def what_was_taught_is_what_was_logged(self):
        world = self.world
        self.database_is_locked(False)
        world.send(commands.SetGuest(False))
        world.clock.run(5)
        world.send(commands.Pause())
        world.clock.run(5)
        agent = world.agent
        world.quit()
        log = world.log
        assert [play.play_id for play in log] == self.ended
        assert all(0 < play.probability <= 1 for play in log if play.probability is not None)
        assert all(play.listened_s >= 0.5 for play in log if play.reward is not None)
        assert agent.snapshot() == rebuilt(log)


TestAnySequence = AnySequence.TestCase
TestAnySequence.settings = settings(
    max_examples=25,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
