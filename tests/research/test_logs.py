import csv
import gzip
import re
import tracemalloc
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio.errors import RadioError
from rlradio.model import Alternative, Channel
from rlradio.paths import Paths
from rlradio.research.logs import delimited, duplicates, export_log, read_logs, write_log
from rlradio.research.logs.bundle import write_bundle
from rlradio.research.logs.columns import COLUMNS
from rlradio.store import Store
from rlradio.store.held import HeldPlays
from rlradio.tables import guard, unguard
from tests.support.research import full_play, play

FORMATS = ["csv", "jsonl", "parquet"]
THIRTEEN = (
    "listener,session,started_at,agent,channel,artist,title,length_s,listened_s,fraction,"
    "end_reason,reward,probability"
)
DAY = 24 * 60


def cells(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def resave(source, target, *, width=None, when=None, separator=",", encoding="utf-8"):
    """The log as a spreadsheet would save it."""
    header, *rows = cells(source)
    for row, original in zip(rows, read_logs([source]), strict=True):
        if when:
            row[2] = when(original.started_at)
        if separator == ";":
            row[7:13] = [cell.replace(".", ",") for cell in row[7:13]]
    with target.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(row[:width] for row in [header, *rows])
    return target


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_column_survives_the_round_trip(tmp_path, suffix):
    plays = [
        full_play(),
        play(0.1, minute=4, reward=None, probability=None, end_reason="quit"),
        *(full_play(title=title) for title in ["=1+1", "'=1+1", "'Round Midnight", "a\nb", "-"]),
    ]
    file = tmp_path / f"log.{suffix}"
    assert write_log(file, iter(plays)) == len(plays)
    assert list(read_logs([file])) == plays


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_log_is_a_valid_file(tmp_path, suffix):
    assert write_log(tmp_path / f"log.{suffix}", []) == 0
    assert list(read_logs([tmp_path / f"log.{suffix}"])) == []


def test_the_first_thirteen_columns_are_the_public_ones(tmp_path):
    write_log(tmp_path / "log.csv", [play()])
    assert (tmp_path / "log.csv").read_text().startswith(THIRTEEN + ",")


def test_the_data_dictionary_explains_every_column_in_order():
    page = (Path(__file__).parents[2] / "docs/reference/log.md").read_text("utf-8")
    dictionary = page.split("## Columns")[1].split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)` \|", dictionary, re.MULTILINE) == list(COLUMNS)


def test_no_text_cell_is_a_formula(tmp_path):
    evil = play(artist="@SUM(A1)", title=" =1+1", channel="+cmd", phase="-2", track_id="\t=3")
    write_log(tmp_path / "log.csv", [evil])
    assert not [cell for cell in cells(tmp_path / "log.csv")[1] if cell.strip()[:1] in set("=+-@")]
    assert list(read_logs([tmp_path / "log.csv"])) == [evil]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(alphabet="'=+-@ \ta", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguard(guard(text)) == text


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failed_export_leaves_the_old_file(tmp_path, suffix):
    def failing():
        yield play()
        raise RadioError("The database is damaged.")

    file = tmp_path / f"log.{suffix}"
    file.write_text("old")
    with pytest.raises(RadioError, match="damaged"):
        write_log(file, failing())
    assert file.read_text() == "old"
    assert list(tmp_path.glob("*log*")) == [file]


@pytest.mark.parametrize(("name", "cause"), [("a.xls", "must end in"), ("no/a.csv", "no folder")])
def test_a_bad_target_is_named(tmp_path, name, cause):
    with pytest.raises(RadioError, match=cause):
        write_log(tmp_path / name, [play()])


def test_pseudonyms_cover_every_name_and_depend_on_the_key(tmp_path):
    plays = [full_play(), full_play(artist="VELA", title="dusk"), full_play(artist="", title="")]
    write_log(tmp_path / "a.jsonl", plays, pseudonym_key=b"one")
    write_log(tmp_path / "b.jsonl", plays, pseudonym_key=b"two")
    text = (tmp_path / "a.jsonl").read_text().casefold()
    assert not [word for word in ("vela", "dusk", "кино", "крови") if word in text]
    first, respelled, untitled = read_logs([tmp_path / "a.jsonl"])
    assert (first.artist, first.title) == (respelled.artist, respelled.title)
    assert first.title == first.alternatives[0].title != first.alternatives[1].title
    assert (untitled.artist, untitled.title) == ("", "")
    assert next(read_logs([tmp_path / "b.jsonl"])).title != first.title


@pytest.mark.parametrize(
    ("title", "exported"),
    [
        ("on http://me:hunter2@radio.test:80/live?token=x now", "on http://radio.test:80 now"),
        ("/home/someone/Music/Dusk.mp3", "Dusk.mp3"),
        ("C:\\Users\\someone\\Dusk.flac", "Dusk.flac"),
        ("Half a \udc80 letter", "Half a ? letter"),
        ("AC/DC / Live vol.12", "AC/DC / Live vol.12"),
    ],
)
def test_addresses_and_paths_in_titles_lose_their_secrets(tmp_path, title, exported):
    offered = (Alternative("blues", 1.0, "", title),)
    write_log(tmp_path / "log.csv", [play(title=title, alternatives=offered)])
    (found,) = read_logs([tmp_path / "log.csv"])
    assert found.title == found.alternatives[0].title == exported


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_memory_does_not_grow_with_the_rows(tmp_path, suffix):
    def peak(rows):
        tracemalloc.start()
        write_log(tmp_path / f"log.{suffix}", (play(title=str(n)) for n in range(rows)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2000) < peak(200) + 100_000


def test_a_play_counts_once_however_it_is_given(tmp_path):
    # The first two differ in nothing but their seconds, which the spreadsheet drops.
    plays = [full_play(0.01, minute=0), full_play(0.011, minute=0.1), full_play(minute=DAY)]
    whole = tmp_path / "log.csv"
    write_log(whole, plays)
    write_log(tmp_path / "hidden.parquet", plays[1:], pseudonym_key=b"key")
    write_bundle(tmp_path / "back.zip", "{}", plays[:2], {})
    resave(whole, tmp_path / "short.csv", width=13, when=lambda t: f"{t:%d.%m.%Y %H:%M}")
    (tmp_path / "twice.csv").write_bytes(whole.read_bytes() * 2)
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(whole.read_bytes()))
    files = sorted(tmp_path.glob("*.*"))
    for given_files in (files, files[::-1], [tmp_path, whole], [tmp_path / "twice.csv"]):
        assert sorted(each.fraction for each in read_logs(given_files)) == [0.01, 0.011, 0.4]


def test_like_plays_with_ids_of_their_own_both_count(tmp_path):
    write_log(tmp_path / "a.csv", [play(0.01)])
    write_log(tmp_path / "b.csv", [play(0.01)])
    assert len(list(read_logs([tmp_path]))) == 2


def test_thirteen_columns_are_enough(tmp_path):
    plays = [full_play(), full_play(1.0, minute=3)]
    write_log(tmp_path / "log.csv", plays)
    short = list(read_logs([resave(tmp_path / "log.csv", tmp_path / "short.csv", width=13)]))
    assert [(p.channel_id, p.interacted) for p in short] == [("blues", True), ("blues", False)]
    assert len({p.play_id for p in short}) == 2


@pytest.mark.parametrize(
    ("when", "separator", "encoding"),
    [
        (lambda t: f"{t:%d.%m.%Y %H:%M:%S}", ";", "utf-8-sig"),
        (lambda t: f"{t:%d/%m/%y %H:%M:%S}", ";", "utf-16"),
        (lambda t: f"{t.month}/{t.day}/{t.year} {t:%I:%M:%S %p}", ",", "utf-8"),
        (lambda t: f"{t:%d-%m-%y %H:%M:%S}", "\t", "utf-8"),
        (lambda t: f"{t:%Y/%m/%d %H:%M:%S}", ",", "utf-8"),
        (lambda t: f"{t:%d %b %Y, %H:%M:%S}", ",", "utf-8"),
        (lambda t: f"{t.timestamp() / 86400 + 25569:.7f}".replace(".", ","), ";", "utf-8"),
        (lambda t: f"{t.timestamp() * 1000:.0f}", ",", "utf-8"),
    ],
)
@pytest.mark.parametrize("days", [(0, 1, 5), (-10, -9, -5)], ids=["plain", "days under 13"])
def test_a_log_that_went_through_a_spreadsheet(tmp_path, when, separator, encoding, days):
    plays = [full_play(0.125, minute=day * DAY) for day in days]
    write_log(tmp_path / "log.csv", plays)
    options = {"when": when, "separator": separator, "encoding": encoding}
    assert list(read_logs([resave(tmp_path / "log.csv", tmp_path / "x.csv", **options)])) == plays


def test_an_export_without_the_newest_columns_reads_whole(tmp_path):
    write_log(tmp_path / "log.csv", [written := full_play()])
    (found,) = read_logs([resave(tmp_path / "log.csv", tmp_path / "old.csv", width=28)])
    assert found == replace(written, station_id="", liked=None, pauses=None, seeks=None)


@pytest.mark.parametrize("characters", [50, 1 << 20], ids=["many blocks", "one block"])
def test_an_untidy_file_reads_as_the_clean_one(tmp_path, monkeypatch, characters):
    monkeypatch.setattr(delimited, "BATCH_CHARACTERS", characters)
    plays = [full_play(minute=n, title=f'"{n}",\nagain') for n in range(120)]
    plays += [play(minute=n, title=f"={n}") for n in range(120, 130)]
    write_log(tmp_path / "log.csv", plays)
    header, *rows = (tmp_path / "log.csv").read_bytes().split(b"\r\n")
    rows[121] = rows[121].rstrip(b",")
    rows[122] += b",,"
    rows[123] = rows[123].replace(b",Vela,", b', "Vela", ')
    rows[60:60] = b"", b",,,", b"," * 31, b"# A remark", header
    (tmp_path / "log.csv").write_bytes(b"\n".join([b"My log", b"", header, *rows]))
    assert list(read_logs([tmp_path / "log.csv"])) == plays


def test_a_play_counts_once_however_long_ago_it_was_read(tmp_path, monkeypatch):
    monkeypatch.setattr(duplicates, "RECENT_IDS", 3)
    plays = [play(minute=n) for n in range(12)]
    for start in range(0, 12, 4):
        write_log(tmp_path / f"{start}.jsonl", plays[: start + 4])
    assert list(read_logs([tmp_path])) == plays


def test_a_phase_that_became_a_number_is_still_that_phase(tmp_path):
    write_log(tmp_path / "log.csv", [play(phase="2.0")])
    assert next(read_logs([tmp_path / "log.csv"])).phase == "2"


def test_a_date_that_nothing_settles_is_asked_about(tmp_path):
    plays = [play(minute=-10 * DAY)]
    write_log(tmp_path / "log.csv", plays)
    file = resave(tmp_path / "log.csv", tmp_path / "x.csv", when=lambda t: f"{t:%d/%m/%Y %X}")
    with pytest.raises(RadioError, match=r"line 2.*04/03/2026.*--dates dmy"):
        list(read_logs([file]))
    assert list(read_logs([file], dates="dmy")) == plays


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("fraction", "64", "fraction, 64 is not from 0 to 1"),
        ("fraction", "", "a reward but no fraction"),
        ("reward", "good", "reward, 'good' is not a number"),
        ("started_at", "18:00", "not a date and time"),
        ("listener", "", "listener, the cell is empty"),
        ("alternatives", "[1]", "alternatives is not as RLradio writes it"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(tmp_path, column, value, cause):
    write_log(tmp_path / "log.csv", [play(), play()])
    rows = cells(tmp_path / "log.csv")
    rows[2][rows[0].index(column)] = value
    with (tmp_path / "log.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    with pytest.raises(RadioError, match=f"log.csv, line 3: .*{cause}"):
        list(read_logs([tmp_path / "log.csv"]))


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "zip"])
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    file = tmp_path / f"log.{suffix}"
    write_bundle(file, "{}", [play()], {}) if suffix == "zip" else write_log(file, [play()])
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(RadioError, match=file.name):
        list(read_logs([file]))


@pytest.fixture
def home(tmp_path):
    paths = Paths.under(tmp_path / "home")
    paths.create()
    with Store(paths.database, [Channel("blues", "Blues"), Channel("rock", "Rock")]) as store:
        for name in ("Nickname", "Other"):
            whose = store.listeners.add(name).id
            store.log.append(*(full_play(listener=whose, minute=day * DAY) for day in range(3)))
    return paths


def test_export_by_listener_and_dates(home, tmp_path):
    file = tmp_path / "log.csv"
    assert export_log(home, file) == 6
    assert export_log(home, file, listener="nickname", since=date(2026, 3, 15)) == 2
    assert "nickname" not in file.read_text("utf-8").lower()
    first = next(read_logs([file]))
    assert first == replace(full_play(minute=DAY), play_id=first.play_id, listener=first.listener)
    assert export_log(home, file, listener=first.listener, until=date(2026, 3, 14)) == 1
    with pytest.raises(RadioError, match="no listener"):
        export_log(home, file, listener="nobody")


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_holds_what_the_store_does_with_the_plays_held_back(home, tmp_path, suffix):
    with Store(home.database) as store:
        first, *_ = store.log.plays()
        store.log.append(play(listener=first.listener, reward=None, probability=None))
        corrected = replace(first, reward=None, end_reason="undone")
        HeldPlays(home.database).keep([corrected, full_play(listener=first.listener)])
        stored = {each.play_id: each for each in store.log.plays()}
    assert export_log(home, tmp_path / f"log.{suffix}") == len(stored) == 8
    assert {each.play_id: each for each in read_logs([tmp_path / f"log.{suffix}"])} == stored
    assert stored[first.play_id].reward is None


def test_successive_exports_use_the_same_pseudonyms(home, tmp_path):
    export_log(home, tmp_path / "a.csv", pseudonyms=True)
    export_log(home, tmp_path / "b.csv", pseudonyms=True)
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    assert "Vela" not in (tmp_path / "a.csv").read_text()
