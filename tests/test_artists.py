import pytest

from rlradio.artists import MAX_ARTISTS, artist_keys, artists_of, song_key
from rlradio.model import fold, track_key

CREDITS = [
    *(f"Vela {word} Ash" for word in ("feat.", "Feat.", "FEAT.", "feat", "ft.", "Ft", "ft", "f/")),
    *("Vela featuring Ash", "Vela, Featuring: Ash", "Vela feat.Ash", "Vela (feat. Ash)"),
    *("Vela [ft Ash]", "Vela  feat.  Ash", "Vela (feat. Ash"),
]
TITLES = [
    *("Dusk (feat. Ash)", "Dusk [Ft. Ash]", "Dusk feat. Ash", "Dusk - feat. Ash", "Dusk ft Ash"),
    *("Dusk (with Ash)", "Dusk (Duet with Ash)", "Dusk (Featuring Ash)", "Dusk Ft. Ash"),
]


@pytest.mark.parametrize(
    ("credit", "title"), [(c, "Dusk") for c in CREDITS] + [("Vela", t) for t in TITLES]
)
def test_a_guest_in_any_spelling_is_one_song_by_two_artists(credit, title):
    assert artists_of(credit, title) == ("Vela", "Ash")
    assert song_key(credit, title) == track_key("Vela", "Dusk")


@pytest.mark.parametrize(
    "band",
    [
        *("Earth, Wind & Fire", "Salt & Ash", "AC/DC", "Little Feat", "Little Feat & Friends"),
        *("Tyler, The Creator", "Florence + the Machine", "10 Ft. Ganja Plant", "Daft Punk"),
        *("Sleeping With Sirens", "FT Island", "Feather", "John F. Kennedy", "Chloe x Halle"),
    ],
)
def test_a_bands_name_stays_whole(band):
    assert artists_of(band, "Dusk") == (band,)
    assert artist_keys(band, "Dusk") == {fold(band)}


@pytest.mark.parametrize(
    "title",
    [
        *("With or Without You", "50 Ft. Queenie", "Ft. Worth Blues", "No Mean Feat"),
        *("A Feat of Clay", "Dusk (With Strings)", "Dusk (with lyrics)", "Dusk (Feather Mix)"),
    ],
)
def test_a_title_that_names_no_guest_is_left_alone(title):
    assert artists_of("Vela", title) == ("Vela",)
    assert song_key("Vela", title) == track_key("Vela", title)


@pytest.mark.parametrize(
    ("credit", "title", "artists"),
    [
        ("Vela feat. Ash, Bo & Cy", "", ("Vela", "Ash", "Bo", "Cy")),
        ("Vela; Ash / Bo", "", ("Vela", "Ash", "Bo")),
        ("Little Feat feat. Ash", "", ("Little Feat", "Ash")),
        ("Maroon 5 Ft. Ash", "", ("Maroon 5", "Ash")),
        ("Vela ft. Ash & the Embers", "", ("Vela", "Ash & the Embers")),
        (
            "Vela ft. Ash, Earth, Wind & Fire and Bo",
            "",
            ("Vela", "Ash", "Earth, Wind & Fire", "Bo"),
        ),
        ("Vela feat. Ash", "Dusk (feat. ASH) [Live]", ("Vela", "Ash")),
        ("Vela", "Dusk feat. Ash - Live", ("Vela", "Ash")),
        ("", "Dusk", ()),
    ],
)
def test_lists_of_artists(credit, title, artists):
    assert artists_of(credit, title) == artists


def test_a_track_answers_to_its_whole_credit_and_to_guests_that_may_be_a_band():
    assert {"vela", "salt ash", "vela feat salt ash"} <= artist_keys("Vela feat. Salt & Ash")


def test_a_version_stays_another_song():
    assert song_key("Vela", "Dusk (feat. Ash) [Live]") == track_key("Vela", "Dusk (Live)")


def test_a_huge_credit_is_bounded():
    credit = "Vela feat. " + ", ".join(f"Guest {n}" for n in range(100_000))
    assert len(artists_of(credit, "(" * 100_000)) == MAX_ARTISTS
