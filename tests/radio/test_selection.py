"""What plays next."""

import itertools
from collections import Counter

import pytest

from rlradio.errors import RadioError
from rlradio.learning import make_agent
from rlradio.radio import commands
from rlradio.radio.status import State
from rlradio.radio.works import movement
from tests.support.simulation import Piece


def test_a_slider_counts_from_the_next_choice_and_zero_never_plays(stocked):
    playing = stocked.status.playing
    other = "jazz" if playing.channel.id != "jazz" else "rock"
    stocked.send(commands.SetMix({other: 30}))
    stocked.clock.run(5)
    assert stocked.status.playing.play_id == playing.play_id
    for _ in range(12):
        stocked.skip_after(20)
        assert stocked.status.playing.channel.id == other


@pytest.mark.parametrize("agent", ["adaptive", "rlearning"])
def test_a_channel_that_is_always_skipped_fades_out(make_world, agent):
    world = make_world({"liked": 3, "hated": 3}, agent=agent)
    world.launch()
    world.stock_up()
    for _ in range(90):
        world.skip_after(5 if world.status.playing.channel.id == "hated" else 1000)
        world.send(commands.Resume())
    assert Counter(play.channel for play in world.log[-50:])["hated"] <= 14


@pytest.mark.parametrize("channels", [1, 2, 9])
@pytest.mark.parametrize("stock", [False, True])
def test_fifteen_quick_presses_never_meet_silence(make_world, channels, stock):
    world = make_world({f"c{number}": 1 for number in range(channels)})
    world.launch()
    if stock:
        world.stock_up()
    for _ in range(15):
        world.skip_after(3)
        assert world.player.cue
    rewarded = [play for play in world.log if play.reward is not None]
    assert all(play.reward == 0 and not play.joined_midway for play in rewarded)
    assert len({play.title for play in rewarded}) == len(rewarded) >= 3 * stock


def test_with_several_stations_next_goes_elsewhere_even_on_an_empty_shelf(make_world):
    world = make_world({"only": 3})
    world.launch()
    for _ in range(8):
        before = world.status.playing.station
        world.skip_after(3)
        assert world.status.playing.station != before


def test_a_song_is_not_repeated_even_from_another_station_or_after_a_restart(make_world):
    def hits(spell):
        return (Piece(spell(f"Beyoncé {n}"), spell(f"It's {n}!")) for n in itertools.count())

    world = make_world({"one": [hits(str)], "two": [hits(lambda s: s.upper().replace("É", "E"))]})
    world.launch()
    world.stock_up()
    for _ in range(3):
        for _ in range(5):
            world.hear_out()
        world.quit()
        world.launch()
    numbers = [play.title[5:] for play in world.log if not play.joined_midway]
    assert len(numbers) == len(set(numbers)) >= 15


def test_movements_heard_out_follow_in_order_at_one_gain(make_world):
    work = [
        Piece("Haydn", f"Symphony No. 88: {name}", loudness=loudness)
        for name, loudness in (("I. Adagio", -18), ("II. Largo", -27), ("III. Menuetto", -16))
    ]
    rest = [Piece("Other", f"Overture {number}") for number in range(99)]
    world = make_world({"classical": [[rest.pop(), *work, *rest]], "pop": 2})
    world.launch()
    world.stock_up()
    world.clock.run(3 * 3600, until=lambda: world.status.playing.artist == "Haydn")
    gain = world.player.cue.gain_db
    for piece in work:
        assert (world.status.playing.title, world.player.cue.gain_db) == (piece.title, gain)
        world.hear_out()
    assert world.log[-1].probability is None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "Symphony No. 5 in C minor, Op. 67: I. Allegro",
            "Symphony No. 5 in C minor, Op. 67: IV. Allegro",
        ),
        ("Sonata No. 14 - 1. Adagio", "Sonata No. 14 - 2. Allegretto"),
        ("Quartet Op. 18 (II)", "Quartet Op. 18 (III)"),
        ("Concerto, 2nd movement", "Concerto, 3rd Movement"),
        ("Tosca, Act 1, Scene 9", "Tosca, Act 2, Scene 1"),
        ("Suite No. 3 IX. Air", "Suite No. 3 X. Gigue"),
        ("Oxygene (Part Two)", "Oxygene (Part Four)"),
    ],
)
def test_titles_that_show_an_order(first, second):
    one, other = movement("X", first), movement("X", second)
    assert one.work == other.work
    assert one.number < other.number


@pytest.mark.parametrize(
    "title",
    ["Symphony No. 5", "I Will Survive", "Song 2", "7 Rings", "Part of Me", "Me, Myself and I"],
)
def test_titles_that_show_none(title):
    assert movement("Someone", title) is None


def test_an_untitled_stream_runs_on_but_not_for_ever(make_world):
    world = make_world({"plain": [itertools.repeat(Piece("", ""))], "pop": 1})
    world.launch({"plain": 1})
    world.stock_up()
    world.send(commands.SetMix({"plain": 1, "pop": 99}))
    first, labels = world.status.playing.track_id, world.labels
    world.hear_out()
    assert labels[world.player.cue.path]["follows"] == first
    assert world.player.cue.start == 0
    world.clock.run(3600)
    assert "pop" in {play.channel for play in world.log}


def test_talk_is_dropped_unless_the_channel_is_marked_for_it(make_world):
    def mixed():
        return (Piece("A", f"Piece {n}", speech=n % 2 == 0) for n in itertools.count())

    world = make_world({"music": [mixed()]})
    world.launch()
    world.stock_up()

    def spoken():
        return [world.pieces[path].speech for path in world.labels]

    assert set(spoken()) == {False}
    world.store.channels.set_talk("music", True)
    world.send(commands.Reload())
    for _ in range(4):
        world.skip_after(5)
    world.stock_up()
    assert True in spoken()


def test_removing_the_playing_channel_moves_on_and_keeps_the_log_readable(stocked):
    gone = stocked.status.playing.channel
    stocked.clock.run(9)
    stocked.store.channels.remove([gone.id])
    stocked.send(commands.Reload())
    assert stocked.status.playing.channel != gone
    play = stocked.log[-1]
    assert (play.channel, play.end_reason, play.reward) == (gone.name, "removed", None)
    assert gone.id not in {label["channel"] for label in stocked.labels.values()}


def test_an_agent_that_fails_does_not_stop_the_music(stocked):
    stocked.agent.choose = lambda _: 1 / 0
    stocked.skip_after(3)
    stocked.skip_after(3)
    assert stocked.log[-1].agent == make_agent("sliders").name
    assert "division" in stocked.status.notices["agent"]


def test_the_sleep_timer_fades_and_pauses(stocked):
    stocked.send(commands.SetSleepTimer(60))
    stocked.clock.run(50)
    assert stocked.player.level ** (1 / 3) == pytest.approx(0.5, abs=0.02)
    assert stocked.player.volume == 100
    stocked.clock.run(11)
    assert stocked.status.state is State.PAUSED
    stocked.send(commands.Resume())
    assert stocked.player.level == 1


def test_a_blind_study_waits_for_the_sliders_and_keeps_its_switches(make_world):
    switches = dict.fromkeys(("track_choice", "bans", "seek", "back"), False)
    world = make_world({"a": 1, "b": 1}, blind=True, phase="1", **switches)
    world.launch(ask_for_sliders=True)
    world.clock.run(1800)
    assert (world.status.state, world.status.asks_for_sliders) == (State.WAITING, True)
    world.send(commands.ConfirmSliders())
    world.clock.run(1)
    assert (world.status.agent, world.status.playing.reason) == ("", "")
    world.skip_after(5)
    assert (world.log[0].phase, len(world.log[0].alternatives)) == ("1", 2)
    for refused in (commands.Back(), commands.Seek(9)):
        with pytest.raises(RadioError, match="study"):
            world.send(refused)


def test_a_channel_put_to_zero_is_not_played_on_even_to_fill_a_gap(make_world):
    world = make_world({"old": 1, "new": 1})
    world.launch({"old": 1})
    world.send(commands.SetMix({"new": 1}))
    world.clock.run(0.1)
    world.send(commands.Next())
    world.clock.run(5)
    assert [play.channel for play in world.log] == ["old"]
    assert world.status.playing.channel.id == "new"


def test_on_an_empty_shelf_talk_is_left_for_music(make_world):
    world = make_world({"news": [itertools.repeat(Piece("", "News", speech=True))], "pop": 1})
    world.launch({"news": 1})
    world.send(commands.SetMix({"news": 1, "pop": 1}))
    world.clock.run(25)
    assert world.status.playing.channel.id == "pop"
    assert (world.log[0].end_reason, world.log[0].reward) == ("not_music", None)
