"""The log is the truth: the agent is always what it teaches."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from rlradio.learning import make_agent
from rlradio.radio import commands
from rlradio.radio.status import State
from rlradio.sources.history import History, PastPlay
from rlradio.store import write_queue
from tests.support.simulation import rebuilt


def learned(world):
    return world.agent.snapshot()


@pytest.mark.parametrize("agent", ["adaptive", "rlearning"])
def test_after_any_listening_the_agent_equals_a_rebuild_from_the_log(make_world, agent):
    world, draw = make_world({"a": 3, "b": 3, "c": 3}, agent=agent), random.Random(1)
    world.launch()
    world.stock_up()
    for step in range(1, 141):
        if draw.random() < 0.15:
            world.send(commands.SetMix({name: draw.uniform(0.1, 1) for name in "abc"}))
        world.skip_after(draw.choice([0.1, 5, 60, 900]))
        if draw.random() < 0.1 and world.status.can_go_back:
            world.send(commands.Back())
        if step % 35 == 0:
            live = world.agent
            world.quit()
            world.launch()
            assert live.snapshot() == rebuilt(world.log, agent)
            world.skip_after(5)
    with closing(sqlite3.connect(world.paths.database)) as raw:
        assert raw.execute("SELECT count(*) FROM snapshots").fetchone() == (2,)


def test_forgetting_a_channel_keeps_the_others_and_the_log(stocked):
    for _ in range(12):
        stocked.skip_after(100)
    log, listener = stocked.log, stocked.status.listener.id
    stocked.store.lessons.forget(listener, "jazz")
    stocked.send(commands.Relearn())
    assert (
        learned(stocked) == rebuilt(play for play in log if play.channel != "jazz") != rebuilt(log)
    )
    stocked.store.lessons.forget(listener)
    stocked.send(commands.Relearn())
    assert learned(stocked) == rebuilt([])
    assert stocked.log == log


def test_imported_plays_teach_once_and_stay_out_of_the_log(stocked):
    when = datetime(2025, 1, 1, tzinfo=UTC)
    past = [
        PastPlay(
            key=str(n), ended_at=when, artist="Vela", title=f"Dusk {n}", seconds=200, fraction=1.0
        )
        for n in range(6)
    ]
    log, listener = stocked.log, stocked.status.listener.id
    assert stocked.store.lessons.import_history(listener, History(past[:5], 1, frozenset("5"))) == 5
    assert stocked.store.lessons.import_history(listener, History(past, 0)) == 0
    stocked.send(commands.Relearn())
    stocked.clock.run(1)
    assert stocked.status.agent == "adaptive"
    assert learned(stocked) != rebuilt(log)
    assert stocked.log == log


def test_a_guest_leaves_no_trace(stocked):
    stocked.send(commands.SetGuest(True))
    log, sliders = stocked.log, stocked.status.sliders
    stocked.send(commands.SetMix({"rock": 1}))
    for _ in range(4):
        stocked.skip_after(30)
    assert stocked.status.playing.channel.id == "rock"
    stocked.send(commands.SetGuest(False))
    assert (stocked.log, stocked.status.sliders) == (log, sliders)
    stocked.skip_after(30)
    assert learned(stocked) == rebuilt([*log, stocked.log[-1]])


def test_each_listener_has_their_own_sliders_and_learning(stocked):
    stocked.skip_after(30)
    first, second = stocked.status.listener, stocked.store.listeners.add("Kitchen", {"jazz": 1})
    stocked.store.listeners.switch(second.id)
    stocked.send(commands.Reload())
    assert stocked.status.sliders == {"jazz": 1}
    stocked.clock.run(1)
    stocked.skip_after(30)
    assert stocked.log[-1].listener == second.id
    assert learned(stocked) == rebuilt(stocked.log[-1:])
    stocked.store.listeners.delete(second.id)
    stocked.send(commands.Reload())
    assert {play.listener for play in stocked.log} == {first.id}
    stocked.skip_after(30)
    assert learned(stocked) == rebuilt(stocked.log)
    assert not stocked.status.notices


def test_with_the_database_locked_it_plays_on_and_stores_everything_afterwards(
    stocked, monkeypatch
):
    monkeypatch.setattr(write_queue, "PATIENCE_SECONDS", 0)
    rows = len(stocked.log)
    with closing(sqlite3.connect(stocked.paths.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        for _ in range(3):
            stocked.skip_after(5)
        stocked.send(commands.Back())
        assert stocked.status.state is State.PLAYING
        assert "locked" in stocked.status.notices["store"]
    stocked.clock.run(5)
    assert [play.reward for play in stocked.log[rows:]] == [0, 0, None, None]
    assert learned(stocked) == rebuilt(stocked.log)
    assert not stocked.status.notices


@pytest.mark.parametrize("jump", [-400 * 86_400, 3 * 86_400])
def test_a_jump_of_the_clock_changes_no_verdict(stocked, jump):
    stocked.clock.run(10)
    stocked.clock.epoch += jump
    stocked.skip_after(10)
    assert stocked.log[-1].listened_s == pytest.approx(20, abs=0.1)
    assert stocked.status.playing.track_id in stocked.status.replayable


def test_corrupt_settings_are_reported_and_kept_aside(make_world):
    world = make_world({"a": 1})
    world.paths.create()
    world.paths.settings.write_text('{"volume": 40, "agent"')
    world.launch()
    assert world.status.state is State.PLAYING
    assert str(world.paths.settings) in world.status.notices["settings"]
    world.send(commands.ChangeSettings({"volume": 10}))
    world.clock.run(1)
    assert world.paths.settings.with_suffix(".damaged").read_text() == '{"volume": 40, "agent"'


def test_plays_held_back_at_quitting_are_stored_at_the_next_launch(stocked, monkeypatch):
    monkeypatch.setattr(write_queue, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(write_queue, "LAST_PATIENCE_SECONDS", 0)
    rows = len(stocked.log)
    with closing(sqlite3.connect(stocked.paths.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        stocked.skip_after(5)
        stocked.skip_after(5)
        stocked.send(commands.Back())
        stocked.send(commands.SetMix({"jazz": 1}))
        stocked.send(commands.Reload())
        assert stocked.status.sliders == {"jazz": 1}
        stocked.quit()
    stocked.launch()
    assert [play.end_reason for play in stocked.log[rows:]] == ["skipped", "undone", "back", "quit"]
    assert stocked.store.held.plays() == []
    assert stocked.agent.appeal() != make_agent("adaptive").appeal()


def test_a_garbled_snapshot_is_made_good_from_the_log(stocked):
    for _ in range(30):
        stocked.skip_after(1000)
    stocked.quit()
    with closing(sqlite3.connect(stocked.paths.database, isolation_level=None)) as raw:
        assert raw.execute("UPDATE snapshots SET learned = '{'").rowcount
    stocked.launch()
    stocked.skip_after(5)
    assert learned(stocked) == rebuilt(stocked.log)
