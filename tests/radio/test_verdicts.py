"""Only a listener's verdict is feedback."""

import pytest

from rlradio.errors import RadioError
from rlradio.model import Mark, MarkKind
from rlradio.playback.player import Output
from rlradio.radio import commands
from rlradio.radio.status import State
from tests.support.simulation import Piece, endless_songs


@pytest.mark.parametrize(("fraction", "reward"), [(0.1, 0), (0.2, 1), (0.55, 1), (0.7, 2)])
def test_a_skip_is_rewarded_by_the_fraction_heard(stocked, fraction, reward):
    playing = stocked.status.playing
    stocked.skip_after(fraction * playing.length_s)
    play = stocked.log[-1]
    assert (play.title, play.end_reason, play.reward) == (playing.title, "skipped", reward)
    assert play.fraction == pytest.approx(fraction, abs=0.001)
    assert play.interacted
    assert play.alternatives[play.chosen].probability == play.probability
    assert sum(each.probability for each in play.alternatives) == pytest.approx(1)


def test_tracks_heard_out_are_whole_and_carry_the_state(stocked):
    for _ in range(3):
        stocked.hear_out()
    first, second, third = stocked.log[-3:]
    assert (third.end_reason, third.fraction, third.reward) == ("finished", 1, 2)
    assert third.state == ((second.channel_id, 2), (first.channel_id, 2))
    assert not third.interacted


def test_a_track_skipped_within_half_a_second_was_not_heard(stocked):
    stocked.skip_after(0.4)
    assert (stocked.log[-1].end_reason, stocked.log[-1].reward) == ("skipped", None)


@pytest.mark.parametrize(
    "silence",
    [
        lambda world: world.send(commands.SetMuted(True)),
        lambda world: world.send(commands.ChangeSettings({"volume": 0})),
        lambda world: setattr(world.player, "system", Output(muted=True)),
    ],
)
def test_a_muted_play_is_no_verdict(stocked, silence):
    stocked.clock.run(10)
    silence(stocked)
    stocked.hear_out()
    assert stocked.log[-1].reward is None
    assert stocked.log[-1].listened_s == pytest.approx(10, abs=1.1)


def test_an_hours_pause_resumes_at_the_same_note_and_keeps_the_verdict(stocked):
    stocked.clock.run(30)
    stocked.send(commands.Pause())
    stocked.clock.run(3600)
    assert stocked.player.cue is None
    stocked.send(commands.Resume())
    assert stocked.player.cue.start == pytest.approx(30, abs=0.05)
    stocked.hear_out()
    stocked.hear_out()
    paused, after = stocked.log[-2:]
    assert (paused.fraction, paused.reward) == (1, 2)
    assert after.session != paused.session
    assert after.state == ()


def test_seeking_adds_nothing_to_what_was_heard(stocked):
    length = stocked.status.playing.length_s
    stocked.clock.run(10)
    stocked.send(commands.Seek(5))
    stocked.clock.run(10)
    stocked.send(commands.Seek(length - 3))
    stocked.hear_out()
    assert stocked.log[-1].listened_s == pytest.approx(18, abs=0.1)


def test_quitting_is_logged_without_reward(stocked):
    stocked.clock.run(50)
    stocked.quit()
    stocked.launch()
    assert (stocked.log[-1].end_reason, stocked.log[-1].reward) == ("quit", None)


def test_back_returns_to_the_place_and_takes_the_skip_back(stocked):
    stocked.hear_out()
    skipped, before = stocked.status.playing, stocked.agent.appeal()
    stocked.skip_after(12)
    interrupted = stocked.status.playing
    assert stocked.agent.appeal() != before
    stocked.clock.run(3)
    stocked.send(commands.Back())
    assert stocked.status.playing.title == skipped.title
    assert stocked.player.cue.start == pytest.approx(12, abs=0.05)
    assert stocked.agent.appeal() == before
    assert interrupted.track_id in [label["id"] for label in stocked.labels.values()]
    with pytest.raises(RadioError, match="no skip"):
        stocked.send(commands.Back())
    stocked.hear_out()
    assert [(play.end_reason, play.reward) for play in stocked.log[-3:]] == [
        ("undone", None),
        ("back", None),
        ("finished", 2),
    ]
    assert stocked.log[-1].fraction == 1


def test_a_song_joined_midway_is_no_verdict(make_world):
    world = make_world({"blues": 1, "jazz": 1})
    world.launch()
    world.skip_after(20)
    assert world.log[-1].joined_midway
    assert world.log[-1].reward is None


def arriving_second(make_world, second):
    """A world in which the only thing to play is `second`, still arriving."""
    world = make_world({"blues": [[Piece("A", "First", 60), second, *[Piece("A", "Z")] * 9]]})
    world.launch()
    world.clock.run(100, until=lambda: world.status.playing.title == second.title)
    return world


def test_a_skip_before_the_end_has_arrived_uses_the_usual_length(make_world):
    world = arriving_second(make_world, Piece("B", "Second", 500))
    world.skip_after(50)
    play = world.log[-1]
    assert (play.title, play.length_s, play.length_estimated) == ("Second", 240, True)
    assert play.reward == 1


def test_a_verdict_on_what_proves_to_be_talk_is_taken_back(make_world):
    world = arriving_second(make_world, Piece("", "News", 200, speech=True))
    world.skip_after(5)
    assert world.log[-1].reward == 0
    world.clock.run(300)
    assert next((p.end_reason, p.reward) for p in world.log if p.title == "News") == (
        "not_music",
        None,
    )
    assert (
        world.store.history.totals(world.status.listener.id, world.log[0].started_at.date().min)
        == []
    )


def test_a_station_that_dies_mid_song_gives_no_reward(make_world):
    world = arriving_second(make_world, Piece("B", "Second", 500))
    world.clock.run(40)
    world.set_down(True)
    world.hear_out()
    assert (world.log[-1].end_reason, world.log[-1].reward) == ("stalled", None)


def test_a_corrupt_track_is_passed_over_without_reward(stocked):
    stocked.clock.run(5)
    stocked.player.unplayable.add(stocked.player.cue.path)
    stocked.hear_out()
    assert (stocked.log[-1].end_reason, stocked.log[-1].reward) == ("error", None)
    assert stocked.status.state is State.PLAYING
    assert "could not be played" in stocked.status.notices["track"]


def test_losing_the_sound_device_pauses_and_is_no_feedback(stocked):
    rows = len(stocked.log)
    stocked.clock.run(20)
    stocked.player.system = Output(lost=True, unplugged=True)
    stocked.clock.run(600)
    assert stocked.status.state is State.PAUSED
    assert stocked.status.playing.position_s == pytest.approx(20, abs=1.1)
    assert len(stocked.log) == rows
    stocked.player.system = Output()
    stocked.send(commands.Next())
    assert stocked.log[-1].reward is None


def test_a_ban_ends_the_track_and_can_be_lifted(make_world):
    by_two = [Piece("XY"[number % 2], f"Song {number}") for number in range(200)]
    world = make_world({"pop": [by_two], "rock": [endless_songs("rock", 0)]})
    world.launch({"pop": 1})
    world.stock_up()
    ban = Mark(MarkKind.BAN_ARTIST, world.status.playing.artist.lower())
    world.clock.run(5)
    world.send(commands.SetMark(ban.kind, ban.artist, "", True))
    assert (world.log[-1].end_reason, world.log[-1].reward) == ("banned", None)
    world.quit()
    world.launch()
    rows = len(world.log)
    world.clock.run(3600)
    assert {play.artist.lower() for play in world.log[rows:]} == {"x", "y"} - {ban.artist}
    world.send(commands.SetMark(ban.kind, ban.artist, "", False))
    world.clock.run(3600)
    assert ban.artist in {play.artist.lower() for play in world.log[-10:]}


def test_tuning_by_hand_plays_until_next_and_teaches_nothing(stocked):
    station = stocked.status.channels["jazz"].channel.stations[0]
    stocked.clock.run(20)
    stocked.send(commands.Tune(station, "jazz"))
    stocked.clock.run(1800)
    assert stocked.status.playing.live
    live = stocked.player.cue.path
    assert sum(tuner.on_air is stocked.on_air[station.mirrors[0]] for tuner in stocked.open) == 1
    stocked.send(commands.Next())
    assert not stocked.status.playing.live
    assert [(play.end_reason, play.reward) for play in stocked.log[-2:]] == [("tuned", None)] * 2
    stocked.clock.run(5)
    assert stocked.player.cue.path.exists()
    assert not live.exists()


def test_tuning_to_a_dead_station_says_so_and_plays_on(stocked):
    stocked.set_down(True, "jazz")
    playing = stocked.status.playing
    stocked.send(commands.Tune(stocked.status.channels["jazz"].channel.stations[0], "jazz"))
    stocked.clock.run(5)
    assert stocked.status.playing.play_id == playing.play_id
    assert "refused" in stocked.status.notices["tuning"]


def test_a_verdict_on_talk_is_taken_back_even_if_it_never_arrives_whole(make_world):
    world = arriving_second(make_world, Piece("", "News", 200, speech=True))
    world.skip_after(2)
    world.clock.run(30)
    world.set_down(True)
    world.clock.run(1)
    assert {play.reward for play in world.log} == {None}


def test_a_session_ends_after_half_an_hour_of_waiting(stocked):
    stocked.set_down(True)
    stocked.clock.run(8 * 3600)
    stocked.set_down(False)
    stocked.clock.run(60)
    stocked.skip_after(5)
    assert stocked.log[-1].session != stocked.log[0].session
    assert stocked.log[-1].state == ()


def test_when_a_station_tuned_by_hand_dies_the_shelf_takes_over_at_once(stocked):
    stocked.send(commands.Tune(stocked.status.channels["jazz"].channel.stations[0], "jazz"))
    stocked.clock.run(30)
    stocked.set_down(True, "jazz")
    stocked.clock.run(8)
    assert stocked.player.cue
    assert not stocked.status.playing.live
