"""How much was downloaded each day."""

from datetime import date

from sqlalchemy import select
from sqlalchemy.dialects.sqlite import insert

from rlradio.store.database import Database
from rlradio.store.tables import data_usage


class Usage:
    def __init__(self, database: Database) -> None:
        self._database = database

    def on(self, day: date) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(data_usage.c.bytes).filter_by(day=str(day))) or 0

    def add(self, day: date, more: int) -> None:
        adding = insert(data_usage).values(day=str(day), bytes=more)
        total = data_usage.c.bytes + more
        with self._database.writing() as connection:
            connection.execute(adding.on_conflict_do_update(["day"], set_={"bytes": total}))
