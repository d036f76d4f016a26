"""Learning how a station words its titles, from the titles alone."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.model import fold
from rlradio.sources.stream.titles.metadata import from_text
from rlradio.sources.stream.titles.slogans import Showing
from rlradio.sources.stream.titles.style import Kind, learn_style

SONGS = [
    ("Vela", "Dusk"),
    ("Jörg Müß", "Stand by the Door"),
    ("The Salt Lamps", "Paper Lanterns"),
    ("Jay-Lo & Co", "It's 4:15"),
    ("Mira Okafor", "Rain (Part 2)"),
    ("AC/DE", "1999"),
    ("The Pier", "Chanson de Nuit"),
    ("Noor", "Go!"),
]
MOTTOS = ["All Day Long", "Feel Good", "Made on the Coast"]
DALET = (
    '<?xml version="1.0"?><RadioInfo><Table><DB_ALBUM_ID>{n}</DB_ALBUM_ID><X>{pad}</X>'
    "<DB_DALET_ARTIST_NAME>{a}</DB_DALET_ARTIST_NAME><DB_DALET_TITLE_NAME>{t}</DB_DALET_TITLE_NAME>"
    "</Table><AnimadorInfo><TITLE>Mornings</TITLE></Anim"
)
KNOWN_AT_ONCE = [
    "{a} - {t}",
    "Harbour FM | {a} - {t}",
    "Harbour FM - {a} - {t}",
    "Now on Harbour FM: {a} - {t}",
    "[Harbour FM] {a} - {t}",
    "{a} - {t} (www.harbour.example.org)",
    "{a} - {t} on Harbour FM",
    "{a} - {t} (Now playing on Harbour FM)",
    "Harbour FM {a} - {t}",
    "{a} - {t} Harbour FM",
    "Song: {t} | Artist: {a} | Coast",
    "{a} - {t} *** HARBOUR-FM 101.5 ***",
    "{a} - {t} | {motto}",
    "{a} - {t} [3:{n}0]",
    "Now: {a} - {t} Next: Other - Song",
    "{t}  By: {a} - HarbourFM.com",
    "{t}  Von: {a} - HarbourFM.de",
    "{t} Par : {a}",
    "{t}  Di: {a} - Harbour FM",
    "{a}~{t}~~~~~2026-03-01T08:0{n}:53.25~2026-03-01T08:0{n}:53.25~Harbour FM",
    "{a} | {t}",
    "{a} / {t}",
    'title="{a} - {t}",artist="{a} - {t}",url="song_spot="F" id="{n}""',
    "Title: {t} - Artist: {a}",
    DALET,
    '<np><artist><name>{a}</name></artist><song title="{t}"/><next_title>X</next_title></np>',
    '<property name="cue_title"><![CDATA[{t}]]></property><property name="track_artist_name">{a}</',
    '{{"id": {n}, "song": {jt}, "performer": {ja}, "next": {{"title": "X", "artist": "Y"}}}}',
    '{{"track": {{"artists": [{{"name": {ja}}}], "album": {{"name": "Z"}}, "name": {jt}}}}}',
]
LEARNED = [
    "The Best Mix - {a} - {t}",
    "The Best Mix - Always On | {a} - {t}",
    "You're listening to {a} - {t}",
    "Sie hören {a} - {t} auf der Welle",
    "ON THE AIR NOW {a} - {t}",
    "{a} - {t} - Feel good all day",
    "{a} - {t} (Coastline)",
    "{a} - {t} - {motto}",
    "{a} - {t} - Album {t}",
    "{a} - {t} [{n}{n}7]",
    "{n}. {a} - {t}",
    "0{n} - {a} - {t}",
    "{motto} | {a} - {t}",
    "{motto} - Live | {a} - {t}",
    "+++ {a} - {t} +++",
    "{t} by {a}",
    "{t} von {a} | Die Welle",
    '"{t}" von {a}',
    "{t} de {a}",
    "{t} - von {a}",
    "{t} (by {a})",
    "{t} van {a}",
    "{a} mit {t}",
    "{a}: {t}",
    '{a} "{t}"',
    "{a} = {t}",
    "Coast~{a}~{t}~{n}",
]


def worded(form, songs=SONGS):
    return [
        from_text(
            form.format(
                a=a,
                t=t,
                n=n,
                motto=MOTTOS[n % 3],
                ja=json.dumps(a),
                jt=json.dumps(t),
                pad="x" * 900,
            )
        ).text
        for n, (a, t) in enumerate(songs)
    ]


def style_of(texts, known=None, name="Harbour FM", **options):
    showings = [Showing(text, 200, True) for text in texts]
    return learn_style(showings, [name], known or {}, **options)


def names(texts, **options):
    readings = map(style_of(texts, **options).read, texts)
    return [(reading.artist, reading.title) for reading in readings if reading.kind is Kind.SONG]


@pytest.mark.parametrize("form", KNOWN_AT_ONCE)
def test_wordings_that_read_right_from_the_first_title(form):
    assert [names([text])[0] for text in worded(form)] == SONGS


@pytest.mark.parametrize("form", KNOWN_AT_ONCE + LEARNED)
def test_wordings_that_are_learned(form):
    assert names(worded(form)) == SONGS


@pytest.mark.parametrize(
    "songs",
    [
        [(f"Artist {n}", f"Song {n}") for n in range(9)],
        [(f"Test Blues Band {n}", f"Tune No. {n}") for n in range(9)],
        [(f"The {artist}", f"{title} ({artist} Mix)") for artist, title in SONGS],
        [("The Beatles", title) for _, title in SONGS],
        [("Johann Sebastian Bach", f"Suite {n // 3} - {'I' * (n % 3 + 1)}. Air") for n in range(9)],
        [(a, f"Sonata in C - {n + 1}. Allegro") for n, (a, _) in enumerate(SONGS)],
        [*SONGS, ("Vela", "Tide - Live at the Pier"), ("Ivo", "Stand By: Me")],
        [("Blues Traveller", "Blues"), ("Radio Days", "Radio Song"), ("Vela", "Vela"), *SONGS],
    ],
)
def test_what_songs_have_in_common_is_not_taken_off(songs):
    assert names(worded("{a} - {t}", songs), name="Blues") == songs


@pytest.mark.parametrize("form", ["{t} - {a}", "{t} / {a}", "{t}~{a}~~1986~~333~Harbour FM"])
def test_the_order_is_put_right(form):
    recurring = [*SONGS, ("Vela", "Tide - Live at the Pier"), ("Noor", "Stay")]
    assert names(worded(form, recurring)) == recurring
    assert names(worded(form), known={"vela": {"tide"}, "noor": {"stay"}}) == SONGS
    assert names(worded(form), swapped=True) == names(worded(form), was_swapped=True) == SONGS
    assert names(worded(form)) == [(title, artist) for artist, title in SONGS]


def test_the_order_is_not_changed_by_covers_or_by_its_own_mistakes():
    covers = [*SONGS, ("Noor", "Dusk"), ("Vela", "1999")]
    assert names(worded("{a} - {t}", covers)) == covers
    misread = {fold(title): {fold(artist)} for artist, title in SONGS}
    assert names(worded("{a} - {t}"), known=misread) == SONGS


def test_the_listeners_word_outranks_the_evidence():
    texts = worded("{t} - {a}", [("Vela", title) for _, title in SONGS])
    assert {title for _, title in names(texts, swapped=False)} == {"Vela"}


@pytest.mark.parametrize("code_page", ["latin-1", "cp1252"])
def test_text_that_was_encoded_twice(code_page):
    twice = "Jörg Müß - Déjà".encode().decode(code_page)
    assert names([from_text(twice).text]) == [("Jörg Müß", "Déjà")]


def test_songs_are_told_apart_before_a_text_is_shortened():
    texts = worded("Vela - {pad} {t}")
    assert len({reading.key for reading in map(style_of(texts).read, texts)}) == len(SONGS)


@pytest.mark.parametrize(
    "text",
    [
        "ADWTAG_40000 - THIS STATION WILL CONTINUE AFTER THIS BREAK",
        "Vela - ADWTAG_30000",
        "ADBREAK_120000 2",
        "AD_INSERT - Soap",
        "TIBREAK",
        "Live365 - Advertisement",
        "Advert: - Live365 - Advertisement",
        "Harbour FM | Commercial Break",
        "Ad-Trigger - Ad-Trigger",
        "Big Z - We`ll Be Right Back After This Message",
        "ESPACIO PUBLICITARIO - ESPACIO PUBLICITARIO",
        "Spot Block Start",
        "Werbung - Harbour FM",
        "STOPSET",
        "Реклама",
    ],
)
def test_breaks(text):
    assert style_of(worded("{a} - {t}")).read(text).kind is Kind.AD


@pytest.mark.parametrize(
    "text",
    [
        "The Adverts - Commercial Break",
        "Commercial Club Crew - Moon",
        "Vela - Advertisement",
        "Vela - ADVERTISEMENT",
        "Ad Infinitum - Break",
        "Spot - Trigger",
        "Vela - Jingle Bell Blues",
        "Noor - Be Right Back",
        "311 - Break Out",
        "Ad-Rock - Pub",
    ],
)
def test_songs_with_such_words_in_their_names(text):
    assert style_of(worded("{a} - {t}")).read(text).kind is Kind.SONG


def rotating(slogans, seconds):
    """On a station that crossfades, so that no change of title comes with a gap."""
    showings, count = [], 0
    for text in worded("{a} - {t}"):
        for _ in range(2):
            slogan = slogans[count % len(slogans)]
            showings += [Showing(text, seconds[0], False), Showing(slogan, seconds[1], False)]
            count += 1
    return learn_style(showings, ["Harbour FM"], {})


@pytest.mark.parametrize("seconds", [(60, 20), (30, 30), (10, 10), (20, 45)])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_slogans_are_told_by_how_they_come_and_go(seconds, count):
    slogans = ["Breakfast - Nina and Tom", "Sunny - Days", "Feel Good"][:count]
    style = rotating(slogans, seconds)
    assert {style.read(text).kind for text in slogans} == {Kind.SLOGAN}
    assert {style.read(text).kind for text in worded("{a} - {t}")} == {Kind.SONG}


@pytest.mark.parametrize("at_cut", [True, False])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_short_playlist_on_a_loop_has_no_slogans(at_cut, count):
    texts = worded("{a} - {t}")[:count]
    style = learn_style([Showing(text, 35, at_cut) for text in texts * 6], [], {})
    assert {style.read(text).kind for text in texts} == {Kind.SONG}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.sampled_from([*'AB1 ~|:(\x1f<{"', " - ", " by "])).map("".join)))
def test_any_titles_can_be_learned_from(texts):
    style = style_of(texts)
    assert all(bool(r.key) == (r.kind in (Kind.SONG, Kind.SLOGAN)) for r in map(style.read, texts))
