"""Opens, checks and migrates the file, and gives out transactions."""

import json
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, NullPool, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from rlradio.errors import RadioError
from rlradio.store.tables import metadata

MIGRATIONS = Path(__file__).parent / "migrations"
HEAD = "0002"
"""The newest migration, named here so that a launch need not import Alembic."""
ERASE_SECONDS = 5.0
"""How long deleting a listener waits for other programs to stop reading."""
FULL_DISK_BYTES = 1_000_000


class StoreError(RadioError):
    """The database cannot be read or written just now."""


class OwnerGone(StoreError):
    """The listener that a row belongs to was deleted meanwhile."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._erasing = path.with_name(f"{path.name}.erasing")
        self._thread = threading.local()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            pool_size=2,
            max_overflow=-1,
            json_serializer=partial(json.dumps, separators=(",", ":")),
        )
        try:
            if self._version() != HEAD:
                self._prepare()
            self.finish_erasing()
        except StoreError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        if under_way := getattr(self._thread, "transaction", None):
            yield under_way
            return
        with self._explained(), self._reader() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which any reading or writing inside the block joins."""
        if under_way := getattr(self._thread, "transaction", None):
            yield under_way
            return
        with self._explained(), self._engine.begin() as connection:
            patience = getattr(self._thread, "patience", 10.0)
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._thread.transaction = connection
            try:
                yield connection
            finally:
                self._thread.transaction = None

    def set_patience(self, seconds: float) -> None:
        """How long writes from this thread wait for another program's lock."""
        self._thread.patience = seconds

    def check(self) -> None:
        """Read the whole file, looking for damage."""
        with self.reading() as connection:
            verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
        if verdict != "ok":
            raise self._damaged(" ".join(str(verdict).split()))

    def erase_deleted(self) -> None:
        """Leave no copy of deleted rows in the write-ahead log or in backups."""
        for backup in self.path.parent.glob(f"{self.path.name}.before-*"):
            backup.unlink()
        self._erasing.touch()
        if not self.finish_erasing(ERASE_SECONDS):
            raise StoreError(
                f"It is deleted, but another program is reading {self.path}, so copies are still "
                "in its files. Close that program, and RLradio erases them when it next can."
            )

    def finish_erasing(self, patience: float = 0) -> bool:
        """SQLite keeps the old pages for as long as a reader may need them."""
        if self._erasing.exists():
            with self.reading() as connection:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience * 1000:.0f}")
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                connection.exec_driver_sql("PRAGMA busy_timeout = 5000")
            if busy:
                return False
            self._erasing.unlink(missing_ok=True)
        return True

    def close(self) -> None:
        self._engine.dispose()

    def _connect(self, *, alone: bool = False) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(
                f"PRAGMA locking_mode = {'EXCLUSIVE' if alone else 'NORMAL'};"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA schema_version"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _reader(self) -> Connection:
        try:
            return self._engine.connect()
        except DBAPIError as error:
            if not _code(error).startswith("SQLITE_IOERR_SHM"):
                raise
        # Connections share an index, in a file for which a full disk has no room. One that has
        # the database to itself keeps that index in memory.
        alone = partial(self._connect, alone=True)
        return create_engine("sqlite://", creator=alone, poolclass=NullPool).connect()

    def _version(self) -> str | None:
        with self.reading() as connection:
            names = connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
            if not names:
                return None
            if "alembic_version" not in names:
                raise self._damaged("it holds another program's tables")
            return str(connection.exec_driver_sql("SELECT * FROM alembic_version").scalar())

    def _prepare(self) -> None:
        from filelock import FileLock

        # Two first launches at once would otherwise both change the journal mode, and one fail.
        with FileLock(f"{self.path}.lock"), self._explained():
            if (version := self._version()) is None:
                self._create()
            elif version != HEAD:
                self._migrate(version)

    def _create(self) -> None:
        """What the migrations would make, without Alembic's 25 MB in a first launch."""
        with closing(self._connect()) as raw:
            raw.execute("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            metadata.create_all(connection)
            connection.exec_driver_sql(
                "CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY)"
            )
            connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (HEAD,))

    def _migrate(self, version: str) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {each.revision for each in ScriptDirectory.from_config(config).walk_revisions()}
        if version not in known:
            raise StoreError(
                f"The database {self.path} was written by a newer RLradio (format {version}). "
                "It has not been changed: update RLradio to open it."
            )
        with (
            closing(self._connect()) as raw,
            closing(sqlite3.connect(f"{self.path}.before-{HEAD}")) as backup,
        ):
            raw.backup(backup)
        with self._engine.connect() as connection:
            # Rebuilding a table drops it, which must not cascade to the rows that refer to it.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.commit()
        self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            raise self._damaged("a row is garbled") from error
        except (DBAPIError, sqlite3.Error) as error:
            cause, code = getattr(error, "orig", error), _code(error)
            if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._damaged(str(cause)) from error
            if code == "SQLITE_CONSTRAINT_FOREIGNKEY":
                raise OwnerGone("That listener has been deleted.") from error
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                cause = "another program has locked it"
            elif code == "SQLITE_FULL" or (
                code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN"))
                and shutil.disk_usage(self.path.parent).free < FULL_DISK_BYTES
            ):
                cause = "its disk is full"
            raise StoreError(f"The database {self.path} cannot be used: {cause}.") from error

    def _damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"The database {self.path} is damaged ({cause}). It has not been overwritten: "
            "restore it from a backup, or move it away to start afresh."
        )


def _code(error: Exception) -> str:
    return getattr(getattr(error, "orig", error), "sqlite_errorname", "")
