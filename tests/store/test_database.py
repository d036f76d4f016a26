import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from rlradio.errors import RadioError
from rlradio.model import Alternative, Mark, MarkKind, Play, Station
from rlradio.store import Store, database

MONDAY = datetime(2026, 3, 2, 23, 30, tzinfo=UTC)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "radio.db") as store:
        yield store


def play(store, number=0, **changes):
    values = {
        "play_id": f"play-{number}",
        "listener": store.listeners.current().id,
        "session": "s",
        "started_at": MONDAY + timedelta(days=number),
        "agent": "sliders",
        "channel": "Blues",
        "channel_id": "blues",
        "artist": "Éla",
        "title": f"100% _Song_ {number}",
        "length_s": 200.0,
        "listened_s": 50.0,
        "fraction": 0.25,
        "end_reason": "skipped",
        "reward": 1,
        "probability": 0.5,
        "state": (("pop", 2),),
        "sliders": {"blues": 0.5, "pop": 0.5},
        "alternatives": (
            Alternative("blues", 0.5, "Éla", "x", (0.5,) * 20),
            Alternative("pop", 0.5),
        ),
        "chosen": 0,
    }
    return Play(**values | changes)


def test_the_migrations_make_the_schema(tmp_path):
    alembic = [sys.executable, "-m", "alembic", "-x", f"db={tmp_path}/made.db"]
    for step in (["upgrade", "head"], ["check"]):
        subprocess.run([*alembic, *step], check=True, cwd=Path(__file__).parents[2])
    with closing(sqlite3.connect(tmp_path / "made.db")) as raw:
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [(database.HEAD,)]


def test_plays_come_back_as_stored_and_filter_by_the_listeners_own_day(store):
    plays = [play(store, 0, utc_offset=60), play(store, 1, features=(0.1,) * 20), play(store, 2)]
    store.log.append(*plays)
    assert list(store.log.plays()) == plays
    assert list(store.log.plays(since=date(2026, 3, 3), until=date(2026, 3, 3))) == plays[:2]


def test_history_is_searched_as_plain_words_and_paged(store):
    store.log.append(*(play(store, number) for number in range(30)))
    listener, history = store.listeners.current().id, store.history
    assert [row.title[-2:] for row in history.page(listener, search="ELA 17 blues")] == ["17"]
    assert history.page(listener, search="'; DROP TABLE plays; --") == []
    first = history.page(listener, limit=20)
    assert len(first) + len(history.page(listener, before=first[-1].number)) == 30
    totals = history.totals(listener, date(2026, 3, 9))
    assert min((t.week.day, t.after, t.plays, t.heard) for t in totals) == (9, "pop", 7, 1.75)


def test_channels_keep_their_identity(store):
    store.log.append(play(store))
    store.channels.rename("blues", "Delta")
    assert next(store.log.plays()).channel == "Delta"
    assert store.channels.add("Blues", [Station("B", ("http://b.invalid/",))]).id != "blues"
    store.channels.remove(["blues"])
    with Store(store.database.path) as again:
        assert "blues" not in [channel.id for channel in again.channels.all()]
        assert next(again.log.plays()).channel == "Delta"
        assert sum(again.listeners.current().sliders.values()) == pytest.approx(1)


def test_deleting_a_listener_leaves_nothing_of_them_in_the_files(store, tmp_path):
    other = store.listeners.add("Secret Name")
    store.log.append(play(store), play(store, 1, listener=other.id, title="Secret Song"))
    store.marks.set(other.id, Mark(MarkKind.LIKE, "A", "Secret Like"), True)
    store.listeners.delete(other.id)
    assert len(list(store.log.plays())) == 1
    assert not any(b"secret" in file.read_bytes().lower() for file in tmp_path.glob("radio.db*"))


def files_hold_a_secret(folder):
    return any(
        b"secret" in file.read_bytes().lower() for file in folder.iterdir() if file.is_file()
    )


def test_deleting_a_listener_erases_their_held_plays_too(store, tmp_path):
    other = store.listeners.add("Other")
    store.held.keep([mine := play(store), play(store, 1, listener=other.id, title="Secret Song")])
    store.listeners.delete(other.id)
    assert store.held.plays() == [mine]
    assert not files_hold_a_secret(tmp_path)


def test_what_a_reader_keeps_from_being_erased_is_said_and_erased_later(
    store, tmp_path, monkeypatch
):
    monkeypatch.setattr(database, "ERASE_SECONDS", 0)
    other = store.listeners.add("Secret Name")
    with closing(sqlite3.connect(store.database.path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM listeners")
        with pytest.raises(RadioError, match="another program is reading"):
            store.listeners.delete(other.id)
    assert files_hold_a_secret(tmp_path)
    Store(store.database.path).close()
    assert not files_hold_a_secret(tmp_path)


def test_a_removed_channel_can_be_forgotten_or_brought_back(store):
    store.channels.remove(["blues"])
    assert store.channels.find_even_removed("BLUES").id == "blues"
    assert store.channels.add("Blues", [Station("B", ("http://b.invalid/",))]).id == "blues"


def test_an_id_says_nothing_of_the_name_and_a_name_nothing_of_an_address(store):
    station = Station("B", ("http://b.invalid/",))
    added = store.channels.add("Kitchen http://me:pass@b.invalid:80/secret?a=b@c", [station])
    assert added.name == "Kitchen b.invalid:80"
    assert not any(word in added.id for word in ("kitchen", "invalid"))


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as raw:
        raw.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"my notes" * 999), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: run_sql(path, "UPDATE listeners SET sliders = '{'"), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE alembic_version"), "another program"),
        (lambda path: run_sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
def test_a_damaged_or_newer_database_is_named_and_left_alone(store, spoil, cause):
    store.close()
    spoil(path := store.database.path)
    before = path.read_bytes()
    with pytest.raises(RadioError, match=cause) as refusal:
        Store(path)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == before


@pytest.mark.parametrize("fails", [False, True])
def test_a_migration_is_backed_up_first_and_is_all_or_nothing(store, tmp_path, monkeypatch, fails):
    store.log.append(played := play(store))
    store.close()
    later = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (later / "versions/next.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'next', {database.HEAD!r}\n"
        "def upgrade():\n"
        "    with op.batch_alter_table('listeners', recreate='always') as table:\n"
        "        table.alter_column('name', nullable=True)\n"
        + "    op.execute('DELETE FROM decisions'); op.execute('nonsense')\n"
        * fails
    )
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", later)
        patch.setattr(database, "HEAD", "next")
        if fails:
            with pytest.raises(RadioError, match="nonsense"):
                Store(store.database.path)
            patch.undo()
        with Store(store.database.path) as opened:
            assert list(opened.log.plays()) == [played]
    with Store(tmp_path / "radio.db.before-next") as backup:
        assert list(backup.log.plays()) == [played]
