from collections import Counter

import numpy as np
import pytest

from rlradio.errors import RadioError
from rlradio.research.deep import mssd
from tests.support.deep import feature_rows, log_rows, make_log, make_tracks, write_csv


@pytest.fixture(params=["small", "large"])
def read(request, tmp_path, monkeypatch):
    """Reads rows written to files, by the forgiving reader and straight through DuckDB."""
    if request.param == "large":
        monkeypatch.setattr(mssd, "SMALL_FILE", 0)

    def read(log=None, features=None, warn=None, **style):
        logs = [write_csv(tmp_path / "it's [a] log.csv", log or log_rows(8), **style)]
        tracks = [write_csv(tmp_path / "features.csv.gz", features or feature_rows(), **style)]
        return mssd.read_mssd(logs, tracks, 100, 0, warn)

    return read


def assert_is_the_log(sessions, count=8):
    log = make_log(count)
    assert sorted(sessions.names) == sorted(log)
    played = np.array([log[name] for name in sessions.names])
    assert np.array_equal(sessions.heard, played[..., 1])
    expected = mssd.unit_scaled(make_tracks()[played[..., 0].ravel()])
    assert np.allclose(sessions.features[sessions.tracks.ravel()], expected, atol=1e-5)
    assert (sessions.features.min(), sessions.features.max()) == (0, 1)


def test_sessions_are_joined_to_their_tracks_in_order_of_position(read):
    header, *rows = log_rows(8)
    assert_is_the_log(read([header, *reversed(rows)]))


def test_a_spreadsheets_copy_reads_the_same(read):
    def respelled(rows):
        cells = [[str(cell).replace(".", ",") for cell in row] for row in rows]
        return [["My export"], [], [name.upper() for name in cells[0]], *cells[1:], [""] * 5]

    assert_is_the_log(read(respelled(log_rows(8)), respelled(feature_rows()), delimiter=";"))


def test_files_joined_end_to_end_count_each_row_once(read):
    assert_is_the_log(read(log_rows(8) * 2, feature_rows() * 2))


@pytest.mark.usefixtures("read")
def test_a_folder_may_scatter_sessions_over_files_of_any_column_order(tmp_path):
    header, *rows = log_rows(8)
    write_csv(tmp_path / "all" / "a.csv", [header, *rows[::2]])
    write_csv(tmp_path / "all" / "more" / "b.csv.gz", [row[::-1] for row in (header, *rows[1::2])])
    write_csv(tmp_path / "all" / "tf.csv", feature_rows())
    (tmp_path / "all" / "._a.csv").write_bytes(b"\0\5")
    assert_is_the_log(mssd.read_mssd([tmp_path / "all"], [tmp_path / "all"], 100, 0))


def test_whole_sessions_are_drawn_evenly_whatever_their_length(tmp_path):
    header, *rows = log_rows(200)
    short = [row for row in rows if int(row[0][1:]) % 2 or row[1] <= 6]
    path = write_csv(tmp_path / "log.csv", [header, *short])
    samples = [mssd.sample_log([path], 50, seed) for seed in (0, 0, 1, 2, 3)]
    assert samples[0] == samples[1] != samples[2]
    lengths = Counter(len(plays) for sample in samples[1:] for plays in sample.values())
    assert set(lengths) == {6, 20} and lengths.total() == 200
    assert 80 <= lengths[6] <= 120


def test_the_sample_is_the_same_however_the_rows_are_spread_over_files(tmp_path, monkeypatch):
    monkeypatch.setattr(mssd, "SMALL_FILE", 0)
    header, *rows = log_rows(40)
    whole = write_csv(tmp_path / "whole.csv", [header, *rows])
    parts = [write_csv(tmp_path / f"{n}.csv", [header, *rows[n::3]]) for n in range(3)]
    sample = mssd.sample_log(parts, 5, 0)
    assert sample == mssd.sample_log([whole], 5, 0)
    assert [len(plays) for plays in sample.values()] == [20] * 5


@pytest.mark.parametrize("empty_cell", [False, True])
def test_a_track_without_features_is_named(read, empty_cell):
    track = log_rows(8)[1][3]
    features = [row for row in feature_rows() if row[0] != track]
    if empty_cell:
        features.append([track, "", *features[1][2:]])
    with pytest.raises(RadioError, match=f"no features for track '{track}'"):
        read(features=features)
    warnings = []
    assert "s0" not in read(features=features, warn=warnings.append).names
    assert track in warnings[0] and ("acousticness" in warnings[0]) == empty_cell


def test_a_missing_column_is_named(read):
    with pytest.raises(RadioError, match="missing: not_skipped"):
        read([row[:-1] for row in log_rows(8)])
    with pytest.raises(RadioError, match="missing: acousticness"):
        read(features=[[row[0], *row[2:]] for row in feature_rows()])


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        (["s0", 21, 20, "t_1", "maybe"], "'s0', position 21: 'maybe' is neither"),
        (["s0", 21, 20, "t_1", ""], "not_skipped is empty"),
        (["", 21, 20, "t_1", True], "session_id is empty"),
        (["s0", 1, 20, "t_new", True], "two different rows at position 1"),
        (["s0", 21, 20, "t_1", True, "stray"], r"log\.csv.*Line:? 162"),
    ],
)
def test_a_bad_row_is_named(read, row, complaint):
    with pytest.raises(RadioError, match=complaint):
        read([*log_rows(8), row])


def test_a_missing_file_and_an_empty_log_are_named(read, tmp_path):
    with pytest.raises(RadioError, match=r"absent\.csv cannot be read"):
        mssd.sample_log([tmp_path / "absent.csv"], 5, 0)
    with pytest.raises(RadioError, match="the log has 0"):
        read(log_rows(0))
