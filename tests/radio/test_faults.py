"""One failing source, agent or disk costs that part only, and the log stays true."""

import errno
import math
import shutil
import sqlite3
from contextlib import closing

import pytest

from rlradio.learning import Choice
from rlradio.model import Station
from rlradio.radio import commands
from rlradio.radio.events import PlayRetracted, TrackEnded, TrackStarted
from rlradio.radio.status import State
from rlradio.shelf.folders import FolderSource
from rlradio.store import write_queue
from tests.support.music import tone_folder
from tests.support.simulation import rebuilt


@pytest.fixture
def two_folders(make_world, tmp_path):
    folders = {name: tone_folder(tmp_path / name, 12, seconds=6) for name in ("good", "bad")}
    world = make_world({name: [Station(name, (str(each),))] for name, each in folders.items()})
    world.launch()
    return world, folders["bad"]


def unplug(world, folder):
    shutil.move(folder, folder.with_name("away"))
    return lambda: shutil.move(folder.with_name("away"), folder)


def give_io_errors(world, folder):
    mend, real = unplug(world, folder), world.walk

    def walk(where, after):
        if where == folder and not folder.exists():
            raise OSError(errno.EIO, "Input/output error")
        return real(where, after)

    world.walk = walk
    return mend


def hang(world, folder):
    world.hang(folder)
    return lambda: world.hang(folder, False)


@pytest.mark.parametrize("spoil", [unplug, give_io_errors, hang])
def test_when_one_folder_fails_the_other_plays_on(two_folders, spoil):
    world, folder = two_folders
    mend = spoil(world, folder)
    for launch in range(2):
        rows = len(world.log)
        for _ in range(10):
            world.skip_after(4)
        verdicts = [play.channel for play in world.log[rows:] if play.reward is not None]
        assert verdicts[2:] == ["good"] * len(verdicts[2:]) and len(verdicts) >= 8
        assert world.status.channels["bad"].in_trouble
        if not launch:
            world.quit()
            assert world.agent.snapshot() == rebuilt(world.log)
            world.launch()
    mend()
    world.clock.run(200)
    assert "bad" in [play.channel for play in world.log[-15:]]


def test_a_source_that_raises_costs_only_its_own_channels(make_world, tmp_path, monkeypatch):
    folder = Station("Mine", (str(tone_folder(tmp_path / "mine", 3)),))
    monkeypatch.setattr(FolderSource, "refill", lambda *_: 1 / 0)
    world = make_world({"mine": [folder], "blues": 1})
    world.launch()
    world.clock.run(1000)
    assert world.published.playing.channel.id == "blues"
    assert "division" in world.published.channels["mine"].health


def spoil_agent(world, method, stand_in):
    def adapt(agent):
        setattr(agent, method, stand_in)
        return agent

    world.adapt_agent = adapt
    world.send(commands.Relearn())


def fail(*_, **__):
    raise ValueError("out of order")


@pytest.mark.parametrize(
    "method", ["observe", "set_sliders", "begin_session", "set_likes", "choose", "snapshot"]
)
@pytest.mark.parametrize("fault", [fail, lambda *_, **__: exec("raise SystemExit('out of order')")])
def test_an_agent_may_fail_in_any_call(stocked, method, fault):
    spoil_agent(stocked, method, fault)
    rows = len(stocked.log)
    for _ in range(26 if method == "snapshot" else 3):
        stocked.skip_after(200)
        assert stocked.player.cue
    assert len(stocked.log) - rows >= 3
    assert "out of order" in stocked.published.notices["agent"]


@pytest.mark.parametrize(
    "answer",
    [
        lambda n: Choice(0, [7.0] * n),
        lambda n: Choice(0, [0.5 / n] * n),
        lambda n: Choice(0, [math.nan] * n),
        lambda n: Choice(0, [2, -1, *[0] * (n - 2)]),
        lambda n: Choice(-1, [1 / n] * n),
        lambda n: Choice(0.0, [1 / n] * n),
        lambda n: Choice(1, [1, *[0] * (n - 1)]),
        lambda n: Choice(0, [1]),
        lambda n: None,
    ],
)
def test_false_probabilities_never_reach_the_log(stocked, answer):
    spoil_agent(stocked, "choose", lambda candidates: answer(len(candidates)))
    stocked.skip_after(3)
    stocked.skip_after(3)
    play = stocked.log[-1]
    assert play.agent == "sliders"
    assert sum(each.probability for each in play.alternatives) == pytest.approx(1)
    assert "adaptive" in stocked.published.notices["agent"]


def test_an_error_that_recurs_is_shown_and_the_status_goes_on(stocked, monkeypatch):
    monkeypatch.setattr("rlradio.shelf.shelf.Shelf.tidy", fail)
    stocked.skip_after(5)
    stocked.clock.run(30)
    assert "out of order" in stocked.published.notices["fault"]
    assert stocked.published.playing.position_s == pytest.approx(30, abs=1.1)


def test_a_press_that_cannot_start_a_track_still_logs_what_it_taught(stocked, monkeypatch):
    stocked.clock.run(50)
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="out of order"):
        patch.setattr("rlradio.radio.selector.offers", fail)
        stocked.send(commands.Next())
    assert stocked.status.state is State.WAITING
    stocked.skip_after(1)
    stocked.skip_after(5)
    assert stocked.agent.snapshot() == rebuilt(stocked.log)


def test_a_stopgap_that_the_radio_leaves_is_not_logged_as_the_listeners_act(make_world):
    world = make_world({"blues": 1})
    world.launch()
    for _ in range(20):
        world.skip_after(50)
    ends = {play.end_reason for play in world.log}
    assert "replaced" in ends and "switched" not in ends


def test_a_verdict_gets_the_features_that_are_measured_after_it(make_world):
    world = make_world({"blues": 2})
    world.launch()
    for _ in range(30):
        world.skip_after(30)
    early = [event.play for event in world.events if isinstance(event, TrackEnded)]
    assert any(play.reward is not None and play.features is None for play in early)
    world.send(commands.Pause())
    world.clock.run(900)
    assert all(play.features for play in world.log if play.reward is not None)
    assert world.agent.snapshot() == rebuilt(world.log)


def test_a_second_back_from_silence_never_marks_the_playing_track_unheard(stocked):
    stocked.set_down(True)
    while stocked.status.playing:
        skipped = stocked.status.playing
        stocked.skip_after(2)
    stocked.send(commands.Back())
    assert stocked.status.playing.title == skipped.title
    stocked.send(commands.Back())
    assert stocked.status.playing.title != skipped.title
    assert stocked.player.cue.path not in stocked.labels


def test_events_tell_of_each_start_end_and_retraction(stocked):
    stocked.events.clear()
    stocked.skip_after(5)
    stocked.send(commands.Back())
    kinds = [TrackEnded, TrackStarted, TrackEnded, TrackStarted, PlayRetracted]
    assert list(map(type, stocked.events)) == kinds
    assert stocked.events[-1].play == stocked.log[-2]


def test_the_log_counts_likes_pauses_and_seeks(stocked):
    for command in (commands.Pause(), commands.Pause(), commands.Resume(), commands.Seek(9)):
        stocked.send(command)
    stocked.send(commands.MarkPlaying("like"))
    stocked.hear_out()
    stocked.hear_out()
    counted = [(play.liked, play.pauses, play.seeks) for play in stocked.log[-2:]]
    assert counted == [(True, 1, 1), (False, 0, 0)]


def test_each_station_that_is_previewed_has_a_back_off_of_its_own(stocked):
    habits = []
    for name in ("blues", "jazz", "blues"):
        stocked.send(commands.Tune(Station(name, (f"http://{name}.invalid/0",))))
        habits.append(stocked.open[-1].habits)
    assert habits[0] is habits[2] is not habits[1]


def test_a_skip_that_is_taken_back_while_the_database_is_locked_stays_taken_back(
    stocked, monkeypatch
):
    monkeypatch.setattr(write_queue, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(write_queue, "LAST_PATIENCE_SECONDS", 0)
    stocked.skip_after(5)
    with closing(sqlite3.connect(stocked.paths.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        stocked.send(commands.Back())
        assert [play.end_reason for play in stocked.log[-2:]] == ["undone", "back"]
        stocked.quit()
    stocked.launch()
    assert stocked.store.held.plays() == []
    assert [play.end_reason for play in stocked.log[-3:]] == ["undone", "back", "quit"]


def test_a_radio_that_has_closed_writes_nothing_more(stocked, monkeypatch):
    monkeypatch.setattr(write_queue, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(write_queue, "LAST_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(stocked.clock, "drop_timers", lambda: None)  # As when the demo takes over.
    with closing(sqlite3.connect(stocked.paths.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        stocked.skip_after(5)
        stocked.quit()
    stocked.launch()
    stocked.clock.run(10)
    ids = [play.play_id for play in stocked.log]
    assert len(ids) == len(set(ids)) >= 3


def test_next_does_not_wait_for_the_drive_of_the_database(stocked):
    rows = len(stocked.log)
    stocked.clock.hang("store")
    for _ in range(3):
        before = stocked.player.cue
        stocked.skip_after(5)
        assert stocked.player.cue.path != before.path
    assert len(stocked.log) == rows
    stocked.clock.hang("store", False)
    stocked.clock.run(1)
    assert len(stocked.log) == rows + 3
