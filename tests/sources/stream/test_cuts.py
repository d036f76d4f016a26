"""Where tracks begin and end."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from rlradio.sources.reception import Outcome
from rlradio.sources.stream.cutting import pieces, track_writer
from rlradio.sources.stream.titles import reader
from tests.support.station import Stream, encode, song, titled, tone, tone_song
from tests.support.station_audio import RATE, decode
from tests.support.station_listener import lead_in, pitches


def songs(count=4, codec="mp3", gap=1.0):
    return [tone_song(400 + 100 * n, 30, f"A - {n}", codec, gap=gap) for n in range(count)]


@pytest.mark.parametrize("codec", ["mp3", "aac", "he-aac"])
@pytest.mark.parametrize("lag", [-10, -4, 0, 3, 10])
def test_the_cut_moves_to_the_gap(hear, codec, lag):
    heard = hear(Stream(songs(4, codec), title_lag=lag, metaint=8000))
    assert heard.titles == ["1", "2", "3"]
    assert [pitches(track) for track in heard.tracks[:2]] == [(500, 500), (600, 600)]
    assert all(lead_in(track) < 0.07 for track in heard.tracks[:2])
    assert {track.path.suffix for track in heard.tracks} == {f".{codec[-3:]}"}


def test_the_first_piece_is_played_but_is_no_track(hear):
    first, *others = hear(Stream(songs(3), start=12.34)).ended
    assert not first.has_start and first.seconds == pytest.approx(18.7, abs=0.2)
    assert [piece.follows for piece in others] == [first.id, others[0].id]


def test_the_first_piece_begins_with_the_first_second_of_audio(station, listen):
    listener = listen(station.serve("/", Stream([tone_song(400, 1, "A - B")])))
    assert listener.until(lambda it: it.begun).begun[0].title == "B"


@pytest.mark.parametrize("lag", [-7, 7])
def test_the_cut_moves_to_a_splice(hear, lag):
    audio = encode(np.concatenate([tone(hertz, 30) for hertz in (440, 470, 700)]))
    heard = hear(titled(audio, 90, (0, "A - 0"), (30 + lag, "A - 1"), (60 + lag, "A - 2")))
    assert [piece.seconds for piece in heard.ended] == pytest.approx([30] * 3, abs=0.08)


@pytest.mark.parametrize("title", ["A - 1", b"StreamTitle='';adw_ad='true';"])
def test_a_title_at_a_splice_is_settled_before_a_live_listener_gets_there(station, listen, title):
    stream = Stream([tone_song(400, 30, "A - 0"), tone_song(900, 3.8, title)])
    (first, *_) = listen(station.serve("/", stream)).until(lambda it: it.ended).ended
    assert first.outcome is Outcome.WHOLE and first.seconds == pytest.approx(30, abs=0.1)


def brightening(start, seconds):
    """80 s of noise, which fades from dull to bright."""
    noise = np.random.default_rng(0).normal(0, 0.1, 80 * RATE)
    dull = np.convolve(noise, np.ones(30) / 6, "same")
    rise = np.clip((np.arange(len(noise)) / RATE - start) / seconds, 0, 1)
    return dull * (1 - rise) + noise * rise


def test_the_cut_moves_into_a_crossfade(hear):
    heard = hear(titled(encode(brightening(37, 6)), 80, (0, "A - 0"), (48, "A - 1")))
    assert 37 < heard.ended[0].seconds < 43


def test_on_a_punctual_station_a_song_keeps_an_opening_that_is_unlike_the_rest(hear):
    punctual = hear(songs(8)).habits
    stream = titled(encode(brightening(46, 4)), 80, (0, "B - 0"), (40, "B - 1"))
    assert hear(stream, habits=punctual).ended[0].seconds == pytest.approx(40, abs=0.7)


def test_on_a_punctual_station_a_song_does_not_begin_at_a_pause_just_before_it(hear):
    samples = brightening(39.5, 1)
    for pause in (32, 36.6):
        samples[round(pause * RATE) : round((pause + 0.4) * RATE)] = 0
    stream = titled(encode(samples), 80, (0, "B - 0"), (40, "B - 1"))
    assert hear(stream, habits=hear(songs(8)).habits).ended[0].seconds == pytest.approx(40, abs=1)


def test_with_nothing_to_hear_the_cut_is_at_the_title(hear):
    audio = tone_song(400, 110).audio
    heard = hear(titled(audio, 110, (0, "A - 0"), (35, "A - 1"), (70, "A - 2")))
    assert [piece.seconds for piece in heard.ended] == pytest.approx([35, 35, 40], abs=0.6)


def test_with_nothing_to_hear_a_stations_usual_lag_is_taken_off(hear):
    audio = tone_song(400, 110).audio
    learned = hear(Stream(songs(5), title_lag=6)).habits
    heard = hear(titled(audio, 110, (0, "B - 0"), (45, "B - 1")), habits=learned)
    assert heard.ended[0].seconds == pytest.approx(39, abs=0.6)


@pytest.mark.parametrize("between", ["Test FM - All Day", "Test FM", "Sunny 101 - Your Mix", ""])
@pytest.mark.parametrize("seconds", [4, 25])
def test_a_passing_title_does_not_split_a_song(hear, between, seconds):
    titles = (0, "A - B"), (40, between), (40 + seconds, "A - B")
    parts = titled(tone_song(400, 110).audio, 110, *titles)
    heard = hear([songs()[1], *parts, tone_song(0, 1), songs()[2]])
    assert [(r.title, round(r.seconds)) for r in heard.ended] == [("1", 31), ("B", 111), ("2", 31)]


@pytest.mark.parametrize("blank_at", [55, 103])
def test_an_empty_title_until_the_end_does_not_split_a_song(hear, blank_at):
    parts = titled(tone_song(400, 110).audio, 110, (0, "A - B"), (blank_at, ""))
    heard = hear([songs()[1], *parts, tone_song(0, 1), songs()[2]])
    assert [(r.title, round(r.seconds)) for r in heard.ended] == [("1", 31), ("B", 111), ("2", 31)]


@pytest.mark.parametrize("between", ["Sunny 101 - Your Mix", ""])
def test_the_rests_in_a_tune_are_not_taken_for_its_end(hear, between):
    notes = [np.concatenate([tone(300 + 40 * (n % 7), 0.7), tone(0, 0.3)]) for n in range(70)]
    titles = (0, "A - B"), (35, between), (55, "A - B")
    parts = titled(encode(np.concatenate(notes)), 70, *titles)
    heard = hear(Stream([songs()[1], *parts, tone_song(0, 1), songs()[2]], title_lag=-5))
    assert [(r.title, round(r.seconds)) for r in heard.ended] == [("1", 31), ("B", 71), ("2", 31)]


def test_a_long_act_is_one_track_that_plays_while_it_arrives(station, listen):
    minute = tone_song(300, 60, "Verdi - Act 1", rate=16000, kbps=16)
    before, after = (tone_song(500, 30, f"A - {n}", gap=1, rate=16000, kbps=16) for n in (0, 1))
    arriving = listen(station.serve("/a", Stream([before, *[minute] * 12])))
    arriving.until(lambda it: len(it.begun) == 2 and it.begun[1].seconds > 700)
    assert arriving.begun[1].outcome is None
    url = station.serve("/b", Stream([before, *[minute] * 25, after]))
    (act,) = listen(url).until(lambda it: it.tracks).tracks
    assert (act.title, round(act.seconds / 60)) == ("Act 1", 25)


def test_movements_follow_in_order_with_nothing_lost(hear):
    heard = hear(songs())
    assert all(after.follows == before.id for before, after in pairwise(heard.ended))
    whole, rate = decode(b"".join(part.audio for part in songs()))
    assert sum(piece.seconds for piece in heard.ended) == pytest.approx(len(whole) / rate)


@pytest.mark.parametrize(
    ("title", "metaint"), [(None, 0), ("Test FM", 4000), ("Test FM - Live", 4000)]
)
def test_an_untitled_stream_is_cut_at_quiet_points(hear, title, metaint):
    part = tone_song(300, 66, title, gap=0.5, rate=16000, kbps=16)
    heard = hear(Stream([part] * 12, metaint=metaint))
    assert len(heard.tracks) >= 3
    for track in heard.tracks[:-1]:
        assert track.runs_on and not track.title and 150 <= track.seconds <= 270
        assert 0 < lead_in(track) < 0.7
    assert all(after.follows == before.id for before, after in pairwise(heard.ended))


@pytest.mark.parametrize(
    ("codec", "rate", "kbps"),
    [
        ("mp3", 44100, 64),
        ("mp3", 22050, 32),
        ("aac", 44100, 64),
        ("vorbis", 44100, 64),
        ("opus", 48000, 64),
        ("flac", 16000, 64),
    ],
)
def test_pieces_that_run_on_lose_no_audio(hear, monkeypatch, codec, rate, kbps):
    monkeypatch.setattr(pieces, "UNTITLED_SECONDS", (21, 22))
    monkeypatch.setattr(pieces, "_FIRST_UNTITLED_SECONDS", (3, 4))
    noise = np.random.default_rng(0).normal(0, 0.05, 35 * rate) * (1.2 + tone(3, 35, rate=rate))
    source = song(noise, codec=codec, rate=rate, kbps=kbps)
    whole, _ = decode(source.audio)
    first, second, third = hear([source]).ended
    for piece, start in (second, first.seconds), (third, first.seconds + second.seconds):
        samples, _ = decode(piece.path.read_bytes())
        assert piece.runs_on and len(samples) / rate == pytest.approx(piece.seconds, abs=0.03)
        # An MP3 or AAC file opens with the frame before the cut. Opus takes 80 ms to settle.
        extra = len(samples) - round(piece.seconds * rate) if codec in ("mp3", "aac") else 0
        skip = {"opus": rate // 4, "mp3": 1152 - extra + 530}.get(codec, 0)
        at = round(start * rate) - (312 if codec == "opus" else 0) + skip
        expected, got = whole[at : at + 4000], samples[extra + skip :][:4000]
        assert np.corrcoef(expected, got)[0, 1] > 0.95


def test_a_frozen_title_gives_way_to_tracks_of_a_few_minutes(hear, monkeypatch):
    monkeypatch.setattr(track_writer, "MAX_TRACK_SECONDS", 300)
    monkeypatch.setattr(reader, "FROZEN_SECONDS", 300)
    part = tone_song(300, 66, "A - Stuck", gap=0.5, rate=16000, kbps=16)
    heard = hear([replace(part, title="A - Before"), *[part] * 12])
    assert heard.ended[1].title == "Stuck" and heard.ended[1].outcome is Outcome.BROKEN
    assert heard.tracks and all(t.runs_on and not t.title and t.seconds < 270 for t in heard.tracks)
    later = hear([part] * 5, habits=heard.habits)
    assert later.tracks and not any(piece.title for piece in later.ended)


@pytest.mark.parametrize("uncut", [False, True])
def test_a_track_that_never_ends_rolls_over_at_the_size_limit(hear, monkeypatch, uncut):
    monkeypatch.setattr(track_writer, "MAX_TRACK_BYTES", 250_000)
    first, *others = hear([tone_song(400, 110, "A - B")], uncut=uncut).ended
    assert len(others) >= 2 and all(piece.runs_on and piece.title == "B" for piece in others)
    assert all(piece.size < 340_000 for piece in (first, *others))
    assert sum(piece.seconds for piece in (first, *others)) == pytest.approx(110, abs=0.1)


def test_tuning_by_hand_drops_nothing_and_follows_the_titles(hear):
    ad = tone_song(900, 10, b"StreamTitle='';adw_ad='true';", gap=1)
    (piece,) = hear([ad, songs()[0], tone_song(0, 20), songs()[1]], uncut=True).ended
    assert (piece.title, round(piece.seconds), pitches(piece)) == ("1", 93, (900, 500))
