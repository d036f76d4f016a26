from dataclasses import replace

import numpy as np

from rlradio.research.deep.own_log import own_sessions
from rlradio.research.deep.sessions import HEARD, SOUND, USED, Sessions
from tests.support.deep import make_log, make_plays, make_sessions, make_tracks


def test_a_long_session_gives_each_choice_once_and_is_never_split():
    sessions = make_sessions(10, length=47)
    rows, positions = sessions.moments()
    ours = sessions.names[rows] == "s3"
    assert sessions.heard[rows, positions][ours].tolist() == [
        heard for _, heard in make_log(10, 47)["s3"][5:]
    ]
    learning, held_out = sessions.split(0)
    assert (len(learning), len(held_out)) == (8, 2)
    assert set(learning.names).isdisjoint(held_out.names)


def test_the_logged_score_counts_positions_6_to_20_of_full_sessions():
    plays = {f"short{n}": [(0, True)] * 19 for n in range(20)}
    assert Sessions.gather((), make_tracks(), plays).logged_score() is None
    plays |= {f"full{n}": [(0, place < 8) for place in range(20)] for n in range(2)}
    for seed in range(5):
        parts = Sessions.gather((), make_tracks(), plays).split(seed)
        assert [part.logged_score() for part in parts] == [3, 3]


def test_a_history_holds_only_what_came_before_the_latest_first():
    (history,) = make_sessions().histories(np.array([0]), np.array([7]))
    tracks, heard = np.array(make_log()["s0"][6::-1]).T
    assert np.array_equal(history[:7, SOUND], make_tracks()[tracks])
    assert np.array_equal(history[:7, HEARD], heard)
    assert history[:7, USED].all() and not history[7:].any()


def test_own_plays_count_only_as_verdicts_on_measured_tracks():
    plays, warnings = list(make_plays(6)), []
    unmeasured, cut_off = replace(plays[0], features=None), replace(plays[1], reward=None)
    sessions = own_sessions([unmeasured, cut_off, *reversed(plays)], 100, 0, warnings.append)
    expected = make_sessions(6)
    assert np.array_equal(sessions.heard, expected.heard)
    assert np.array_equal(sessions.features[sessions.tracks], expected.features[expected.tracks])
    assert len(warnings) == 1 and plays[0].title in warnings[0]


def test_the_sample_of_own_sessions_is_whole_and_ignores_the_order_of_rows():
    plays = list(make_plays(40))
    mixed = sorted(plays, key=lambda play: play.title)
    first, second = (own_sessions(each, 6, 0, print) for each in (plays, mixed))
    assert first.names.tolist() == second.names.tolist()
    assert second.lengths.tolist() == [20] * 6
