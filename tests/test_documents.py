import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlradio import documents
from rlradio.documents import DocumentError, json_records, parse_json, parse_xml
from rlradio.errors import RadioError
from rlradio.settings import read_policy
from rlradio.sources.history import read_history
from rlradio.sources.lists import read_list

TRICKY = st.text('[]{}"\\é,a')
VALUES = st.recursive(
    TRICKY, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3)
)


def nested(value, levels):
    return json.loads('{"a":' * levels + json.dumps(value) + "}" * levels)


@pytest.mark.parametrize(
    ("read", "start", "filler", "megabytes"),
    [
        (read_list, "[", "{},", 9),
        (read_list, "<opml>", "<a/>", 21),
        (read_list, "<opml>", "&", 6),
        (read_list, "A,http://a.test/", ",ab", 16),
        (read_policy, "[", "{},", 48),
    ],
)
def test_a_flood_of_empty_values_is_refused_before_it_is_built(
    tmp_path, read, start, filler, megabytes
):
    size = megabytes * 10**6
    (tmp_path / "flood").write_text(start + filler * (size // len(filler)))
    tracemalloc.start()
    with pytest.raises(RadioError, match=r"over the limit of [\d,]+ values"):
        read(tmp_path / "flood")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * size


def test_one_huge_record_of_a_history_is_refused(tmp_path):
    (tmp_path / "a.json").write_text('[{"listened_at": [' + "1," * 5_000_000 + "1]}]")
    with pytest.raises(RadioError, match="A record is over the limit"):
        read_history(tmp_path / "a.json")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(TRICKY))
def test_nesting_is_judged_by_structure_and_not_by_what_strings_hold(strings):
    allowed = {"first": strings, "deep": nested(strings, documents.MAX_NESTING - 2)}
    text = json.dumps(allowed, ensure_ascii=False)
    assert parse_json(text.encode("utf-16")) == allowed
    assert list(json_records(text)) == [allowed]
    for read in (parse_json, lambda text: list(json_records(text))):
        with pytest.raises(DocumentError, match="32 levels"):
            read(f'{{"a": {text}}}')


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.fixed_dictionaries({"a": VALUES}), min_size=1))
def test_records_come_whole_across_windows(records):
    lines = list(map(json.dumps, records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "MAX_RECORD_CHARACTERS", max(map(len, lines)))
        assert list(json_records("\n".join(lines))) == records
        assert list(json_records(json.dumps(records))) == records


def test_damage_is_placed_in_the_file_and_not_in_the_window(monkeypatch):
    monkeypatch.setattr(documents, "MAX_RECORD_CHARACTERS", 20)
    with pytest.raises(DocumentError, match="line 51 column 7"):
        list(json_records('{"a": 1}\n' * 50 + '{"a": }'))


def test_xml_names_lose_namespaces_and_capitals():
    root = parse_xml('<List xmlns="urn:a"><Item Name="R&B">x</ITEM></list>')
    assert [(item.tag, item.attrib, item.text) for item in root] == [("item", {"name": "R&B"}, "x")]
