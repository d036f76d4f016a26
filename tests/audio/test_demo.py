import math
from itertools import combinations
from random import Random
from statistics import mean

import av
import mutagen
import pytest

from rlradio.audio.demo import GENRES, record, write_piece
from rlradio.audio.demo.score import Score
from rlradio.audio.demo.styles import STYLES
from rlradio.audio.measure import measure
from rlradio.errors import RadioError


@pytest.mark.parametrize("genre", GENRES)
def test_a_piece_is_short_tagged_music_from_its_first_instant(piece, genre):
    measured, tags = measure(piece(genre)), mutagen.File(piece(genre), easy=True)
    assert 25 <= measured.seconds <= 40
    # The FFmpeg in PyAV 19 leaves a frame of the encoder's delay undeclared. The radio skips it.
    assert measured.lead_in < (0.01 if av.__version__.startswith("18.") else 0.035)
    assert measure(piece(genre), max_seconds=0.1).peak > -25
    assert -19 < measured.loudness < -13
    assert measured.peak < 0
    assert not measured.is_speech
    assert tags["artist"][0].startswith("Demo ")
    assert tags["title"][0]
    assert piece(genre).stat().st_size < 450_000


@pytest.mark.parametrize("genre", GENRES)
def test_every_number_can_be_arranged(genre, monkeypatch):
    starts = []
    monkeypatch.setattr(Score, "play", lambda score, sound, beat, *rest: starts.append(beat))
    for number in range(60):
        starts.clear()
        score = STYLES[genre][0](Random(number))
        assert 25 <= score.seconds <= 40
        assert (min(starts), max(starts)) == (0, score.end)


def test_a_number_always_gives_the_same_bytes(piece, tmp_path):
    assert write_piece("blues", 0, tmp_path / "new").read_bytes() == piece("blues").read_bytes()


def test_pieces_differ_and_genres_differ_more(piece):
    sounds = {(g, n): measure(piece(g, n)).features for g in GENRES for n in (0, 1)}
    within, between = [], []
    for a, b in combinations(sounds, 2):
        (within if a[0] == b[0] else between).append(math.dist(sounds[a], sounds[b]))
    assert min(within) > 0.1
    assert mean(between) > 1.5 * mean(within)


def test_no_title_comes_twice():
    assert len({record._title("pop", number) for number in range(500)}) == 500


def test_a_failed_write_leaves_nothing(tmp_path, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(RadioError, match="No space left"):
        write_piece("pop", 0, tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_unknown_genre_is_refused(tmp_path):
    with pytest.raises(RadioError, match="polka"):
        write_piece("polka", 0, tmp_path)
