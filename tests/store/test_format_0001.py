"""What version 0.1.0 stored. format_0001/ was written by that version, on simulated stations."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rlradio.learning import Lessons, make_agent
from rlradio.model import Mark, MarkKind, track_key
from rlradio.paths import Paths
from rlradio.store import Store
from tests.support.library import mp3_tone, song_file
from tests.support.program import rlradio

RELEASED = Path(__file__).with_name("format_0001")
NAMES = ["blues", "bare.invalid", "titled.invalid", "Kitchen", "removed.invalid", "Quay"]


def rows(path, query):
    with closing(sqlite3.connect(path)) as raw:
        return raw.execute(query).fetchall()


@pytest.fixture
def old(home):
    """The listener's folders, and a copy of the database that is never migrated."""
    (paths := Paths.own()).create()
    for path in (paths.database, home / "untouched.db"):
        with closing(sqlite3.connect(path)) as raw:
            raw.executescript((RELEASED / "rlradio.sql").read_text("utf-8"))
    shutil.copy(RELEASED / "held-plays.json", paths.data)
    return home / "untouched.db"


def new_ids(old):
    query = "SELECT id FROM channels ORDER BY position"
    pairs = zip(rows(old, query), rows(Paths.own().database, query), strict=True)
    return {before: after for (before,), (after,) in pairs}


def test_every_row_is_kept_and_only_ids_made_from_addresses_change(old):
    Store(Paths.own().database).close()
    ids = new_ids(old)
    assert [before for before, after in ids.items() if before == after] == ["blues", "harbour-fm"]
    assert rows(Paths.own().database, "PRAGMA foreign_key_check") == []
    assert rows(Paths.own().database, "SELECT name FROM channels ORDER BY position") == [
        (name,) for name in NAMES
    ]
    for table in ("plays", "decisions", "weekly_totals", "marks", "listeners", "data_usage"):
        columns = ", ".join(f'"{row[1]}"' for row in rows(old, f"PRAGMA table_info({table})"))
        query = f"SELECT {columns} FROM {table} ORDER BY rowid"
        expected = repr(rows(old, query))
        for before, after in ids.items():
            expected = expected.replace(before, after)
        assert repr(rows(Paths.own().database, query)) == expected != "[]"


def test_what_was_learned_about_a_cleaned_channel_is_kept(old):
    with Store(Paths.own().database) as store:
        lessons, log = Lessons(make_agent("adaptive")), list(store.log.plays())
        assert log[-1].play_id == "held"
        store.log.save_held()
        assert list(store.log.plays()) == log
    for play in log:
        lessons.teach(play)
    assert lessons.agent.appeal().keys() >= set(new_ids(old).values())
    assert (log[0].liked, log[0].pauses, log[0].seeks, log[0].station_id) == (None, None, None, "")


def test_no_export_and_no_file_beside_the_database_holds_a_secret(old, tmp_path):
    policy = Paths.own().policy
    policy.write_text(json.dumps({"tastes": {"renamed-invalid-secret3": 0.5}}))
    rlradio("export", log := tmp_path / "log.jsonl")
    assert (
        len(log.read_text("utf-8").splitlines())
        == rows(old, "SELECT count(*) FROM plays")[0][0] + 1
    )
    for file in (log, policy, policy.with_name("held-plays.json")):
        assert "secret" not in file.read_text("utf-8").lower()
    assert json.loads(policy.read_text()) == {
        "tastes": {new_ids(old)["renamed-invalid-secret3"]: 0.5}
    }


def test_a_folder_stays_in_order_and_the_bans_of_its_files_hold(old, make_world, tmp_path):
    names = ("01 - Intro", "Ash - Dawn", "Ash feat. Bo - Noon", "Cy - Dusk", "Cy - Night", "Tape 1")
    for name in names:
        song_file(tmp_path / f"music/{name}.mp3", mp3_tone(3))
    with closing(sqlite3.connect(Paths.own().database)) as raw, raw:
        raw.execute(
            "UPDATE stations SET mirrors = ? WHERE id = 1", [json.dumps([f"{tmp_path}/music"])]
        )
        for name in (*names[:3], names[5]):
            raw.execute(
                "INSERT INTO marks SELECT id, 'ban_track', ?, '', ? FROM listeners",
                (track_key("", name), name),
            )
    world = make_world({})
    world.launch({"blues": 1})
    world.clock.run(12)
    assert [play.title for play in world.log[-4:]] == ["Dusk", "Night"] * 2


@pytest.mark.parametrize("kind", ["ban_track", "ban_artist"])
@pytest.mark.parametrize(
    ("artist", "title", "encoding"),
    [
        ("Кино", "Группа крови", "cp1251"),
        ("Noor", "Тихая гавань", "cp1251"),
        ("Sigur Rós", "Hoppípolla", "utf-8"),
        ("Кино", "Группа крови", "utf-8"),
        ("Sigur Rós", "Sæglópur", "latin-1"),
        ("Eläkeläiset", "Hääyö", "latin-1"),
    ],
)
def test_a_ban_holds_on_a_file_whose_tags_were_read_as_latin_1(
    old, make_world, tmp_path, kind, artist, title, encoding
):
    tags = [name.encode(encoding).decode("latin-1") for name in (artist, title)]
    song_file(tmp_path / "music/1.mp3", mp3_tone(3), encoding=0, artist=tags[0], title=tags[1])
    for name in ("Ash - Dawn", "Cy - Dusk"):
        song_file(tmp_path / f"music/{name}.mp3", mp3_tone(3))
    mark = Mark(MarkKind(kind), *(" ".join(name.split()) for name in tags))
    with closing(sqlite3.connect(Paths.own().database)) as raw, raw:
        raw.execute(
            "UPDATE stations SET mirrors = ? WHERE id = 1", [json.dumps([f"{tmp_path}/music"])]
        )
        raw.execute(
            "INSERT OR REPLACE INTO marks SELECT id, ?, ?, ?, ? FROM listeners",
            (kind, mark.key, mark.artist, mark.title),
        )
    world = make_world({})
    world.launch({"blues": 1})
    world.clock.run(12)
    assert [play.title for play in world.log[-4:]] == ["Dawn", "Dusk"] * 2
