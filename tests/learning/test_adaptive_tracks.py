"""How `adaptive` chooses a track."""

import math

import numpy as np
import pytest

from rlradio.learning import Candidate
from rlradio.learning.adaptive.memory import Memory, artist_key
from tests.support.learning import SKIP, started, through_json

ONE = {"all": 1}


def track(artist="", title="", features=None):
    return Candidate("all", artist, title, features)


def winner(agent, *shelf):
    choice = agent.choose(shelf)
    assert choice.probabilities[choice.index] == 1
    return choice.index, choice.reason


@pytest.mark.parametrize("imported", [False, True])
def test_artists_are_learned_under_any_spelling(imported):
    agent = started(sliders=ONE)
    for number, artist in enumerate(["Véla", "Dross", "Dross", "Véla", "Dross", "Véla"]):
        fraction = SKIP if artist == "Dross" else 1.0
        if imported:
            agent.remember(artist, f"song {number}", fraction)
        else:
            agent.observe(track(artist, f"song {number}"), fraction)
    dross, unknown, vela = track("DROSS ", "new"), track("Other", "new"), track("vela", "new")
    assert winner(agent, dross, unknown, vela) == (2, "You heard all of the last track by vela.")
    assert winner(agent, dross, unknown) == (1, "The best bet of those ready on all.")


def test_a_title_can_differ_from_its_artist():
    agent = started(sliders=ONE)
    for title in ["Dusk", "Dawn", "Dawn", "Dusk", "Dawn", "Dusk"]:
        agent.observe(track("Vela", title), 0.8 if title == "Dusk" else SKIP)
    chosen = winner(agent, track("Vela", "Dawn"), track("Vela", "Noon"), track("Vela", "Dusk"))
    assert chosen == (2, "You heard most of this track last time.")


def test_a_known_track_draws_the_choice_to_its_channel():
    agent = started()
    for number in range(6):
        agent.remember("Vela", str(number), 1.0)
        agent.remember("Dross", str(number), SKIP)
    shelf = [Candidate("blues", "Dross", "new"), Candidate("metal", "Vela", "new")]
    assert agent.choose(shelf).probabilities[1] > 0.7


def test_a_folder_plays_in_order_for_who_never_skips():
    agent = started(sliders=ONE)
    folder = [track(f"artist {number % 3}", f"song {number % 10}") for number in range(40)]
    for start in range(36):
        assert winner(agent, *folder[start : start + 4])[0] == 0
        agent.observe(folder[start], 1.0)


def test_an_album_plays_in_order_whatever_is_skipped():
    agent, rng = started(sliders=ONE), np.random.default_rng(0)
    album = [track("Vela", f"song {n}", tuple(rng.random(20).tolist())) for n in range(60)]
    for start in range(56):
        assert winner(agent, *album[start : start + 4])[0] == 0
        agent.observe(album[start], SKIP if rng.random() < 0.4 else 1.0)


def test_untitled_tracks_share_no_history():
    agent = started(sliders=ONE)
    for _ in range(10):
        agent.observe(track(" ", ""), SKIP)
        agent.observe(track("Vela", "Dusk"), 1.0)
    assert winner(agent, track(" ", ""), track(), track("Other", "new"))[0] == 0


def test_likes_count_and_can_be_taken_back():
    agent, shelf = (
        started(sliders=ONE),
        [track("A", "x"), track("Vela", "y"), track("Vela", "Dusk")],
    )
    agent.set_likes([("vela", "dusk")])
    assert winner(agent, *shelf) == (2, "You liked this track.")
    assert winner(agent, *shelf[:2]) == (1, "You liked a track by Vela.")
    agent.set_likes([])
    assert winner(agent, *shelf)[0] == 0


def hearing(agent, likes, plays=250):
    rng = np.random.default_rng(3)
    for _ in range(plays):
        sound = tuple(rng.beta(3, 3, 20).tolist())
        agent.observe(track(features=sound), 1.0 if likes(sound, rng) else SKIP, interacted=True)


def sounding(energy):
    return track(features=(energy, *[0.5] * 19))


def test_sound_is_used_once_it_has_predicted_skips():
    agent = started(sliders=ONE)
    hearing(agent, lambda sound, rng: sound[0] > 0.5)
    odd = [track(), track(features=(math.nan,) * 20), track(features=(0.9,))]
    chosen = winner(agent, sounding(0.2), *odd, sounding(0.8))
    assert chosen == (4, "It sounds like tracks that you have stayed with.")
    for each in odd:
        agent.observe(each, SKIP)
    assert winner(agent, sounding(0.2), sounding(0.8))[0] == 1


def test_a_liking_for_the_middle_is_found():
    agent = started(sliders=ONE)
    hearing(agent, lambda sound, rng: abs(sound[0] - 0.5) < 0.15, 400)
    assert winner(agent, sounding(0.1), sounding(0.9), sounding(0.5))[0] == 2


def test_sound_that_predicts_nothing_is_ignored():
    agent = started(sliders=ONE)
    hearing(agent, lambda sound, rng: rng.random() < 0.5)
    assert winner(agent, sounding(0.5), sounding(0.0), sounding(1.0))[0] == 0


def test_trust_in_sound_is_lost_when_it_stops_predicting():
    agent = started(sliders=ONE)
    hearing(agent, lambda sound, rng: sound[0] > 0.5, 150)
    assert agent.tracks.sound.trust > 0.8
    hearing(agent, lambda sound, rng: rng.random() < 0.5, 1500)
    assert agent.tracks.sound.trust < 0.2


def test_memory_is_bounded_and_keeps_what_matters():
    memory, favourite = Memory(limit=100), artist_key("Vela")
    for now in range(5):
        memory.add(favourite, now, 0.4, 1.0, 1.0)
    kept = memory.record(favourite)
    for now in range(5, 1000):
        memory.add(artist_key(f"passing {now}"), now, 0.1, 1.0, 0.5)
        assert len(memory.rows) <= 100
    assert memory.record(favourite) == kept
    assert memory.record(artist_key("passing 5")) == [0] * 6
    assert memory.record(artist_key("passing 999")) == pytest.approx([999, 0.1, 1, 0.1, 1, 0.5])
    again = Memory(limit=100)
    again.restore(through_json(memory.snapshot()))
    for each in (memory, again):
        for now in range(1000, 1100):
            each.add(artist_key(f"passing {now}"), now, 0.1, 1.0, 0.5)
    assert again.snapshot() == memory.snapshot()
