import json
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.errors import RadioError
from rlradio.sources import history
from rlradio.sources.history import exports, read_history

START = datetime(2024, 3, 1, 18, 0, tzinfo=UTC)


def extended(ends, seconds, reason="trackdone", title="Dusk", **fields):
    return {
        "ts": f"{START + timedelta(seconds=ends):%Y-%m-%dT%H:%M:%SZ}",
        "ms_played": round(seconds * 1000),
        "master_metadata_album_artist_name": "Renée",
        "master_metadata_track_name": title,
        "reason_end": reason,
        "ip_addr": "192.0.2.7",
        "platform": "Pocketphone",
    } | fields


def basic(ends, seconds, title="Dusk"):
    time = f"{START + timedelta(seconds=ends):%Y-%m-%d %H:%M}"
    return {"endTime": time, "artistName": "Renée", "trackName": title, "msPlayed": seconds * 1000}


def listen(began, **info):
    track = {"artist_name": "Renée", "track_name": "Dusk", "additional_info": info}
    return {"listened_at": int(START.timestamp()) + began, "track_metadata": track}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "export.json"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return read_history(path)

    return read


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def fractions(found):
    return [round(play.fraction, 2) for play in found.plays]


def test_extended_plays_come_in_order_with_nothing_private(read):
    podcast = extended(900, 600, title=None, episode_name="Talk")
    found = read([extended(400, 30, "fwdbtn"), podcast, None, extended(300, 300)])
    assert (fractions(found), found.passed_over) == ([1, 0.1], 2)
    play = found.plays[0]
    assert (play.artist, play.title, play.seconds) == ("Renée", "Dusk", 300)
    assert play.ended_at == START + timedelta(seconds=300)
    assert "192.0.2.7" not in repr(found)
    assert "Pocketphone" not in repr(found)


@pytest.mark.parametrize(
    "play",
    [
        *(
            extended(5, 5, reason)
            for reason in ("logout", "trackerror", "unexpected-exit", "remote", "backbtn", "new")
        ),
        extended(5, 5, "fwdbtn", reason_start="appload"),
        extended(5, 0.2, "fwdbtn"),
        extended(5, 5, ms_played=None),
        extended(5, 5, ms_played=-1),
        extended(5, 5, ts=None),
        basic(5, 5, "Unknown Track") | {"artistName": "Unknown Artist"},
        {"endTime": "2024-03-01 18:00", "podcastName": "P", "episodeName": "E", "msPlayed": 9000},
    ],
)
def test_no_verdict(read, play):
    found = read([play, extended(200, 195, title="Dawn")])
    assert ([play.title for play in found.plays], found.passed_over) == (["Dawn"], 1)


def test_a_short_song_heard_out_is_whole_and_a_lone_skip_is_not(read):
    assert fractions(read([extended(60, 60), extended(81, 21, "fwdbtn", "Dawn")])) == [1, 0.1]


def test_basic_lengths_come_from_repeats_else_the_longest_or_usual_play(read):
    plays = [basic(120, 120), basic(240, 120), basic(300, 12)]
    plays += [basic(900, 600, "Act"), basic(960, 6, "Act"), basic(1020, 21, "Dawn")]
    assert fractions(read(plays)) == [1, 1, 0.1, 1, 0.01, 0.1]


def test_the_usual_length_is_the_listeners_own(read):
    plays = [extended(600 * n, 600, title=f"Act {n}") for n in range(20)]
    assert fractions(read([*plays, extended(20_000, 60, "fwdbtn")]))[-1] == 0.1


@pytest.mark.parametrize("part", [basic(60, 63), extended(60, 63, "endplay")])
def test_part_of_a_track_is_a_skip_only_if_other_music_followed(read, part):
    assert fractions(read([part, basic(300, 240, "Dawn")])) == [0.3, 1]
    assert fractions(read([part, basic(9000, 240, "Dawn")])) == [1]
    assert fractions(read([part, basic(240, 147)])) == [0.7]


def test_keys_match_across_exports_and_differ_between_plays(read):
    times = [(205, 200), (215, 3), (230, 3)]
    long = [extended(*time, "fwdbtn") for time in times]
    keys = [play.key for play in read([*long, long[-1]]).plays]
    assert len(set(keys)) == len(keys) == 3
    assert [play.key for play in read([basic(*time) for time in times]).plays] == keys


def test_offline_plays_uploaded_in_one_second_are_distinct(read):
    assert len(read([extended(0, 200, offline_timestamp=n) for n in (1, 2)]).plays) == 2


def test_the_extended_export_overrules_the_basic_one(tmp_path, read):
    files = {"a.json": [basic(5, 5)], "b.json": [extended(5, 5, "logout")], "c.json": [basic(5, 5)]}
    texts = {name: json.dumps(plays) for name, plays in files.items()}
    both = read_history(zipped(tmp_path / "both.zip", texts))
    assert (both.plays, both.passed_over) == ([], 1)
    assert both.interrupted == {read(files["a.json"]).plays[0].key}


def test_zip_and_folder_with_the_other_files_of_an_export(tmp_path, read):
    plays = [basic(200, 200), basic(500, 250, "Dawn")]
    files = {
        "MyData/StreamingHistory_music_0.json": json.dumps(plays[1:]),
        "MyData/StreamingHistory_music_1.JSON": json.dumps(plays[:1]),
        "MyData/Userdata.json": '{"email": "me@home.test"',
        "MyData/ReadMe.pdf": "%PDF",
        "__MACOSX/MyData/._StreamingHistory_music_0.json": "\0\5",
    }
    path = zipped(tmp_path / "my_spotify_data.zip", files)
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "unpacked")
    assert read_history(path) == read_history(tmp_path / "unpacked") == read(plays)
    assert len(read(plays).plays) == 2


def test_listenbrainz_in_each_wrapping(tmp_path, read):
    listens = [listen(500, duration=100), listen(0, duration_ms=200_000), listen(900)]
    found, lines = read(listens), "\r\n".join(map(json.dumps, listens))
    assert [(play.ended_at - START).seconds for play in found.plays] == [200, 600, 900]
    assert {(play.seconds, play.fraction) for play in found.plays} == {(None, 1)}
    assert read(lines.encode("utf-16")) == read({"payload": {"listens": listens}}) == found
    files = {"listens/2024/3.jsonl": lines, "feedback.jsonl": '{"score": 1}', "user.json": "{}"}
    assert read_history(zipped(tmp_path / "listenbrainz.zip", files)) == found


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no listening history"),
        ({"playlists": []}, "no listening history"),
        (json.dumps([basic(0, 9)]).encode()[:-1], "cut short"),
        (json.dumps([basic(0, 9)]).encode()[:-3], "damaged"),
        (b'{"msPlayed": ' + b"[" * 5000, "nested"),
        ([basic(0, 9) | {"endTime": "01/03/2024"}], "01/03/2024"),
        (b"PK\3\4 and no more", "damaged zip"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_errors_name_the_cause(read, content, cause):
    with pytest.raises(RadioError, match=cause):
        read(content)


def test_zips_that_unpack_out_of_bounds_are_refused(tmp_path):
    with pytest.raises(RadioError, match="200 times"):
        read_history(zipped(tmp_path / "a.zip", {"a.json": " " * 20_000_000}))
    with pytest.raises(RadioError, match="Unpack it"):
        read_history(zipped(tmp_path / "b.zip", {"a.json": "[]"}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("module", "limit"),
    [(history, "MAX_RECORDS"), (exports, "MAX_FILE_BYTES"), (exports, "MAX_TOTAL_BYTES")],
)
def test_limits(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(RadioError, match=r"limit|more than"):
        read([basic(0, 9), basic(60, 9)])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from([basic(0, 9), extended(0, 9, "fwdbtn"), listen(0)]),
    st.integers(0, 6),
    st.none() | st.integers() | st.floats() | st.text() | st.lists(st.integers(), max_size=1),
)
def test_any_value_in_any_field_gives_sound_plays_or_a_clear_error(read, play, place, value):
    with suppress(RadioError):
        found = read([play | {list(play)[place % len(play)]: value}])
        assert len(found.plays) + found.passed_over == 1
        assert all(0 < play.fraction <= 1 and play.title for play in found.plays)
