"""How `adaptive` chooses a track."""

import math

import numpy as np
import pytest

from rlradio.learning import Candidate
from rlradio.learning.adaptive import history
from tests.support.learning import EVEN, SKIP, started, through_json

ONE = {"all": 1}


def track(artist="", title="", features=None):
    return Candidate("all", artist, title, features)


def winner(agent, *shelf):
    """The track with most of the chance, and the reason given when it is drawn."""
    while (choice := agent.choose(shelf)).probabilities[choice.index] < 0.7:
        assert max(choice.probabilities) >= 0.7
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
    assert winner(agent, dross, unknown, vela) == (2, "You heard all of the last song by vela.")
    assert winner(agent, dross, unknown) == (1, "all is 100% of your mix.")


def test_a_title_can_differ_from_its_artist():
    agent = started(sliders=ONE)
    for title in ["Dusk", "Dawn", "Dawn", "Dusk", "Dawn", "Dusk"]:
        agent.observe(track("Vela", title), 0.8 if title == "Dusk" else SKIP)
    chosen = winner(agent, track("Vela", "Dawn"), track("Vela", "Noon"), track("Vela", "Dusk"))
    assert chosen == (2, "You heard most of this song last time.")


def test_a_known_track_draws_the_choice_to_its_channel():
    agent = started()
    for number in range(6):
        agent.remember("Vela", str(number), 1.0)
        agent.remember("Dross", str(number), SKIP)
    shelf = [Candidate("blues", "Dross", "new"), Candidate("metal", "Vela", "new")]
    assert agent.choose(shelf).probabilities[1] > 0.7


def test_the_oldest_track_is_favoured_for_who_never_skips():
    agent = started(sliders=ONE)
    folder = [track(f"artist {number % 3}", f"song {number % 10}") for number in range(40)]
    for start in range(36):
        assert winner(agent, *folder[start : start + 4])[0] == 0
        agent.observe(folder[start], 1.0)


def test_the_oldest_of_one_artists_new_tracks_is_favoured_whatever_is_skipped():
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
    assert winner(agent, *shelf) == (2, "You liked this song.")
    assert winner(agent, *shelf[:2]) == (1, "You liked a song by Vela.")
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
    assert chosen == (4, "It sounds like songs that you have stayed with.")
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


def test_records_are_bounded_and_keep_what_matters(monkeypatch):
    monkeypatch.setattr(history, "ARTISTS_KEPT", 200)
    monkeypatch.setattr(history, "TITLES_KEPT", 200)
    agent, again = started(sliders=ONE), started(sliders=ONE)
    for _ in range(5):
        agent.remember("Vela", "Dusk", 1.0)
    for number in range(1000):
        agent.remember(f"passing {number}", "song", 0.5)
        kept = agent.tracks.history
        assert max(len(kept.artists.rows), len(kept.titles.rows)) < 200 + history.BATCH
    artists = agent.artist_appeal()
    assert (artists["vela"].plays, artists["passing 999"].plays) == (5, 1)
    assert "passing 0" not in artists
    again.restore(through_json(agent.snapshot()))
    for each in (agent, again):
        for number in range(1000, 1100):
            each.remember(f"passing {number}", "song", 0.5)
    assert again.snapshot() == agent.snapshot()


@pytest.mark.parametrize(
    ("learned", "offered"),
    [
        (("Vela", "x"), ("Ash feat. Vela", "new")),
        (("Vela", "x"), ("Ash", "new (ft. VELA)")),
        (("Vela featuring Ash", "x"), ("Vela", "new")),
        (("Ash feat. Vela", "x"), ("Vela", "new")),
    ],
)
def test_what_is_learned_of_an_artist_counts_wherever_they_are_credited(learned, offered):
    for fraction, best in ((1.0, 1), (SKIP, 0)):
        agent = started(sliders=ONE)
        for number in range(4):
            agent.observe(track("Dross", str(number)), 1.05 - fraction)
            agent.observe(track(learned[0], f"{learned[1]} {number}"), fraction)
        assert winner(agent, track("Other", "new"), track(*offered))[0] == best
        assert winner(agent, track(*offered), track("Other", "new"))[0] == 1 - best


def test_a_like_counts_wherever_its_guests_are_named():
    agent = started(sliders=ONE)
    agent.set_likes([("Vela feat. Ash", "Dusk")])
    other = track("Other", "new")
    assert winner(agent, other, track("Vela", "Dusk (feat. Ash)")) == (1, "You liked this song.")
    assert winner(agent, other, track("Ash", "Noon")) == (1, "You liked a song by Ash.")


def test_every_track_has_a_chance_however_badly_it_did():
    agent = started(sliders=ONE)
    for _ in range(30):
        agent.observe(track("Dross", "Noon"), SKIP)
        agent.observe(track("Vela", "Dusk"), 1.0)
    shelf = [track("Dross", "Noon"), track("Vela", "Dusk")]
    assert agent.choose(shelf).probabilities == pytest.approx([0.025, 0.975])
    reasons = {choice.index: choice.reason for choice in map(agent.choose, [shelf] * 300)}
    assert reasons[0] == "all is 100% of your mix."


def test_a_station_is_learned_apart_from_its_channel():
    agent = started()
    good, bad, new = (Candidate("blues", station=name) for name in ("good", "bad", "new"))
    for _ in range(12):
        agent.observe(good, 1.0)
        agent.observe(bad, SKIP)
        agent.observe(Candidate("metal"), 0.5)
    assert winner(agent, bad, new, good) == (
        2,
        "You hear more of this station than of others on blues.",
    )
    assert winner(agent, bad, new)[0] == 1
    agent.begin_session(EVEN)
    against_metal = [agent.choose([each, Candidate("metal")]).probabilities for each in (good, bad)]
    assert against_metal[0][0] > 0.8 > 0.2 > against_metal[1][0]


def test_an_artist_is_not_blamed_for_a_station():
    def lift(stations):
        agent = started(sliders=ONE)
        for number in range(40):
            artist = "Vela" if number >= 37 else f"artist {number}"
            agent.observe(Candidate("all", artist, str(number), station=stations[0]), SKIP)
            for more in range(1 + number % 3):
                agent.observe(Candidate("all", "Ash", f"{number} {more}", station=stations[1]), 1.0)
        return agent.tracks.lifts([track("Vela", "new")])[0][0]

    assert lift(["", ""]) < 1.5 * lift(["bad", "good"]) < 0


def test_one_lucky_track_does_not_bench_the_other_stations():
    agent = started(sliders=ONE)
    agent.observe(track(), SKIP)
    agent.observe(Candidate("all", station="lucky"), 1.0)
    assert winner(agent, Candidate("all", station="new"), Candidate("all", station="lucky"))[0] == 0


def test_a_channel_of_favourites_keeps_to_its_slider():
    agent = started(sliders={"liked": 0.2, "blues": 0.8})
    favourites = [Candidate("liked", "Vela", f"song {number}") for number in range(30)]
    agent.set_likes([(each.artist, each.title) for each in favourites])
    for each in favourites * 5:
        agent.remember("Dross", "Noon", SKIP)
        agent.remember(each.artist, each.title, 1.0)
    for each in favourites[:20]:
        agent.observe(each, 1.0)
    *_, blues = agent.choose([*favourites[20:23], Candidate("blues")]).probabilities
    assert blues == pytest.approx(0.8, abs=0.05)


def test_a_liked_track_on_a_station_draws_the_choice_to_its_channel():
    agent = started()
    agent.set_likes([("Vela", "Dusk")])
    shelf = [Candidate("blues", "Vela", "Dusk"), Candidate("blues"), Candidate("metal")]
    assert agent.choose(shelf).probabilities[0] > 0.6
