import pytest

from rlradio.errors import RadioError
from rlradio.sources import genres
from rlradio.sources.genres import GENRES, genre_of
from rlradio.sources.given import Kind, kind_of


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Hip-hop", ["hiphop", "hip-hop", "hip hop", " HIP  HOP ", "Hip–Hop", "rap", "hip_hop"]),
        ("R&B", ["rnb", "R & B", "r'n'b", "R and B", "Rhythm & Blues"]),
        ("Drum & bass", ["drum'n'bass", "Drum and Bass", "DnB", "drum n bass"]),
        ("80s", ["80's", "80’s", "1980s", "80s music"]),
        ("Reggaeton", ["Reggaetón"]),
        ("Talk", ["talk radio"]),
    ],
)
def test_spellings_of_one_genre(name, spellings):
    assert {genre_of(words).name for words in spellings} == {name}


def test_no_spelling_belongs_to_two_genres():
    for genre, spellings in genres._read(genres._OFFERED + genres._OTHERS.lstrip()).items():
        assert set(map(genre_of, spellings)) == {genre}


def test_any_other_words_are_a_genre_that_the_stored_tag_brings_back():
    genre = genre_of("Acid  Jazz")
    assert (genre.name, genre.tags) == ("Acid Jazz", ("acid jazz", "acid-jazz", "acidjazz"))
    assert genre_of(genre.tags[0]).tags == genre.tags
    assert genre_of("шансон").tags == ("шансон",)
    assert [each.name for each in GENRES if each.talk] == ["News"]
    for words in ("", " \n", "x" * 201):
        with pytest.raises(RadioError, match="genre needs a name"):
            genre_of(words)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (Kind.GENRE, ["techno", "Hip hop", "r&b"]),
        (Kind.ADDRESS, ["http://a.test/", "MMS://a.test", "a.test:8000", "me:pw@a.test/live"]),
        (Kind.PATH, ["~/Music", "/no/such", "./techno", "C:\\Music", "file:///a", "Records"]),
        (Kind.WORDS, ["KEXP 90.3", "1.FM", ".977 Hits", "AC/DC", "Lyon", "", "a\0b", "a" * 10**5]),
    ],
)
def test_what_a_typed_text_is(kind, texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("Records", "techno"):
        (tmp_path / folder).mkdir()
    assert [text for text in texts if kind_of(text) is not kind] == []
