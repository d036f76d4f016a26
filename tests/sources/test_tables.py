import csv
import gzip
import io
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio import tables
from rlradio.errors import RadioError
from rlradio.tables import parse_flag, parse_number, read_table

CLEAN = "started_at,artist,length_s\n1,Renée Dupré à l'été,200\n2,Café Müller,180\n"
ROWS = [
    {"started_at": "1", "artist": "Renée Dupré à l'été", "length_s": "200"},
    {"started_at": "2", "artist": "Café Müller", "length_s": "180"},
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "log.csv"

    def read(data, required=("started_at", "artist")):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_table(path, required))

    return read


@pytest.mark.parametrize("required", [(), ("artist",), ("artist", "length_s")])
@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r", "\r\n", "\n\n", ",,\n", "\n,,\n")),
        gzip.compress(CLEAN.encode("utf-16"), mtime=0),
        "sep=:\n" + CLEAN.replace(",", ":"),
        'Plays by artist, "March\n\n' + CLEAN + "# the end\n",
        CLEAN.replace("\n2", "\n\ufeffStarted At,ARTIST,Length (s)\n2"),
        CLEAN.replace("started_at", "startedAt"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_every_way_of_saving_reads_the_same(read, data, required):
    assert [row for _, row in read(data, required)] == ROWS


def test_line_numbers_count_titles_gaps_and_cells_of_several_lines(read):
    assert read('Title\na,b\n\n1,"x\ny"\n2\n', "ab") == [
        (4, {"a": "1", "b": "x\ny"}),
        (6, {"a": "2", "b": ""}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_far_into_a_file(read, encoding):
    header, *rows = CLEAN.splitlines(keepends=True)
    text = header + "0,Vela,100\n" * 30_000 + "".join(rows)
    assert [row for _, row in read(text.encode(encoding))[-2:]] == ROWS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "empty"),
        ("artist;title\n", "missing: started_at"),
        ("started_at,artist,Artist\n", "Two columns are called artist"),
        (CLEAN + "3,Salt, Ash,100\n", "Line 4 has 4 cells"),
        (CLEAN + '3,"Salt,100\n4,Ash,100\n', "Line 4 has a stray or unclosed quote"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be read"),
    ],
)
def test_errors_name_the_cause(read, data, cause):
    with pytest.raises(RadioError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("row", "length"),
    [
        ("0.25;1,800", 1800),
        ("0,250;1.800", 1800),
        ("0,25;1,800", 1.8),
        ("0.25;1.800", 1.8),
        ("1;1.800,5", 1800.5),
    ],
)
def test_other_numbers_tell_a_thousands_mark_from_a_decimal_one(read, row, length):
    first = read(f"title;fraction;length\n1,000;{row}\nDusk;1;2", ["length"])[0][1]
    assert (first["title"], parse_number(first["length"])) == ("1,000", length)


def test_a_line_without_end_is_refused(read):
    with pytest.raises(RadioError, match="limit"):
        read("x" * (tables.MAX_LINE + 1))


def test_memory_is_flat(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("a,b\n" + f"1,{'x' * 400}\n" * 20_000)
    rows = read_table(path, "ab")
    next(rows)
    tracemalloc.start()
    count = sum(1 for _ in rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 500_000) == (19_999, True)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text(',;\t|"\n x#').map("<{}>".format), min_size=2, max_size=8),
    st.sampled_from(tables.SEPARATORS),
)
def test_what_a_csv_writer_wrote_comes_back(read, cells, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("a", "b"), *enumerate(cells)])
    assert [row["b"] for _, row in read(text.getvalue(), "ab")] == cells


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([b"", b"a,b\n", b"\x1f\x8b", b"\xff\xfe"]), st.binary())
def test_any_bytes_give_rows_or_a_clear_error(read, start, rest):
    with suppress(RadioError):
        assert all("a" in row for _, row in read(start + rest, "a"))


@pytest.mark.parametrize(
    ("texts", "number"),
    [
        (["0.25", "0,25", " ,25 ", "25%", "25,0\xa0%", "2,5E-1", "0,250"], 0.25),
        (["-1,234.5", "−1.234,5", "-1 234,5", "-1'234.5"], -1234.5),
        (["1,234,567", "1.234.567"], 1234567),
        (["", " ", "NA", "nan", "NULL"], None),
    ],
)
def test_numbers(texts, number):
    assert [parse_number(text) for text in texts] == [number] * len(texts)


@pytest.mark.parametrize("text", ["many", "inf", "1,2,3", "1.2,3", "1 2", "%"])
def test_not_numbers(text):
    with pytest.raises(RadioError, match="not a number"):
        parse_number(text)


def test_flags():
    words = ["TRUE", " yes", "1", "False", "0", "FALSCH", ""]
    assert list(map(parse_flag, words)) == [True, True, True, False, False, False, None]
    with pytest.raises(RadioError, match="neither"):
        parse_flag("2")
