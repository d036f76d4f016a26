"""Ads, jingles, slogans and silence are not tracks."""

from dataclasses import replace

import pytest

from rlradio.sources.reception import Condition, Outcome
from tests.support.station import Stream, tone_song
from tests.support.station_listener import lead_in, pitches

MARKER = b"StreamTitle='';adw_ad='true';durationMilliseconds='9000';insertionType='preroll';"


def track(number, gap=1.0):
    return tone_song(400 + 100 * number, 30, f"A - {number}", gap=gap)


def all_pitches(recordings):
    return [pitches(recording) for recording in recordings]


@pytest.mark.parametrize("gap", [0.0, 1.0])
def test_a_marked_ad_is_never_begun(hear, gap):
    ad = tone_song(1500, 9, MARKER, gap=gap)
    heard = hear([ad, track(0, gap), track(1, gap), ad, ad, track(2, gap), track(3)])
    assert all_pitches(heard.begun) == [(400, 400), (500, 500), (600, 600), (700, 700)]
    assert heard.titles == ["1", "2", "3"]  # Behind a preroll, a song is already under way.


def test_an_ad_ends_at_its_stated_length_if_no_title_follows(hear):
    (piece,) = hear([tone_song(1500, 9, MARKER), tone_song(400, 30, gap=1)]).begun
    assert pitches(piece) == (400, 400) and piece.seconds == pytest.approx(31, abs=0.2)


def test_the_rest_of_a_song_that_an_ad_interrupted_is_no_track(hear):
    heard = hear([track(0), track(1), tone_song(1500, 9, MARKER), track(1), track(2)])
    assert [(r.title, r.has_start) for r in heard.ended[2:]] == [("1", False), ("2", True)]


@pytest.mark.parametrize("title", [None, "the song's", "Sponsor - Soap"])
def test_the_same_audio_at_every_connect_is_learned_and_left_out(hear, title):
    habits, runs = {}, []
    for number in range(3):
        preroll = tone_song(1500, 15, f"A - {number}" if title == "the song's" else title)
        runs.append(hear([preroll, track(number), track(number + 1)], habits=habits))
        assert all(1500 not in pitches(piece) for piece in runs[-1].tracks)
    assert runs[1].ended[0].outcome is Outcome.JUNK and runs[1].titles == ["2"]
    assert all_pitches(runs[2].begun) == [(600, 600), (700, 700)]
    assert not runs[2].begun[0].has_start


@pytest.mark.parametrize("rate", [44100, 22050])
def test_a_titled_preroll_is_told_on_the_first_connection_by_its_splice(hear, rate):
    under_way = replace(track(0), audio=track(0).audio[40_001:], seconds=26)
    programme = [tone_song(1500, 15, "Sponsor - Soap", rate=rate), under_way, track(1)]
    heard = hear(programme)
    assert heard.ended[0].outcome is Outcome.JUNK and heard.titles == ["1"]
    assert (heard.ended[1].title, heard.ended[1].has_start) == ("0", False)
    assert [piece.title for piece in hear(programme, habits=heard.habits).begun] == ["0", "1"]


def test_lost_bytes_in_the_first_song_are_no_preroll(hear):
    audio = track(0).audio
    heard = hear([replace(track(0), audio=audio[:80_000] + audio[80_100:]), track(1)])
    assert [piece.outcome for piece in heard.ended] == [Outcome.WHOLE] * 2


def test_a_song_does_not_follow_another_across_what_was_dropped(hear):
    heard = hear([track(0), tone_song(1500, 9, MARKER), track(1), track(2)])
    assert [piece.follows for piece in heard.ended] == [None, None, heard.ended[1].id]


def test_a_programme_that_restarts_at_every_connect_is_no_preroll(hear):
    programme = [track(0), track(1), track(2)]
    assert [r.title for r in hear(programme, programme, programme).begun] == ["0", "1", "2"] * 3


@pytest.mark.parametrize("title", ["Jingles - Number 4", "Test FM"])
@pytest.mark.parametrize(("lag", "gap"), [(0, 0), (0, 1), (-8, 1), (4, 1), (8, 1), (10, 1)])
def test_a_jingle_with_its_own_title_is_dropped(hear, title, lag, gap):
    jingle = tone_song(1500, 10, title, gap=gap)
    songs = [track(0, gap), track(1, gap), jingle, track(2, gap), track(3)]
    heard = hear(Stream(songs, title_lag=lag))
    assert all_pitches(heard.tracks) == [(500, 500), (600, 600), (700, 700)]


def test_a_talk_channel_keeps_short_and_slogan_titled_pieces(hear):
    short, slogan = tone_song(1500, 10, "News - Brief", gap=1), replace(track(1), title="Test FM")
    heard = hear([track(0), short, slogan, track(2)], talk=True)
    assert heard.titles == ["Brief", "Test FM", "2"]


def test_thirty_titled_seconds_are_a_track_even_if_the_audio_recurs(hear):
    heard = hear([replace(track(0), title=f"A - {n}") for n in (0, 1, 2, 1, 2, 1, 2, 3)])
    assert heard.titles == ["1", "2", "1", "2", "1", "2", "3"]


def test_a_title_that_recurs_between_songs_is_learned_as_a_slogan(hear):
    slogan = replace(track(2), title="Sunny - More music")
    songs = [part for n in range(6) for part in (replace(track(0), title=f"A - {n}"), slogan)]
    assert hear(songs).titles == ["More music", "1", "More music", "2", "3", "4", "5"]


def test_a_station_of_only_silence_is_noticed_and_left(station, listen):
    silent = station.serve("/silent", Stream([tone_song(0, 20, "A - B")]))
    listener = listen(silent, station.serve("/music", Stream([track(0)])))
    listener.until(lambda it: len(it.begun) == 2)
    assert "silence" in listener.troubles[0].detail
    assert listener.ended[0].outcome is Outcome.JUNK and listener.ended[0].seconds < 1


@pytest.mark.parametrize("lag", [0, 3])
def test_dead_air_between_songs_is_in_no_track(hear, lag):
    heard = hear(Stream([track(0), track(1), tone_song(0, 20), track(2), track(3)], title_lag=lag))
    assert heard.titles == ["1", "2", "3"]
    assert all(29.9 < piece.seconds < 31.2 and lead_in(piece) < 0.07 for piece in heard.tracks)
    conditions = [health.condition for health in heard.healths[1:4]]
    assert conditions == [Condition.RECEIVING, Condition.RETRYING, Condition.RECEIVING]


def test_dead_air_within_a_song_leaves_no_track_of_it(hear):
    heard = hear([track(0), track(1), tone_song(0, 20), track(1), track(2)])
    assert heard.titles == ["2"]
