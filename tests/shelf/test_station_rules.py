"""The pure rules: judging a station, choosing one, and when to open many."""

import pytest

from rlradio.shelf.refill import is_burst
from rlradio.shelf.stations.choice import Rating, next_to_open, should_move_on
from rlradio.shelf.stations.record import Content, Fault, StationRecord, fault_of, quality_of

SONG, JUNK, REPEAT = (Content.SONG, 240), (Content.JUNK, 240), (Content.REPEAT, 240)


def record_of(pieces, kbps=128):
    record = StationRecord()
    for content, seconds in pieces:
        record = record.with_piece(content, seconds, kbps * 125 * seconds)
    return record


@pytest.mark.parametrize(
    ("pieces", "of_music", "of_talk"),
    [
        ([JUNK] * 3, None, None),
        ([JUNK] * 4, Fault.JUNK, None),
        ([SONG, *[JUNK] * 5], None, None),
        ([SONG, SONG, JUNK] * 9, None, None),
        ([SONG, REPEAT, REPEAT, JUNK] * 2, Fault.REPEATS, None),
        ([(Content.SONG, 1100)] * 4, None, None),
        ([(Content.SONG, 7200)], Fault.UNNAMED, None),
        ([(Content.BROKEN, 50)] * 20, Fault.BROKEN, Fault.BROKEN),
        ([*[SONG] * 500, *[JUNK] * 70], Fault.JUNK, None),
    ],
)
def test_faults(pieces, of_music, of_talk):
    record = record_of(pieces)
    assert (fault_of(record, talk=False), fault_of(record, talk=True)) == (of_music, of_talk)


def test_waste_and_a_high_bit_rate_lower_a_stations_quality():
    clean, wasteful = record_of([SONG] * 20, kbps=192), record_of([SONG, JUNK] * 10)
    assert quality_of(clean, clean.kbps, talk=False) == 1
    assert quality_of(clean, 320, talk=False) == pytest.approx(0.855, abs=0.001)
    assert quality_of(wasteful, 128, talk=False) == pytest.approx(0.833, abs=0.001)


def test_a_record_that_was_damaged_on_disk_keeps_what_is_readable():
    assert StationRecord.from_data({"songs": 3, "kbps": "x", "other": 1}) == StationRecord(songs=3)


def test_the_best_take_turns_and_now_and_then_the_most_promising_other_is_tried():
    ratings = {
        "best": Rating(0.8, 0.9, 20),
        "as good": Rating(0.79, 0.9, 15),
        "poor": Rating(0.5, 0.6, 10),
        "new": Rating(0.7, 1.0, 0),
    }
    assert next_to_open(ratings, ratings) == "as good"
    assert not should_move_on(ratings, "best", 3, ["as good", "poor", "new"])
    assert should_move_on(ratings, "best", 10, ["as good"])
    assert should_move_on(ratings, "poor", 2, ["new"])
    assert next_to_open(ratings | {"best": Rating(0.8, 0.9, 25)}, ratings) == "new"


@pytest.mark.parametrize(
    ("was", "presses", "in_hand", "expected"),
    [
        (False, 0, {}, False),
        (False, 1, {"a": 1}, True),
        (False, 1, {"a": 2}, False),
        (False, 3, {"a": 3}, True),
        (False, 3, {"a": 5}, False),
        (True, 3, {"a": 5}, True),
        (True, 3, {"a": 9}, False),
        (False, 1, {"b": 20, "at zero": 20}, True),
    ],
)
def test_bursts(was, presses, in_hand, expected):
    assert is_burst(was, presses, in_hand, {"a": 0.9, "b": 0.1}) is expected
