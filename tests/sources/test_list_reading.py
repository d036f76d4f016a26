from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio import documents
from rlradio.errors import RadioError
from rlradio.model import Station
from rlradio.sources.lists import (
    StationList,
    address_key,
    parse_list,
    playlist_addresses,
    read_list,
    reading,
)
from tests.support.lists import ONE, SAMPLES, STATIONS, TWO

A, B, C = (f"http://{host}.test/live" for host in "abc")


def stations(text):
    return [(found.name, *found.mirrors) for found in parse_list(text.encode()).stations]


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_each_format_however_saved_or_named(tmp_path, kind, encoding, end):
    data = SAMPLES[kind].replace("\n", end).encode(encoding)
    (tmp_path / "list.txt").write_bytes(data)
    assert read_list(tmp_path / "list.txt") == StationList(STATIONS, ())
    assert playlist_addresses(data, "http://base.test/") == [ONE, TWO]


@pytest.mark.parametrize("separator", ",;\t|")
def test_csv_separators(separator):
    text = f"sep={separator}\n[Jazz] A,{A},cp1251\n<b>B</b>,{B},nonsense\n,{C}\n"
    assert parse_list(text.replace(",", separator).encode()).stations == (
        Station("[Jazz] A", (A,), "cp1251"),
        Station("<b>B</b>", (B,)),
        Station("c.test", (C,)),
    )


def test_csv_with_unquoted_commas_or_the_address_first():
    assert stations(f"Pop, Folk,{A}") == [("Pop, Folk", A)]
    assert stations(f"{A},Delta FM\n{B},Echo") == [("Delta FM", A), ("Echo", B)]


def test_csv_with_a_name_of_two_lines_or_a_stray_quote():
    assert stations(f'"Delta\nFM",{A}\nLink,{B}') == [("Delta FM", A), ("Link", B)]
    assert stations(f'"Delta" FM,{A}\nEcho,{B}') == [("Delta FM", A), ("Echo", B)]


def test_bare_addresses_keep_their_commas_and_semicolons():
    addresses = [f"{A}/,", f"{B}/;stream.mp3", f"{C}?x=1,{A}"]
    assert [found[1] for found in stations("\n".join(addresses))] == addresses


@pytest.mark.parametrize(
    "titles",
    [
        ("Delta", "Delta", "DELTA"),
        ("(#1 - 14/500) Delta", "(#2 - 3/500) Delta", "(#3 - 0/50) Delta"),
        ("Delta (#1)", "Delta - Server 2", "Delta (backup)"),
        ("Delta", "", ""),
    ],
)
def test_a_pls_of_one_station_holds_mirrors(titles):
    lines = [f"File{n}={url}\nTitle{n}={titles[n - 1]}" for n, url in enumerate((A, B, C), start=1)]
    assert stations("[playlist]\n" + "\n".join(lines)) == [("Delta", A, B, C)]


def test_a_pls_of_numbered_stations_or_pasted_parts_is_a_list():
    part = "[playlist]\nFile1={}\nTitle1={}\n".format
    assert stations(part(A, "Radio 1") + part(B, "Radio 2") + part(C, "Radio 1")) == [
        ("Radio 1", A, C),
        ("Radio 2", B),
    ]
    untitled = "".join(f"File{n}={A}{n}\n" for n in range(100))
    assert len(stations(untitled)) == 100


def test_a_dead_scheme_costs_only_that_mirror():
    found = parse_list(
        f'<asx><entry><ref href="mms://a.test"/><ref href="{A}"/></entry></asx>'.encode()
    )
    assert [station.mirrors for station in found.stations] == [(A,)]
    assert [refused.entry for refused in found.refused] == ["mms://a.test"]


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("mms://me:secret@a.test/live", "not mms://"),
        ("rtsp://a.test/live?password=secret", "not rtsp://"),
        ("me:secret@a.test/live", "does not begin with http"),
        ("http://me:secret@a.test:port/", "malformed"),
        ("http://me:secret@[a.test/", "malformed"),
        ("file:///music/none.mp3", "add their folder"),
        ("C:\\Music\\a.mp3", "add their folder"),
        ("http://me:secret@a.test/" + "x" * 5000, "4,096"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_give_the_reason_and_no_password(address, reason):
    found = parse_list(f"#EXTINF:-1,Old\n{address}\n{A}".encode())
    (refused,) = found.refused
    assert reason in refused.reason
    assert refused.entry.startswith("Old (")
    assert "secret" not in repr(refused)
    assert found.stations == (Station("a.test", (A,)),)


def test_a_password_stays_in_the_address_and_out_of_the_name():
    url = "http://me:secret@a.test/live"
    assert stations(f"{url}\n#EXTINF:-1,{url}\n{url}") == [("a.test", url)] * 2


def test_schemes_are_respelled_and_names_are_one_printable_line():
    text = '[{"name": "A\\nB\\u0000\\ud800\\u202e", "url": "ICY://a.test/live"}]'
    assert stations(text) == [("A B", A)]
    assert stations("HTTP://a.test/my live") == [("a.test", "http://a.test/my%20live")]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Café", "utf-8"),
        ("Radio Genève", "cp1252"),
        ("Радио Русский Рок", "cp1251"),
        ("Radio Łódź Muzyka", "cp1250"),
        ("東京ジャズラジオ", "shift_jis"),
    ],
)
def test_one_foreign_name_far_into_a_long_list(name, encoding):
    text = f"#EXTINF:-1,Plain\n{A}\n" * 6000 + f"#EXTINF:-1,{name}\n{B}"
    assert parse_list(text.encode(encoding)).stations[6000:] == (Station(name, (B,)),)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"#EXTM3U\n", "no stations"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nhttp://a.test/1.ts", "HLS"),
        (b"<!DOCTYPE html><html>\nhttp://a.test/\n</html>", "web page"),
        (b"The stream is offline", "not a station list"),
        (b"\xff\xfb\x90\x00" + bytes(range(256)) * 4, "not a station list"),
        (b"<playlist><trackList>", "XML is damaged"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><opml>&b;</opml>', "entities"),
        (b"<opml>" + b"<outline>" * 40, "32 levels"),
        (b"[" * 40 + b"]" * 40, "32 levels"),
        (b"[" * 100_000, "32 levels"),
        (b'[{"name": "A", ', "JSON is damaged"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_no_list_says_why(data, cause):
    for read in (parse_list, lambda data: playlist_addresses(data, A)):
        with pytest.raises(RadioError, match=cause):
            read(data)


@pytest.mark.parametrize(
    ("module", "limit", "kind"),
    [
        (reading, "MAX_BYTES", "m3u"),
        (reading, "MAX_LINES", "m3u"),
        (reading, "MAX_ENTRIES", "radiotray"),
        (documents, "MAX_VALUES", "xspf"),
        (documents, "MAX_VALUES", "radiobrowser"),
    ],
)
def test_limits(monkeypatch, module, limit, kind):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(RadioError, match=r"limit|more than 1 "):
        parse_list(SAMPLES[kind].encode())


def test_a_missing_file(tmp_path):
    with pytest.raises(RadioError, match="No such file"):
        read_list(tmp_path / "gone.m3u")


def test_a_remote_playlist_gives_absolute_addresses_of_any_scheme():
    data = b"next.pls\n/live\n//b.test/live\nfile:///music/a.mp3\nmms://c.test/\n/live\n"
    assert playlist_addresses(data, "http://a.test/lists/p.php?f=m3u") == [
        "http://a.test/lists/next.pls",
        A,
        B,
        "file:///music/a.mp3",
        "mms://c.test/",
    ]


def test_address_keys():
    groups = [
        [
            "http://a.test",
            "HTTPS://A.test:443/",
            "http://me:pw@a.test:80/;",
            "http://a.test/;s.mp3",
        ],
        ["http://a.test/caf%C3%A9", "http://a.test/café/#top"],
        ["http://a.test/Café"],
        ["http://a.test:8000"],
        ["http://a.test/?sid=1"],
        ["http://a.test/?sid=2"],
        ["/music/jazz", "/music/jazz/"],
        ["http://[broken"],
    ]
    keys = [set(map(address_key, group)) for group in groups]
    assert all(len(key) == 1 for key in keys)
    assert len(set().union(*keys)) == len(groups)


@pytest.mark.parametrize("kind", SAMPLES)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 400), st.integers(0, 20), st.binary(max_size=8) | st.text().map(str.encode))
def test_any_damage_gives_sound_stations_or_a_clear_error(kind, at, lost, noise):
    data = SAMPLES[kind].encode()
    with suppress(RadioError):
        for station in parse_list(data[:at] + noise + data[at + lost :]).stations:
            assert station.name.encode().splitlines() == [station.name.encode()]
            assert all(url.startswith(("http://", "https://", "/")) for url in station.mirrors)
