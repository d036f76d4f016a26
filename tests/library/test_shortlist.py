from collections import Counter

import pytest

from rlradio.library.index import Index
from rlradio.library.records import note_play
from rlradio.library.scan import scan
from rlradio.library.search import search_songs
from rlradio.library.shortlist import Scope, shortlist
from tests.support.library import song_file

NOW = 1e9


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """300 songs by 50 artists, and an audiobook."""
    folder = tmp_path_factory.mktemp("library")
    for number in range(300):
        genre = "Jazz" if number < 5 else "Acid Jazz"
        song_file(folder / f"music/{number}.mp3", artist=f"A{number % 50}", genre=genre)
    song_file(folder / "music/book.mp3", genre="Audiobook")
    scan(index := Index(folder / "library.db"), folder / "music")
    return index, folder / "music"


def test_it_leans_to_loved_artists_and_away_from_skipped_ones(library):
    index, root = library
    lifts = {"a1": 0.2, "a2": -0.2}
    lists = [shortlist(index, Scope(root), "ann", lifts, NOW) for _ in range(60)]
    counts = Counter(song.artist for songs in lists for song, _ in songs)
    usual = sorted(counts.values())[len(counts) // 2]
    assert counts["A1"] > 2 * usual > 4 * counts["A2"]
    assert len(counts) >= 49
    assert not any(song.spoken for songs in lists for song, _ in songs)


def test_the_last_unplayed_songs_are_on_every_list_of_that_listener(library):
    index, root = library
    *played, first, second = (s for s in search_songs(index, "", 999) if not s.spoken)
    with index.open() as db:
        rows = [(bytes(song.path), NOW - 1e6) for song in played[1:]]
        db.executemany("INSERT INTO plays VALUES ('bo', ?, 0, ?, 0)", rows)
    note_play(index, "bo", played[0].path, 0, NOW - 1e6, 0)
    for _ in range(5):
        songs = shortlist(index, Scope(root), "bo", {first.artist.lower(): -0.3}, NOW)
        assert {song for song, played_at in songs[:4] if not played_at} == {first, second}
    assert not any(played_at for _, played_at in shortlist(index, Scope(root), "cy", {}, NOW))


def test_a_genre_is_listed_whole_and_alone(library):
    index, root = library
    songs = shortlist(index, Scope(root, "jazz"), "ann", {"a9": 0.2}, NOW)
    assert sorted(song.title for song, _ in songs) == list("01234")
