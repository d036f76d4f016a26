import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.sources.stream.titles.metadata import from_icy, from_id3
from rlradio.sources.stream.titles.style import Kind, learn_style
from tests.support.station import tone_song

TITLES = [
    (b"StreamTitle='Ren\xe9e - Caf\xe9';", "Renée", "Café"),
    ("StreamTitle='Луна - Река';".encode("cp1251"), "Луна", "Река"),
    ("StreamTitle='坂本 - 雨';".encode(), "坂本", "雨"),
    (b"StreamTitle='Se\xf1or - Ni\xf1o';", "Señor", "Niño"),
    (b"StreamTitle='Vela - D\xe9j\xe0';", "Vela", "Déjà"),
    (b"StreamTitle='Vela - Don\x92t Go';", "Vela", "Don’t Go"),
    ("StreamTitle='東京 - 夜の音楽';".encode("shift_jis"), "東京", "夜の音楽"),
    ("StreamTitle='Луна - Реками".encode()[:-1] + b"';", "Луна", "Рекам"),
    (b"StreamTitle='O'Dell - It's Late';", "O'Dell", "It's Late"),
    (b"StreamTitle='A - Rockin';n';Rollin'';StreamUrl='http://x/a';", "A", "Rockin';n';Rollin'"),
    (b"StreamTitle='A; B - C - D = \"E\"';", "A; B", 'C - D = "E"'),
    (b"StreamUrl='';streamtitle='Jay-Z \xe2\x80\x93 Go'", "Jay-Z", "Go"),
    (b"StreamTitle='Salt &amp; Ash - Go';", "Salt & Ash", "Go"),
    (b"StreamTitle='R&B &copy - It&amp;#39;s <b>x</b>';", "R&B &copy", "It's <b>x</b>"),
    (b'StreamTitle=\'Vela - text="Dusk" song_spot="M" TPID="1"\';', "Vela", "Dusk"),
    (b'StreamTitle=\'title="Noon",artist="Vela",url="song_spot="F" id="2""\';', "Vela", "Noon"),
    (b"StreamTitle='Now Playing: A\r\n\x1b - B.mp3';", "A", "B"),
    (b"StreamTitle='The Adverts - Commercial Break';", "The Adverts", "Commercial Break"),
    (b"StreamTitle='Unknown Artist - Tide';", "", "Tide"),
    (b"StreamTitle='Only a title';", "", "Only a title"),
]


def kind_of(block, encoding=None):
    sent = from_icy(block, encoding)
    return Kind.AD if sent.is_ad else learn_style([], ["Test FM"], {}).read(sent.text).kind


def test_titles_read_right_from_a_station(hear):
    heard = hear([tone_song(400, 21, block, gap=1) for block, _, _ in TITLES])
    assert [(r.artist, r.title) for r in heard.ended] == [title[1:] for title in TITLES]
    assert all(r.path.name == f"{r.id}.mp3" for r in heard.ended)


def test_a_stations_encoding_can_be_set(hear):
    block = "StreamTitle='Я - Ты';".encode("koi8-r")
    (piece,) = hear([tone_song(400, 21, block, gap=1)], encoding="koi8-r").ended
    assert (piece.artist, piece.title) == ("Я", "Ты")


@pytest.mark.parametrize("encoding", ["no such", "hex", "utf-16", "ascii"])
def test_a_wrong_encoding_does_not_raise(encoding):
    assert kind_of(b"StreamTitle='Ren\xe9e - Caf\xe9';", encoding) is Kind.SONG


def test_other_attributes_changing_is_no_new_track(hear):
    parts = [
        tone_song(400, 21, f'Vela - text="Dusk" song_spot="M" TPID="{n}"', gap=1) for n in (1, 2)
    ]
    (piece,) = hear(parts).ended
    assert (piece.title, round(piece.seconds)) == ("Dusk", 44)


@pytest.mark.parametrize("title", ["", " - ", "Unknown", "unknown - UNKNOWN", "N/A", "..."])
def test_junk_titles_are_blank(title):
    assert kind_of(f"StreamTitle='{title}';".encode()) is Kind.BLANK


@pytest.mark.parametrize(
    "block",
    [
        b"StreamTitle='';adw_ad='true';durationMilliseconds='9000';insertionType='preroll';",
        b"ADW_AD='TRUE';StreamTitle='Soap - Buy now';",
        b"StreamTitle='Soap';insertionType='midroll';",
        b'StreamTitle=\' - text="Soap" song_spot="T"\';',
        b"StreamTitle='ADWTAG_122000';",
        b"StreamTitle='Advert: - Soap';",
        b"StreamTitle='Commercial-Break';",
    ],
)
def test_ad_markers(block):
    assert kind_of(block) is Kind.AD


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.binary(max_size=200))
def test_any_bytes_give_metadata_or_none(data):
    for sent in from_icy(b"StreamTitle='" + data), from_id3(b"ID3\4\0\0\0\0\0\x40TIT2" + data):
        assert sent is None or sent.text.encode().count(b"\0") == 0
