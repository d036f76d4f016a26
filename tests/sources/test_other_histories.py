"""Last.fm and YouTube Music, and plays that two services both recorded."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from rlradio.errors import RadioError
from rlradio.sources.history import read_history
from rlradio.store import Store

START = datetime(2024, 3, 14, 18, 0, tzinfo=UTC)
SONGS = [("Renée", "Dusk, Part 2"), ("Vela", "Go"), ("Vela", "Go")]
TIMES = [START + timedelta(minutes=4 * number) for number in range(3)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="export.csv", encoding="utf-8", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding)
        return read_history(tmp_path / name, **options)

    return read


def table(heading, row):
    rows = (
        row.format(a=a, t=t, d=d, s=int(d.timestamp()))
        for (a, t), d in zip(SONGS, TIMES, strict=True)
    )
    return "\n".join([heading, *rows]) + "\n"


SCROBBLES = table(
    '"","date","artist","track","album"', '"1",{d:%Y-%m-%d %H:%M:%S},"{a}","{t}","LP"'
)


@pytest.mark.parametrize(
    "text",
    [
        SCROBBLES,
        SCROBBLES + SCROBBLES,
        "My scrobbles\n\n" + SCROBBLES + ',,"Now","Playing",\n,,,,\n',
        table(
            "uts,utc_time,artist,artist_mbid,album,track", '{s},"{d:%d %b %Y, %H:%M}",{a},,LP,"{t}"'
        ),
        table("Artist;Album;AlbumId;Track;Date#me", '"{a}";"LP";"";"{t}";"{s}000"'),
        table("DATE\tTIME\tARTIST\tTITLE", "{d:%d.%m.%Y}\t{d:%H:%M}\t{a}\t{t}"),
        table("Track Name,Artist Name,Date", '"{t}",{a},{d:%m/%d/%Y %I:%M %p}'),
        table("", '{a},LP,"{t}",{d:%d %b %Y %H:%M}'),
        table("", '{d:%Y-%m-%d},{d:%H:%M:%S},{a},"{t}"'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_exporters_columns_read_the_same(read, text, encoding):
    plays = read(text, encoding=encoding).plays
    assert [(play.artist, play.title) for play in plays] == SONGS
    assert [(play.ended_at, play.fraction) for play in plays] == [(time, 1) for time in TIMES]


def test_a_date_that_could_be_either_is_asked_about(read):
    text = "artist,track,date\nVela,Go,01/02/2024 18:00\n"
    with pytest.raises(RadioError, match="--dates dmy"):
        read(text)
    assert read(text, dates="dmy").plays[0].ended_at.month == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("artist,track,date\nVela,Go,soon\n", "Line 2: 'soon'"),
        ("a,b\n1,2\n", "artist, track and date"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, text, cause):
    with pytest.raises(RadioError, match=cause):
        read(text)


def watch(seconds, title, channel="Vela - Topic", header="YouTube Music", **more):
    return {
        "header": header,
        "title": title,
        "titleUrl": "https://music.youtube.com/watch?v=x",
        "subtitles": [{"name": channel}],
        "time": f"{START + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S}.123Z",
    } | more


@pytest.mark.parametrize(
    "wording", ["Watched {}", "Watched\xa0{} ", "{} angesehen", "Vous avez regardé {}"]
)
def test_youtube_music_in_any_language_without_videos_and_ads(read, wording):
    watches = [
        watch(0, wording.format("Dusk")),
        watch(210, wording.format("Go")),
        watch(220, wording.format("Renée - Late (Official Video)"), "RenéeVEVO"),
        watch(430, wording.format("Ash")),
        watch(500, wording.format("Buy this"), details=[{"name": "From Google Ads"}]),
        watch(9000, wording.format("Salt"), header="YouTube"),
        watch(9999, wording.format("Cats"), "Pets", header="YouTube"),
    ]
    history = read(watches[::-1], "watch-history.json")
    assert [(play.artist, play.title, round(play.fraction, 1)) for play in history.plays] == [
        ("Vela", "Dusk", 1),
        ("Vela", "Go", 0),
        ("Renée", "Late", 1),
        ("Vela", "Ash", 1),
        ("Vela", "Salt", 1),
    ]
    assert history.passed_over == 2


def spotify():
    """The three songs that were scrobbled, the first only in part, and a skip that was not."""
    ends = [(*song, time, 230, "trackdone") for song, time in zip(SONGS, TIMES, strict=True)]
    ends[0] = (*ends[0][:3], 140, "fwdbtn")
    ends.append(("Ash", "Salt", TIMES[-1] + timedelta(minutes=4), 5, "fwdbtn"))
    return [
        {"ts": (began + timedelta(seconds=seconds)).isoformat(), "ms_played": 1000 * seconds}
        | {"artistName": artist.upper(), "trackName": title, "reason_end": reason}
        for artist, title, began, seconds, reason in ends
    ]


@pytest.mark.parametrize("order", ["sl", "ls", "lsl", "sls", "b"])
def test_a_play_in_two_services_exports_counts_once(read, tmp_path, order):
    exports = {
        "s": read(spotify(), "spotify.json"),
        "l": read(SCROBBLES),
        "b": read_history(tmp_path),
    }
    with Store(tmp_path / "home/radio.db") as store:
        me = store.listeners.current().id
        assert sum(store.lessons.import_history(me, exports[each]) for each in order) == 4
        assert [round(fraction, 1) for *_, fraction in store.lessons.imported(me)] == [0.7, 1, 1, 0]
